#include "server/served-log.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <threadscope/error.h>
#include <unistd.h>

#include "base/units.h"
#include "export/metrics.h"
#include "index/cursor.h"
#include "perf/load.h"
#include "perf/perf.h"
#include "perf/recorder.h"
#include "platform/process.h"
#include "profile/time-samples.h"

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

static void
append_own_metrics (const TsServedLog *self, GString *out)
{
  TsLiveStatus status = ts_live_get_status (self->live);
  TsSaverCounts counts;

  ts_metric_append (out, "threadscope_connected", "gauge", "Whether a log is being written.",
                    status.state == TS_LIVE_CONNECTED);
  ts_metric_append (out, "threadscope_dropped_bytes_total", "counter",
                    "Bytes of log that came too fast to be indexed.",
                    (double) status.bytes_dropped);
  ts_metric_append (out, "threadscope_late_blocks_total", "counter",
                    "Blocks of events that came too late for the latency and span histograms.",
                    (double) status.n_late_blocks);
  if (status.last_input > 0)
    ts_metric_append (out, "threadscope_input_age_seconds", "gauge",
                      "How long ago the program last wrote.",
                      (double) (g_get_monotonic_time () - status.last_input) / G_USEC_PER_SEC);
  if (self->saver == NULL)
    return;
  counts = ts_saver_get_counts (self->saver);
  ts_metric_append (out, "threadscope_saved_logs_total", "counter",
                    "Logs that were saved for a slow span or pause.", (double) counts.saved);
  ts_metric_append (out, "threadscope_skipped_saves_total", "counter",
                    "Slow spans and pauses for which no log was saved.", (double) counts.skipped);
}

static TsTotals *
count_finished (const TsSnapshot *snapshot, TsTimings **timings, GCancellable *cancellable)
{
  g_autoptr (TsTimings) none = ts_timings_new ();
  TsTotals *totals = ts_totals_new ();

  ts_totals_update (totals, snapshot);
  *timings = ts_timings_complete (none, snapshot, cancellable);
  return totals;
}

gboolean
ts_served_log_append_metrics (TsServedLog *self, gboolean with_spans, GString *out,
                              GCancellable *cancellable, GError **error)
{
  g_autoptr (TsTimings) timings = NULL;
  g_autoptr (TsTotals) totals =
      self->live != NULL ? ts_live_get_totals (self->live, &timings, cancellable)
                         : count_finished (self->finished->snapshot, &timings, cancellable);

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;
  ts_metrics_append (totals, out);
  ts_metrics_append_threads (timings, out);
  if (with_spans)
    ts_metrics_append_spans (timings, out);
  else
    g_string_append (out, "# Spans are only for the user who started the server, or with "
                          "--token-file.\n");
  if (self->live != NULL)
    append_own_metrics (self, out);
  return TRUE;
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

/* The beginning of a window. Its time in the log is guessed at once, as events that come later may
 * have waited in a buffer, and would then put it too early. */
typedef struct
{
  gint64 moment;
  TsTime log_time;
  guint run;
} Beginning;

static Beginning
begin_now (const TsServedLog *self)
{
  g_auto (View) view = take_view (self);
  gint64 now = g_get_monotonic_time ();

  return (Beginning){ now, guess_log_time (&view, now), view.status.run };
}

/* When the first whole census in @range ended, or TS_TIME_NONE. */
static TsTime
find_census_end (const TsSnapshot *snapshot, TsRange range)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (snapshot, (TsRange){ range.start, TS_TIME_MAX },
                     TS_KINDS (TS_EVENT_CENSUS_BEGIN, TS_EVENT_CENSUS_END), TS_TIES_IN_FILE_ORDER);
  gboolean has_begun = FALSE;

  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (event->kind == TS_EVENT_CENSUS_BEGIN)
      has_begun = event->time < range.end;
    else if (has_begun)
      return event->time;
  return TS_TIME_NONE;
}

typedef enum
{
  AWAIT_CAPS,   /* the events of the capabilities */
  AWAIT_GLOBAL, /* those of the global lane */
  AWAIT_CENSUS, /* the same, but the first census ends the window */
} Awaited;

/* The runtime's samples are global events, but ghc-stack-profiler writes from a capability. */
static gboolean
awaits_global_lane (const View *view, const TsProfileEvent *event, Awaited awaited)
{
  return awaited != AWAIT_CAPS
         && !(event != NULL && event->needs == TS_NEEDS_TIME_PROFILE
              && ts_time_samples_are_stacks (view->snapshot));
}

/* For the @duration from when it @began. It fails if the log lacks @event, unless that is NULL.
 */
