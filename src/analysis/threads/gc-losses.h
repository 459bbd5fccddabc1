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

/* For a group, whose counts show only what its runnable threads lost. It keeps a reference to its
 * stops, so it may outlive its snapshot. */
typedef struct
{
  GArray *stops;    /* TsStop */
  guint64 before[]; /* the loss before each stop, and then the total */
} TsGroupLosses;

/* It has no stops for a merged log, whose processes one count cannot tell apart. */
TsGroupLosses *ts_group_losses_new (const TsCountSeries *counts, const TsStops *all_stops);
void ts_group_losses_free (TsGroupLosses *losses);

/* Corrects the @columns of those @counts. */
void ts_group_losses_apply (const TsGroupLosses *losses, const TsCountSeries *counts,
                            const TsTime *edges, guint n_columns, TsThreadTimes *columns);
