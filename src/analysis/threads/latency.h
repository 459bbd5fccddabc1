/* Scheduler latency: the waits from becoming runnable to running, less what the account gives to
 * the collector. A wait belongs to the range that it begins in, and to the capability that ends it.
 * Memory follows the threads, not the waits. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/distribution.h"
#include "analysis/table/histogram.h"

#define TS_LATENCY_WORST 1000

typedef struct
{
  TsDistribution distribution; /* its percentiles are at most 0.1% too high; the rest is exact */
  TsHistogram histogram;
  TsTable *worst; /* the longest first: start_ns, latency_ns, gc_ns, cap, thread, label */
} TsLatency;

/* Replays the range. NULL if cancelled. */
TsLatency *ts_latency_new (const TsScope *scope, GCancellable *cancellable);
void ts_latency_free (TsLatency *latency);

typedef struct
{
  guint32 thread;
  TsTime waited; /* so far */
} TsOpenWait;

typedef void (*TsLatencyFunc) (TsTime latency, gpointer data);

/* For a log that is read in stages. Hands @visit the waits that end in @range, and returns those
 * (TsOpenWait) that are open at its end. @open is what the stage before returned. NULL if
 * cancelled. */
GArray *ts_latency_visit (const TsSnapshot *snapshot, TsRange range, const GArray *open,
                          TsLatencyFunc visit, gpointer data, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsLatency, ts_latency_free)
