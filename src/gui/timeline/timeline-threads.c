/* The selected thread: choosing it, showing its row, and going to the thread that it waited for. */
#include <glib/gi18n-lib.h>

#include "analysis/scope/filter.h"
#include "gui/tasks/job.h"
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/actions.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/thread-track.h"

#define MOST_INTERVALS_BACK 100000 /* so that looking for the last wait stays within a frame */

static const TsRow *
find_row (TsTimeline *self, guint32 thread)
{
  for (guint i = 0; thread != 0 && i < self->row_layout->rows->len; i++)
    if (ts_track_get_thread (ts_row_layout_at (self->row_layout, i)->track) == thread)
      return ts_row_layout_at (self->row_layout, i);
  return NULL;
}

/* Shows a message in a popover at the cursor, on the selected thread's row. @format has a %s for
 * @thread. */
static void
tell (TsTimeline *self, const char *format, guint32 thread)
{
  g_autofree char *name = ts_threads_full_name (ts_session_get_threads (self->session), thread);
  g_autofree char *text = g_strdup_printf (format, name);
  const TsRow *row = find_row (self, ts_session_get_thread (self->session));
  TsViewport viewport = ts_timeline_view (self).viewport;
  TsBox body = ts_timeline_areas (self).body;
  TsBox plot = row != NULL ? ts_timeline_plot (self, row) : body;
  double x = ts_viewport_x (&viewport, ts_session_get_cursor (self->session));
  GtkWidget *popover = gtk_popover_new (NULL);

  gtk_container_add (GTK_CONTAINER (popover),
                     g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode",
                                   PANGO_WRAP_WORD_CHAR, "max-width-chars", 48, "margin", 10,
                                   "visible", TRUE, NULL));
  atk_object_set_name (gtk_widget_get_accessible (popover), text);
  ts_timeline_pop_up (self, &self->answer, popover,
                      (TsBox){ CLAMP (x, body.x, body.x + body.width),
                               CLAMP (plot.y, body.y, body.y + body.height), 1, 1 });
}

static gboolean
show_row (TsTimeline *self, guint32 thread)
{
  g_autofree char *id = ts_thread_track_id (thread);

  if (!ts_filter_has_thread (ts_session_get_filter (self->session), thread))
    return FALSE;
  ts_timeline_act_on_track (self, "show-track", id);
  ts_session_set_thread (self->session, thread);
  return TRUE;
}

void
ts_timeline_show_thread (TsTimeline *self, guint32 thread)
{
  if (!show_row (self, thread))
    tell (self, _ ("The filter leaves out %s."), thread);
}

/* The wait that holds @time, or else the last before it. */
static gboolean
find_wait (const TsThreadHistory *history, TsTime time, TsThreadInterval *wait)
{
  gsize end = time < history->life.start
                  ? 0
                  : MIN (ts_thread_history_find (history, time) + 1, history->n_intervals);

  for (gsize i = end; i > 0 && end - i < MOST_INTERVALS_BACK; i--)
    {
      *wait = ts_thread_history_interval (history, i - 1);
      if (ts_thread_state_is_blocked (wait->state))
        return TRUE;
    }
  return FALSE;
}

/* Goes to the thread that was waited for: to a black hole's owner at the start of the wait, or to a
 * waker at its end. */
static void
follow (TsTimeline *self, const TsThreadHistory *history, TsTime time)
{
  TsThreadInterval wait;

  if (!find_wait (history, time, &wait))
    tell (self, _ ("No wait of %s leads up to this moment."), history->id);
  else if (ts_thread_interval_cause (&wait) == 0)
    tell (self, _ ("The log cannot tell which thread %s waited for."), history->id);
  else if (!show_row (self, ts_thread_interval_cause (&wait)))
    tell (self, _ ("It waited for %s, which the filter leaves out."),
          ts_thread_interval_cause (&wait));
  else
    {
      TsTime moment = wait.owner != 0 ? wait.range.start : wait.range.end;

      ts_session_set_cursor (self->session, moment);
      if (!ts_range_contains (self->navigation.range, moment))
        ts_session_reveal (self->session, (TsRange){ moment, moment });
    }
}

