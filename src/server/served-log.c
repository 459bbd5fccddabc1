#include "server/served-log.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "base/units.h"
#include "export/metrics.h"
#include "perf/load.h"
#include "perf/perf.h"
#include "perf/recorder.h"

#define POLL_US (50 * G_TIME_SPAN_MILLISECOND)
#define STARTING_TIME TS_SECOND /* by when a runtime has announced its profiles */
/* Not a round number, so that samples do not fall in step with timers. */
#define PERF_FREQUENCY 999
#define MAX_PERF_MIB 256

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
take_view (const TsServedLog *self)
{
  View view = { 0 };
  TsLiveStatus before;

  if (self->live == NULL)
    return (View){ ts_snapshot_ref (self->finished->snapshot), { TS_LIVE_ENDED }, TRUE };
  do
    {
      view_clear (&view);
      before = ts_live_get_status (self->live);
      view.snapshot = ts_live_snapshot (self->live);
      view.status = ts_live_get_status (self->live);
    }
  while (view.status.run != before.run);
  view.has_ended = before.state == TS_LIVE_ENDED || before.state == TS_LIVE_FAILED;
  return view;
}

void
ts_served_log_append_metrics (TsServedLog *self, GString *out)
{
  g_autoptr (TsTotals) totals =
      self->live != NULL ? ts_live_get_totals (self->live) : ts_totals_new ();
  TsLiveStatus status;

  if (self->live == NULL)
    ts_totals_update (totals, self->finished->snapshot);
  ts_metrics_append (totals, out);
  if (self->live == NULL)
    return;
  status = ts_live_get_status (self->live);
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
find_arrived_until (const View *view, gboolean is_global)
{
  TsTime known = is_global ? global_lane (view)->states.known_until : view->snapshot->known_until;

  return view->has_ended ? view->snapshot->span.end : MIN (known, view->snapshot->span.end);
}

static char *
explain_shortfall (const View *view, const TsLogWindow *window)
{
  if (!ts_snapshot_has_eventlog (view->snapshot))
    return g_strdup (*view->status.message != '\0' ? view->status.message
                                                   : _ ("No log has come yet"));
  if (view->status.oldest_time > window->asked.start)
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
window_new (const TsServedLog *self, const View *view, TsRange range, TsRange asked,
            TsTime arrived_until)
{
  TsLogWindow *window = g_new0 (TsLogWindow, 1);
  TsScope scope = self->finished != NULL ? *self->finished : (TsScope){ view->snapshot };

  scope.range = ts_snapshot_narrow (view->snapshot, range);
  window->scope = ts_scope_copy (&scope);
  window->asked = asked;
  window->arrived = ts_range_clamp ((TsRange){ view->status.oldest_time, arrived_until }, asked);
  window->note = describe_arrival (view, window);
  return window;
}

TsLogWindow *
ts_served_log_look_back (TsServedLog *self, TsTime last, TsRange within)
{
  g_auto (View) view = take_view (self);
  TsRange range = ts_range_clamp (
      (TsRange){ MAX (view.snapshot->span.end - last, view.status.oldest_time), TS_TIME_MAX },
      within);

  return window_new (self, &view, range, ts_range_clamp (range, view.snapshot->span),
                     find_arrived_until (&view, FALSE));
}

static gboolean
needs_perf (const TsProfileEvent *event)
{
  return event->counter != NULL && !g_str_equal (event->name, "cpu");
}

static const char *
explain_no_perf (const TsServedLog *self)
{
  return self->pid == 0
             ? _ ("perf samples only a program that the server runs: serve -- PROGRAM")
             : _ ("perf samples only on request, while the program runs: give “duration”, and "
                  "not “last”");
}

static gboolean
check_event (const TsServedLog *self, const View *view, const TsProfileEvent *event, GError **error)
{
  g_autoptr (GError) lack = NULL;
  gboolean can_tell = view->snapshot->span.end > STARTING_TIME
                      && (!event->is_global || global_lane (view)->n_events > 0);

  if (view->has_ended)
    can_tell = view->snapshot->n_events > 0 || view->snapshot->perf != NULL;
  if (!(can_tell || needs_perf (event)) || ts_profile_event_check (event, view->snapshot, &lack))
    return TRUE;
  if (self->live == NULL || event->counter == NULL)
    g_propagate_error (error, g_steal_pointer (&lack));
  else if (needs_perf (event))
    g_set_error_literal (error, lack->domain, lack->code, explain_no_perf (self));
  else
    g_set_error (error, lack->domain, lack->code, "%s. %s", lack->message, explain_no_perf (self));
  return FALSE;
}

gboolean
ts_served_log_check_event (TsServedLog *self, const TsProfileEvent *event, GError **error)
{
  g_auto (View) view = take_view (self);

  return check_event (self, &view, event, error);
}

gboolean
ts_served_log_would_sample (TsServedLog *self, const TsProfileEvent *event)
{
  g_auto (View) view = take_view (self);

  return self->pid != 0 && event->counter != NULL && !view.has_ended
         && (needs_perf (event)
             || !(self->has_time_profile || ts_profile_event_check (event, view.snapshot, NULL)));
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

/* For the @duration from our moment @began. Without @event it waits for the capabilities. */
static TsLogWindow *
await_window (TsServedLog *self, const TsProfileEvent *event, gint64 began, TsTime duration,
              TsTime grace, GCancellable *cancellable, GError **error)
{
  g_auto (View) view = take_view (self);
  guint run = view.status.run;
  TsTime start = 0;

  while (!g_cancellable_set_error_if_cancelled (cancellable, error)
         && (event == NULL || check_event (self, &view, event, error)))
    {
      TsTime waited = (g_get_monotonic_time () - began) * TS_US;
      TsTime arrived_until = find_arrived_until (&view, event != NULL && event->is_global);
      TsRange asked;

      start = MAX (view.status.run == run ? start : 0, guess_log_time (&view, began));
      run = view.status.run;
      asked = (TsRange){ start, start + duration };
      if (view.has_ended || waited >= duration + grace
          || (waited >= duration && arrived_until >= asked.end))
        return window_new (self, &view, asked, asked, arrived_until);
      view_clear (&view);
      g_usleep (POLL_US);
      view = take_view (self);
    }
  return NULL;
}

/* Without the wall clock, nothing in the log can be matched to a sample. */
static gboolean
can_align (const TsSnapshot *snapshot)
{
  return ts_snapshot_has (snapshot, TS_EVENT_WALL_CLOCK);
}

static gboolean
is_full (const char *perf_path)
{
  struct stat status;

  return stat (perf_path, &status) == 0 && status.st_size >> 20 >= MAX_PERF_MIB;
}

/* Returns how long perf ran, which is less than @duration if something ended it. */
static TsTime
let_sample (TsServedLog *self, const char *perf_path, gint64 began, TsTime duration,
            GCancellable *cancellable)
{
  for (;;)
    {
      g_auto (View) view = take_view (self);
      TsTime waited = (g_get_monotonic_time () - began) * TS_US;

      if (waited >= duration || view.has_ended || is_full (perf_path)
          || g_cancellable_is_cancelled (cancellable))
        return MIN (waited, duration);
      g_usleep (MIN (POLL_US, (duration - waited) / TS_US + 1));
    }
}

static char *
describe_samples (const TsLogWindow *window, const char *perf_path, const TsPerf *perf)
{
  GString *note = g_string_new (NULL);

  g_string_printf (note, _ ("perf sampled %s."),
                   ts_format_duration (ts_range_length (window->asked)).text);
  if (is_full (perf_path))
    g_string_append_printf (note, _ (" It was stopped at %d MiB."), MAX_PERF_MIB);
  if (!ts_perf_is_aligned (perf))
    g_string_append (note, _ (" There are no thread labels, as the log’s clock has not arrived: "
                              "that takes flushEventLog, from GHC 9.2."));
  else if (!ts_range_equal (window->arrived, window->asked))
    g_string_append_printf (note, _ (" Thread labels need the log. %s"), window->note);
  for (guint i = 0; i < perf->warnings->len; i++)
    g_string_append_printf (note, " %s", (const char *) perf->warnings->pdata[i]);
  return g_string_free (note, FALSE);
}

/* The recording is the window, so all of it counts, wherever the log's clock puts it. */
static gboolean
add_samples (TsLogWindow *window, const char *perf_path, GCancellable *cancellable, GError **error)
{
  const TsSnapshot *log = window->scope->snapshot;
  g_autoptr (TsSnapshot) both =
      ts_perf_load (can_align (log) ? log : NULL, perf_path, NULL, cancellable, error);
  char *note;

  if (both == NULL)
    return FALSE;
  note = describe_samples (window, perf_path, both->perf);
  g_free (window->note);
  window->note = note;
  ts_scope_free (window->scope);
  window->scope = ts_scope_copy (
      &(TsScope){ both, .range = { both->perf->span.start, both->perf->span.end + 1 } });
  return TRUE;
}

/* perf writes to @fd, through its path under /proc. */
static TsLogWindow *
sample_into (TsServedLog *self, int fd, const TsProfileEvent *event, TsTime duration, TsTime grace,
             GCancellable *cancellable, GError **error)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/fd/%d", getpid (), fd);
  TsPerfOptions options = { .pid = self->pid,
                            .events = event->counter,
                            .frequency = PERF_FREQUENCY,
                            .call_chains = TRUE,
                            .output = path,
                            .is_scratch = TRUE };
  g_autoptr (GError) refusal = NULL;
  g_autoptr (TsPerfRecorder) perf = ts_perf_recorder_start (&options, cancellable, &refusal);
  gint64 began = g_get_monotonic_time ();
  g_autoptr (TsSnapshot) log = NULL;
  g_autoptr (TsLogWindow) window = NULL;

  if (perf == NULL)
    {
      g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED, "%s%s",
                   needs_perf (event)
                       ? ""
                       : _ ("“cpu” needs perf, or else a build with -prof and --time-profile. "),
                   refusal->message);
      return NULL;
    }
  duration = let_sample (self, path, began, duration, cancellable);
  ts_perf_recorder_stop (perf);
  if (!ts_perf_recorder_wait (perf, cancellable, error))
    return NULL;
  log = ts_live_snapshot (self->live);
  grace = can_align (log) ? grace : 0;
  g_clear_pointer (&log, ts_snapshot_unref);
  window = await_window (self, NULL, began, duration, grace, cancellable, error);
  return window != NULL && add_samples (window, path, cancellable, error)
             ? g_steal_pointer (&window)
             : NULL;
}

int
ts_open_nameless_file (GError **error)
{
  g_autofree char *name = NULL;
  int fd = g_file_open_tmp ("threadscope-XXXXXX", &name, error);

  if (fd >= 0)
    unlink (name);
  return fd;
}

TsLogWindow *
ts_served_log_wait (TsServedLog *self, const TsProfileEvent *event, TsTime duration, TsTime grace,
                    GCancellable *cancellable, GError **error)
{
  g_auto (View) view = take_view (self);
  TsLogWindow *window;
  int fd;

  if (view.has_ended)
    return check_event (self, &view, event, error)
               ? ts_served_log_look_back (self, TS_TIME_MAX, TS_RANGE_ALL)
               : NULL;
  view_clear (&view);
  if (!ts_served_log_would_sample (self, event))
    return await_window (self, event, g_get_monotonic_time (), duration, grace, cancellable, error);

  if ((fd = ts_open_nameless_file (error)) < 0)
    return NULL;
  window = sample_into (self, fd, event, duration, grace, cancellable, error);
  close (fd);
  return window;
}

void
ts_log_window_free (TsLogWindow *window)
{
  ts_scope_free (window->scope);
  g_free (window->note);
  g_free (window);
}
