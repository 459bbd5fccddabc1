/* Fresh recordings by the real perf. */
#pragma once

#include <glib.h>

/* Where perf is absent, or is refused call chains, this skips the running case and returns FALSE.
 */
gboolean ts_test_need_perf (void);

/* The path of @name in a run of tests/workloads/perf/record: "prog", "prog.eventlog", "perf.data",
 * "perf-stats.txt", "perf-report.txt" or "perf-script.txt". It is recorded once for each test
 * program. NULL, and the case is skipped, without perf or GHC. */
char *ts_test_perf_pair (const char *name);
