/* Fills the timeline's track cache: a worker produces what the last frame requested, one batch at a
 * time, and the timeline is then drawn again. */
#include "gui/tasks/release.h"
#include "gui/tasks/worker.h"
#include "gui/timeline/timeline-private.h"

static void
produce_batch (GTask *task, gpointer timeline, gpointer batch, GCancellable *cancellable)
{
  ts_cache_batch_produce (batch, cancellable);
  g_task_return_boolean (task, TRUE);
}

static void
on_batch_produced (GObject *timeline, GAsyncResult *result, gpointer batch)
{
  TsTimeline *self = TS_TIMELINE (timeline);

  g_clear_object (&self->producing);
  if (self->cache != NULL)
    {
      ts_track_cache_receive (self->cache, batch);
      self->is_body_stale = TRUE;
      self->has_new_entries = TRUE;
      gtk_widget_queue_draw (GTK_WIDGET (self));
    }
  ts_release_in_background (batch, (GDestroyNotify) ts_cache_batch_free);
}

void
ts_timeline_begin_cache_frame (TsTimeline *self)
{
  TsScope scope = ts_session_get_scope (self->session);
  g_autoptr (GPtrArray) dropped =
      ts_track_cache_begin (self->cache, &scope, ts_session_get_watch (self->session) != NULL);

  if (dropped->len > 0)
    ts_release_in_background (g_steal_pointer (&dropped), (GDestroyNotify) g_ptr_array_unref);
}

void
ts_timeline_fill_cache (TsTimeline *self)
{
  g_autoptr (GCancellable) cancellable = NULL;
  TsCacheBatch *batch;

  if (self->has_new_entries)
    g_signal_emit_by_name (self, "legend-changed");
  self->has_new_entries = FALSE;
  if (self->producing != NULL)
    {
      if (!ts_track_cache_awaits (self->cache, g_task_get_task_data (self->producing)))
        g_cancellable_cancel (g_task_get_cancellable (self->producing));
      return;
    }
  batch = ts_track_cache_next_batch (self->cache);
  if (batch == NULL)
    return;
  cancellable = g_cancellable_new ();
  self->producing = g_task_new (self, cancellable, on_batch_produced, batch);
  g_task_set_task_data (self->producing, batch, NULL);
  ts_worker_start (self->producing, produce_batch);
}

void
ts_timeline_close_cache (TsTimeline *self)
{
  if (self->producing != NULL)
    g_cancellable_cancel (g_task_get_cancellable (self->producing));
  ts_release_in_background (g_steal_pointer (&self->cache), (GDestroyNotify) ts_track_cache_free);
}
