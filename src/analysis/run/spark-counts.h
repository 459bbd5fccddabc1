/* The one source of spark counts. With +RTS -lf they come from the events of single sparks, and are
 * exact for any range and any threads. Without it they are the runtime's counters, which move when
 * it samples them, and belong to no thread. What the log lacks is TS_NULL. */
#pragma once

#include "analysis/run/spark-series.h"
#include "analysis/scope/needs.h"
#include "analysis/scope/scope.h"
#include "analysis/table/table.h"
#include "base/bytes.h"

/* Whether the program made any spark. The threaded runtime logs its counters even if not. */
gboolean ts_snapshot_has_sparks (const TsSnapshot *snapshot);

/* Whether @lane's counts are exact. In a merged log that depends on its process. */
gboolean ts_lane_has_spark_events (const TsSnapshot *snapshot, const TsLane *lane);

typedef struct
{
  TsSparkCounts counts; /* the pool is its size at the end of the range */
  gint64 first_pool;    /* its size at the start */
} TsLaneSparks;

/* These are for workers. This gives an element for each lane, which is zero if the filter leaves
 * the lane out. Free it with g_free (). NULL if cancelled. */
TsLaneSparks *ts_count_sparks_by_lane (const TsScope *scope, GCancellable *cancellable);
TsLaneSparks ts_lane_sparks_sum (const TsLaneSparks *lanes, guint n_lanes);
TsSparkCounts ts_count_sparks (const TsScope *scope);

/* Those created, dud or overflowed: the figure after "SPARKS:" in +RTS -s. */
gint64 ts_spark_counts_total (const TsSparkCounts *counts);

/* The part of @scope's range from the first spark's creation on, for as long as sparks were made
 * or, if the log says so, taken from a pool. It is the whole range if none were. */
TsRange ts_find_sparking_range (const TsScope *scope);

typedef struct
{
  guint16 cap;
  TsSparkSeries series;
  TsTime pool_known_from; /* in a log that begins late, that is from the first sample */
} TsSparkLane;

/* The index of the events of single sparks. */
typedef struct
{
  TsArena *arena;
  guint n_lanes;
  TsSparkLane *lanes; /* in the order of the snapshot's */
} TsSparkEvents;

/* Of the whole log and all its threads. For workers; NULL if cancelled. */
const TsSparkEvents *ts_spark_events_get (const TsSnapshot *snapshot, GCancellable *cancellable);
const TsSparkEvents *ts_spark_events_peek (const TsSnapshot *snapshot);

/* It counts only the scope's range and threads, so take the pools from the whole log's. */
TsSparkEvents *ts_spark_events_new (const TsScope *scope, GCancellable *cancellable);
void ts_spark_events_free (TsSparkEvents *events);

/* NULL if the capability is not in the index. */
const TsSparkLane *ts_spark_events_find_lane (const TsSparkEvents *events, guint cap);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsSparkEvents, ts_spark_events_free)
