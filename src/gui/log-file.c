#include "gui/log-file.h"

#include <stdlib.h>

#include "gui/release.h"

/* The thread's own references, since it may outlive the file. */
typedef struct
{
  char *path;
  TsLoader *loader;
  TsLogFile *owner; /* for the UI thread; NULL once it is freed */
} Reading;

static void
reading_free (gpointer data)
{
  Reading *reading = data;

  g_free (reading->path);
  g_free (reading);
}

static void
read_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Reading *reading = data;
  g_autoptr (TsLoader) loader = g_steal_pointer (&reading->loader);
  GError *error = NULL;

  if (ts_loader_read (loader, reading->path, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_read (GObject *source, GAsyncResult *result, gpointer data)
{
  TsLogFile *file = ((Reading *) data)->owner;
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  if (file == NULL)
    return;
  file->is_reading = FALSE;
  file->sink->finished (file, error, file->data);
}

static void
on_file_event (GFileMonitor *monitor, GFile *subject, GFile *other, GFileMonitorEvent event,
               TsLogFile *file)
{
  if (file->has_changed
      || (event != G_FILE_MONITOR_EVENT_CHANGED && event != G_FILE_MONITOR_EVENT_CREATED))
    return;
  file->has_changed = TRUE;
  file->sink->changed (file, file->data);
}

static void
watch (TsLogFile *file)
{
  /* A write through a link is reported under the name of its target. */
  g_autofree char *target = realpath (file->path, NULL);
  g_autoptr (GFile) location = g_file_new_for_path (target != NULL ? target : file->path);

  file->monitor = g_file_monitor_file (location, G_FILE_MONITOR_NONE, NULL, NULL);
  if (file->monitor != NULL)
    g_signal_connect (file->monitor, "changed", G_CALLBACK (on_file_event), file);
}

/* Not canonical: after a link to a directory, ".." cannot be dropped from the text. */
static char *
make_absolute (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *resolved = strstr (folder, "..") != NULL ? realpath (folder, NULL) : NULL;

  return resolved != NULL ? g_build_filename (resolved, name, NULL)
                          : g_canonicalize_filename (path, NULL);
}

TsLogFile *
ts_log_file_open (const char *path, const TsLogFileSink *sink, gpointer data)
{
  TsLogFile *file = g_new0 (TsLogFile, 1);
  Reading *reading = g_new (Reading, 1);
  gboolean is_stdin = g_str_equal (path, "-");

  file->path = is_stdin ? g_strdup (path) : make_absolute (path);
  file->loader = ts_loader_new ();
  file->cancellable = g_cancellable_new ();
  file->is_reading = TRUE;
  file->sink = sink;
  file->data = data;

  *reading = (Reading){ g_strdup (file->path), ts_loader_ref (file->loader), file };
  file->task = g_task_new (NULL, file->cancellable, on_read, reading);
  g_task_set_task_data (file->task, reading, reading_free);
  g_task_set_check_cancellable (file->task, FALSE);
  g_task_run_in_thread (file->task, read_thread);

  file->is_regular = !is_stdin && g_file_test (file->path, G_FILE_TEST_IS_REGULAR);
  if (file->is_regular)
    watch (file);
  return file;
}

void
ts_log_file_free (TsLogFile *file)
{
  ((Reading *) g_task_get_task_data (file->task))->owner = NULL;
  g_cancellable_cancel (file->cancellable);
  if (file->monitor != NULL)
    {
      g_signal_handlers_disconnect_by_data (file->monitor, file);
      g_file_monitor_cancel (file->monitor);
      g_object_unref (file->monitor);
    }
  g_object_unref (file->task);
  g_object_unref (file->cancellable);
  ts_release_in_background (file->loader, (GDestroyNotify) ts_loader_unref);
  g_free (file->path);
  g_free (file);
}
