/* Follows the OS threads of a recording, and the CPUs they run on, as its records go by. Each
 * happens at perf->span.end. A state is never guessed: what the records leave open is absent. */
#pragma once

#include "perf/perf.h"
#include "perf/record.h"

typedef struct TsOsThreads TsOsThreads;

/* It borrows its arguments. @log, which may be NULL, says which threads are the program's.
 * @is_for_samples is as ts_perf_load_samples () says. */
TsOsThreads *ts_os_threads_new (TsPerf *perf, TsArena *arena, const TsSnapshot *log,
                                gboolean is_for_samples);
void ts_os_threads_free (TsOsThreads *threads);

/* For COMM, FORK, EXIT, SWITCH and LOST records; others are ignored. */
void ts_os_threads_follow (TsOsThreads *threads, const TsPerfRecord *record);

/* The place of the thread that the sample @record shows to be running. */
guint32 ts_os_threads_see_sample (TsOsThreads *threads, const TsPerfRecord *record);

/* When the latest thread with @tid ended, or else the present. */
TsTime ts_os_threads_get_end (const TsOsThreads *threads, guint32 tid);

/* Sets the threads and CPUs of the TsPerf. */
void ts_os_threads_finish (TsOsThreads *threads);

static inline guint16
ts_perf_record_cpu (const TsPerfRecord *record)
{
  return MIN (record->cpu, TS_PERF_UNKNOWN_CPU);
}
