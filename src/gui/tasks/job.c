#include "gui/tasks/job.h"

#include "gui/tasks/release.h"
#include "gui/tasks/worker.h"

typedef struct
{
  const TsJobClass *class;
  gpointer owner;
  TsScope *scope;
  gpointer input;
  gpointer result;
  GError *error;
} Job;

static void
work_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->result = job->class->work (job->scope, job->input, cancellable, &job->error);
  g_task_return_boolean (task, TRUE);
}

/* GTask fails a task that has been cancelled, even after its work has ended. */
static void
on_worked (GObject *source, GAsyncResult *task, gpointer data)
{
  g_autofree Job *job = data;

  if (g_task_propagate_boolean (G_TASK (task), NULL))
    job->class->done (job->owner, job->result, job->error);
  else if (job->result != NULL)
    job->class->free_result (job->result);
  if (job->class->free_input != NULL)
    job->class->free_input (job->input);
  ts_release_scope (job->scope);
  g_clear_error (&job->error);
}

void
ts_job_start (GCancellable **job, const TsJobClass *class, gpointer owner, const TsScope *scope,
              gpointer input)
{
  Job *data = g_new (Job, 1);
  g_autoptr (GTask) task = NULL;

  *data = (Job){ class, owner, scope != NULL ? ts_scope_copy (scope) : NULL, input };
  ts_job_stop (job);
  *job = g_cancellable_new ();
  task = g_task_new (NULL, *job, on_worked, data);
  g_task_set_task_data (task, data, NULL);
  ts_worker_start (task, work_thread);
}

void
ts_job_stop (GCancellable **job)
{
  g_cancellable_cancel (*job);
  g_clear_object (job);
}
