#include "server/recorder.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "export/metrics.h"

#define POLL_US (50 * G_TIME_SPAN_MILLISECOND)
#define TALLY_US G_TIME_SPAN_SECOND
#define STARTING_TIME TS_SECOND /* by when a runtime has announced its profiles */

struct TsRecorder
{
  TsScope *finished; /* one of these two is NULL */
  TsLive *live;
  GThread *tallier; /* counts for the metrics before history is dropped */
  GMutex lock;      /* of the rest */
  GCond closing;
  gboolean is_closing;
  TsMetrics *metrics;
  guint run;
};

/* The log at one moment. */
typedef struct
{
  TsSnapshot *snapshot;
  TsLiveStatus status;
  gboolean has_ended;
} View;

static void
view_clear (View *view)
{
  g_clear_pointer (&view->snapshot, ts_snapshot_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (View, view_clear)

/* The status is no older than the snapshot, and of the same run. */
static View
take_view (const TsRecorder *recorder)
{
  View view = { 0 };
  TsLiveStatus before;

  if (recorder->live == NULL)
    return (View){ ts_snapshot_ref (recorder->finished->snapshot), { TS_LIVE_ENDED }, TRUE };
  do
    {
      view_clear (&view);
      before = ts_live_get_status (recorder->live);
      view.snapshot = ts_live_snapshot (recorder->live);
      view.status = ts_live_get_status (recorder->live);
    }
  while (view.status.run != before.run);
  view.has_ended = before.state == TS_LIVE_ENDED || before.state == TS_LIVE_FAILED;
  return view;
}

/* With the lock held. */
static TsLiveStatus
tally (TsRecorder *recorder)
{
  g_auto (View) view = take_view (recorder);

  if (view.status.run != recorder->run)
    {
      ts_metrics_free (recorder->metrics);
      recorder->metrics = ts_metrics_new ();
      recorder->run = view.status.run;
    }
  ts_metrics_update (recorder->metrics, view.snapshot);
  return view.status;
}

static gpointer
tally_until_closed (gpointer data)
{
  TsRecorder *recorder = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&recorder->lock);

  while (!recorder->is_closing)
    if (!g_cond_wait_until (&recorder->closing, &recorder->lock,
                            g_get_monotonic_time () + TALLY_US))
      tally (recorder);
  return NULL;
}

static TsRecorder *
recorder_new (void)
{
  TsRecorder *recorder = g_new0 (TsRecorder, 1);

  g_mutex_init (&recorder->lock);
  g_cond_init (&recorder->closing);
  recorder->metrics = ts_metrics_new ();
  return recorder;
}

TsRecorder *
ts_recorder_new_finished (const TsScope *scope)
{
  TsRecorder *recorder = recorder_new ();

  recorder->finished = ts_scope_copy (scope);
  return recorder;
}

TsRecorder *
ts_recorder_new_live (TsLive *live)
{
  TsRecorder *recorder = recorder_new ();

  recorder->live = ts_live_ref (live);
  recorder->tallier = g_thread_new ("metrics", tally_until_closed, recorder);
  return recorder;
}

void
ts_recorder_free (TsRecorder *recorder)
{
  g_mutex_lock (&recorder->lock);
  recorder->is_closing = TRUE;
  g_cond_signal (&recorder->closing);
  g_mutex_unlock (&recorder->lock);
  g_clear_pointer (&recorder->tallier, g_thread_join);
  g_clear_pointer (&recorder->live, ts_live_unref);
  g_clear_pointer (&recorder->finished, ts_scope_free);
  ts_metrics_free (recorder->metrics);
  g_cond_clear (&recorder->closing);
  g_mutex_clear (&recorder->lock);
  g_free (recorder);
}

gboolean
ts_recorder_is_live (const TsRecorder *recorder)
{
  return recorder->live != NULL;
}

void
ts_recorder_append_metrics (TsRecorder *recorder, GString *out)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&recorder->lock);
  TsLiveStatus status = tally (recorder);

  ts_metrics_append (recorder->metrics, out);
  if (recorder->live == NULL)
    return;
  ts_metric_append (out, "threadscope_connected", "gauge", "Whether a log is being written.",
                    status.state == TS_LIVE_CONNECTED);
  ts_metric_append (out, "threadscope_dropped_bytes_total", "counter",
                    "Bytes of log that came too fast to be indexed.",
                    (double) status.bytes_dropped);
  if (status.last_input > 0)
    ts_metric_append (out, "threadscope_input_age_seconds", "gauge",
                      "How long ago the program last wrote.",
                      (double) (g_get_monotonic_time () - status.last_input) / G_USEC_PER_SEC);
}

static const TsLane *
global_lane (const View *view)
{
  return ts_snapshot_find_lane (view->snapshot, TS_NO_CAP);
}

/* Until when all the data of the global lane, or else of the capabilities, has arrived. */
static TsTime
find_horizon (const View *view, gboolean is_global)
{
  TsTime known = is_global ? global_lane (view)->states.known_until : view->snapshot->known_until;

  return view->has_ended ? view->snapshot->span.end : MIN (known, view->snapshot->span.end);
}

