/* What the reader makes of a perf.data, as text: a line for each record, and then one that begins
 * with "!" for each warning or error. */
#pragma once

#include "perf/reader.h"
#include "support/perf-file.h"

char *ts_test_perf_read_path (const char *path);
char *ts_test_perf_read_bytes (gconstpointer bytes, gsize size);
char *ts_test_perf_read_built (const TsTestPerf *perf);

/* Appends the records that @reader has for now, and returns why there are no more. */
TsPerfRead ts_test_perf_drain (TsPerfReader *reader, GString *out);
