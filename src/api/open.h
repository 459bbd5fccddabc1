/* The one way to open a run and to choose a part of it, for every front that may block. */
#pragma once

#include "analysis/scope/scope.h"
#include "index/loader.h"

typedef struct
{
  const char *path;          /* an eventlog or a perf.data; "-" is standard input */
  const char *perf_path;     /* a perf.data to lay beside the eventlog, or NULL */
  const gint64 *perf_offset; /* or NULL: see ts_perf_load () */
  gboolean is_for_samples;   /* see ts_perf_load_samples () */
  guint run;                 /* see ts_loader_new_for_run () */
} TsRunFiles;

/* It takes nothing from standard input, but waits for its first bytes. */
gboolean ts_input_is_perf (const char *path, GCancellable *cancellable);

/* @loader is NULL, or a new one for that run, whose progress the caller watches. Messages begin
 * with a path. Unlike the loader, it fails if it is cancelled. */
TsSnapshot *ts_open (const TsRunFiles *files, TsLoader *loader, GCancellable *cancellable,
                     GError **error);

/* Sentences on what is wrong with its files: the eventlog's problems, then perf's warnings. They
 * belong to @snapshot. */
GPtrArray *ts_list_warnings (const TsSnapshot *snapshot);

/* As the options of the command line. Each text may be NULL. */
typedef struct
{
  TsRange range; /* TS_RANGE_ALL for everything */
  const char *start_marker;
  const char *end_marker;
  const char *caps;
  const char *threads;
  const char *span_start;
  const char *span_stop;
  const char *from_time_of_day; /* these two replace the ends of the range */
  const char *to_time_of_day;
} TsScopeChoice;

TsScope *ts_scope_choose (const TsSnapshot *snapshot, const TsScopeChoice *choice,
                          GCancellable *cancellable, GError **error);
