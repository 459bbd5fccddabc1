#include "findings/spark-use.h"

#include "analysis/gc/cap-account.h"
#include "base/order.h"

#define MIN_SPARKS 16
#define MANY_SPARKS 1000
#define TINY_SPARK (25 * TS_US) /* about the time that it takes to wake a capability */
#define TRIVIAL_SPARK (50 * TS_US)
#define MOST 0.6

/* One thread makes a spark and another runs it, so only the counts of all threads balance. */
static TsSparkCounts
count_for_all_threads (const TsScope *scope)
{
  TsFilter caps = { 0 };

  if (scope->filter == NULL)
    return ts_count_sparks (scope);
  memcpy (caps.caps, scope->filter->caps, sizeof caps.caps);
  return ts_count_sparks (&(TsScope){ scope->snapshot, scope->range, &caps });
}

/* Adds the running and the idle time of the chosen capabilities within @range. */
static void
add_account (const TsScope *scope, TsRange range, double *running, double *idle)
{
  const TsSnapshot *snapshot = scope->snapshot;

  for (const TsLane *lane = snapshot->lanes; lane < snapshot->lanes + snapshot->n_caps; lane++)
    if (ts_filter_has_cap (scope->filter, lane->cap))
      {
        TsPartTimes times = ts_scope_sum_account (&(TsScope){ snapshot, range }, lane);

        *running += (double) times.ns[TS_PART_RUNNING];
        *idle += (double) times.ns[TS_PART_IDLE];
      }
}

static guint64
wasted_by (const TsSparkSample *sample)
{
  return sample->totals[TS_SPARKS_OVERFLOWED] + sample->totals[TS_SPARKS_GCD]
         + sample->totals[TS_SPARKS_FIZZLED];
}

/* The intervals between samples in which sparks were wasted, by their starts. They may overlap. */
static GArray *
list_wasteful_intervals (const TsSnapshot *snapshot, TsRange range)
{
  GArray *intervals = g_array_new (FALSE, FALSE, sizeof (TsRange));

  for (const TsLane *lane = snapshot->lanes; lane < snapshot->lanes + snapshot->n_caps; lane++)
    for (gsize i = MAX (ts_array_count_before (&lane->sparks, range.start, 0), 1);
         i < lane->sparks.length && ts_array_time_at (&lane->sparks, i - 1) < range.end; i++)
      {
        const TsSparkSample *before = ts_array_at (&lane->sparks, i - 1);
        const TsSparkSample *after = ts_array_at (&lane->sparks, i);
        TsRange interval = ts_range_clamp ((TsRange){ before->time, after->time }, range);

        if (wasted_by (after) > wasted_by (before))
          g_array_append_val (intervals, interval);
      }
  g_array_sort (intervals, ts_compare_times);
  return intervals;
}

/* Divide and conquer wastes most of its sparks too, but keeps the capabilities busy meanwhile. A
 * sample of the intervals is enough to tell. */
static gboolean
waste_leaves_idle (const TsScope *scope, TsRange range, const TsSchedule *schedule)
{
  g_autoptr (GArray) intervals = list_wasteful_intervals (scope->snapshot, range);
  double running = 0;
  double idle = 0;

  for (guint i = 0; i < intervals->len; i += intervals->len / 1024 + 1)
    add_account (scope, g_array_index (intervals, TsRange, i), &running, &idle);
  return schedule->times.parallel < schedule->times.active / 10 || idle > 0.3 * (running + idle);
}

static TsCauseId
find_fault (const TsSparkUse *use, const TsScope *scope, TsRange range, const TsSchedule *schedule)
{
  const gint64 *of = use->counts.of;
  double converted = (double) of[TS_SPARKS_CONVERTED];
  double overflowed = (double) of[TS_SPARKS_OVERFLOWED];
  double work = use->work;

  if (use->total == 0 || schedule->n_caps < 2 || (use->total < MIN_SPARKS && converted > 0))
    return TS_N_CAUSES;
  if (overflowed >= use->total / 2
      || (overflowed >= use->total / 10 && waste_leaves_idle (scope, range, schedule)))
    return TS_CAUSE_SPARKS_OVERFLOW;
  if (use->total >= MANY_SPARKS && use->each < TINY_SPARK && schedule->times.active > 0
      && (converted < MOST * use->total || work >= 0.02 * (double) schedule->times.active))
    return TS_CAUSE_SPARKS_TINY;
  if (converted >= MOST * use->total)
    return work < 0.02 * (double) schedule->times.active && work < converted * TRIVIAL_SPARK
               ? TS_CAUSE_SPARKS_TRIVIAL
               : TS_N_CAUSES;
  if ((double) of[TS_SPARKS_FIZZLED] + (double) of[TS_SPARKS_GCD] < MOST * use->total
      || !waste_leaves_idle (scope, range, schedule))
    return TS_N_CAUSES;
  return of[TS_SPARKS_FIZZLED] >= of[TS_SPARKS_GCD] ? TS_CAUSE_SPARKS_FIZZLED : TS_CAUSE_SPARKS_GCD;
}

/* Sparks cannot have idled capabilities before the first was made. Nor can those that were wasted
 * have held more work than as many of those that ran, if enough ran to tell. */
static double
bound_idle_time (const TsSparkUse *use, TsRange range, const TsSchedule *schedule)
{
  double converted = (double) use->counts.of[TS_SPARKS_CONVERTED];
  double work = (double) (range.end - use->range.start);

  if (converted >= MIN_SPARKS && schedule->has_spark_threads
      && (use->fault == TS_CAUSE_SPARKS_FIZZLED || use->fault == TS_CAUSE_SPARKS_GCD))
    work = MIN (work, (use->total - converted) * use->work / converted);
  return MAX (work, 0) * (schedule->n_caps - 1);
}

TsSparkUse
ts_spark_use_gather (const TsScope *scope, TsRange range, const TsSchedule *schedule)
{
  TsSparkUse use = { count_for_all_threads (scope), .fault = TS_N_CAUSES };
  double running = 0;
  double idle = 0;

  for (guint i = 0; i < TS_N_SPARK_COUNTERS; i++)
    use.counts.of[i] = MAX (use.counts.of[i], 0);
  use.total =
      (double) use.counts.of[TS_SPARKS_CREATED] + (double) use.counts.of[TS_SPARKS_OVERFLOWED];
  if (use.total == 0)
    return use;
  use.range =
      ts_range_clamp (ts_find_sparking_range (&(TsScope){ scope->snapshot, scope->range }), range);
  /* Sparks that were made in a burst go on running after it. */
  add_account (scope, (TsRange){ use.range.start, range.end }, &running, &idle);
  use.each = running / use.total;
  /* Old runtimes do not label their spark threads. */
  use.work = schedule->has_spark_threads ? (double) schedule->spark_running
                                         : (double) schedule->times.parallel * schedule->n_caps;
  use.fault = find_fault (&use, scope, range, schedule);
  if (use.fault != TS_N_CAUSES)
    use.most_idle = bound_idle_time (&use, range, schedule);
  return use;
}
