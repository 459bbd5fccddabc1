/* Builds a perf.data. Records are written in the order of the calls. */
#pragma once

#include "perf/record.h"

typedef struct TsTestPerf TsTestPerf;

/* Where and when a record happened. The pid is the file's, unless it is set here. */
typedef struct
{
  guint64 time;
  guint32 tid;
  guint32 cpu;
  guint32 pid;
  guint event;
} TsTestAt;

#define TS_AT(...) ((TsTestAt){ __VA_ARGS__ })

TsTestPerf *ts_test_perf_new (guint32 pid);
void ts_test_perf_free (TsTestPerf *perf);

/* Adds an event with switches, at 1000 samples a second, and returns its index. Add them first.
 * "cpu-clock", "task-clock", "page-faults" and "dummy" are what they say; others are hardware. */
guint ts_test_perf_event (TsTestPerf *perf, const char *name);

/* The same, with @attr (a struct perf_event_attr) as it is. Its id is 100 more than its index. */
guint ts_test_perf_attr (TsTestPerf *perf, const char *name, gconstpointer attr);

void ts_test_perf_clock (TsTestPerf *perf, guint64 wall_ns, guint64 clock_ns);
void ts_test_perf_build_id (TsTestPerf *perf, const char *path, const guint8 *id, gsize size);
void ts_test_perf_feature (TsTestPerf *perf, guint feature, gconstpointer bytes, gsize size);

/* Describes tracepoint 55, which has a field of each sort. */
void ts_test_perf_tracing_data (TsTestPerf *perf);

/* @chain is innermost first, and begins with the sampled address. Addresses with the top bit set
 * are the kernel's. */
void ts_test_perf_sample (TsTestPerf *perf, TsTestAt at, guint64 period, const guint64 *chain,
                          guint length);
void ts_test_perf_mmap (TsTestPerf *perf, TsTestAt at, guint64 start, guint64 length,
                        guint64 file_offset, const char *path);
void ts_test_perf_comm (TsTestPerf *perf, TsTestAt at, const char *name, gboolean is_exec);

/* The thread of @at begins or ends. */
void ts_test_perf_fork (TsTestPerf *perf, TsTestAt at, guint32 parent_pid, guint32 parent_tid);
void ts_test_perf_exit (TsTestPerf *perf, TsTestAt at);
void ts_test_perf_switch_in (TsTestPerf *perf, TsTestAt at);
void ts_test_perf_switch_out (TsTestPerf *perf, TsTestAt at, gboolean is_preempted);
void ts_test_perf_lost (TsTestPerf *perf, TsTestAt at, guint64 count);
void ts_test_perf_throttle (TsTestPerf *perf, TsTestAt at, gboolean begins);
void ts_test_perf_round (TsTestPerf *perf);

/* Any record: @body, padded, and then @at unless it is NULL. */
void ts_test_perf_record (TsTestPerf *perf, guint32 type, guint16 misc, gconstpointer body,
                          gsize size, const TsTestAt *at);

GBytes *ts_test_perf_bytes (const TsTestPerf *perf, gboolean as_pipe);

/* Writes the file form as a scratch file, and returns its path. */
char *ts_test_perf_write (const TsTestPerf *perf, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTestPerf, ts_test_perf_free)
