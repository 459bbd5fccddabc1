#include "analysis/gc/stops.h"

#include "analysis/gc/nonmoving.h"
#include "analysis/gc/pauses.h"
#include "base/order.h"

static void
add_lane (GArray *ranges, const TsSnapshot *snapshot, const TsLane *lane, TsRange range,
          gboolean with_waits)
{
  TsPauseSpan around = ts_pauses_around (lane, range);

  for (gsize i = around.first; i < around.end; i++)
    {
      const TsPause *pause = ts_array_at (&lane->pauses, i);
      TsRange stop = with_waits ? ts_pause_with_wait (pause) : pause->range;

      if (ts_snapshot_is_collection (snapshot, pause))
        g_array_append_val (ranges, stop);
    }
}

static GArray *
list_stops (const TsSnapshot *snapshot, TsRange range, gboolean with_waits)
{
  g_autoptr (GArray) ranges = ts_nonmoving_list_syncs (snapshot);
  GArray *stops = g_array_new (FALSE, FALSE, sizeof (TsStop));
  TsStop *last = NULL;

  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    add_lane (ranges, snapshot, &snapshot->lanes[i], range, with_waits);
  g_array_sort (ranges, ts_compare_times);
  for (guint i = 0; i < ranges->len; i++)
    {
      TsStop stop = { ts_range_clamp (g_array_index (ranges, TsRange, i), range),
                      last != NULL ? last->before + ts_range_length (last->range) : 0 };

      if (last != NULL && stop.range.start <= last->range.end)
        last->range.end = MAX (last->range.end, stop.range.end);
      else if (ts_range_length (stop.range) > 0)
        {
          g_array_append_val (stops, stop);
          last = &g_array_index (stops, TsStop, stops->len - 1);
        }
    }
  return stops;
}

GPtrArray *
ts_stops_list_by_process (const TsSnapshot *snapshot, TsRange range, gboolean with_waits)
{
  GPtrArray *lists = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint i = 0; i < ts_snapshot_n_processes (snapshot); i++)
    {
      g_autoptr (TsSnapshot) process = ts_snapshot_get_process (snapshot, i);

      g_ptr_array_add (lists, list_stops (process, range, with_waits));
    }
  return lists;
}

TsStopClock
ts_stop_clock_new (const TsSnapshot *snapshot, TsRange range, gboolean with_waits)
{
  return (TsStopClock){ snapshot, ts_stops_list_by_process (snapshot, range, with_waits),
                        g_new0 (guint, ts_snapshot_n_processes (snapshot)) };
}

void
ts_stop_clock_clear (TsStopClock *clock)
{
  g_clear_pointer (&clock->lists, g_ptr_array_unref);
  g_clear_pointer (&clock->places, g_free);
}
