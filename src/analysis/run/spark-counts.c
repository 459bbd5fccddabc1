#include "analysis/run/spark-counts.h"

#include "base/order.h"
#include "index/processes.h"
#include "index/sweep.h"

typedef struct
{
  const TsScope *scope;
  TsSparkEvents *out;
  /* By lane: how far the runtime's count of collected sparks was ahead of ours at its last sample.
   */
  guint64 uncounted[TS_MAX_CAPS + 1];
  guint16 lane_of[TS_MAX_CAPS + 1];
} Indexing;

gboolean
ts_snapshot_has_sparks (const TsSnapshot *snapshot)
{
  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsArray *samples = &snapshot->lanes[i].sparks;
      const TsSparkSample *last =
          samples->length > 0 ? ts_array_at (samples, samples->length - 1) : NULL;

      for (guint counter = 0; last != NULL && counter < TS_SPARKS_POOL; counter++)
        if (last->totals[counter] > 0)
          return TRUE;
    }
  return ts_need_is_met (TS_NEEDS_SPARK_EVENTS, snapshot);
}

gboolean
ts_lane_has_spark_events (const TsSnapshot *snapshot, const TsLane *lane)
{
  TsKindSet kinds = TS_ANY_SPARK_KINDS;

  if (ts_snapshot_n_processes (snapshot) == 1 || lane->sparks.length == 0)
    return ts_kind_set_meets (snapshot->kinds, kinds);
  for (guint i = 0; i < snapshot->n_caps; i++)
    if (snapshot->lanes[i].process == lane->process
        && ts_kind_set_meets (snapshot->lanes[i].kinds, kinds))
      return TRUE;
  return FALSE;
}

static guint
find_lane (const Indexing *self, guint cap)
{
  return self->lane_of[MIN (cap, TS_MAX_CAPS)];
}

static gboolean
has_pool (const Indexing *self, guint lane)
{
  return self->out->lanes[lane].series.totals.of[TS_SPARKS_POOL] > 0;
}

/* The event does not say whose spark fizzled. The runtime looks in a capability's own pool first,
 * and then in the others in order. */
static guint
find_fizzled_pool (const Indexing *self, guint own)
{
  const TsSnapshot *snapshot = self->scope->snapshot;

  for (guint i = 0; !has_pool (self, own) && i < snapshot->n_caps; i++)
    if (has_pool (self, i) && snapshot->lanes[i].process == snapshot->lanes[own].process)
      return i;
  return own;
}

static void
count_event (Indexing *self, const TsEvent *event, TsSparkCounter counter, guint pool, int change)
{
  TsSparkLane *lanes = self->out->lanes;
  guint own = find_lane (self, event->cap);

  ts_spark_series_step (&lanes[own].series, self->out->arena, event->time, counter,
                        pool == own ? change : 0);
  if (pool != own)
    ts_spark_series_step (&lanes[pool].series, self->out->arena, event->time, TS_SPARKS_POOL,
                          change);
}

/* A sample puts a pool right after events that are missing. At exit the runtime empties the pools
 * without any event, and counts those sparks as collected. */
static void
take_sample (Indexing *self, const TsEvent *event, guint own)
{
  TsSparkLane *lane = &self->out->lanes[own];
  const gint64 *totals = lane->series.totals.of;
  guint64 sampled = ts_load_be64 (event->payload + sizeof (guint64) * TS_SPARKS_POOL);
  guint64 collected = ts_load_be64 (event->payload + sizeof (guint64) * TS_SPARKS_GCD);
  gint64 size = (gint64) MIN (sampled, G_MAXUINT32);
  gint64 n_discarded =
      (gint64) (collected - (guint64) totals[TS_SPARKS_GCD] - self->uncounted[own]);

  n_discarded =
      event->time < lane->pool_known_from || ts_filter_limits_threads (self->scope->filter)
          ? 0
          : MAX (MIN (n_discarded, totals[TS_SPARKS_POOL] - size), 0);
  ts_spark_series_set_pool (&lane->series, self->out->arena, event->time, size, n_discarded);
  self->uncounted[own] = collected - (guint64) totals[TS_SPARKS_GCD];
  if (event->time >= self->scope->snapshot->lanes[own].extent.start)
    lane->pool_known_from = MIN (lane->pool_known_from, event->time + 1);
}

