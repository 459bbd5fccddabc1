/* Graphs of a perf recording: the use of CPUs, and each event that it counted. */
#pragma once

#include "perf/perf.h"
#include "render/tracks/graph.h"

#define TS_COUNTER_PREFIX "counter-"

extern const TsGraph ts_cpu_use_graph;

/* The graph of CPU use needs a recording with context switches. */
gboolean ts_snapshot_has_cpu_use (const TsSnapshot *snapshot);

/* The graph of one of @perf's counters. These last as long as the process. */
const TsGraph *ts_counter_graph (const TsPerf *perf, guint counter);

/* Returns the counter's graph for an id such as "counter-page-faults", even if it was not recorded;
 * or NULL. */
const TsGraph *ts_counter_graph_for_id (const char *id);

/* Returns the graph that best sums up a recording. */
const TsGraph *ts_perf_main_graph (const TsPerf *perf);

/* A counter's graph has no TsGraph.sample; this function takes its place. */
TsTime ts_counter_graph_sample (const TsGraph *graph, const TsFrame *frame, double *values);

/* Whether perf's first counter says how long threads were on a CPU. */
static inline gboolean
ts_perf_samples_time (const TsPerf *perf)
{
  return perf->n_counters > 0 && perf->counters[0].is_time && perf->counters[0].n_samples > 0;
}

/* Estimates how many threads were on a CPU from @samples of a clock, each a time and a running
 * total, and adds that to every @stride-th of @values. */
void ts_perf_add_sampled_load (const TsFrame *frame, const TsPerfCounter *clock,
                               const TsArray *samples, guint stride, double *values);
