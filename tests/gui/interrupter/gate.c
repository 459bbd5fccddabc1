#include "gui/interrupter/gate.h"

typedef struct
{
  GTask *task;
  void (*run) (GTask *task, GTaskThreadFunc work);
  GTaskThreadFunc work;
  GAsyncReadyCallback callback;
  gpointer data;
  TsGate stop;
  guint n_results; /* its work also ends any tasks that were made with it and not run */
} Passage;

/* The linker refuses hidden ones, since GTK calls these functions too. */
#pragma GCC visibility push(default)
GTask *real_new (gpointer source, GCancellable *cancellable, GAsyncReadyCallback callback,
                 gpointer data) __asm__("__real_g_task_new");
GTask *gated_new (gpointer source, GCancellable *cancellable, GAsyncReadyCallback callback,
                  gpointer data) __asm__("__wrap_g_task_new");
void real_run (GTask *task, GTaskThreadFunc work) __asm__("__real_g_task_run_in_thread");
void gated_run (GTask *task, GTaskThreadFunc work) __asm__("__wrap_g_task_run_in_thread");
#pragma GCC visibility pop
void real_worker_start (GTask *task, GTaskThreadFunc work) __asm__("__real_ts_worker_start");
void gated_worker_start (GTask *task, GTaskThreadFunc work) __asm__("__wrap_ts_worker_start");

static TsGate current;
static GQueue stopped;
static guint n_made;
static guint n_running;

static void
deliver (Passage *passage)
{
  passage->callback (g_task_get_source_object (passage->task), G_ASYNC_RESULT (passage->task),
                     passage->data);
  g_object_unref (passage->task);
}

static void
on_worked (GObject *source, GAsyncResult *result, gpointer data)
{
  Passage *passage = data;

  n_running--;
  if (passage->stop == TS_GATE_BEFORE_RESULT)
    g_queue_push_tail (&stopped, passage);
  else
    deliver (passage);
}

static void
begin (Passage *passage)
{
  n_running += passage->n_results;
  passage->run (passage->task, passage->work);
}

GTask *
gated_new (gpointer source, GCancellable *cancellable, GAsyncReadyCallback callback, gpointer data)
{
  Passage *passage = g_new (Passage, 1);

  *passage = (Passage){ real_new (source, cancellable, on_worked, passage), .callback = callback,
                        .data = data, .stop = current };
  g_object_set_data_full (G_OBJECT (passage->task), "passage", passage, g_free);
  n_made++;
  return g_object_ref (passage->task);
}

static void
arrive (GTask *task, GTaskThreadFunc work, void (*run) (GTask *, GTaskThreadFunc))
{
  Passage *passage = g_object_get_data (G_OBJECT (task), "passage");

  passage->run = run;
  passage->work = work;
  passage->n_results = n_made;
  n_made = 0;
  if (passage->stop == TS_GATE_BEFORE_WORK)
    g_queue_push_tail (&stopped, passage);
  else
    begin (passage);
}

void
gated_run (GTask *task, GTaskThreadFunc work)
{
  arrive (task, work, real_run);
}

void
gated_worker_start (GTask *task, GTaskThreadFunc work)
{
  arrive (task, work, real_worker_start);
}

TsGate
ts_gate_set (TsGate gate)
{
  TsGate old = current;

  current = gate;
  return old;
}

guint
ts_gate_wait (void)
{
  TS_RUN_UNTIL (n_running == 0);
  return stopped.length;
}

void
ts_gate_release (void)
{
  for (guint n = stopped.length; n > 0; n--)
    {
      Passage *passage = g_queue_pop_head (&stopped);

      if (passage->stop == TS_GATE_BEFORE_WORK)
        begin (passage);
      else
        deliver (passage);
    }
}

void
ts_gate_settle (void)
{
  ts_gate_set (TS_GATE_OPEN);
  do
    {
      ts_gate_release ();
      ts_gate_wait ();
      while (g_main_context_iteration (NULL, FALSE))
        continue;
    }
  while (n_running > 0 || stopped.length > 0);
}
