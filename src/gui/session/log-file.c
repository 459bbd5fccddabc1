#include "gui/session/log-file.h"

#include <stdlib.h>

#include "analysis/spans/spans.h"
#include "findings/finding.h"
#include "gui/tasks/release.h"
#include "gui/tasks/worker.h"
#include "index/sharing.h"
#include "perf/load.h"
#include "render/tracks/track-list.h"

/* The reading thread has references of its own, since it may outlive the TsLogFile. */
typedef struct
{
  char *path;
  TsLoader *loader;
  TsLogFile *owner; /* for the UI thread; NULL once it is freed */
  TsSnapshot *result;
  GTask *indexing; /* the second stage */

  TsSnapshot *log; /* the rest is for a perf recording */
  gint64 *offset;
} Reading;

static void
reading_free (gpointer data)
{
  Reading *reading = data;

  ts_release_snapshot (reading->result);
  g_free (reading->offset);
  g_free (reading->path);
  g_free (reading);
}

/* The second stage does not wait for the main loop, which may not even have begun. */
typedef struct
{
  TsScope whole;
  GCancellable *cancellable;
} Indexing;

static void
prepare_tracks (gpointer data)
{
  const Indexing *self = data;

  ts_tracks_prepare (self->whole.snapshot, self->cancellable);
}

static void
prepare_spans (gpointer data)
{
  const Indexing *self = data;

  ts_spans_get (&self->whole, self->cancellable);
}

static void
prepare_findings (gpointer data)
{
  const Indexing *self = data;
  TsFindings *findings = ts_diagnose (&self->whole, self->cancellable);

  g_clear_pointer (&findings, ts_findings_unref);
}

/* All that a new window shows comes from one replay, and stays with the snapshot. */
static gboolean
index_log (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  Indexing self = { { snapshot, ts_snapshot_narrow (snapshot, TS_RANGE_ALL) }, cancellable };
  TsSharedJob jobs[] = { { prepare_tracks, &self },
                         { prepare_spans, &self },
                         { prepare_findings, &self } };

  ts_share_replays (jobs, G_N_ELEMENTS (jobs));
  return !g_cancellable_is_cancelled (cancellable);
}

static void
read_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Reading *reading = data;
  g_autoptr (TsLoader) loader = g_steal_pointer (&reading->loader);
  g_autoptr (TsSnapshot) log = g_steal_pointer (&reading->log);
  g_autoptr (GTask) indexing = g_steal_pointer (&reading->indexing);
  GError *error = NULL;

  if (loader != NULL)
    {
      ts_loader_read (loader, reading->path, cancellable, &error);
      reading->result = ts_loader_snapshot (loader);
    }
  else
    reading->result = ts_perf_load (log, reading->path, reading->offset, cancellable, &error);
  if (error == NULL)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);

  g_task_return_boolean (indexing,
                         reading->result != NULL && log == NULL
                             && index_log (reading->result, g_task_get_cancellable (indexing)));
}

/* Freeing the file cancels this task, which then fails. */
static void
on_indexed (GObject *source, GAsyncResult *result, gpointer data)
{
  TsLogFile *file = data;

  if (g_task_propagate_boolean (G_TASK (result), NULL))
    file->sink->indexed (file->data);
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

/* Makes @path absolute but not canonical: after a link to a directory, ".." cannot simply be
 * dropped. */
static char *
make_absolute (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *resolved = strstr (folder, "..") != NULL ? realpath (folder, NULL) : NULL;

  return resolved != NULL ? g_build_filename (resolved, name, NULL)
                          : g_canonicalize_filename (path, NULL);
}

static TsLogFile *
start (const char *path, Reading job, const TsLogFileSink *sink, gpointer data)
{
  TsLogFile *file = g_new0 (TsLogFile, 1);
  Reading *reading = g_memdup2 (&job, sizeof job);
  gboolean is_stdin = g_str_equal (path, "-");

  file->path = is_stdin ? g_strdup (path) : make_absolute (path);
  file->loader = job.loader != NULL ? ts_loader_ref (job.loader) : NULL;
  file->cancellable = g_cancellable_new ();
  file->indexing = g_cancellable_new ();
  file->is_reading = TRUE;
  file->sink = sink;
  file->data = data;

  reading->path = g_strdup (file->path);
  reading->owner = file;
  reading->indexing = g_task_new (NULL, file->indexing, on_indexed, file);
  file->task = g_task_new (NULL, file->cancellable, on_read, reading);
  g_task_set_task_data (file->task, reading, reading_free);
  g_task_set_check_cancellable (file->task, FALSE);
  ts_worker_start (file->task, read_thread);

  file->is_regular = !is_stdin && g_file_test (file->path, G_FILE_TEST_IS_REGULAR);
  if (file->is_regular)
    watch (file);
  return file;
}

TsLogFile *
ts_log_file_open (const char *path, guint run, const TsLogFileSink *sink, gpointer data)
{
  TsLogFile *file = start (path, (Reading){ .loader = ts_loader_new_for_run (run) }, sink, data);

  file->run = run;
  return file;
}

static void
set_perf_offset (TsLogFile *file, const gint64 *offset)
{
  file->has_perf_offset = offset != NULL;
  file->perf_offset = offset != NULL ? *offset : 0;
}

TsLogFile *
ts_log_file_open_perf (const char *path, const TsSnapshot *log, const gint64 *offset,
                       const TsLogFileSink *sink, gpointer data)
{
  Reading job = { .log = log != NULL ? ts_snapshot_ref (log) : NULL,
                  .offset = g_memdup2 (offset, sizeof *offset) };
  TsLogFile *file = start (path, job, sink, data);

  set_perf_offset (file, offset);
  return file;
}

void
ts_log_file_want_perf (TsLogFile *file, const char *path, const gint64 *offset)
{
  g_free (file->wanted_perf);
  file->wanted_perf = make_absolute (path);
  set_perf_offset (file, offset);
}

TsSnapshot *
ts_log_file_snapshot (const TsLogFile *file)
{
  const Reading *reading = g_task_get_task_data (file->task);

  return file->is_reading ? ts_loader_snapshot (file->loader) : ts_snapshot_ref (reading->result);
}

void
ts_log_file_free (TsLogFile *file)
{
  ((Reading *) g_task_get_task_data (file->task))->owner = NULL;
  g_cancellable_cancel (file->indexing);
  g_cancellable_cancel (file->cancellable);
  if (file->monitor != NULL)
    {
      g_signal_handlers_disconnect_by_data (file->monitor, file);
      g_file_monitor_cancel (file->monitor);
      g_object_unref (file->monitor);
    }
  g_object_unref (file->task);
  g_object_unref (file->cancellable);
  g_object_unref (file->indexing);
  ts_release_in_background (file->loader, (GDestroyNotify) ts_loader_unref);
  g_free (file->wanted_perf);
  g_free (file->path);
  g_free (file);
}
