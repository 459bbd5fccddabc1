/* The session's signals, and what its views share. */
#include "base/location.h"
#include "gui/session/session-private.h"
#include "gui/tasks/release.h"

enum
{
  OPENED,
  SNAPSHOT_CHANGED,
  SCOPE_CHANGED,
  SELECTION_CHANGED,
  CURSOR_CHANGED,
  FILTER_CHANGED,
  THREAD_CHANGED,
  ITEM_CHANGED,
  SHOW_ITEM,
  REVEAL,
  SHOW_CURSOR,
  SHOW_SOURCE,
  LOADING_CHANGED,
  FAILED,
  ERROR,
  SAMPLES_CHANGED,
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
ts_session_dispose (GObject *object)
{
  TsSession *self = TS_SESSION (object);

  ts_session_stop (self);
  ts_release_snapshot (g_steal_pointer (&self->snapshot));
  G_OBJECT_CLASS (ts_session_parent_class)->dispose (object);
}

static void
ts_session_finalize (GObject *object)
{
  g_clear_object (&TS_SESSION (object)->search);
  g_free (TS_SESSION (object)->save_folder);
  G_OBJECT_CLASS (ts_session_parent_class)->finalize (object);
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
  G_OBJECT_CLASS (klass)->finalize = ts_session_finalize;

  signals[OPENED] = add_signal ("opened", 0, G_TYPE_NONE);
  signals[SNAPSHOT_CHANGED] = add_signal ("snapshot-changed", 0, G_TYPE_NONE);
  signals[SCOPE_CHANGED] = add_signal ("scope-changed", 0, G_TYPE_NONE);
  signals[SELECTION_CHANGED] = add_signal ("selection-changed", 0, G_TYPE_NONE);
  signals[CURSOR_CHANGED] = add_signal ("cursor-changed", 0, G_TYPE_NONE);
  signals[FILTER_CHANGED] = add_signal ("filter-changed", 0, G_TYPE_NONE);
  signals[THREAD_CHANGED] = add_signal ("thread-changed", 0, G_TYPE_NONE);
  signals[ITEM_CHANGED] = add_signal ("item-changed", 0, G_TYPE_NONE);
  signals[SHOW_ITEM] = add_signal ("show-item", 0, G_TYPE_NONE);
  signals[SHOW_SOURCE] = add_signal ("show-source", 1, G_TYPE_STRING);
  signals[REVEAL] = add_signal ("reveal", 2, G_TYPE_INT64);
  signals[SHOW_CURSOR] = add_signal ("show-cursor", 0, G_TYPE_NONE);
  signals[LOADING_CHANGED] = add_signal ("loading-changed", 0, G_TYPE_NONE);
  signals[FAILED] = add_signal ("failed", 2, G_TYPE_STRING);
  signals[ERROR] = add_signal ("error", 2, G_TYPE_STRING);
  signals[SAMPLES_CHANGED] = add_signal ("samples-changed", 0, G_TYPE_NONE);
  signals[WATCH_CHANGED] = add_signal ("watch-changed", 0, G_TYPE_NONE);
  signals[FILE_CHANGED] = add_signal ("file-changed", 0, G_TYPE_NONE);
}

static void
ts_session_init (TsSession *self)
{
  self->cursor = TS_TIME_NONE;
  self->samples = TS_COST_CENTRE_SAMPLES;
}

TsSession *
ts_session_new (void)
{
  return g_object_new (TS_TYPE_SESSION, NULL);
}

const TsSnapshot *
ts_session_get_snapshot (TsSession *self)
{
  return self->snapshot;
}

const TsThreads *
ts_session_get_threads (TsSession *self)
{
  return ts_threads_peek (self->snapshot);
}

TsScope
ts_session_get_scope (TsSession *self)
{
  return (TsScope){ self->snapshot,
                    ts_snapshot_narrow (self->snapshot, ts_range_length (self->selection) > 0
                                                            ? self->selection
                                                            : TS_RANGE_ALL),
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
  self->selection_before_item = selection;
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
  ts_release_filter (old);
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
  emit (self, SHOW_CURSOR);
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

void
ts_session_report_error (TsSession *self, const char *title, const char *cause)
{
  g_signal_emit (self, signals[ERROR], 0, title, cause);
}

TsSampleSource
ts_session_get_samples (TsSession *self)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (self);
  g_autoptr (GArray) kinds = snapshot != NULL ? ts_sample_sources (snapshot) : NULL;

  if (kinds == NULL || kinds->len == 0)
    return TS_COST_CENTRE_SAMPLES;
  for (guint i = 0; i < kinds->len; i++)
    if (g_array_index (kinds, TsSampleSource, i) == self->samples)
      return self->samples;
  return g_array_index (kinds, TsSampleSource, 0);
}

void
ts_session_set_samples (TsSession *self, TsSampleSource samples)
{
  if (samples == self->samples)
    return;
  self->samples = samples;
  emit (self, SAMPLES_CHANGED);
}

TsSession *
ts_session_get_compared (TsSession *self)
{
  return self->compared;
}

void
ts_session_set_compared (TsSession *self, TsSession *compared)
{
  self->compared = compared;
}

const char *
ts_session_get_save_folder (TsSession *self)
{
  return self->save_folder;
}

void
ts_session_set_save_folder (TsSession *self, char *folder)
{
  g_free (self->save_folder);
  self->save_folder = folder;
}
