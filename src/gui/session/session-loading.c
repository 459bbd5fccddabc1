/* Brings snapshots into a session, from a file, a perf recording beside it, or a live log.
 *
 * A file that is being opened is self->next. It becomes self->shown only once it has events, or has
 * been read without error, so a bad file leaves the old log in place. While a file is read on its
 * own thread, a timer here "pulls" its latest snapshot. A perf recording is read after its
 * eventlog, as self->next_perf, and then becomes self->perf. A live log comes through a TsWatch
 * instead.
 *
 * Every path ends in replace (), which swaps the snapshot and tells the views. */
#include "gui/session/session-private.h"
#include "gui/tasks/release.h"
#include "perf/load.h"

/* Snapshots are pulled seldom, because drawing each one takes a core from the loader. */
#define FIRST_PULL_MS 10
#define PULL_INTERVAL_MS 200

static void
on_threads_indexed (gpointer data)
{
  TsSession *self = data;

  g_signal_emit_by_name (self, "snapshot-changed");
  g_signal_emit_by_name (self, "scope-changed");
}

static void
forget_choices (TsSession *self)
{
  self->selection = (TsRange){ 0, 0 };
  self->cursor = TS_TIME_NONE;
  self->thread = 0;
  self->n_items = self->item_place = 0;
  self->has_item = FALSE;
  ts_release_filter (g_steal_pointer (&self->filter));
}

static void
close_shown (TsSession *self)
{
  g_clear_pointer (&self->shown, ts_log_file_free);
  g_clear_pointer (&self->watched_name, g_free);
  g_clear_pointer (&self->perf, ts_log_file_free);
  g_clear_pointer (&self->next_perf, ts_log_file_free);
  forget_choices (self);
}

/* Takes @snapshot. */
static void
replace (TsSession *self, TsSnapshot *snapshot, gboolean is_another_log)
{
  TsSnapshot *old_snapshot = self->snapshot;

  self->snapshot = snapshot;
  if (is_another_log)
    g_signal_emit_by_name (self, "opened");
  g_signal_emit_by_name (self, "snapshot-changed");
  g_signal_emit_by_name (self, "scope-changed");

  /* The views have let go by now, so this is the last reference. */
  ts_release_snapshot (old_snapshot);
}

/* Shows @snapshot, which comes from @file, and takes ownership of it. */
static void
show (TsSession *self, TsLogFile *file, TsSnapshot *snapshot)
{
  gboolean is_another_log = file == self->next;

  if (is_another_log)
    {
      close_shown (self);
      g_clear_pointer (&self->watch, ts_watch_free);
      self->shown = g_steal_pointer (&self->next);
    }
  replace (self, snapshot, is_another_log);
  if (is_another_log)
    g_signal_emit_by_name (self, "watch-changed");
  if (is_another_log && file->has_changed)
    g_signal_emit_by_name (self, "file-changed");
}

static void
pull (TsSession *self, TsLogFile *file)
{
  g_autoptr (TsSnapshot) snapshot = NULL;

  if (file == NULL || !file->is_reading || file->loader == NULL)
    return;
  snapshot = ts_loader_snapshot (file->loader);
  if (ts_snapshot_has_eventlog (snapshot)
      && snapshot->n_events > (file == self->shown ? self->snapshot->n_events : 0))
    show (self, file, g_steal_pointer (&snapshot));
}

static gboolean on_pull_due (gpointer data);

static void
schedule_pull (TsSession *self, int priority, guint delay_ms)
{
  g_clear_handle_id (&self->pull_timer, g_source_remove);
  self->pull_timer = g_timeout_add_full (priority, delay_ms, on_pull_due, self, NULL);
}

/* Later pulls have a lower priority than drawing, so that pulls cannot pile up while frames are
 * slow. */
static gboolean
on_pull_due (gpointer data)
{
  TsSession *self = data;
  gboolean is_starting;

  pull (self, self->shown);
  pull (self, self->next);
  is_starting = self->next != NULL && self->next->is_regular;
  if (self->pull_timer != 0)
    schedule_pull (self, G_PRIORITY_DEFAULT_IDLE, is_starting ? FIRST_PULL_MS : PULL_INTERVAL_MS);
  g_signal_emit_by_name (self, "loading-changed");
  return G_SOURCE_REMOVE;
}

