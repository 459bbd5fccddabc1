#include "analysis/run/counters.h"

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

static TsPeak
peak_of (const TsScope *scope, TsKind kind)
{
  TsPeak result = { TS_NULL, ts_snapshot_has (scope->snapshot, kind) ? 0 : TS_NULL };

  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    {
      const TsLane *lane = &scope->snapshot->lanes[i];
      const TsGauge *gauge = kind == TS_EVENT_HEAP_SIZE ? &lane->heap_size : &lane->heap_live;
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

TsPeak
ts_peak_heap_size (const TsScope *scope)
{
  return peak_of (scope, TS_EVENT_HEAP_SIZE);
}

TsPeak
ts_peak_heap_live (const TsScope *scope)
{
  return peak_of (scope, TS_EVENT_HEAP_LIVE);
}
