/* How many of some threads are in each state over time, with prefix sums of the thread-nanoseconds.
 * About 2.7 bytes a change. It is built by one thread, and read only after it is finished. */
#pragma once

#include "base/array.h"
#include "index/thread-state.h"

/* The last place takes the threads that are not alive, so that updates need no test. */
typedef struct
{
  guint64 ns[TS_N_THREAD_STATES + 1];
} TsThreadTimes;

typedef struct
{
  TsTime time;
  guint8 from; /* a live state, or TS_THREAD_FINISHED for none */
  guint8 to;
} TsThreadChange;

typedef struct
{
  TsArray starts; /* TsTime: of each leaf */
  TsArray leaves;
  guint slots_used;
  TsTime last_change;
  guint32 counts[TS_N_THREAD_STATES + 1];
  TsThreadTimes moments; /* the sum of each change's time, with the sign of its effect */
} TsCountSeries;

TsCountSeries ts_count_series_empty (void);

/* Times must not go back. */
void ts_count_series_append (TsCountSeries *series, TsArena *arena, const TsThreadChange *changes,
                             guint n_changes);

/* Fills @columns with the thread-nanoseconds between each two of @n_columns + 1 ascending @edges.
 */
void ts_count_series_columns (const TsCountSeries *series, const TsTime *edges, guint n_columns,
                              TsThreadTimes *columns);

TsThreadTimes ts_count_series_sum (const TsCountSeries *series, TsRange range);
