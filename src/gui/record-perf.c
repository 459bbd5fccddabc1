#include "gui/record-perf.h"

#include "perf/recorder.h"

typedef struct
{
  GPid pid;
  char path[];
} Job;

static void
record_thread (GTask *task, gpointer program, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  TsPerfOptions options = { .pid = job->pid, .output = job->path };
  GError *error = NULL;
  g_autoptr (TsPerfRecorder) recorder = ts_perf_recorder_start (&options, cancellable, &error);

  ts_recording_release (program, recorder != NULL);
  g_subprocess_wait (program, NULL, NULL);
  if (recorder != NULL)
    {
      ts_perf_recorder_stop (recorder);
      ts_perf_recorder_wait (recorder, NULL, &error);
    }
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

void
ts_record_perf_async (const TsRecording *recording, GSubprocess *program, GCancellable *cancellable,
                      GAsyncReadyCallback callback, gpointer data)
{
  g_autoptr (GTask) task = g_task_new (program, cancellable, callback, data);
  const char *pid = g_subprocess_get_identifier (program);
  gsize size = strlen (recording->perf_path) + 1;
  Job *job = g_malloc (sizeof *job + size);

  job->pid = pid != NULL ? (GPid) g_ascii_strtoll (pid, NULL, 10) : G_MAXINT;
  memcpy (job->path, recording->perf_path, size);
  g_task_set_source_tag (task, G_GNUC_EXTENSION (gpointer) ts_record_perf_async);
  g_task_set_task_data (task, job, g_free);
  g_task_run_in_thread (task, record_thread);
}

gboolean
ts_record_perf_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
