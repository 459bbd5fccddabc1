#include "analysis/run/counters.h"

#include "analysis/gc/pauses.h"
#include "base/order.h"

static guint64
value_of (const TsSample *sample)
{
  return sample != NULL ? sample->value : 0;
}

static gconstpointer
totals_before (const TsLane *lane, const TsArray *totals, TsTime time)
{
  return ts_lane_totals_before (lane, totals, CLAMP (time, lane->extent.start, lane->extent.end));
}

static guint64
count_allocated (const TsScope *scope, const TsLane *lane)
{
  if (!ts_filter_has_cap (scope->filter, lane->cap))
    return 0;
  return value_of (totals_before (lane, &lane->allocated, scope->range.end))
         - value_of (totals_before (lane, &lane->allocated, scope->range.start));
}

gint64
ts_count_allocated (const TsScope *scope)
{
  guint64 total = 0;

  if (!ts_snapshot_has (scope->snapshot, TS_EVENT_HEAP_ALLOCATED))
    return TS_NULL;
  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    total += count_allocated (scope, &scope->snapshot->lanes[i]);
  return (gint64) total;
}

gboolean
ts_allocation_is_sampled (const TsScope *scope)
{
  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    {
      const TsLane *lane = &scope->snapshot->lanes[i];

      if (ts_filter_has_cap (scope->filter, lane->cap)
          && totals_before (lane, &lane->allocated, scope->range.start)
                 != totals_before (lane, &lane->allocated, scope->range.end))
        return TRUE;
    }
  return FALSE;
}

double
ts_allocation_rate (const TsScope *scope)
{
  double rate = 0;

  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    {
      const TsLane *lane = &scope->snapshot->lanes[i];
      const TsSample *baseline = totals_before (lane, &lane->allocated, scope->range.start);
      guint64 bytes = count_allocated (scope, lane);
      TsRange span = ts_scope_span (scope);

      span.start = MAX (span.start, baseline != NULL ? baseline->time : 0);
      if (bytes > 0)
        rate += ts_range_length (span) > 0 ? (double) bytes / (double) ts_range_length (span) : NAN;
    }
  return rate * TS_SECOND;
}

TsPeak
ts_memory_peak (const TsScope *scope, TsMemoryGauge which)
{
  TsKind kind = which == TS_MEMORY_LIVE ? TS_EVENT_HEAP_LIVE : TS_EVENT_HEAP_SIZE;
  TsPeak result = { TS_NULL, ts_snapshot_has (scope->snapshot, kind) ? 0 : TS_NULL };

  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    {
      const TsLane *lane = &scope->snapshot->lanes[i];
      const TsGauge *gauge = &lane->memory[which];
      TsRange range = ts_scope_range_of (scope, lane);
      gsize first = ts_array_count_before (&gauge->samples, range.start, 0);
      gsize end = ts_array_count_before (&gauge->samples, range.end, first);
      gint64 peak = (gint64) ts_gauge_peak (gauge, first, end);

      if (end == first)
        continue;
      result.peak = MAX (result.peak, peak);
      result.n_samples += (gint64) (end - first);
    }
  return result;
}

GArray *
ts_memory_list_samples (const TsSnapshot *snapshot, TsMemoryGauge which, TsRange range)
{
  GArray *all = g_array_new (FALSE, FALSE, sizeof (TsSample));

  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    {
      const TsArray *samples = &snapshot->lanes[i].memory[which].samples;

      for (gsize k = ts_array_count_before (samples, range.start, 0);
           k < samples->length && ts_array_time_at (samples, k) < range.end; k++)
        g_array_append_vals (all, ts_array_at (samples, k), 1);
    }
  g_array_sort (all, ts_compare_times);
  return all;
}

/* The earliest sample in the scope, or TS_TIME_MAX if there is none. */
static gint64
first_blocks (const TsScope *scope)
{
  TsSample first = { TS_TIME_MAX, TS_TIME_MAX };

  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    {
      const TsArray *samples = &scope->snapshot->lanes[i].memory[TS_MEMORY_BLOCKS].samples;
      gsize next = ts_array_count_before (samples, scope->range.start, 0);

      if (next < samples->length && ts_array_time_at (samples, next) < first.time)
        first = *(const TsSample *) ts_array_at (samples, next);
    }
  return (gint64) MIN (first.value, TS_TIME_MAX);
}

/* The collection at exit measures nothing of the run, as the main thread's data is dead by then. */
gboolean
ts_live_data_is_unmeasured (const TsScope *scope)
{
  TsRange span = ts_scope_span (scope);
  TsScope later = *scope;
  gint64 blocks;

  later.range = (TsRange){ span.start + ts_range_length (span) / 4,
                           MIN (span.end, ts_find_exit_collection (scope->snapshot)) };
  if (later.range.end <= later.range.start || ts_memory_peak (scope, TS_MEMORY_LIVE).n_samples <= 0)
    return FALSE;
  blocks = ts_memory_peak (&later, TS_MEMORY_BLOCKS).peak;
  return ts_memory_peak (&later, TS_MEMORY_LIVE).n_samples == 0 && blocks >= TS_MIN_GROWTH
         && blocks - TS_MIN_GROWTH >= first_blocks (&later);
}
