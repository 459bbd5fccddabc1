/* What happened to one capability's sparks over time, with running totals: the counts of any range
 * are the difference of two look-ups. About 3 bytes a step. */
#pragma once

#include "index/lane.h"

typedef struct
{
  gint64 of[TS_N_SPARK_COUNTERS];
} TsSparkCounts;

typedef struct
{
  TsArray leaves;
  TsArray starts;       /* TsTime: of each leaf */
  TsGauge peaks;        /* the pool's highest level in each leaf but the last */
  TsSparkCounts totals; /* after the last step */
  gint64 last_peak;
  TsTime last_time;
} TsSparkSeries;

TsSparkSeries ts_spark_series_empty (void);

/* Counts one spark for @counter, or none if that is TS_SPARKS_POOL, and adds @pool_change, which is
 * -1, 0 or 1, to the pool. Times must not go back. */
void ts_spark_series_step (TsSparkSeries *series, TsArena *arena, TsTime time,
                           TsSparkCounter counter, int pool_change);

/* Gives the pool a new @size, and counts @n_discarded sparks as collected. */
void ts_spark_series_set_pool (TsSparkSeries *series, TsArena *arena, TsTime time, gint64 size,
                               gint64 n_discarded);

/* The totals and the pool after all that is earlier than @time. */
TsSparkCounts ts_spark_series_before (const TsSparkSeries *series, TsTime time);

/* Fills @columns with the counts between each two of the @n_columns + 1 ascending @edges. The pool
 * is its highest level there. */
void ts_spark_series_columns (const TsSparkSeries *series, const TsTime *edges, guint n_columns,
                              TsSparkCounts *columns);
