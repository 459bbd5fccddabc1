#include "render/tracks/spark-graphs.h"

#include <glib/gi18n-lib.h>

#include "render/timeline/samples.h"

static gboolean
takes_lane (const TsFrame *frame, guint cap, const TsLane *lane)
{
  return cap == TS_NO_CAP ? ts_filter_has_cap (frame->view.scope.filter, lane->cap)
                          : cap == lane->cap;
}

static TsTime
known_until (const TsSnapshot *snapshot, guint cap)
{
  const TsLane *lane = cap != TS_NO_CAP ? ts_snapshot_find_lane (snapshot, cap) : NULL;

  return lane != NULL ? lane->states.known_until : snapshot->known_until;
}

static TsTime
sample_spark_rates (const TsFrame *frame, guint cap, const guint counters[3], double *values)
{
  for (guint i = 0; i < frame->snapshot->n_caps; i++)
    if (takes_lane (frame, cap, &frame->snapshot->lanes[i]))
      ts_samples_add_rates (frame, &frame->snapshot->lanes[i].sparks,
                            frame->snapshot->lanes[i].counts_from_zero, counters, 3, values);
  return known_until (frame->snapshot, cap);
}

static TsTime
sample_spark_creation (TsFrame *frame, guint cap, double *values)
{
  return sample_spark_rates (
      frame, cap, (guint[]){ TS_SPARKS_CREATED, TS_SPARKS_DUD, TS_SPARKS_OVERFLOWED }, values);
}

static TsTime
sample_spark_conversion (TsFrame *frame, guint cap, double *values)
{
  return sample_spark_rates (
      frame, cap, (guint[]){ TS_SPARKS_CONVERTED, TS_SPARKS_FIZZLED, TS_SPARKS_GCD }, values);
}

static TsTime
sample_spark_pool (TsFrame *frame, guint cap, double *values)
{
  for (guint i = 0; i < frame->snapshot->n_caps; i++)
    if (takes_lane (frame, cap, &frame->snapshot->lanes[i]))
      ts_samples_add_levels (frame, (const TsGauge *[]){ &frame->snapshot->lanes[i].spark_pool }, 1,
                             1, values);
  return known_until (frame->snapshot, cap);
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
};

const TsGraph ts_spark_conversion_graph = {
  "spark-conversion",
  N_ ("Spark conversion"),
  TS_GRAPH_PER_SECOND,
  3,
  { { "converted", N_ ("Sparks converted"), TS_COLOUR_SPARK_USED },
    { "fizzled", N_ ("Fizzled"), TS_COLOUR_SPARK_WASTED },
    { "gcd", N_ ("Collected"), TS_COLOUR_SPARK_GCD } },
  sample_spark_conversion,
};

const TsGraph ts_spark_pool_graph = {
  "spark-pool",
  N_ ("Spark pool"),
  TS_GRAPH_COUNT,
  1,
  { { "size", N_ ("Sparks in the pool"), TS_COLOUR_SPARK_POOL } },
  sample_spark_pool,
};
