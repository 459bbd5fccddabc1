#include "cli/progress.h"

#include <glib/gi18n-lib.h>
#include <unistd.h>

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

TsSnapshot *
ts_load_showing_progress (const TsRunFiles *files, GError **error)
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
