/* How many threads are in each state over time, for the Threads graph. It is the largest thing that
 * is derived from a log, so it is built only once that graph is shown. */
#pragma once

#include "index/count-series.h"
#include "index/replay.h"

typedef struct
{
  TsCountSeries all;           /* every blocked thread counts as TS_THREAD_MVAR */
  TsCountSeries idle_managers; /* the part of that which is the managers' foreign calls */
  /*< private >*/
  TsArena *arena;
} TsThreadCounts;

extern const TsDerived ts_thread_counts_kind;

/* For workers. The same pass builds the thread table. NULL if cancelled. */
static inline const TsThreadCounts *
ts_thread_counts_get (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  return ts_run_get (snapshot->run, &ts_thread_counts_kind, snapshot, cancellable);
}

static inline const TsThreadCounts *
ts_thread_counts_peek (const TsSnapshot *snapshot)
{
  return ts_run_peek (snapshot->run, &ts_thread_counts_kind);
}

/* Sets @change for a count series, and returns whether it changes any count. */
static inline gboolean
ts_transition_get_change (const TsTransitions *batch, guint i, TsThreadChange *change)
{
  *change =
      (TsThreadChange){ batch->events[i].time, MIN (batch->transitions[i].from, TS_THREAD_FINISHED),
                        MIN (batch->transitions[i].to, TS_THREAD_FINISHED) };
  return change->from != change->to && batch->type != TS_BATCH_END;
}
