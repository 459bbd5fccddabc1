#include "index/interruptions.h"

#include "format/event-table.h"

TsTime
ts_lane_first_activity (const TsLane *lane)
{
  return ts_state_series_interval_at (&lane->states, 0).range.end;
}

/* The capabilities that the program began with are created before anything runs. */
GPtrArray *
ts_list_absences (const TsSnapshot *snapshot, const TsTime *first_activities)
{
  TsKindSet kinds = TS_KINDS (TS_EVENT_CAP_CREATE, TS_EVENT_CAP_DISABLE, TS_EVENT_CAP_ENABLE);
  TsTime started = TS_TIME_MAX;
  GPtrArray *by_lane = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      started = MIN (started, first_activities[i]);
      g_ptr_array_add (by_lane, g_array_new (FALSE, FALSE, sizeof (TsRange)));
    }
  for (guint i = 0; i < snapshot->metadata->len; i++)
    {
      const TsEvent *event = &g_array_index (snapshot->metadata, TsEvent, i);
      const TsLane *lane =
          ts_kind_set_has (&kinds, event->kind)
              ? ts_snapshot_find_lane (snapshot, ts_event_get (event, "which_cap").number)
              : NULL;
      GArray *absences = lane != NULL && lane->cap != TS_NO_CAP
                             ? g_ptr_array_index (by_lane, lane - snapshot->lanes)
                             : NULL;
      TsRange *last;

      if (absences == NULL)
        continue;
      last = absences->len > 0 ? &g_array_index (absences, TsRange, absences->len - 1) : NULL;
      if (last != NULL && last->end == TS_TIME_MAX)
        last->end = event->kind == TS_EVENT_CAP_ENABLE ? event->time : last->end;
      else if (event->kind == TS_EVENT_CAP_DISABLE)
        g_array_append_vals (absences, &(TsRange){ event->time, TS_TIME_MAX }, 1);
      else if (event->kind == TS_EVENT_CAP_CREATE && last == NULL && event->time > started
               && event->time <= first_activities[lane - snapshot->lanes])
        g_array_append_vals (absences, &(TsRange){ 0, event->time }, 1);
    }
  return by_lane;
}

static gpointer
list_absences (gconstpointer source, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = source;
  g_autofree TsTime *first_activities = g_new (TsTime, snapshot->n_caps);

  for (guint i = 0; i < snapshot->n_caps; i++)
    first_activities[i] = ts_lane_first_activity (&snapshot->lanes[i]);
  return ts_list_absences (snapshot, first_activities);
}

const GArray *
ts_lane_get_absences (const TsSnapshot *snapshot, const TsLane *lane)
{
  static const TsDerived kind = { list_absences, (GDestroyNotify) g_ptr_array_unref };
  const GPtrArray *by_lane = ts_run_get (snapshot->run, &kind, snapshot, NULL);

  return by_lane->pdata[lane - snapshot->lanes];
}

/* A tool that rewrites a log gives a block the times of its events, and lost blocks leave a gap. */
static gboolean
is_flush (const TsLane *lane, TsRange gap)
{
  return gap.start >= 0 && gap.start < gap.end && gap.end < TS_TIME_MAX
         && ts_lane_count_before (lane, gap.start) == ts_lane_count_before (lane, gap.end + 1)
         && ts_state_series_interval_at (&lane->states, gap.start).state != TS_CAP_UNKNOWN;
}

GArray *
ts_list_flushes (const TsSnapshot *snapshot, const TsLane *lane)
{
  GArray *flushes = g_array_new (FALSE, FALSE, sizeof (TsRange));
  TsTime closed = TS_TIME_NONE;
  TsTime done_until = 0;

  for (gsize i = 0; i < snapshot->blocks.length; i++)
    {
      const TsBlock *block = ts_array_at (&snapshot->blocks, i);
      TsRange gap = { closed, block->opened };

      if (block->cap != lane->cap)
        continue;
      if (gap.start >= done_until && is_flush (lane, gap))
        {
          g_array_append_val (flushes, gap);
          done_until = gap.end;
        }
      closed = block->flushed;
    }
  return flushes;
}