static void
add_event (Indexing *self, const TsEvent *event)
{
  guint own = find_lane (self, event->cap);

  switch (event->kind)
    {
    case TS_EVENT_SPARK_COUNTERS:
      take_sample (self, event, own);
      break;
    case TS_EVENT_SPARK_CREATE:
      count_event (self, event, TS_SPARKS_CREATED, own, 1);
      break;
    case TS_EVENT_SPARK_DUD:
      count_event (self, event, TS_SPARKS_DUD, own, 0);
      break;
    case TS_EVENT_SPARK_OVERFLOW:
      count_event (self, event, TS_SPARKS_OVERFLOWED, own, 0);
      break;
    case TS_EVENT_SPARK_STEAL:
      count_event (self, event, TS_SPARKS_CONVERTED,
                   find_lane (self, ts_spark_event_victim (event)), -1);
      break;
    case TS_EVENT_SPARK_FIZZLE:
      count_event (self, event, TS_SPARKS_FIZZLED, find_fizzled_pool (self, own), -1);
      break;
    case TS_EVENT_SPARK_GC:
      count_event (self, event, TS_SPARKS_GCD, own, -1);
      break;
    default:
      count_event (self, event, TS_SPARKS_CONVERTED, own, -1);
    }
}

/* A cut has the last sample before its start, but not the sparks since. */
static gboolean
begins_with_empty_pool (const TsLane *lane)
{
  return lane->cap == TS_NO_CAP
         || (lane->counts_from_zero
             && (lane->sparks.length > 0 ? ts_array_time_at (&lane->sparks, 0) : 0)
                    >= lane->extent.start);
}

static gboolean
take_batch (const TsEventBatch *batch, gpointer data)
{
  Indexing *self = data;

  for (guint i = 0; i < batch->n_events; i++)
    if (ts_filter_has_thread (self->scope->filter, batch->events[i].thread))
      add_event (self, &batch->events[i]);
  return TRUE;
}

TsSparkEvents *
ts_spark_events_new (const TsScope *scope, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = scope->snapshot;
  g_autoptr (TsSparkEvents) out = g_new (TsSparkEvents, 1);
  g_autofree Indexing *self = g_new0 (Indexing, 1);
  TsKindSet kinds = ts_kind_set_union (TS_ANY_SPARK_KINDS, TS_KINDS (TS_EVENT_SPARK_COUNTERS));

  *out = (TsSparkEvents){ ts_arena_new (), ts_snapshot_n_lanes (snapshot),
                          g_new (TsSparkLane, ts_snapshot_n_lanes (snapshot)) };
  self->scope = scope;
  self->out = out;
  for (guint cap = 0; cap <= TS_MAX_CAPS; cap++)
    self->lane_of[cap] = snapshot->n_caps;
  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    {
      self->lane_of[MIN (snapshot->lanes[i].cap, TS_MAX_CAPS)] = i;
      out->lanes[i] =
          (TsSparkLane){ snapshot->lanes[i].cap, ts_spark_series_empty (),
                         begins_with_empty_pool (&snapshot->lanes[i]) ? G_MININT64 : G_MAXINT64 };
    }
  if (!ts_sweep (&(TsSweep){ snapshot, scope->range, kinds, TS_TIES_IN_FILE_ORDER, take_batch, self,
                             cancellable }))
    return NULL;
  return g_steal_pointer (&out);
}

void
ts_spark_events_free (TsSparkEvents *events)
{
  ts_arena_unref (events->arena);
  g_free (events->lanes);
  g_free (events);
}

static int
compare_cap (gconstpointer cap, gconstpointer lane)
{
  return TS_COMPARE (*(const guint *) cap, ((const TsSparkLane *) lane)->cap);
}

const TsSparkLane *
ts_spark_events_find_lane (const TsSparkEvents *events, guint cap)
{
  return events->n_lanes > 0
             ? bsearch (&cap, events->lanes, events->n_lanes, sizeof *events->lanes, compare_cap)
             : NULL;
}

