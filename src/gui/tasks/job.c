#include "gui/tasks/job.h"

#include "gui/tasks/worker.h"

void
ts_job_start (GCancellable **job, TsJobClass class, gpointer source, gpointer input, gpointer data)
{
  g_autoptr (GTask) task = NULL;

  ts_job_stop (job);
  *job = g_cancellable_new ();
  task = g_task_new (source, *job, class.done, data);
  g_task_set_task_data (task, input, class.free_input);
  ts_worker_start (task, class.work);
}

void
ts_job_stop (GCancellable **job)
{
  g_cancellable_cancel (*job);
  g_clear_object (job);
}
