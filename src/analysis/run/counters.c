#include "analysis/run/counters.h"

#include "index/cursor.h"

static guint64
value_of (const TsSample *sample)
{
  return sample != NULL ? sample->value : 0;
}

static guint64
level_before (const TsArray *samples, TsTime time)
{
  gsize earlier = ts_array_count_before (samples, time, 0);

  return value_of (earlier > 0 ? ts_array_at (samples, earlier - 1) : NULL);
}

static gconstpointer
totals_before (const TsLane *lane, const TsArray *totals, TsTime time)
{
  return ts_lane_totals_before (lane, totals, CLAMP (time, lane->extent.start, lane->extent.end));
}

TsSparkCounts
ts_lane_count_spark_events (const TsScope *scope, const TsLane *lane, GCancellable *cancellable)
{
  static const guint8 counter_of[TS_N_KINDS] = {
    [TS_EVENT_SPARK_CREATE] = TS_SPARKS_CREATED,
    [TS_EVENT_SPARK_DUD] = TS_SPARKS_DUD,
    [TS_EVENT_SPARK_OVERFLOW] = TS_SPARKS_OVERFLOWED,
    [TS_EVENT_SPARK_RUN] = TS_SPARKS_CONVERTED,
    [TS_EVENT_SPARK_STEAL] = TS_SPARKS_CONVERTED,
    [TS_EVENT_OLD_RUN_SPARK] = TS_SPARKS_CONVERTED,
    [TS_EVENT_OLD_STEAL_SPARK] = TS_SPARKS_CONVERTED,
    [TS_EVENT_SPARK_FIZZLE] = TS_SPARKS_FIZZLED,
    [TS_EVENT_SPARK_GC] = TS_SPARKS_GCD,
  };
  TsKindSet full = TS_SPARK_KINDS;
  TsKindSet any = ts_kind_set_union (full, TS_OLD_SPARK_KINDS);
  g_autoptr (TsCursor) cursor = ts_cursor_new_for_lanes (&lane, 1, ts_scope_range_of (scope, lane),
                                                         any, TS_TIES_IN_FILE_ORDER);
  const TsEvent *events;
  TsSparkCounts counts;

  /* Before 7.4 only conversions were logged. */
  for (guint i = 0; i < TS_N_SPARK_COUNTERS; i++)
    counts.of[i] =
        i != TS_SPARKS_POOL
                && ts_kind_set_meets (scope->snapshot->kinds, i == TS_SPARKS_CONVERTED ? any : full)
            ? 0
            : TS_NULL;
  for (guint n_events; !g_cancellable_is_cancelled (cancellable)
                       && (n_events = ts_cursor_read (cursor, &events)) > 0;)
    for (guint i = 0; i < n_events; i++)
      counts.of[counter_of[events[i].kind]] +=
          ts_filter_has_thread (scope->filter, events[i].thread);
  return counts;
}

TsSparkCounts
ts_lane_count_sparks (const TsSnapshot *snapshot, const TsLane *lane, TsRange range)
{
  const TsSparkSample *before = totals_before (lane, &lane->sparks, range.start);
  const TsSparkSample *after = totals_before (lane, &lane->sparks, range.end);
  TsSparkCounts counts;

  if (!ts_snapshot_has (snapshot, TS_EVENT_SPARK_COUNTERS))
    return ts_lane_count_spark_events (&(TsScope){ snapshot, range }, lane, NULL);
  for (guint i = 0; i < TS_SPARKS_POOL; i++)
    counts.of[i] = (gint64) ((after != NULL ? after->totals[i] : 0)
                             - (before != NULL ? before->totals[i] : 0));
  counts.of[TS_SPARKS_POOL] = (gint64) level_before (&lane->spark_pool.samples, range.end);
  return counts;
}

TsSparkCounts
ts_count_sparks (const TsScope *scope)
{
  TsSparkCounts total = { { 0 } };

  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    {
      TsSparkCounts counts =
          ts_lane_count_sparks (scope->snapshot, &scope->snapshot->lanes[i], scope->range);

      if (!ts_filter_has_cap (scope->filter, scope->snapshot->lanes[i].cap))
        continue;
      for (guint k = 0; k < TS_N_SPARK_COUNTERS; k++)
        total.of[k] =
            counts.of[k] == TS_NULL ? TS_NULL : (gint64) ((guint64) total.of[k] + counts.of[k]);
    }
  return total;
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
