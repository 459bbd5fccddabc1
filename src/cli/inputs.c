/* Loads the FILE of a command, which is an eventlog or a perf.data, and any --perf beside it. */

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "cli/command.h"

#define INTERVAL (300 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  TsLoader *loader;
  GAsyncQueue *done;
} Watch;

static gpointer
watch_progress (gpointer data)
{
  Watch *watch = data;
  gboolean shown = FALSE;

  while (g_async_queue_timeout_pop (watch->done, INTERVAL) == NULL)
    {
      double progress = ts_loader_get_progress (watch->loader);

      if (progress >= 0)
        g_printerr ("\r%s %3.0f%%", _ ("Reading"), progress * 100);
      shown |= progress >= 0;
    }
  if (shown)
    g_printerr ("\r\033[K");
  return NULL;
}

/* Shows a percentage on standard error, if that is a terminal and the wait is long. */
static TsSnapshot *
load_showing_progress (const TsRunFiles *files, GError **error)
{
  g_autoptr (TsLoader) loader = ts_loader_new_for_run (files->run);
  g_autoptr (GAsyncQueue) done = g_async_queue_new ();
  Watch watch = { loader, done };
  GThread *watcher =
      isatty (STDERR_FILENO) ? g_thread_new ("progress", watch_progress, &watch) : NULL;
  TsSnapshot *snapshot = ts_open (files, loader, NULL, error);

  g_async_queue_push (done, &watch);
  if (watcher != NULL)
    g_thread_join (watcher);
  return snapshot;
}

static void
warn (const TsSnapshot *snapshot, const TsRunFiles *files)
{
  g_autoptr (GPtrArray) warnings = ts_list_warnings (snapshot);

  for (guint i = 0; i < warnings->len; i++)
    {
      gboolean is_beside = i >= snapshot->problems.length + (snapshot->other_runs != NULL)
                           && files->perf_path != NULL;
      g_autofree char *name = g_filename_display_name (is_beside ? files->perf_path : files->path);

      ts_complain (_ ("%s: warning: %s"), name, (const char *) warnings->pdata[i]);
    }
}

/* @path is one of the arguments. They are told apart by address, as one file may be named twice. */
static guint
find_run (const TsInvocation *invocation, const char *path)
{
  for (guint i = 1; i < invocation->n_runs; i++)
    if (invocation->arguments[invocation->n_arguments - invocation->n_runs + i] == path)
      return invocation->runs[i];
  return invocation->n_runs > 0 ? invocation->runs[0] : 0;
}

TsScope *
ts_invocation_load (const TsInvocation *invocation, const char *path, GError **error)
{
  const char *beside = path == invocation->arguments[0] ? invocation->perf_path : NULL;
  TsRunFiles files = { path, beside, beside != NULL ? invocation->perf_offset : NULL,
                       (invocation->flags & TS_ONLY_PROFILES) != 0, find_run (invocation, path) };
  g_autofree char *name = g_filename_display_name (path);
  g_autoptr (TsSnapshot) snapshot = NULL;
  TsScope *scope;

  if ((beside != NULL || !(invocation->flags & TS_OPENS_PERF)) && ts_input_is_perf (path, NULL))
    g_set_error (
        error, TS_ERROR, TS_ERROR_NOT_A_LOG, "%s: %s", name,
        invocation->flags & TS_TAKES_PERF
            ? _ ("This is a perf.data file, not an eventlog. Give the eventlog as FILE, and "
                 "this file with --perf")
            : _ ("This is a perf.data file, not an eventlog, which this command needs. Try "
                 "“perf”, “stats” or “profile”"));
  else
    snapshot = load_showing_progress (&files, error);
  if (snapshot == NULL)
    return NULL;
  if (snapshot->file_kind != TS_FILE_EVENTLOG && !(invocation->flags & TS_OPENS_PROFILES))
    {
      g_set_error (error, TS_ERROR, TS_ERROR_NOT_A_LOG, "%s: %s", name,
                   ts_file_kind_explain (snapshot->file_kind));
      return NULL;
    }

  warn (snapshot, &files);
  scope = ts_scope_choose (snapshot, &invocation->choice, NULL, error);
  if (scope == NULL)
    g_prefix_error (error, "%s: ", name);
  else if ((snapshot->n_events > 0 || snapshot->perf != NULL)
           && (scope->range.start > snapshot->span.end || scope->range.end <= snapshot->span.start))
    ts_complain (_ ("%s: warning: the range is outside the log, which runs from %s to %s"), name,
                 ts_format_time (snapshot->span.start).text,
                 ts_format_time (snapshot->span.end).text);
  return scope;
}
