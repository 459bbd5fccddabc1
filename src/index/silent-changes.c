#include "index/silent-changes.h"

#include "base/order.h"
#include "index/interruptions.h"

static void
add (GArray *changes, TsTime time, TsSilentType type, guint32 id)
{
  g_array_append_vals (changes, &(TsSilentChange){ time, type, id }, 1);
}

GArray *
ts_list_silent_changes (const TsSnapshot *snapshot)
{
  GArray *changes = g_array_new (FALSE, FALSE, sizeof (TsSilentChange));

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsLane *lane = &snapshot->lanes[i];
      const GArray *own = ts_lane_get_absences (snapshot, lane);

      for (guint k = 0; k < own->len; k++)
        {
          add (changes, g_array_index (own, TsRange, k).start, TS_CAP_LEAVES, lane->cap);
          add (changes, g_array_index (own, TsRange, k).end, TS_CAP_RETURNS, lane->cap);
        }
      for (gsize k = 0; k < lane->gaps.length; k++)
        add (changes, ts_array_time_at (&lane->gaps, k), TS_CAP_IS_LOST, lane->cap);
      add (changes, MAX (lane->states.known_until, lane->states.last_change), TS_CAP_IS_LOST,
           lane->cap);
    }
  for (guint i = 0; snapshot->extents != NULL && i < snapshot->extents->len; i++)
    {
      const GArray *threads = ((const TsExtent *) snapshot->extents->pdata[i])->threads;

      for (guint k = 0; k < threads->len; k++)
        {
          const TsStatedThread *stated = &g_array_index (threads, TsStatedThread, k);
          TsSilentChange change = { stated->time, TS_THREAD_IS_NOW, stated->id, stated->state };

          g_array_append_val (changes, change);
        }
    }
  g_array_sort (changes, ts_compare_times);
  return changes;
}