static gpointer
read_history (const TsScope *scope, gpointer thread, GCancellable *cancellable, GError **error)
{
  return ts_thread_history_new (ts_threads_peek (scope->snapshot), GPOINTER_TO_UINT (thread),
                                cancellable);
}

static void
on_history_read (gpointer self, gpointer result, const GError *error)
{
  g_autoptr (TsThreadHistory) history = result;

  if (history != NULL)
    follow (self, history, TS_TIMELINE (self)->followed_time);
}

void
ts_timeline_stop_following (TsTimeline *self)
{
  ts_job_stop (&self->following);
  g_clear_pointer (&self->answer, gtk_widget_destroy);
}

void
ts_timeline_follow_wait (TsTimeline *self, guint32 thread, TsTime time)
{
  static const TsJobClass job = { read_history, on_history_read, NULL,
                                  (GDestroyNotify) ts_thread_history_unref };
  TsView view = ts_timeline_view (self);
  const TsThreadHistory *history = ts_view_get_history (&view, thread);

  ts_session_set_thread (self->session, thread);
  ts_session_set_cursor (self->session, time);
  ts_timeline_stop_following (self);
  self->followed_time = time;
  if (ts_threads_peek (view.scope.snapshot) == NULL)
    tell (self, _ ("The events of %s are still being read."), thread);
  else if (history != NULL)
    follow (self, history, time);
  else
    ts_job_start (&self->following, &job, self, &view.scope, GUINT_TO_POINTER (thread));
}

void
ts_timeline_select_thread_at (TsTimeline *self, double x, double y)
{
  const TsRow *row = ts_timeline_row_at (self, y);
  g_auto (TsHit) hit = ts_hit_empty ();

  ts_timeline_hit (self, x, y, &hit);
  if (row != NULL
      && (hit.thread != 0
          || (ts_track_is_capability (row->track) && x >= ts_timeline_plot (self, row).x)))
    ts_session_set_thread (self->session, hit.thread);
}

static void
on_show_thread (TsTimeline *self)
{
  ts_timeline_show_thread (self, ts_session_get_thread (self->session));
}

static void
on_follow_wait (TsTimeline *self)
{
  ts_timeline_follow_wait (self, ts_session_get_thread (self->session),
                           ts_timeline_focus_time (self));
}

/* Selects the thread of the next thread row, up or down, wrapping round. */
static void
on_step_thread (TsTimeline *self, GVariant *parameter, GAction *action)
{
  gboolean is_down = g_str_equal (g_action_get_name (action), "next-thread");
  const TsRow *from = find_row (self, ts_session_get_thread (self->session));
  guint n_rows = self->row_layout->rows->len;
  guint index = from != NULL ? (guint) (from - ts_row_layout_at (self->row_layout, 0))
                : is_down    ? n_rows - 1
                             : 0;

  for (guint i = 0; i < n_rows; i++)
    {
      const TsTrack *track;

      index = (index + (is_down ? 1 : n_rows - 1)) % n_rows;
      track = ts_row_layout_at (self->row_layout, index)->track;
      if (ts_track_get_thread (track) != 0)
        {
          ts_session_set_thread (self->session, ts_track_get_thread (track));
          ts_timeline_scroll_to (self, track);
          return;
        }
    }
}

void
ts_timeline_init_threads (TsTimeline *self)
{
  ts_action_add (self->actions, "show-thread", NULL, G_CALLBACK (on_show_thread), self);
  ts_action_add (self->actions, "follow-wait", NULL, G_CALLBACK (on_follow_wait), self);
  ts_action_add (self->actions, "next-thread", NULL, G_CALLBACK (on_step_thread), self);
  ts_action_add (self->actions, "previous-thread", NULL, G_CALLBACK (on_step_thread), self);
}
