#include "gui/session.h"

#include "base/location.h"
#include "gui/log-file.h"
#include "gui/release.h"

#define PULL_INTERVAL_MS 50

struct _TsSession
{
  GObject parent;

  TsLogFile *shown;
  TsLogFile *next;  /* replaces it once it has proved to be a log */
  guint pull_timer; /* runs only while one of them is being read */

  TsWatch *watch;
  char *watched_name; /* set while what is shown came from a watch */

  TsSnapshot *snapshot;
  TsThreads *threads;
  GCancellable *indexing;

  TsRange selection;
  TsTime cursor;
  TsFilter *filter;
  const struct TsSpanPrefixes *span_prefixes;
  guint32 thread;
};

enum
{
  OPENED,
  SNAPSHOT_CHANGED,
  SCOPE_CHANGED,
  SELECTION_CHANGED,
  CURSOR_CHANGED,
  FILTER_CHANGED,
  THREAD_CHANGED,
  REVEAL,
  SHOW_CURSOR,
  SHOW_SOURCE,
  LOADING_CHANGED,
  FAILED,
  FILE_CHANGED,
  WATCH_CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE (TsSession, ts_session, G_TYPE_OBJECT)

static void
emit (TsSession *self, guint signal)
{
  g_signal_emit (self, signals[signal], 0);
}

static void
index_threads_thread (GTask *task, gpointer source, gpointer snapshot, GCancellable *cancellable)
{
  g_task_return_pointer (task, ts_threads_new (snapshot, cancellable),
                         (GDestroyNotify) ts_threads_unref);
}

static void
release_snapshot (gpointer snapshot)
{
  ts_release_in_background (snapshot, (GDestroyNotify) ts_snapshot_unref);
}

static void
release_threads (TsThreads *threads)
{
  ts_release_in_background (threads, (GDestroyNotify) ts_threads_unref);
}

/* Whatever ends the session cancels the task first, so it needs no reference to it. */
static void
on_threads_indexed (GObject *source, GAsyncResult *result, gpointer data)
{
  TsThreads *threads = g_task_propagate_pointer (G_TASK (result), NULL);
  TsSession *self = data;

  if (g_cancellable_is_cancelled (g_task_get_cancellable (G_TASK (result))))
    {
      release_threads (threads);
      return;
    }
  self->threads = threads;
  emit (self, SNAPSHOT_CHANGED);
  emit (self, SCOPE_CHANGED);
}

static void
index_threads (TsSession *self)
{
  g_autoptr (GTask) task = NULL;

  self->indexing = g_cancellable_new ();
  task = g_task_new (NULL, self->indexing, on_threads_indexed, self);
  g_task_set_check_cancellable (task, FALSE);
  g_task_set_task_data (task, ts_snapshot_ref (self->snapshot), release_snapshot);
  g_task_run_in_thread (task, index_threads_thread);
}

static void
close_shown (TsSession *self)
{
  g_cancellable_cancel (self->indexing);
  g_clear_object (&self->indexing);
  g_clear_pointer (&self->shown, ts_log_file_free);
  g_clear_pointer (&self->watched_name, g_free);
  self->selection = (TsRange){ 0, 0 };
  self->cursor = TS_TIME_NONE;
  self->thread = 0;
  ts_release_in_background (g_steal_pointer (&self->filter), (GDestroyNotify) ts_filter_unref);
}

/* Takes @snapshot and @threads. */
static void
replace (TsSession *self, TsSnapshot *snapshot, TsThreads *threads, gboolean is_another_log)
{
  TsSnapshot *old_snapshot = self->snapshot;
  TsThreads *old_threads = self->threads;

  self->snapshot = snapshot;
  self->threads = threads;
  if (is_another_log)
    emit (self, OPENED);
  emit (self, SNAPSHOT_CHANGED);
  emit (self, SCOPE_CHANGED);

  /* The views have let go by now, so these are the last references. */
  release_threads (old_threads);
  release_snapshot (old_snapshot);
}

/* Takes @snapshot, which is of @file. */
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
  replace (self, snapshot, NULL, is_another_log);
  if (is_another_log)
    emit (self, WATCH_CHANGED);
  if (is_another_log && file->has_changed)
    emit (self, FILE_CHANGED);
}

