/* One thread's life, interval by interval, with who woke it. About 18 bytes an interval. Building
 * it scans the log between the thread's first and last events, so it belongs on a worker; after
 * that it is immutable, and a look-up costs a binary search. */
#pragma once

#include "analysis/gc/stops.h"
#include "index/count-series.h"
#include "index/threads.h"

typedef struct
{
  TsRange range;       /* may be empty */
  TsThreadState state; /* alive, or TS_THREAD_FINISHED between two uses of one id */
  guint16 cap;         /* where it runs; in other states, where it stopped or first appeared */
  guint16 status;      /* the TsStopStatus that began the interval, or 0 if no stop did */

  /* The rest is for blocked intervals. A thread is 0 where the log cannot tell. */
  guint32 owner;     /* of the black hole */
  gboolean is_ended; /* by an event, and not by the end of the log or a loss of events */
  gboolean is_woken; /* a wake-up ends the interval, and not a run or the end of the log */
  guint32 waker;
  guint16 waker_cap; /* TS_NO_CAP unless there is a waker */
} TsThreadInterval;

typedef struct
{
  guint32 id;
  TsRange life; /* the intervals tile it; it ends with the log if the thread never finishes */
  gsize n_intervals;
  TsArray migrations; /* TsTime, ascending: see ts_array_count_before () */

  /*< private >*/
  TsArena *arena;
  TsArray steps;
  TsArray totals;
} TsThreadHistory;

/* NULL if cancelled. A thread that the log does not have has no intervals. */
TsThreadHistory *ts_thread_history_new (const TsThreads *threads, guint32 id,
                                        GCancellable *cancellable);

/* The same for different @ids, in one pass. FALSE if cancelled. */
gboolean ts_thread_histories_new (const TsThreads *threads, const guint32 *ids, guint n_ids,
                                  TsThreadHistory **histories, GCancellable *cancellable);

TsThreadHistory *ts_thread_history_ref (const TsThreadHistory *history);
void ts_thread_history_unref (TsThreadHistory *history);

TsThreadInterval ts_thread_history_interval (const TsThreadHistory *history, gsize index);

/* The first interval that ends after @time, or n_intervals. Within the life, that interval holds
 * @time. */
gsize ts_thread_history_find (const TsThreadHistory *history, TsTime time);

/* Fills @columns with the time in each state between each two of @n_columns + 1 ascending @edges.
 * The cost follows the columns, not the intervals. */
void ts_thread_history_columns (const TsThreadHistory *history, const TsTime *edges,
                                guint n_columns, TsThreadTimes *columns);

/* The part of @interval within @range that the thread lost to the collector. */
TsTime ts_thread_interval_gc (const TsThreadInterval *interval, const TsStops *stops,
                              TsRange range);

/* The thread to look at next from a blocked interval: the black hole's owner, else the waker, or 0.
 */
static inline guint32
ts_thread_interval_cause (const TsThreadInterval *interval)
{
  return interval->owner != 0 ? interval->owner : interval->waker;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsThreadHistory, ts_thread_history_unref)
