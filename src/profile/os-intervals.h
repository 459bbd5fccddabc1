/* Works out which OS threads can have done each turn of a Haskell thread, each collection and each
 * foreign call. No event says so, but three rules narrow it down: a worker serves one capability, a
 * bound Haskell thread keeps its OS thread, and an OS thread that posts an event is on a CPU. Only
 * the intervals in which perf took a sample are kept. */
#pragma once

#include "perf/perf.h"

/* A task of the runtime that perf did not record. */
#define TS_UNRECORDED_THREAD G_MAXUINT32

/* An interval that one OS thread spent on one such piece of work. Its candidates are the OS threads
 * that it may have been. */
typedef struct
{
  TsRange range;
  guint32 thread; /* 0 for a collection */
  guint32 first;  /* of its candidates */
  guint32 n_candidates;
} TsOsInterval;

typedef struct
{
  TsArena *arena;
  TsArray *by_lane; /* TsOsInterval: runs and collections */
  TsArray *calls; /* TsOsInterval, by OS thread: the safe foreign calls that it is known to make */
  GArray *candidates; /* guint32: places in TsPerf.threads */
} TsOsIntervals;

/* Reads the log, whose perf must be aligned. If cancelled, it stops early. */
TsOsIntervals *ts_os_intervals_new (const TsSnapshot *snapshot, GCancellable *cancellable);
void ts_os_intervals_free (TsOsIntervals *intervals);

static inline guint32 *
ts_os_interval_candidates (const TsOsIntervals *intervals, const TsOsInterval *interval)
{
  return &g_array_index (intervals->candidates, guint32, interval->first);
}