static TsLogFile *
get_loading_file (TsSession *self)
{
  if (self->next != NULL)
    return self->next;
  if (self->next_perf != NULL)
    return self->next_perf;
  return self->shown != NULL && self->shown->is_reading ? self->shown : NULL;
}

static void
update_loading (TsSession *self)
{
  /* The first pull has a higher priority than drawing, so that a new window's first frame has the
   * log. */
  if (get_loading_file (self) == NULL)
    g_clear_handle_id (&self->pull_timer, g_source_remove);
  else
    schedule_pull (self, G_PRIORITY_DEFAULT, FIRST_PULL_MS);
  g_signal_emit_by_name (self, "loading-changed");
}

static void
on_file_changed (TsLogFile *file, gpointer data)
{
  TsSession *self = data;

  if (file == self->shown || file == self->perf)
    g_signal_emit_by_name (self, "file-changed");
}

/* A different perf recording has different tracks, so the views are told that another log was
 * opened. */
static void
show_perf (TsSession *self, TsLogFile *file)
{
  gboolean is_another = self->perf != NULL
                        && (self->perf->has_changed || !g_str_equal (self->perf->path, file->path));

  g_clear_pointer (&self->perf, ts_log_file_free);
  self->perf = file;
  if (is_another)
    forget_choices (self);
  replace (self, ts_log_file_snapshot (file), is_another);
  if (file->has_changed)
    g_signal_emit_by_name (self, "file-changed");
}

static void
on_perf_finished (TsLogFile *file, const GError *error, gpointer data)
{
  TsSession *self = data;

  self->next_perf = NULL;
  if (error == NULL)
    show_perf (self, file);
  update_loading (self);
  if (error == NULL)
    return;
  g_signal_emit_by_name (self, "failed", file->path, error->message);
  ts_log_file_free (file);
}

/* Starts to read the perf recording. It is aligned with the log's clock, so the whole log must have
 * been read. */
static void
read_wanted_perf (TsSession *self)
{
  static const TsLogFileSink sink = { on_perf_finished, on_file_changed, NULL };
  g_autofree char *path = g_steal_pointer (&self->shown->wanted_perf);
  g_autoptr (TsSnapshot) log = ts_log_file_snapshot (self->shown);

  g_clear_pointer (&self->next_perf, ts_log_file_free);
  self->next_perf =
      ts_log_file_open_perf (path, log, ts_log_file_get_perf_offset (self->shown), &sink, self);
}

static void
on_file_finished (TsLogFile *file, const GError *error, gpointer data)
{
  TsSession *self = data;
  g_autofree char *path = g_strdup (file->path);

  if (error != NULL && file == self->next)
    g_clear_pointer (&self->next, ts_log_file_free);
  else
    {
      show (self, file, ts_log_file_snapshot (file));
      if (file->wanted_perf != NULL && !g_cancellable_is_cancelled (file->cancellable))
        read_wanted_perf (self);
    }
  update_loading (self);
  if (error != NULL)
    g_signal_emit_by_name (self, "failed", path, error->message);
}

static void
on_run_began (const TsSnapshot *snapshot, gpointer data)
{
  TsSession *self = data;

  close_shown (self);
  self->watched_name = g_strdup (ts_watch_get_name (self->watch));
  replace (self, ts_snapshot_ref (snapshot), TRUE);
  update_loading (self);
}

static void
on_watch_advanced (gpointer data)
{
  g_signal_emit_by_name (data, "watch-changed");
}

static void
on_watch_settled (const TsScope *scope, const TsFilter *old_filter, gpointer data)
{
  TsSession *self = data;

  if (scope->filter != NULL && self->filter == old_filter)
    {
      ts_release_filter (self->filter);
      self->filter = ts_filter_ref (scope->filter);
    }
  replace (self, ts_snapshot_ref (scope->snapshot), FALSE);
}

static const TsFilter *
get_filter (gpointer data)
{
  return ts_session_get_filter (data);
}

void
ts_session_watch (TsSession *self, TsLive *live, const char *name)
{
  static const TsWatchSink sink = { on_run_began, on_watch_advanced, on_watch_settled, get_filter };

  g_clear_pointer (&self->next, ts_log_file_free);
  g_clear_pointer (&self->watch, ts_watch_free);
  update_loading (self);
  g_signal_emit_by_name (self, "watch-changed");
  self->watch = ts_watch_new (live, name, &sink, self);
}