static gpointer
make (gconstpointer snapshot, GCancellable *cancellable)
{
  return ts_spark_events_new (&(TsScope){ snapshot, TS_RANGE_ALL }, cancellable);
}

static const TsDerived kind = { make, (GDestroyNotify) ts_spark_events_free };

const TsSparkEvents *
ts_spark_events_get (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  return ts_run_get (snapshot->run, &kind, snapshot, cancellable);
}

const TsSparkEvents *
ts_spark_events_peek (const TsSnapshot *snapshot)
{
  return ts_run_peek (snapshot->run, &kind);
}

static gint64
exact_pool_before (const TsSparkLane *lane, TsTime time)
{
  return time >= lane->pool_known_from
             ? ts_spark_series_before (&lane->series, time).of[TS_SPARKS_POOL]
             : TS_NULL;
}

static TsLaneSparks
count_exactly (const TsSnapshot *snapshot, const TsSparkLane *chosen, const TsSparkLane *all,
               TsRange range)
{
  TsLaneSparks sparks = { .first_pool = exact_pool_before (all, range.start) };

  ts_spark_series_columns (&chosen->series, (TsTime[]){ range.start, range.end }, 1,
                           &sparks.counts);
  sparks.counts.of[TS_SPARKS_POOL] = exact_pool_before (all, range.end);
  if (ts_kind_set_meets (snapshot->kinds, TS_SPARK_KINDS))
    return sparks;

  /* Before GHC 7.4 only conversions were logged. */
  sparks.first_pool = TS_NULL;
  for (guint counter = 0; counter < TS_N_SPARK_COUNTERS; counter++)
    if (counter != TS_SPARKS_CONVERTED)
      sparks.counts.of[counter] = TS_NULL;
  return sparks;
}

static gint64
sampled_pool_before (const TsLane *lane, TsTime time)
{
  const TsArray *samples = &lane->spark_pool.samples;
  gsize earlier = ts_array_count_before (samples, time, 0);

  return earlier > 0 ? (gint64) ((const TsSample *) ts_array_at (samples, earlier - 1))->value : 0;
}

static TsLaneSparks
count_from_samples (const TsSnapshot *snapshot, const TsLane *lane, TsRange range)
{
  const TsSparkSample *before = ts_lane_totals_before (lane, &lane->sparks, range.start);
  const TsSparkSample *after = ts_lane_totals_before (lane, &lane->sparks, range.end);
  TsLaneSparks sparks = { .first_pool = sampled_pool_before (lane, range.start) };

  for (guint i = 0; i < TS_SPARKS_POOL; i++)
    sparks.counts.of[i] = (gint64) ((after != NULL ? after->totals[i] : 0)
                                    - (before != NULL ? before->totals[i] : 0));
  sparks.counts.of[TS_SPARKS_POOL] = sampled_pool_before (lane, range.end);
  if (ts_snapshot_has (snapshot, TS_EVENT_SPARK_COUNTERS))
    return sparks;
  sparks.first_pool = TS_NULL;
  for (guint counter = 0; counter < TS_N_SPARK_COUNTERS; counter++)
    sparks.counts.of[counter] = TS_NULL;
  return sparks;
}

TsLaneSparks *
ts_count_sparks_by_lane (const TsScope *scope, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = scope->snapshot;
  g_autoptr (TsSparkEvents) filtered = NULL;
  const TsSparkEvents *all = NULL;
  const TsSparkEvents *chosen = NULL;
  TsLaneSparks *lanes;

  if (ts_need_is_met (TS_NEEDS_SPARK_EVENTS, snapshot))
    {
      chosen = all = ts_spark_events_get (snapshot, cancellable);
      if (ts_filter_limits_threads (scope->filter))
        chosen = filtered = ts_spark_events_new (scope, cancellable);
      if (all == NULL || chosen == NULL)
        return NULL;
    }
  lanes = g_new0 (TsLaneSparks, ts_snapshot_n_lanes (snapshot));
  for (guint i = 0; i < ts_snapshot_n_lanes (snapshot); i++)
    {
      const TsLane *lane = &snapshot->lanes[i];
      TsRange range = { CLAMP (scope->range.start, lane->extent.start, lane->extent.end),
                        CLAMP (scope->range.end, lane->extent.start, lane->extent.end) };

      if (ts_filter_has_cap (scope->filter, lane->cap))
        lanes[i] = all != NULL && ts_lane_has_spark_events (snapshot, lane)
                       ? count_exactly (snapshot, &chosen->lanes[i], &all->lanes[i], range)
                       : count_from_samples (snapshot, lane, range);
    }
  return lanes;
}