static TsLogWindow *
await_window (TsServedLog *self, const TsProfileEvent *event, Awaited awaited, Beginning began,
              TsTime duration, TsTime grace, GCancellable *cancellable, GError **error)
{
  g_auto (View) view = take_view (self);
  guint run = began.run;
  TsTime start = began.log_time;

  while (!g_cancellable_set_error_if_cancelled (cancellable, error)
         && (event == NULL || check_event (self, &view, event, error)))
    {
      TsTime waited = (g_get_monotonic_time () - began.moment) * TS_US;
      TsTime arrived_until = find_arrived_until (&view, awaits_global_lane (&view, event, awaited));
      TsTime census_end;
      TsRange asked;

      start = MAX (view.status.run == run ? start : 0, guess_log_time (&view, began.moment));
      run = view.status.run;
      asked = (TsRange){ start, start + duration };
      census_end = awaited == AWAIT_CENSUS ? find_census_end (view.snapshot, asked) : TS_TIME_NONE;
      if (census_end != TS_TIME_NONE)
        {
          asked.end = census_end + 1;
          return window_new (self, &view, asked, asked, asked.end);
        }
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

/* Returns how long the sampling ran, which is less than @duration if something ended it.
 * @perf_path is NULL if the program samples itself. */
static TsTime
let_sample (TsServedLog *self, const char *perf_path, gint64 began, TsTime duration,
            GCancellable *cancellable)
{
  for (;;)
    {
      g_auto (View) view = take_view (self);
      TsTime waited = (g_get_monotonic_time () - began) * TS_US;

      if (waited >= duration || view.has_ended || (perf_path != NULL && is_full (perf_path))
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

/* perf writes to @fd, through a path to it. */
static TsLogWindow *
sample_into (TsServedLog *self, int fd, const TsProfileEvent *event, TsTime duration, TsTime grace,
             GCancellable *cancellable, GError **error)
{
  g_autofree char *path = ts_process_name_descriptor (getpid (), fd);
  TsPerfOptions options = { .pid = self->pid,
                            .events = event->counter,
                            .frequency = PERF_FREQUENCY,
                            .call_chains = TRUE,
                            .output = path,
                            .is_scratch = TRUE };
  g_autoptr (GError) refusal = NULL;
  g_autoptr (TsPerfRecorder) perf = ts_perf_recorder_start (&options, cancellable, &refusal);
  Beginning began = begin_now (self);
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
  duration = let_sample (self, path, began.moment, duration, cancellable);
  ts_perf_recorder_stop (perf);
  if (!ts_perf_recorder_wait (perf, cancellable, error))
    return NULL;
  log = ts_live_snapshot (self->live);
  grace = can_align (log) ? grace : 0;
  g_clear_pointer (&log, ts_snapshot_unref);
  window = await_window (self, NULL, AWAIT_CAPS, began, duration, grace, cancellable, error);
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
    return await_window (self, event, event->is_global ? AWAIT_GLOBAL : AWAIT_CAPS,
                         begin_now (self), duration, grace, cancellable, error);

  if ((fd = ts_open_nameless_file (error)) < 0)
    return NULL;
  window = sample_into (self, fd, event, duration, grace, cancellable, error);
  close (fd);
  return window;
}

/* Requests may overlap, so only the last one stops the profile. Each starts it, in case the program
 * is a new one. */
static gboolean
let_profile (TsServedLog *self, gboolean is_heap, gint64 began, TsTime duration,
             GCancellable *cancellable, GError **error)
{
  static GMutex lock;
  guint *n_running = is_heap ? &self->n_heap_profiles : &self->n_time_profiles;
  gboolean has_started;

  g_mutex_lock (&lock);
  has_started = ts_live_send (
      self->live, is_heap ? TS_CONTROL_START_HEAP_PROFILE : TS_CONTROL_START_TIME_PROFILE, error);
  *n_running += has_started;
  g_mutex_unlock (&lock);
  if (!has_started)
    return FALSE;
  let_sample (self, NULL, began, duration, cancellable);
  g_mutex_lock (&lock);
  if (--*n_running == 0)
    ts_live_send (self->live, is_heap ? TS_CONTROL_STOP_HEAP_PROFILE : TS_CONTROL_STOP_TIME_PROFILE,
                  NULL);
  g_mutex_unlock (&lock);
  return TRUE;
}

/* Nothing answers a command, so only the log can show that it was obeyed. */
static void
explain_silence (TsLogWindow *window, gboolean is_heap)
{
  TsKind kind = is_heap ? TS_EVENT_CENSUS_BEGIN : TS_EVENT_TIME_SAMPLE;
  g_autoptr (TsCursor) cursor = ts_cursor_new (window->scope->snapshot, window->scope->range,
                                               TS_KINDS (kind), TS_TIES_IN_FILE_ORDER);
  g_autofree char *arrival = NULL;

  if (ts_cursor_next (cursor) != NULL)
    return;
  arrival = window->note;
  window->note = g_strdup_printf (
      _ ("Nothing came of the command. It needs eventlog-socket’s flag “control”, and %s. %s"),
      is_heap ? _ ("a heap profile such as +RTS -hT") : _ ("a build with -prof and +RTS -p"),
      arrival);
}

/* A log that is joined late does not announce its profiles, so @event is not checked. */
TsLogWindow *
ts_served_log_command (TsServedLog *self, const TsProfileEvent *event, gboolean is_census,
                       TsTime duration, TsTime grace, GCancellable *cancellable, GError **error)
{
  gboolean is_heap = g_str_equal (event->name, "heap");
  Beginning began = begin_now (self);
  TsLogWindow *window;

  if (is_census ? !ts_live_send (self->live, TS_CONTROL_TAKE_CENSUS, error)
                : !let_profile (self, is_heap, began.moment, duration, cancellable, error))
    return NULL;
  window = await_window (self, NULL, is_census ? AWAIT_CENSUS : AWAIT_GLOBAL, began, duration,
                         grace, cancellable, error);
  if (window != NULL)
    explain_silence (window, is_heap);
  return window;
}

void
ts_log_window_free (TsLogWindow *window)
{
  ts_scope_free (window->scope);
  g_free (window->note);
  g_free (window);
}
