#include "profile/sampling.h"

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

gboolean
ts_sample_is_chosen (const TsScope *scope, const TsSampleSeries *series, gsize sample)
{
  TsTime time = g_array_index (series->times, TsTime, sample);
  const TsStateSeries *running;

  if (series->owners != NULL)
    return owner_is_chosen (scope->filter, &g_array_index (series->owners, TsSampleOwner, sample));
  if (!ts_filter_limits_threads (scope->filter))
    return ts_filter_has_cap (scope->filter, series->cap);
  running = ts_thread_set_index_running (scope->filter->index, series->cap);
  return ts_filter_has_cap (scope->filter, series->cap) && running != NULL
         && ts_state_series_interval_at (running, time).state == TS_CAP_RUNNING;
}

TsProfile *
ts_sampling_fold (const TsSampling *sampling, const TsScope *scope, guint skipped)
{
  TsProfile *profile = ts_profile_new (sampling->stacks, sampling->unit, ts_scope_span (scope));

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
