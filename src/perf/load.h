/* Reads a perf.data into a snapshot, beside an eventlog or alone. It blocks: use a worker. */
#pragma once

#include "perf/perf.h"

/* Whether the regular file @path holds a perf.data, compressed or not. Anything else is FALSE. */
gboolean ts_is_perf_file (const char *path);

/* Reads an offset as people type it: a time as for ts_time_parse (), with or without a sign. */
gboolean ts_perf_offset_parse (const char *text, gint64 *offset, GError **error);

/* A snapshot with the events of @log, and with TsSnapshot.perf set. With @log NULL it has no
 * events, and its span is perf's. @offset, if not NULL, is the time on the log's clock of perf's
 * first record. Messages begin with the path. Damage and truncation are warnings.
 * Any perf that @log has is left behind, and a TsThreads of @log serves for the result too. */
TsSnapshot *ts_perf_load (const TsSnapshot *log, const char *path, const gint64 *offset,
                          GCancellable *cancellable, GError **error);

/* The same for a profile alone, in far less memory: it keeps no CPUs and no load, and without @log
 * no states of threads either. */
TsSnapshot *ts_perf_load_samples (const TsSnapshot *log, const char *path, const gint64 *offset,
                                  GCancellable *cancellable, GError **error);
