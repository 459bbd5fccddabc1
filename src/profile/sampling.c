#include "profile/sampling.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "base/order.h"

static void
series_clear (gpointer data)
{
  TsSampleSeries *series = data;

  g_free (series->title);
  g_array_unref (series->times);
  g_array_unref (series->stacks);
  g_clear_pointer (&series->weights, g_array_unref);
  g_clear_pointer (&series->owners, g_array_unref);
}

TsSampling *
ts_sampling_new (TsWeightUnit unit)
{
  TsSampling *sampling = g_new (TsSampling, 1);

  *sampling = (TsSampling){ ts_stacks_new (), unit, 0,
                            g_array_new (FALSE, FALSE, sizeof (TsSampleSeries)) };
  g_array_set_clear_func (sampling->series, series_clear);
  return sampling;
}

void
ts_sampling_free (TsSampling *sampling)
{
  g_array_unref (sampling->series);
  ts_stacks_unref (sampling->stacks);
  g_free (sampling);
}

TsSampleSeries *
ts_sampling_add_series (TsSampling *sampling, char *title, guint cap)
{
  TsSampleSeries series = { title, cap, g_array_new (FALSE, FALSE, sizeof (TsTime)),
                            g_array_new (FALSE, FALSE, sizeof (guint32)) };

  g_array_append_val (sampling->series, series);
  return &g_array_index (sampling->series, TsSampleSeries, sampling->series->len - 1);
}

TsSampleSeries *
ts_sampling_add_cap_series (TsSampling *sampling, guint cap)
{
  if (cap >= TS_MAX_CAPS)
    return ts_sampling_add_series (sampling, g_strdup (_ ("Unknown HEC")), TS_NO_CAP);
  return ts_sampling_add_series (sampling, g_strdup_printf (_ ("HEC %u"), cap), cap);
}

/* The median ignores late samples, and two digits the jitter. */
TsTime
ts_estimate_interval (GArray *steps)
{
  TsTime median;
  TsTime unit = 1;

  if (steps->len == 0)
    return 0;
  g_array_sort (steps, ts_compare_times);
  median = CLAMP (g_array_index (steps, TsTime, steps->len / 2), 0, TS_LONGEST_INTERVAL);
  while (median / unit >= 100)
    unit *= 10;
  return (median + unit / 2) / unit * unit;
}

gsize
ts_sample_series_count_before (const TsSampleSeries *series, TsTime time)
{
  return ts_count_earlier (series->times->data, series->times->len, sizeof (TsTime), time);
}

static gboolean
owner_is_chosen (const TsFilter *filter, const TsSampleOwner *owner)
{
  if (filter == NULL)
    return TRUE;
  return (owner->cap != TS_NO_CAP ? ts_filter_has_cap (filter, owner->cap)
                                  : *filter->caps_text == '\0')
         && (owner->thread != 0 ? ts_filter_has_thread (filter, owner->thread)
                                : !ts_filter_limits_threads (filter));
}

/* 0 if no thread ran then, or the log has no scheduler events. */
static guint32
find_thread (const TsSnapshot *snapshot, const TsSampleSeries *series, gsize sample)
{
  const TsLane *lane = ts_snapshot_find_lane (snapshot, series->cap);
  TsStateInterval interval;
  TsEvent run;

  if (series->owners != NULL)
    return g_array_index (series->owners, TsSampleOwner, sample).thread;
  if (lane == NULL)
    return 0;
  interval =
      ts_state_series_interval_at (&lane->states, g_array_index (series->times, TsTime, sample));
  return interval.state == TS_CAP_RUNNING
                 && ts_lane_find_event (lane, interval.range.start, TS_EVENT_RUN_THREAD, &run)
             ? run.thread
             : 0;
}

gboolean
ts_sample_is_chosen (const TsScope *scope, const TsSampleSeries *series, gsize sample)
{
  TsTime time = g_array_index (series->times, TsTime, sample);
  const TsStateSeries *running;

  if (scope->filter != NULL && scope->filter->within != NULL
      && !ts_filter_has_moment (scope->filter, find_thread (scope->snapshot, series, sample), time))
    return FALSE;
  if (series->owners != NULL)
    return owner_is_chosen (scope->filter, &g_array_index (series->owners, TsSampleOwner, sample));
  if (!ts_filter_limits_threads (scope->filter))
    return ts_filter_has_cap (scope->filter, series->cap);
  running = ts_thread_set_index_running (scope->filter->index, series->cap);
  return ts_filter_has_cap (scope->filter, series->cap) && running != NULL
         && ts_state_series_interval_at (running, time).state == TS_CAP_RUNNING;
}

static gboolean
is_whole_run (const TsScope *scope)
{
  return scope->filter == NULL && scope->range.start <= 0
         && scope->range.end > scope->snapshot->span.end;
}

gboolean
ts_sampling_check_scope (const TsSampling *sampling, const TsScope *scope, GError **error)
{
  if (!sampling->is_timeless || is_whole_run (scope))
    return TRUE;
  g_set_error_literal (
      error, TS_ERROR, TS_ERROR_NOT_RECORDED,
      _ ("A .prof file has only sums over the whole run, so it takes no range or filter"));
  return FALSE;
}

TsProfile *
ts_sampling_fold (const TsSampling *sampling, const TsScope *scope, guint skipped)
{
  const TsScope whole = { scope->snapshot, TS_RANGE_ALL };
  TsProfile *profile;

  if (sampling->is_timeless)
    scope = &whole;
  profile = ts_profile_new (sampling->stacks, sampling->unit, ts_scope_span (scope));
  if (sampling->bytes != NULL && is_whole_run (scope))
    {
      profile->bytes = ts_sampling_fold (sampling->bytes, scope, skipped);
      profile->entries = ts_sampling_fold (sampling->entries, scope, skipped);
    }
  profile->interval = sampling->unit == TS_WEIGHT_SAMPLES ? sampling->interval : 0;
  for (guint i = 0; i < sampling->series->len; i++)
    {
      const TsSampleSeries *series = ts_sampling_series (sampling, i);
      gsize end = ts_sample_series_count_before (series, scope->range.end);

      for (gsize k = ts_sample_series_count_before (series, scope->range.start); k < end; k++)
        if (scope->filter == NULL || ts_sample_is_chosen (scope, series, k))
          ts_profile_add (profile, g_array_index (series->stacks, guint32, k),
                          series->weights != NULL ? g_array_index (series->weights, gint64, k) : 1);
    }
  for (guint32 node = 1; node < profile->n_nodes; node++)
    if ((skipped >> ts_stacks_node (profile->stacks, node)->kind & 1) != 0)
      profile->self[node] = 0;
  ts_profile_sum (profile);
  return profile;
}
