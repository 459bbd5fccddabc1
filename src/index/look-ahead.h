/* Where a crowd of threads runs in no order, a replay waits for memory three times at each event:
 * for the page of its map, for the thread's number in that, and for what it keeps of the thread.
 * Asking for each a few events early lets the waits overlap. */
#pragma once

#include "base/hot.h"
#include "base/id-map.h"
#include "index/sweep.h"

#define TS_LOOK_AHEAD 8 /* events between one step and the next */

/* Whether most of the stretch's threads are far from each other, judged from a sample. Looking
 * ahead only costs time otherwise. */
gboolean ts_stretch_is_scattered (const TsEventBatch *stretch);

/* What @map holds for a thread that comes soon after @event, or 0 if that is not at hand. */
static inline guint32
ts_look_ahead (const TsIdMap *map, const TsEvent *event, const TsEvent *end)
{
  const guint32 *slot;

  if (end - event <= 3 * TS_LOOK_AHEAD)
    return 0;
  ts_prefetch (ts_id_map_recent_page (map, event[3 * TS_LOOK_AHEAD].thread));
  ts_prefetch (ts_id_map_peek (map, event[2 * TS_LOOK_AHEAD].thread));
  slot = ts_id_map_peek (map, event[TS_LOOK_AHEAD].thread);
  return slot != NULL ? *slot : 0;
}
