#include "api/open.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "analysis/run/time-of-day.h"
#include "analysis/spans/span-prefixes.h"
#include "perf/load.h"
#include "perf/reader.h"
#include "platform/files.h"

/* Peeks at standard input without consuming it. */
static gboolean
input_is_perf (void)
{
  guint8 magic[8];
  gssize size = pread (STDIN_FILENO, magic, sizeof magic, 0);

  if (size < 0)
    size = ts_pipe_peek (STDIN_FILENO, magic, sizeof magic);
  return size > 0 && ts_perf_has_magic (magic, size);
}

gboolean
ts_input_is_perf (const char *path, GCancellable *cancellable)
{
  GPollFD waits[2] = { { STDIN_FILENO, G_IO_IN } };
  gboolean can_cancel;

  if (!g_str_equal (path, "-"))
    return ts_is_perf_file (path);
  can_cancel = g_cancellable_make_pollfd (cancellable, &waits[1]);
  while (g_poll (waits, 1 + can_cancel, -1) < 0 && errno == EINTR)
    continue;
  if (can_cancel)
    g_cancellable_release_fd (cancellable);
  return !g_cancellable_is_cancelled (cancellable) && input_is_perf ();
}

static TsSnapshot *
read_eventlog (const TsRunFiles *files, TsLoader *watched, GCancellable *cancellable,
               GError **error)
{
  g_autoptr (TsLoader) loader =
      watched != NULL ? ts_loader_ref (watched) : ts_loader_new_for_run (files->run);
  g_autofree char *name = g_filename_display_name (files->path);

  if (ts_loader_read (loader, files->path, cancellable, error)
      && !g_cancellable_set_error_if_cancelled (cancellable, error))
    return ts_loader_snapshot (loader);
  g_prefix_error (error, "%s: ", name);
  return NULL;
}

static TsSnapshot *
load_perf (const TsRunFiles *files, const TsSnapshot *log, const char *path,
           GCancellable *cancellable, GError **error)
{
  return (files->is_for_samples ? ts_perf_load_samples
                                : ts_perf_load) (log, path, files->perf_offset, cancellable, error);
}

TsSnapshot *
ts_open (const TsRunFiles *files, TsLoader *loader, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsSnapshot) log = NULL;
  g_autofree char *name = g_filename_display_name (files->path);

  if (ts_input_is_perf (files->path, cancellable))
    {
      if (files->perf_path == NULL && files->run <= 1)
        return load_perf (files, NULL, files->path, cancellable, error);
      g_set_error (
          error, TS_ERROR, TS_ERROR_NOT_A_LOG,
          files->perf_path != NULL
              ? _ ("%s: This is a perf recording, and another can lie only beside an eventlog")
              : _ ("%s: This is a perf recording, which holds only one run"),
          name);
      return NULL;
    }
  log = read_eventlog (files, loader, cancellable, error);
  if (log == NULL || files->perf_path == NULL)
    return g_steal_pointer (&log);
  return load_perf (files, log, files->perf_path, cancellable, error);
}

GPtrArray *
ts_list_warnings (const TsSnapshot *snapshot)
{
  GPtrArray *warnings = g_ptr_array_new ();

  for (gsize i = 0; i < snapshot->problems.length; i++)
    g_ptr_array_add (
        warnings, (gpointer) ((const TsProblem *) ts_array_at (&snapshot->problems, i))->message);
  if (snapshot->other_runs != NULL)
    g_ptr_array_add (warnings, (gpointer) snapshot->other_runs);
  if (snapshot->perf != NULL)
    g_ptr_array_extend (warnings, snapshot->perf->warnings, NULL, NULL);
  return warnings;
}

TsScope *
ts_scope_choose (const TsSnapshot *snapshot, const TsScopeChoice *choice, GCancellable *cancellable,
                 GError **error)
{
  TsScope scope = { snapshot, choice->range };
  g_autoptr (TsFilter) filter = NULL;

  if ((choice->from_time_of_day != NULL
       && !ts_moment_parse (snapshot, choice->from_time_of_day, &scope.range.start, error))
      || (choice->to_time_of_day != NULL
          && !ts_moment_parse (snapshot, choice->to_time_of_day, &scope.range.end, error)))
    return NULL;
  if (scope.range.start > scope.range.end
      && (choice->from_time_of_day != NULL || choice->to_time_of_day != NULL))
    {
      g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE, _ ("--to is earlier than --from"));
      return NULL;
    }
  scope.range = ts_snapshot_narrow (snapshot, scope.range);
  scope.span_prefixes = ts_span_prefixes_get (choice->span_start, choice->span_stop, error);
  if (scope.span_prefixes == NULL
      || !ts_range_between_markers (snapshot, choice->start_marker, choice->end_marker,
                                    &scope.range, error))
    return NULL;
  if (choice->caps != NULL || choice->threads != NULL)
    {
      scope.filter = filter =
          ts_filter_new (snapshot, choice->caps, choice->threads, cancellable, error);
      if (filter == NULL)
        return NULL;
    }
  return ts_scope_copy (&scope);
}
