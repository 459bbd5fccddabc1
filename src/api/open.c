#include "api/open.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/span-prefixes.h"
#include "perf/load.h"

static TsSnapshot *
read_eventlog (const char *path, TsLoader *watched, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsLoader) loader = watched != NULL ? ts_loader_ref (watched) : ts_loader_new ();
  g_autofree char *name = g_filename_display_name (path);

  if (ts_loader_read (loader, path, cancellable, error)
      && !g_cancellable_set_error_if_cancelled (cancellable, error))
    return ts_loader_snapshot (loader);
  g_prefix_error (error, "%s: ", name);
  return NULL;
}

TsSnapshot *
ts_open (const TsRunFiles *files, TsLoader *loader, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsSnapshot) log = NULL;
  g_autofree char *name = g_filename_display_name (files->path);

  if (ts_is_perf_file (files->path))
    {
      if (files->perf_path == NULL)
        return ts_perf_load (NULL, files->path, files->perf_offset, cancellable, error);
      g_set_error (error, TS_ERROR, TS_ERROR_NOT_A_LOG,
                   _ ("%s: This is a perf recording, and another can lie only beside an eventlog"),
                   name);
      return NULL;
    }
  log = read_eventlog (files->path, loader, cancellable, error);
  if (log == NULL || files->perf_path == NULL)
    return g_steal_pointer (&log);
  return ts_perf_load (log, files->perf_path, files->perf_offset, cancellable, error);
}

GPtrArray *
ts_list_warnings (const TsSnapshot *snapshot)
{
  GPtrArray *warnings = g_ptr_array_new ();

  for (gsize i = 0; i < snapshot->problems.length; i++)
    g_ptr_array_add (
        warnings, (gpointer) ((const TsProblem *) ts_array_at (&snapshot->problems, i))->message);
  if (snapshot->perf != NULL)
    g_ptr_array_extend (warnings, snapshot->perf->warnings, NULL, NULL);
  return warnings;
}

TsScope *
ts_scope_choose (const TsSnapshot *snapshot, const TsThreads *threads, const TsScopeChoice *choice,
                 gboolean needs_threads, GCancellable *cancellable, GError **error)
{
  TsScope scope = { snapshot, threads, choice->range };
  g_autoptr (TsThreads) built = NULL;
  g_autoptr (TsFilter) filter = NULL;

  scope.span_prefixes = ts_span_prefixes_get (choice->span_start, choice->span_stop, error);
  if (scope.span_prefixes == NULL
      || !ts_range_between_markers (snapshot, choice->start_marker, choice->end_marker,
                                    &scope.range, error))
    return NULL;
  if (threads == NULL && (needs_threads || choice->threads != NULL))
    scope.threads = built = ts_threads_new (snapshot, cancellable);
  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (choice->caps != NULL || choice->threads != NULL)
    {
      scope.filter = filter = ts_filter_new (snapshot, scope.threads, choice->caps, choice->threads,
                                             cancellable, error);
      if (filter == NULL)
        return NULL;
    }
  return ts_scope_copy (&scope);
}
