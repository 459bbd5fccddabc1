/* Makes one history of the streams that a reader reads, until a new run replaces it. One thread
 * uses it at a time. */
#pragma once

#include "live/live.h"
#include "live/reader.h"

typedef struct TsFeed TsFeed;

TsFeed *ts_feed_new (TsKeep keep);
void ts_feed_free (TsFeed *feed);

/* These return TRUE if something may have changed. */
gboolean ts_feed_take (TsFeed *feed, const TsChunk *chunk);

/* Call it now and then: it does what waits for a worker, or for input to fall silent. */
gboolean ts_feed_poll (TsFeed *feed);

TsSnapshot *ts_feed_snapshot (TsFeed *feed, TsLiveStatus *status);

/* As of the last snapshot. */
const TsTotals *ts_feed_get_totals (const TsFeed *feed);
