#include "python/job.h"

#define HEED_SIGNALS_EVERY (20 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  TsPyWork work;
  gpointer data;
  GDestroyNotify free_data;
  GDestroyNotify free_result;
  GCancellable *cancellable;
  GAsyncQueue *done; /* the job is pushed once these two are set */
  gpointer result;
  GError *error;
} Job;

static void
job_clear (gpointer data)
{
  Job *job = data;

  g_clear_pointer (&job->result, job->free_result);
  g_clear_error (&job->error);
  g_object_unref (job->cancellable);
  g_async_queue_unref (job->done);
}

static gpointer
do_job (gpointer data)
{
  Job *job = data;

  job->result = job->work (job->data, job->cancellable, &job->error);
  job->free_data (job->data);
  g_async_queue_push (job->done, job);
  g_atomic_rc_box_release_full (job, job_clear);
  return NULL;
}

static gboolean
wait_for (Job *job)
{
  gboolean is_done = FALSE;

  while (!is_done)
    {
      PyThreadState *state = PyEval_SaveThread ();

      is_done = g_async_queue_timeout_pop (job->done, HEED_SIGNALS_EVERY) != NULL;
      PyEval_RestoreThread (state);
      if (PyErr_CheckSignals () < 0)
        return FALSE;
    }
  return TRUE;
}

gpointer
ts_py_run (TsPyWork work, gpointer data, GDestroyNotify free_data, GDestroyNotify free_result)
{
  Job *job = g_atomic_rc_box_new0 (Job);
  gpointer result = NULL;

  *job = (Job){ work, data, free_data, free_result, g_cancellable_new (), g_async_queue_new () };
  g_thread_unref (g_thread_new ("python-job", do_job, g_atomic_rc_box_acquire (job)));
  if (!wait_for (job))
    g_cancellable_cancel (job->cancellable);
  else if (job->result == NULL)
    ts_py_raise (job->error);
  else
    result = g_steal_pointer (&job->result);
  g_atomic_rc_box_release_full (job, job_clear);
  return result;
}
