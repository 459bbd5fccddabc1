#include "findings/collections.h"

#include "analysis/gc/pauses.h"
#include "base/order.h"
#include "format/event-table.h"
#include "index/cursor.h"

/* A program that exits ends with a major collection, which says nothing of how it ran. */
static TsTime
find_exit_collection (const TsSnapshot *snapshot)
{
  TsTime latest = TS_TIME_NONE;

  if (!ts_snapshot_has (snapshot, TS_EVENT_CAP_DELETE)
      && !ts_snapshot_has (snapshot, TS_EVENT_SHUTDOWN))
    return TS_TIME_MAX;
  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsArray *pauses = &snapshot->lanes[i].pauses;
      const TsPause *last = pauses->length > 0 ? ts_array_at (pauses, pauses->length - 1) : NULL;

      if (last != NULL && ts_snapshot_is_collection (snapshot, last))
        latest = MAX (latest, last->range.start);
    }
  return latest;
}

static void
add_pause (TsCollections *self, const TsPause *pause, TsRange range, guint64 oldest)
{
  TsRange within = ts_range_clamp (pause->range, range);
  TsTime length = ts_range_length (within);

  if (pause->requested != TS_TIME_NONE)
    {
      TsRange sync = ts_range_clamp ((TsRange){ pause->requested, pause->range.start }, range);

      ts_tally_add (ts_range_length (sync) >= TS_LONG_SYNC ? &self->long_syncs : &self->short_syncs,
                    ts_range_length (sync), sync, 0);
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
  TsPauseSpan around = ts_pauses_around (lane, range);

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

/* A thread that stopped well before the end of @wait did not hold it up. */
static guint32
find_last_to_stop (const TsSnapshot *snapshot, TsRange wait)
{
  TsRange range = { wait.end - ts_range_length (wait) / 4, wait.end };
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, range, TS_KINDS (TS_EVENT_STOP_THREAD), TS_TIES_RUN_LAST);
  guint32 thread = 0;

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    thread = event->thread;
  return thread;
}

TsCollections
ts_collections_gather (const TsSnapshot *snapshot, TsRange range)
{
  const TsEvent *settings = ts_snapshot_find_metadata (snapshot, TS_EVENT_HEAP_SETTINGS);
  guint64 generations = settings != NULL ? ts_event_get (settings, "generations").number : 2;
  TsCollections self = {
    .nursery = settings != NULL ? ts_event_get (settings, "nursery").number : 0,
    .major_ranges = g_array_new (FALSE, FALSE, sizeof (TsRange)),
    .live = g_array_new (FALSE, FALSE, sizeof (TsSample)),
  };

  range = ts_range_clamp ((TsRange){ 0, find_exit_collection (snapshot) }, range);
  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    add_lane (&self, snapshot, &snapshot->lanes[i], range, generations - 1);
  g_array_sort (self.major_ranges, ts_compare_times);
  g_array_sort (self.live, ts_compare_times);
  if (self.long_syncs.count > 0)
    self.long_syncs.thread = find_last_to_stop (snapshot, self.long_syncs.worst);
  return self;
}

void
ts_collections_clear (TsCollections *collections)
{
  g_clear_pointer (&collections->major_ranges, g_array_unref);
  g_clear_pointer (&collections->live, g_array_unref);
}