const TsWatch *
ts_session_get_watch (TsSession *self)
{
  return self->watch;
}

const TsSnapshot *
ts_session_get_newest (TsSession *self)
{
  const TsSnapshot *newest = self->watch != NULL ? ts_watch_get_newest (self->watch) : NULL;

  return newest != NULL ? newest : self->snapshot;
}

void
ts_session_stop (TsSession *self)
{
  g_clear_pointer (&self->watch, ts_watch_free);
  close_shown (self);
  g_clear_pointer (&self->next, ts_log_file_free);
  g_clear_handle_id (&self->pull_timer, g_source_remove);
}

void
ts_session_open (TsSession *self, const char *path)
{
  ts_session_open_run (self, path, 0);
}

void
ts_session_open_run (TsSession *self, const char *path, guint run)
{
  static const TsLogFileSink sink = { on_file_finished, on_file_changed, on_threads_indexed };
  TsLogFile *file = ts_is_perf_file (path) ? ts_log_file_open_perf (path, NULL, NULL, &sink, self)
                                           : ts_log_file_open (path, run, &sink, self);

  g_clear_pointer (&self->next, ts_log_file_free);
  self->next = file;
  update_loading (self);
}

/* Returns the eventlog file that is shown or about to be, or NULL for a live log or a perf
 * recording alone. */
static TsLogFile *
get_eventlog (TsSession *self)
{
  TsLogFile *file = self->next != NULL ? self->next : self->shown;

  return file != NULL && file->loader != NULL && (file == self->next || self->watch == NULL) ? file
                                                                                             : NULL;
}

gboolean
ts_session_can_add_perf (TsSession *self)
{
  return get_eventlog (self) != NULL;
}

void
ts_session_add_perf (TsSession *self, const char *path, const gint64 *offset)
{
  TsLogFile *log = get_eventlog (self);

  if (log == NULL)
    {
      ts_session_open (self, path);
      return;
    }
  ts_log_file_want_perf (log, path, offset);
  if (!log->is_reading)
    read_wanted_perf (self);
  update_loading (self);
}

const char *
ts_session_get_perf_path (TsSession *self)
{
  if (self->perf != NULL)
    return self->perf->path;
  return self->shown != NULL && self->shown->loader == NULL ? self->shown->path : NULL;
}

const gint64 *
ts_session_get_perf_offset (TsSession *self)
{
  return self->perf != NULL ? ts_log_file_get_perf_offset (self->perf) : NULL;
}

gboolean
ts_session_can_reload (TsSession *self)
{
  return self->shown != NULL && self->shown->is_regular;
}

void
ts_session_reload (TsSession *self)
{
  const TsLogFile *perf = self->next_perf != NULL ? self->next_perf : self->perf;

  g_return_if_fail (ts_session_can_reload (self));

  ts_session_open_run (self, self->shown->path, self->shown->run);
  if (!ts_session_can_add_perf (self))
    return;
  if (self->shown->wanted_perf != NULL)
    ts_session_add_perf (self, self->shown->wanted_perf, ts_log_file_get_perf_offset (self->shown));
  else if (perf != NULL)
    ts_session_add_perf (self, perf->path, ts_log_file_get_perf_offset (perf));
}

void
ts_session_open_next_run (TsSession *self)
{
  if (ts_session_can_reload (self) && self->snapshot->n_runs > 1)
    ts_session_open_run (self, self->shown->path,
                         self->snapshot->run_number % self->snapshot->n_runs + 1);
}

void
ts_session_cancel (TsSession *self)
{
  if (self->next != NULL)
    g_clear_pointer (&self->next, ts_log_file_free);
  else if (self->next_perf != NULL)
    g_clear_pointer (&self->next_perf, ts_log_file_free);
  else if (self->shown != NULL)
    g_cancellable_cancel (self->shown->cancellable);
  update_loading (self);
}

const char *
ts_session_get_path (TsSession *self)
{
  return self->shown != NULL ? self->shown->path : self->watched_name;
}

const char *
ts_session_get_loading_path (TsSession *self)
{
  const TsLogFile *file = get_loading_file (self);

  return file != NULL ? file->path : NULL;
}

double
ts_session_get_progress (TsSession *self)
{
  const TsLogFile *file = get_loading_file (self);

  return file != NULL && file->loader != NULL ? ts_loader_get_progress (file->loader) : -1;
}
