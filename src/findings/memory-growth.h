/* Whether memory grows without levelling off, from whichever measure the log has. */
#pragma once

#include "index/snapshot.h"

typedef struct
{
  TsMemoryGauge gauge; /* live data, or else the blocks */
  TsSample from;
  TsSample to; /* no higher than `from` if memory does not grow */
} TsGrowth;

/* @range has the run without its exit, and @ready is when start-up had ended, or 0. Heavy GC makes
 * the forcing of thunks take longer. */
TsGrowth ts_growth_find (const TsSnapshot *snapshot, TsRange range, TsTime ready,
                         gboolean is_gc_heavy);

static inline double
ts_growth_bytes (const TsGrowth *growth)
{
  return growth->to.value > growth->from.value ? (double) (growth->to.value - growth->from.value)
                                               : 0;
}

static inline double
ts_growth_per_minute (const TsGrowth *growth)
{
  return ts_growth_bytes (growth) * 60 * TS_SECOND
         / (double) MAX (growth->to.time - growth->from.time, 1);
}