static gint64
add_counts (gint64 a, gint64 b)
{
  return a == TS_NULL || b == TS_NULL ? TS_NULL : (gint64) ((guint64) a + (guint64) b);
}

TsLaneSparks
ts_lane_sparks_sum (const TsLaneSparks *lanes, guint n_lanes)
{
  TsLaneSparks sum = { 0 };

  for (guint i = 0; i < n_lanes; i++)
    {
      sum.first_pool = add_counts (sum.first_pool, lanes[i].first_pool);
      for (guint k = 0; k < TS_N_SPARK_COUNTERS; k++)
        sum.counts.of[k] = add_counts (sum.counts.of[k], lanes[i].counts.of[k]);
    }
  return sum;
}

gint64
ts_spark_counts_total (const TsSparkCounts *counts)
{
  return add_counts (counts->of[TS_SPARKS_CREATED],
                     add_counts (counts->of[TS_SPARKS_DUD], counts->of[TS_SPARKS_OVERFLOWED]));
}

TsSparkCounts
ts_count_sparks (const TsScope *scope)
{
  g_autofree TsLaneSparks *lanes = ts_count_sparks_by_lane (scope, NULL);

  return ts_lane_sparks_sum (lanes, ts_snapshot_n_lanes (scope->snapshot)).counts;
}

static gint64
count_events_before (const TsSparkSeries *series, TsTime time)
{
  TsSparkCounts totals = ts_spark_series_before (series, time);
  gint64 sum = 0;

  for (guint counter = 0; counter < TS_SPARKS_POOL; counter++)
    sum += totals.of[counter];
  return sum;
}

/* The first time in @range before which @series has @count events. */
static TsTime
find_count (const TsSparkSeries *series, TsRange range, gint64 count)
{
  while (range.start < range.end)
    {
      TsTime middle = range.start + ts_range_length (range) / 2;

      if (count_events_before (series, middle) < count)
        range.start = middle + 1;
      else
        range.end = middle;
    }
  return range.start;
}

static void
widen_by_events (TsRange *found, const TsSparkSeries *series, TsRange range)
{
  gint64 first = count_events_before (series, range.start);
  gint64 end = count_events_before (series, range.end);

  if (end > first)
    *found = ts_range_hull (*found, (TsRange){ find_count (series, range, first + 1) - 1,
                                               find_count (series, range, end) });
}

static guint64
made_by (const TsSparkSample *sample)
{
  return sample->totals[TS_SPARKS_CREATED] + sample->totals[TS_SPARKS_OVERFLOWED];
}

static void
widen_by_samples (TsRange *found, const TsArray *samples, TsRange range)
{
  for (gsize i = 1; i < samples->length; i++)
    {
      const TsSparkSample *before = ts_array_at (samples, i - 1);
      const TsSparkSample *after = ts_array_at (samples, i);

      if (made_by (after) > made_by (before) && ts_range_contains (range, after->time))
        *found = ts_range_hull (*found, (TsRange){ before->time, after->time });
    }
}

TsRange
ts_find_sparking_range (const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  TsRange found = { TS_TIME_MAX, 0 };

  for (guint i = 0; i < snapshot->n_caps; i++)
    if (ts_lane_has_spark_events (snapshot, &snapshot->lanes[i]))
      widen_by_events (&found, &ts_spark_events_get (snapshot, NULL)->lanes[i].series,
                       scope->range);
    else
      widen_by_samples (&found, &snapshot->lanes[i].sparks, scope->range);
  return found.end > 0 ? ts_range_clamp (found, scope->range) : scope->range;
}
