#include "gui/session/watch.h"

#include "gui/tasks/job.h"
#include "gui/tasks/release.h"
#include "render/tracks/track-list.h"

#define POLL_INTERVAL_MS 30
#define LEAST_REST G_TIME_SPAN_SECOND
#define REST_PER_WORK 5 /* rest this many times as long as settling took */

struct TsWatch
{
  TsLive *live;
  char *name;
  const TsWatchSink *sink;
  gpointer data;
  guint timer;
  guint64 changes_seen;
  guint run;
  TsSnapshot *newest;
  gboolean is_settled;
  guint n_settled_caps;
  GCancellable *settling;
  gint64 began_settling;
  gint64 rest_until;
};

static void
settle_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const TsScope *old = data;
  g_autoptr (TsFilter) filter =
      ts_tracks_prepare (old->snapshot, cancellable) && old->filter != NULL ? ts_filter_new (
          old->snapshot, old->filter->caps_text, old->filter->threads_text, cancellable, NULL)
                                                                            : NULL;

  g_task_return_pointer (task,
                         ts_scope_copy (&(TsScope){ old->snapshot, old->snapshot->extent, filter }),
                         ts_release_scope);
}

/* Freeing the watch cancels the task, so it needs no reference to it. */
static void
on_settled (GObject *source, GAsyncResult *result, gpointer data)
{
  TsScope *scope = g_task_propagate_pointer (G_TASK (result), NULL);
  gint64 now = g_get_monotonic_time ();
  TsWatch *watch = data;

  if (scope == NULL)
    return;
  g_clear_object (&watch->settling);
  watch->rest_until = now + MAX (LEAST_REST, REST_PER_WORK * (now - watch->began_settling));
  watch->sink->settled (scope, ((TsScope *) g_task_get_task_data (G_TASK (result)))->filter,
                        watch->data);
  ts_release_scope (scope);
}

static void
settle (TsWatch *watch)
{
  TsScope scope = { .snapshot = watch->newest, .filter = watch->sink->get_filter (watch->data) };
  g_autoptr (GTask) task = NULL;

  watch->is_settled = TRUE;
  watch->n_settled_caps = watch->newest->n_caps;
  watch->began_settling = g_get_monotonic_time ();
  watch->settling = g_cancellable_new ();
  task = g_task_new (NULL, watch->settling, on_settled, watch);
  g_task_set_task_data (task, ts_scope_copy (&scope), ts_release_scope);
  /* This does not run at a lower priority: beside a busy program it would hardly ever finish. */
  g_task_run_in_thread (task, settle_thread);
}

static void
stop_settling (TsWatch *watch)
{
  ts_job_stop (&watch->settling);
  watch->rest_until = 0;
}

static void
take_newest (TsWatch *watch)
{
  guint run = ts_live_get_status (watch->live).run;
  TsSnapshot *snapshot = ts_live_snapshot (watch->live);
  TsSnapshot *spare = snapshot;

  /* If a new run began during that call, the snapshot could belong to either run, so it is
   * dropped. */
  if (ts_snapshot_has_eventlog (snapshot) && run == ts_live_get_status (watch->live).run)
    {
      spare = watch->newest;
      watch->newest = snapshot;
      watch->is_settled = FALSE;
      if (spare == NULL || run != watch->run)
        {
          stop_settling (watch);
          watch->run = run;
          watch->sink->began (snapshot, watch->data);
        }
    }
  watch->sink->advanced (watch->data);
  ts_release_snapshot (spare);
}

/* Settling pauses between passes, to leave the cores to the watched program. A new capability ends
 * the pause, because it gets no row until the log has been settled. */
static gboolean
has_rested (const TsWatch *watch)
{
  return g_get_monotonic_time () >= watch->rest_until || watch->newest->state != TS_TRACE_LOADING
         || watch->newest->n_caps != watch->n_settled_caps;
}

static gboolean
on_poll_due (gpointer data)
{
  TsWatch *watch = data;
  guint64 changes = ts_live_get_changes (watch->live);

  if (changes != watch->changes_seen)
    take_newest (watch);
  watch->changes_seen = changes;
  if (watch->newest != NULL && !watch->is_settled && watch->settling == NULL && has_rested (watch))
    settle (watch);
  return G_SOURCE_CONTINUE;
}

TsWatch *
ts_watch_new (TsLive *live, const char *name, const TsWatchSink *sink, gpointer data)
{
  TsWatch *watch = g_new (TsWatch, 1);

  *watch =
      (TsWatch){ ts_live_ref (live), g_strdup (name), sink, data, .changes_seen = G_MAXUINT64 };
  /* The timer's priority is below that of drawing, so that polls cannot pile up while frames are
   * slow. */
  watch->timer =
      g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, POLL_INTERVAL_MS, on_poll_due, watch, NULL);
  return watch;
}

void
ts_watch_free (TsWatch *watch)
{
  g_source_remove (watch->timer);
  stop_settling (watch);
  ts_release_snapshot (watch->newest);
  ts_release_in_background (watch->live, (GDestroyNotify) ts_live_unref);
  g_free (watch->name);
  g_free (watch);
}

TsLive *
ts_watch_get_live (const TsWatch *watch)
{
  return watch->live;
}

const char *
ts_watch_get_name (const TsWatch *watch)
{
  return watch->name;
}

const TsSnapshot *
ts_watch_get_newest (const TsWatch *watch)
{
  return watch->newest;
}
