/* The collector's part of `+RTS -s`, for the collections that begin in a range. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/distribution.h"

typedef struct
{
  TsDistribution pauses;
  TsDistribution waits; /* from the request until all capabilities had stopped */
  TsDistribution syncs; /* of the nonmoving collector */
  TsTime waited;        /* of the range spent in those waits, those that cross its edges included */
  TsTime elapsed;       /* of the range spent in pauses, those that cross its edges included */
  gint64 bytes_copied;  /* this and the next may be TS_NULL */
  gint64 max_slop;
  double work_balance; /* or NAN */
  TsTable *generations;
} TsGcStats;

/* Whether the runtime was logging its collector, even if that never ran. */
gboolean ts_gc_was_recorded (const TsSnapshot *snapshot);

/* TsGcStats.elapsed alone, which is much cheaper for a short range. */
TsTime ts_gc_elapsed (const TsScope *scope);

/* Linear in the number of collections. */
TsGcStats ts_gc_stats (const TsScope *scope);
void ts_gc_stats_clear (TsGcStats *stats);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsGcStats, ts_gc_stats_clear)
