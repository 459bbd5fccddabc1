#include "render/tracks/spark-graphs.h"

#include <glib/gi18n-lib.h>

#include "render/timeline/samples.h"

static gboolean
is_exact (const TsSnapshot *snapshot)
{
  return ts_need_is_met (TS_NEEDS_SPARK_EVENTS, snapshot);
}

static void
make_filtered (const TsScope *scope, TsCacheEntry *entries, guint n_entries,
               GCancellable *cancellable)
{
  TsScope whole = { scope->snapshot, TS_RANGE_ALL, scope->filter };
  TsSparkEvents *events = ts_spark_events_new (&whole, cancellable);

  entries[0].value = events;
  entries[0].size = events != NULL ? ts_arena_get_size (events->arena) : 0;
}

/* NULL until a worker has built it. A pool belongs to no thread. */
static const TsSparkEvents *
peek_events (const TsView *view, gboolean is_pool)
{
  static const TsProducer producer = { make_filtered, (GDestroyNotify) ts_spark_events_free, TRUE };

  if (is_pool || !ts_filter_limits_threads (view->scope.filter))
    return ts_spark_events_peek (ts_view_indexed (view));
  return ts_snapshot_is_settled (ts_view_indexed (view))
             ? ts_track_cache_get (view->cache, &producer, "")
             : NULL;
}

static void
add_exact (const TsFrame *frame, const TsSparkLane *lane, const guint *counters, guint n_counters,
           double *values)
{
  g_autofree TsSparkCounts *columns = NULL;

  if (lane == NULL || lane->series.leaves.length == 0)
    return;
  columns = g_new (TsSparkCounts, frame->n_columns);
  ts_spark_series_columns (&lane->series, frame->edges, frame->n_columns, columns);
  for (guint i = 0; i < frame->n_columns; i++, values += n_counters)
    {
      double scale = counters[0] != TS_SPARKS_POOL
                         ? (double) TS_SECOND / (double) ts_frame_column_length (frame, i)
                         : frame->edges[i] >= lane->pool_known_from;

      for (guint k = 0; k < n_counters; k++)
        values[k] += (double) columns[i].of[counters[k]] * scale;
    }
}

static TsTime
sample (const TsFrame *frame, guint cap, const guint *counters, guint n_counters, double *values)
{
  const TsSnapshot *snapshot = frame->snapshot;
  gboolean is_pool = counters[0] == TS_SPARKS_POOL;
  const TsSparkEvents *events = is_exact (snapshot) ? peek_events (&frame->view, is_pool) : NULL;
  TsTime until = ts_graph_known_until (snapshot, cap);

  if (is_exact (snapshot) && events == NULL)
    return 0;
  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsLane *lane = &snapshot->lanes[i];

      if (!ts_graph_takes_lane (frame, cap, lane))
        continue;
      if (events != NULL && ts_lane_has_spark_events (snapshot, lane))
        add_exact (frame, ts_spark_events_find_lane (events, lane->cap), counters, n_counters,
                   values);
      else if (is_pool)
        ts_samples_add_levels (frame, (const TsGauge *[]){ &lane->spark_pool }, 1, 1, values);
      else
        ts_samples_add_rates (frame, &lane->sparks, lane->counts_from_zero, counters, n_counters,
                              values);
    }
  return events != NULL && frame->view.indexed != NULL
             ? MIN (until, ts_graph_known_until (frame->view.indexed, cap))
             : until;
}

static TsTime
sample_spark_creation (TsFrame *frame, guint cap, double *values)
{
  return sample (frame, cap, (guint[]){ TS_SPARKS_CREATED, TS_SPARKS_DUD, TS_SPARKS_OVERFLOWED }, 3,
                 values);
}

static TsTime
sample_spark_conversion (TsFrame *frame, guint cap, double *values)
{
  return sample (frame, cap, (guint[]){ TS_SPARKS_CONVERTED, TS_SPARKS_FIZZLED, TS_SPARKS_GCD }, 3,
                 values);
}

static TsTime
sample_spark_pool (TsFrame *frame, guint cap, double *values)
{
  return sample (frame, cap, (guint[]){ TS_SPARKS_POOL }, 1, values);
}

static const TsArray *
get_samples (const TsView *view, const TsLane *lane, guint series)
{
  return &lane->sparks;
}

const TsGraph ts_spark_creation_graph = {
  "spark-creation",
  N_ ("Spark creation"),
  TS_GRAPH_PER_SECOND,
  3,
  { { "created", N_ ("Sparks created"), TS_COLOUR_SPARK_USED },
    { "dud", N_ ("Dud"), TS_COLOUR_SPARK_WASTED },
    { "overflowed", N_ ("Overflowed"), TS_COLOUR_SPARK_OVERFLOWED } },
  sample_spark_creation,
  .get_samples = get_samples,
  .is_exact = is_exact,
};

const TsGraph ts_spark_conversion_graph = {
  "spark-conversion",
  N_ ("Spark conversion"),
  TS_GRAPH_PER_SECOND,
  3,
  { { "converted", N_ ("Sparks converted"), TS_COLOUR_SPARK_USED },
    { "fizzled", N_ ("Fizzled"), TS_COLOUR_SPARK_WASTED },
    { "gcd", N_ ("GC’d"), TS_COLOUR_SPARK_GCD } },
  sample_spark_conversion,
  .get_samples = get_samples,
  .is_exact = is_exact,
};

const TsGraph ts_spark_pool_graph = {
  "spark-pool",
  N_ ("Spark pool"),
  TS_GRAPH_COUNT,
  1,
  { { "size", N_ ("Sparks in the pool"), TS_COLOUR_SPARK_POOL } },
  sample_spark_pool,
  .get_samples = get_samples,
  .is_exact = is_exact,
};
