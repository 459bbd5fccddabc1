#include "analysis/stops.h"

#include "analysis/nonmoving.h"
#include "analysis/pauses.h"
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

GArray *
ts_stops_list (const TsSnapshot *snapshot, TsRange range, gboolean with_waits)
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
