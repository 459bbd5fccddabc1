#include "gui/tasks/worker.h"

#include "platform/process.h"

typedef struct
{
  GTask *task;
  GTaskThreadFunc func;
} Work;

/* The task holds its widget, which only the UI thread may finalize. */
static gboolean
release_task (gpointer task)
{
  g_object_unref (task);
  return G_SOURCE_REMOVE;
}

static gpointer
work_thread (gpointer data)
{
  g_autofree Work *work = data;
  GTask *task = work->task;

  ts_process_lower_thread_priority ();
  work->func (task, g_task_get_source_object (task), g_task_get_task_data (task),
              g_task_get_cancellable (task));
  g_idle_add_full (G_PRIORITY_DEFAULT, release_task, task, NULL);
  return NULL;
}

/* The work gets a new thread, not one of GLib's pool. A lowered priority cannot be raised again,
 * and programs that we record are started from that pool and would inherit it. */
void
ts_worker_start (GTask *task, GTaskThreadFunc func)
{
  Work work = { g_object_ref (task), func };

  g_thread_unref (g_thread_new ("worker", work_thread, g_memdup2 (&work, sizeof work)));
}
