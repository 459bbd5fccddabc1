/* Parses a reader's chunks into one history. A stream is what comes from one connection or one
 * opening of a file. Streams of the same run are joined, with gaps where events are missing, and a
 * new run replaces the history. One thread uses it at a time. */
#pragma once

#include "live/live.h"
#include "live/reader.h"

typedef struct TsStreamJoiner TsStreamJoiner;

TsStreamJoiner *ts_stream_joiner_new (TsKeep keep);
void ts_stream_joiner_free (TsStreamJoiner *joiner);

/* These return TRUE if something may have changed. */
gboolean ts_stream_joiner_take (TsStreamJoiner *joiner, const TsChunk *chunk);

/* Call this regularly. It swaps in a finished trim, and notices when the input has fallen
 * silent. */
gboolean ts_stream_joiner_poll (TsStreamJoiner *joiner);

TsSnapshot *ts_stream_joiner_snapshot (TsStreamJoiner *joiner, TsLiveStatus *status);

/* The totals of the history that the last snapshot has dropped. */
const TsTotals *ts_stream_joiner_get_totals (const TsStreamJoiner *joiner);