static void
pull (TsSession *self, TsLogFile *file)
{
  g_autoptr (TsSnapshot) snapshot = NULL;

  if (file == NULL || !file->is_reading)
    return;
  snapshot = ts_loader_snapshot (file->loader);
  if (snapshot->header != NULL
      && snapshot->n_events > (file == self->shown ? self->snapshot->n_events : 0))
    show (self, file, g_steal_pointer (&snapshot));
}

static gboolean
on_pull_due (gpointer data)
{
  TsSession *self = data;

  pull (self, self->shown);
  pull (self, self->next);
  emit (self, LOADING_CHANGED);
  return G_SOURCE_CONTINUE;
}

static TsLogFile *
get_loading_file (TsSession *self)
{
  if (self->next != NULL)
    return self->next;
  return self->shown != NULL && self->shown->is_reading ? self->shown : NULL;
}

static void
update_loading (TsSession *self)
{
  /* Its priority is below that of drawing, so that slow frames cannot pile up behind it. */
  if (get_loading_file (self) == NULL)
    g_clear_handle_id (&self->pull_timer, g_source_remove);
  else if (self->pull_timer == 0)
    self->pull_timer =
        g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, PULL_INTERVAL_MS, on_pull_due, self, NULL);
  emit (self, LOADING_CHANGED);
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
      show (self, file, ts_loader_snapshot (file->loader));
      index_threads (self);
    }
  update_loading (self);
  if (error != NULL)
    g_signal_emit (self, signals[FAILED], 0, path, error->message);
}

static void
on_file_changed (TsLogFile *file, gpointer data)
{
  TsSession *self = data;

  if (file == self->shown)
    emit (self, FILE_CHANGED);
}

static void
on_run_began (const TsSnapshot *snapshot, gpointer data)
{
  TsSession *self = data;

  close_shown (self);
  self->watched_name = g_strdup (ts_watch_get_name (self->watch));
  replace (self, ts_snapshot_ref (snapshot), NULL, TRUE);
  update_loading (self);
}

static void
on_watch_advanced (gpointer data)
{
  emit (data, WATCH_CHANGED);
}

