/* Turns lost and throttled records into the gaps of a TsPerf, each at perf->span.end. */
#pragma once

#include "perf/os-threads.h"

typedef struct TsGaps TsGaps;

TsGaps *ts_gaps_new (TsPerf *perf, TsArena *arena);
void ts_gaps_free (TsGaps *gaps);

/* For LOST, LOST_SAMPLES, THROTTLE and UNTHROTTLE records; others are ignored. */
void ts_gaps_follow (TsGaps *gaps, const TsPerfRecord *record);

/* Ends what is still throttled, with its thread, and adds the warnings. */
void ts_gaps_finish (TsGaps *gaps, const TsOsThreads *threads);
