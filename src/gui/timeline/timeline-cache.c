/* Has a worker make what the last picture wished for, one order at a time. */
#include "gui/tasks/release.h"
#include "gui/tasks/worker.h"
#include "gui/timeline/timeline-private.h"

static void
make_order (GTask *task, gpointer timeline, gpointer order, GCancellable *cancellable)
{
  ts_order_make (order, cancellable);
  g_task_return_boolean (task, TRUE);
}

static void
on_order_made (GObject *timeline, GAsyncResult *result, gpointer order)
{
  TsTimeline *self = TS_TIMELINE (timeline);

  g_clear_object (&self->making);
  if (self->stock != NULL)
    {
      ts_stock_receive (self->stock, order);
      self->is_body_stale = TRUE;
      self->has_new_goods = TRUE;
      gtk_widget_queue_draw (GTK_WIDGET (self));
    }
  ts_release_in_background (order, (GDestroyNotify) ts_order_free);
}

void
ts_timeline_begin_stock (TsTimeline *self)
{
  TsScope scope = ts_session_get_scope (self->session);
  g_autoptr (GPtrArray) dropped =
      ts_stock_begin (self->stock, &scope, ts_session_get_watch (self->session) != NULL);

  if (dropped->len > 0)
    ts_release_in_background (g_steal_pointer (&dropped), (GDestroyNotify) g_ptr_array_unref);
}

void
ts_timeline_order_stock (TsTimeline *self)
{
  g_autoptr (GCancellable) cancellable = NULL;
  TsOrder *order;

  if (self->has_new_goods)
    g_signal_emit_by_name (self, "keys-changed");
  self->has_new_goods = FALSE;
  if (self->making != NULL)
    {
      if (!ts_stock_awaits (self->stock, g_task_get_task_data (self->making)))
        g_cancellable_cancel (g_task_get_cancellable (self->making));
      return;
    }
  order = ts_stock_order (self->stock);
  if (order == NULL)
    return;
  cancellable = g_cancellable_new ();
  self->making = g_task_new (self, cancellable, on_order_made, order);
  g_task_set_task_data (self->making, order, NULL);
  ts_run_on_worker (self->making, make_order);
}

void
ts_timeline_close_stock (TsTimeline *self)
{
  if (self->making != NULL)
    g_cancellable_cancel (g_task_get_cancellable (self->making));
  ts_release_in_background (g_steal_pointer (&self->stock), (GDestroyNotify) ts_stock_free);
}