static void
on_watch_settled (const TsScope *scope, const TsFilter *old_filter, gpointer data)
{
  TsSession *self = data;

  if (scope->filter != NULL && self->filter == old_filter)
    {
      ts_release_in_background (self->filter, (GDestroyNotify) ts_filter_unref);
      self->filter = ts_filter_ref (scope->filter);
    }
  replace (self, ts_snapshot_ref (scope->snapshot), ts_threads_ref (scope->threads), FALSE);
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
  emit (self, WATCH_CHANGED);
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

static void
ts_session_dispose (GObject *object)
{
  TsSession *self = TS_SESSION (object);

  ts_session_stop (self);
  g_clear_pointer (&self->threads, release_threads);
  g_clear_pointer (&self->snapshot, release_snapshot);
  G_OBJECT_CLASS (ts_session_parent_class)->dispose (object);
}

static guint
add_signal (const char *name, guint n_arguments, GType argument)
{
  return g_signal_new (name, TS_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                       n_arguments, argument, argument);
}

static void
ts_session_class_init (TsSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ts_session_dispose;

  signals[OPENED] = add_signal ("opened", 0, G_TYPE_NONE);
  signals[SNAPSHOT_CHANGED] = add_signal ("snapshot-changed", 0, G_TYPE_NONE);
  signals[SCOPE_CHANGED] = add_signal ("scope-changed", 0, G_TYPE_NONE);
  signals[SELECTION_CHANGED] = add_signal ("selection-changed", 0, G_TYPE_NONE);
  signals[CURSOR_CHANGED] = add_signal ("cursor-changed", 0, G_TYPE_NONE);
  signals[FILTER_CHANGED] = add_signal ("filter-changed", 0, G_TYPE_NONE);
  signals[THREAD_CHANGED] = add_signal ("thread-changed", 0, G_TYPE_NONE);
  signals[SHOW_SOURCE] = add_signal ("show-source", 1, G_TYPE_STRING);
  signals[REVEAL] = add_signal ("reveal", 2, G_TYPE_INT64);
  signals[SHOW_CURSOR] = add_signal ("show-cursor", 0, G_TYPE_NONE);
  signals[LOADING_CHANGED] = add_signal ("loading-changed", 0, G_TYPE_NONE);
  signals[FAILED] = add_signal ("failed", 2, G_TYPE_STRING);
  signals[WATCH_CHANGED] = add_signal ("watch-changed", 0, G_TYPE_NONE);
  signals[FILE_CHANGED] = add_signal ("file-changed", 0, G_TYPE_NONE);
}

static void
ts_session_init (TsSession *self)
{
  self->cursor = TS_TIME_NONE;
}

TsSession *
ts_session_new (void)
{
  return g_object_new (TS_TYPE_SESSION, NULL);
}

void
ts_session_open (TsSession *self, const char *path)
{
  static const TsLogFileSink sink = { on_file_finished, on_file_changed };
  TsLogFile *file = ts_log_file_open (path, &sink, self);

  g_clear_pointer (&self->next, ts_log_file_free);
  self->next = file;
  update_loading (self);
}

gboolean
ts_session_can_reload (TsSession *self)
{
  return self->shown != NULL && self->shown->is_regular;
}

void
ts_session_reload (TsSession *self)
{
  g_return_if_fail (ts_session_can_reload (self));

  ts_session_open (self, self->shown->path);
}

void
ts_session_cancel (TsSession *self)
{
  if (self->next != NULL)
    g_clear_pointer (&self->next, ts_log_file_free);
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

  return file != NULL ? ts_loader_get_progress (file->loader) : -1;
}

const TsSnapshot *
ts_session_get_snapshot (TsSession *self)
{
  return self->snapshot;
}

const TsThreads *
ts_session_get_threads (TsSession *self)
{
  return self->threads;
}

TsScope
ts_session_get_scope (TsSession *self)
{
  return (TsScope){ self->snapshot, self->threads,
                    ts_range_length (self->selection) > 0 ? self->selection : TS_RANGE_ALL,
                    self->filter, self->span_prefixes };
}

TsRange
ts_session_get_selection (TsSession *self)
{
  return self->selection;
}

void
ts_session_set_selection (TsSession *self, TsRange selection)
{
  if (ts_range_length (selection) <= 0)
    selection = (TsRange){ 0, 0 };
  if (ts_range_equal (selection, self->selection))
    return;
  self->selection = selection;
  emit (self, SELECTION_CHANGED);
  emit (self, SCOPE_CHANGED);
}

TsTime
ts_session_get_cursor (TsSession *self)
{
  return self->cursor;
}

void
ts_session_set_cursor (TsSession *self, TsTime cursor)
{
  if (cursor == self->cursor)
    return;
  self->cursor = cursor;
  emit (self, CURSOR_CHANGED);
}

const TsFilter *
ts_session_get_filter (TsSession *self)
{
  return self->filter;
}

void
ts_session_set_filter (TsSession *self, const TsFilter *filter)
{
  TsFilter *old = self->filter;

  if (filter == old)
    return;
  self->filter = ts_filter_ref (filter);
  emit (self, FILTER_CHANGED);
  emit (self, SCOPE_CHANGED);
  ts_release_in_background (old, (GDestroyNotify) ts_filter_unref);
}

void
ts_session_set_span_prefixes (TsSession *self, const struct TsSpanPrefixes *prefixes)
{
  self->span_prefixes = prefixes;
  if (self->snapshot == NULL)
    return;
  emit (self, FILTER_CHANGED);
  emit (self, SCOPE_CHANGED);
}

guint32
ts_session_get_thread (TsSession *self)
{
  return self->thread;
}

void
ts_session_set_thread (TsSession *self, guint32 thread)
{
  if (thread == self->thread)
    return;
  self->thread = thread;
  emit (self, THREAD_CHANGED);
}

void
ts_session_move_cursor (TsSession *self, TsTime cursor)
{
  ts_session_set_cursor (self, cursor);
  g_signal_emit (self, signals[SHOW_CURSOR], 0);
}

void
ts_session_reveal (TsSession *self, TsRange range)
{
  g_signal_emit (self, signals[REVEAL], 0, range.start, range.end);
}

void
ts_session_show_source (TsSession *self, const char *location)
{
  if (ts_location_find (ts_text (location), NULL))
    g_signal_emit (self, signals[SHOW_SOURCE], 0, location);
}
