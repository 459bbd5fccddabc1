/* When threads lost time to the collector, for rows that draw the account of thread time. The
 * results move that time from its state to TS_THREAD_STOPPED_BY_GC. Making them belongs on a
 * worker, and using them costs the columns. */
#pragma once

#include "analysis/threads/thread-account.h"
#include "analysis/threads/thread-history.h"

/* A series that counts 1 in the thread's state while it loses time, and 0 otherwise. */
TsCountSeries ts_gc_losses_of_thread (const TsThreadHistory *history, const TsStops *stops,
                                      TsArena *arena);

/* Corrects the thread's @columns, which lie between @n_columns + 1 @edges. */
void ts_gc_losses_apply (const TsCountSeries *losses, const TsTime *edges, guint n_columns,
                         TsThreadTimes *columns);

/* For a group, whose counts show only what its runnable threads lost. Returns their loss before
 * each of @stops (TsStop), and then the total. Free it with g_free (). */
guint64 *ts_gc_losses_of_group (const TsCountSeries *counts, const GArray *stops);

/* Corrects the @columns of those @counts. */
void ts_gc_losses_apply_to_group (const guint64 *losses, const TsCountSeries *counts,
                                  const GArray *stops, const TsTime *edges, guint n_columns,
                                  TsThreadTimes *columns);
