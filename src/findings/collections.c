#include "findings/collections.h"

#include "analysis/gc/pauses.h"
#include "base/order.h"
#include "format/event-table.h"

static void
add_pause (TsCollections *self, const TsPause *pause, TsRange range, guint64 oldest)
{
  TsRange within = ts_range_clamp (pause->range, range);
  TsTime length = ts_range_length (within);

  if (pause->requested != TS_TIME_NONE)
    {
      TsRange sync = ts_range_clamp ((TsRange){ pause->requested, pause->range.start }, range);

      if (ts_range_length (sync) < TS_LONG_SYNC)
        ts_tally_add (&self->short_syncs, ts_range_length (sync), sync, 0);
      else if (ts_tally_add (&self->long_syncs, ts_range_length (sync), sync, 0))
        self->slowest_to_start = pause;
    }
  if (length == 0)
    return;
  self->copied += pause->copied;
  if (ts_tally_add (&self->pauses, length, within, 0))
    self->copied_by_longest = pause->copied;
  if (length >= TS_NOTABLE_PAUSE)
    ts_tally_add (&self->notable_pauses, length, within, 0);
  if (pause->has_stats && pause->generation >= oldest)
    {
      ts_tally_add (&self->majors, length, within, 0);
      g_array_append_val (self->major_ranges, within);
    }
}

static void
add_lane (TsCollections *self, const TsSnapshot *snapshot, const TsLane *lane, TsRange range,
          guint64 oldest)
{
  const TsArray *live = &lane->heap_live.samples;
  TsPauseInterval around = ts_pauses_around (lane, range);

  for (gsize i = around.first; i < around.end; i++)
    {
      const TsPause *pause = ts_array_at (&lane->pauses, i);

      if (ts_snapshot_is_collection (snapshot, pause) && pause->range.end > range.start
          && ts_pause_with_wait (pause).start < range.end)
        add_pause (self, pause, range, oldest);
    }
  for (gsize i = ts_array_count_before (live, range.start, 0);
       i < live->length && ts_array_time_at (live, i) < range.end; i++)
    {
      const TsSample *sample = ts_array_at (live, i);

      g_array_append_vals (self->live, sample, 1);
      self->peak_live = MAX (self->peak_live, sample->value);
    }
}

TsCollections
ts_collections_gather (const TsSnapshot *snapshot, TsRange range)
{
  const TsEvent *settings = ts_snapshot_find_metadata (snapshot, TS_EVENT_HEAP_SETTINGS);
  guint64 generations = settings != NULL ? ts_event_get (settings, "generations").number : 2;
  TsTime exit_time = ts_find_exit_collection (snapshot);
  TsCollections self = {
    .nursery = settings != NULL ? ts_event_get (settings, "nursery").number : 0,
    .major_ranges = g_array_new (FALSE, FALSE, sizeof (TsRange)),
    .live = g_array_new (FALSE, FALSE, sizeof (TsSample)),
  };

  self.leaves_out_exit = ts_range_contains (range, exit_time);
  range = ts_range_clamp ((TsRange){ 0, exit_time }, range);
  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    add_lane (&self, snapshot, &snapshot->lanes[i], range, generations - 1);
  g_array_sort (self.major_ranges, ts_compare_times);
  g_array_sort (self.live, ts_compare_times);
  return self;
}

void
ts_collections_clear (TsCollections *collections)
{
  g_clear_pointer (&collections->major_ranges, g_array_unref);
  g_clear_pointer (&collections->live, g_array_unref);
}