static char *
explain_shortfall (const View *view, const TsLogWindow *window)
{
  if (view->snapshot->header == NULL)
    return g_strdup (*view->status.message != '\0' ? view->status.message
                                                   : _ ("No log has come yet"));
  if (view->status.floor > window->asked.start)
    return g_strdup (_ ("Its beginning was dropped: raise --keep"));
  if (view->has_ended || view->status.state == TS_LIVE_RECONNECTING)
    return g_strdup (_ ("The log stopped"));
  return g_strdup (_ ("The runtime buffers 2 MB at a time. From GHC 9.2, have a thread call "
                      "flushEventLog; older ones cannot flush"));
}

static char *
describe_arrival (const View *view, const TsLogWindow *window)
{
  TsFormatted asked = ts_format_duration (ts_range_length (window->asked));
  g_autofree char *cause = explain_shortfall (view, window);

  if (ts_range_length (window->arrived) == 0)
    return g_strdup_printf (_ ("None of the window had arrived. %s."), cause);
  if (ts_range_equal (window->arrived, window->asked))
    return g_strdup_printf (_ ("All of the window of %s had arrived."), asked.text);
  return g_strdup_printf (_ ("%s of %s had arrived. %s."),
                          ts_format_duration (ts_range_length (window->arrived)).text, asked.text,
                          cause);
}

static TsLogWindow *
window_new (const TsRecorder *recorder, const View *view, TsRange range, TsRange asked,
            TsTime horizon)
{
  TsLogWindow *window = g_new0 (TsLogWindow, 1);
  TsScope scope = recorder->finished != NULL ? *recorder->finished : (TsScope){ view->snapshot };

  scope.range = range;
  window->scope = ts_scope_copy (&scope);
  window->asked = asked;
  window->arrived = ts_range_clamp ((TsRange){ view->status.floor, horizon }, asked);
  window->note = describe_arrival (view, window);
  return window;
}

static TsLogWindow *
look_back (const TsRecorder *recorder, const View *view, TsTime last)
{
  TsRange span = view->snapshot->span;
  TsRange range = { MAX (span.end - last, view->status.floor), TS_TIME_MAX };

  return window_new (recorder, view, range, ts_range_clamp (range, span),
                     find_horizon (view, FALSE));
}

TsLogWindow *
ts_recorder_look_back (TsRecorder *recorder, TsTime last)
{
  g_auto (View) view = take_view (recorder);

  return look_back (recorder, &view, last);
}

static gboolean
check_event (const View *view, const TsProfileEvent *event, GError **error)
{
  gboolean can_tell = view->snapshot->span.end > STARTING_TIME
                      && (!event->is_global || global_lane (view)->n_events > 0);

  if (view->has_ended)
    can_tell = view->snapshot->n_events > 0;
  return !can_tell || ts_profile_event_check (event, view->snapshot, error);
}

gboolean
ts_recorder_check_event (TsRecorder *recorder, const TsProfileEvent *event, GError **error)
{
  g_auto (View) view = take_view (recorder);

  return check_event (&view, event, error);
}

/* What the log's clock read at our @moment, at the least: the newest event was posted before it
 * came. The log's wall clock would be of no use on another machine, or in a replay. */
static TsTime
guess_log_time (const View *view, gint64 moment)
{
  if (view->snapshot->n_events == 0)
    return 0;
  return CLAMP (view->snapshot->span.end + (moment - view->status.last_input) * TS_US, 0,
                TS_TIME_MAX);
}

TsLogWindow *
ts_recorder_wait (TsRecorder *recorder, const TsProfileEvent *event, TsTime duration, TsTime grace,
                  GCancellable *cancellable, GError **error)
{
  gint64 began = g_get_monotonic_time ();
  g_auto (View) view = take_view (recorder);
  guint run = view.status.run;
  TsTime start = 0;

  if (view.has_ended)
    return check_event (&view, event, error) ? look_back (recorder, &view, TS_TIME_MAX) : NULL;
  while (!g_cancellable_set_error_if_cancelled (cancellable, error)
         && check_event (&view, event, error))
    {
      TsTime waited = (g_get_monotonic_time () - began) * TS_US;
      TsTime horizon = find_horizon (&view, event->is_global);
      TsRange asked;

      start = MAX (view.status.run == run ? start : 0, guess_log_time (&view, began));
      run = view.status.run;
      asked = (TsRange){ start, start + duration };
      if (view.has_ended || waited >= duration + grace
          || (waited >= duration && horizon >= asked.end))
        return window_new (recorder, &view, asked, asked, horizon);
      view_clear (&view);
      g_usleep (POLL_US);
      view = take_view (recorder);
    }
  return NULL;
}

gboolean
ts_log_window_add_threads (TsLogWindow *window, GCancellable *cancellable, GError **error)
{
  if (window->scope->threads == NULL)
    window->scope->threads = ts_threads_new (window->scope->snapshot, cancellable);
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

void
ts_log_window_free (TsLogWindow *window)
{
  ts_scope_free (window->scope);
  g_free (window->note);
  g_free (window);
}
