/* Gathers the counters of a TsPerf and its threads' samples, each at perf->span.end. */
#pragma once

#include "perf/perf.h"
#include "perf/record.h"

typedef struct TsPerfCounters TsPerfCounters;

/* The counters are the events that @info has when the first sample comes. */
TsPerfCounters *ts_perf_counters_new (TsPerf *perf, TsArena *arena, const TsPerfInfo *info);
void ts_perf_counters_free (TsPerfCounters *counters);

/* @thread is a place in TsPerf.threads. */
void ts_perf_counters_add_sample (TsPerfCounters *counters, const TsPerfRecord *record,
                                  guint32 thread, guint32 chain);

/* A READ record has what one thread counted. They make the totals of a counter with no samples. */
void ts_perf_counters_add_read (TsPerfCounters *counters, const TsPerfRecord *record);

void ts_perf_counters_finish (TsPerfCounters *counters);
