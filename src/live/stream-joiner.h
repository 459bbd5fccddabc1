/* Makes one history of the streams that a reader reads, until a new run replaces it. One thread
 * uses it at a time. */
#pragma once

#include "live/live.h"
#include "live/reader.h"

typedef struct TsStreamJoiner TsStreamJoiner;

TsStreamJoiner *ts_stream_joiner_new (TsKeep keep);
void ts_stream_joiner_free (TsStreamJoiner *joiner);

/* These return TRUE if something may have changed. */
gboolean ts_stream_joiner_take (TsStreamJoiner *joiner, const TsChunk *chunk);

/* Call it now and then: it does what waits for a worker, or for input to fall silent. */
gboolean ts_stream_joiner_poll (TsStreamJoiner *joiner);

TsSnapshot *ts_stream_joiner_snapshot (TsStreamJoiner *joiner, TsLiveStatus *status);

/* As of the last snapshot. */
const TsTotals *ts_stream_joiner_get_totals (const TsStreamJoiner *joiner);
