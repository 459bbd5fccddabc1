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

/* From now on, it appends to @block_starts (guint64) how many bytes it had indexed before each
 * block. Returns its status, whose state and counts of bytes stay current. */
const TsLiveStatus *ts_stream_joiner_watch (TsStreamJoiner *joiner, GArray *block_starts);

/* The totals of the history that the last snapshot has dropped. */
const TsTotals *ts_stream_joiner_get_totals (const TsStreamJoiner *joiner);
const TsTimings *ts_stream_joiner_get_timings (const TsStreamJoiner *joiner);
