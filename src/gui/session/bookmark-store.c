#include "gui/session/bookmark-store.h"

#include <glib/gi18n-lib.h>

#include "gui/session/state-file.h"

/* The saved state of one run. After another log is opened, it lives on until its last edit has been
 * written. */
typedef struct
{
  TsRunId id;
  TsSavedState *state;
  GArray *unsaved;     /* TsEdit */
  GArray *deleted;     /* TsBookmark, the latest last */
  gboolean has_layout; /* the layout is this run's, not inherited from the last */
  gboolean is_busy;
  gboolean is_due;
  char *last_failure; /* an error is not repeated until the next edit */
} Run;

typedef struct
{
  char *path;
  GArray *edits; /* a copy of the edits that were unsaved when it began */
} Job;

struct _TsBookmarkStore
{
  GObject parent;

  TsSession *session; /* weak, since an edit may still be saved after the window has closed */
  Run *run;
  char *log_path;
};

G_DEFINE_FINAL_TYPE (TsBookmarkStore, ts_bookmark_store, G_TYPE_OBJECT)

static void synchronise (TsBookmarkStore *self, Run *run);

static Run *
run_new (void)
{
  Run *run = g_rc_box_new0 (Run);

  run->state = ts_saved_state_new ();
  run->unsaved = ts_edits_new ();
  run->deleted = ts_bookmarks_new ();
  return run;
}

static void
run_clear (gpointer data)
{
  Run *run = data;

  ts_saved_state_free (run->state);
  g_array_unref (run->unsaved);
  g_array_unref (run->deleted);
  g_free (run->last_failure);
}

static void
run_unref (Run *run)
{
  g_rc_box_release_full (run, run_clear);
}

static void
job_free (gpointer data)
{
  Job *job = data;

  g_free (job->path);
  g_array_unref (job->edits);
  g_free (job);
}

static void
job_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Job *job = data;
  GError *error = NULL;
  TsSavedState *state = job->edits->len > 0 ? ts_state_file_edit (job->path, job->edits, &error)
                                            : ts_state_file_read (job->path, &error);

  if (state != NULL)
    g_task_return_pointer (task, state, (GDestroyNotify) ts_saved_state_free);
  else
    g_task_return_error (task, error);
}

/* Takes over what the file holds, with the unsaved edits on top. The track layout is taken only
 * once, so that another window's changes do not move the rows under the user. */
static void
adopt (TsBookmarkStore *self, Run *run, TsSavedState *saved)
{
  gboolean takes_layout = !run->has_layout && saved->layout != NULL;

  if (takes_layout)
    ts_saved_state_apply (run->state, &(TsEdit){ TS_EDIT_SET_LAYOUT, .layout = saved->layout });
  run->has_layout |= takes_layout;
  for (guint i = 0; i < run->unsaved->len; i++)
    ts_saved_state_apply (saved, &g_array_index (run->unsaved, TsEdit, i));
  g_array_unref (run->state->bookmarks);
  run->state->bookmarks = g_array_ref (saved->bookmarks);
  if (run == self->run)
    g_signal_emit_by_name (self, "bookmarks-changed");
  if (run == self->run && takes_layout)
    g_signal_emit_by_name (self, "layout-restored");
}

static void
report (TsBookmarkStore *self, Run *run, const Job *job, const GError *error)
{
  if (self->session == NULL || g_strcmp0 (run->last_failure, error->message) == 0)
    return;
  g_free (run->last_failure);
  run->last_failure = g_strdup (error->message);
  ts_session_report_error (self->session,
                           job->edits->len > 0
                               ? _ ("Could not save the bookmarks and track layout")
                               : _ ("Could not read the bookmarks and track layout"),
                           error->message);
}

static void
on_job_done (GObject *source, GAsyncResult *result, gpointer data)
{
  TsBookmarkStore *self = TS_BOOKMARK_STORE (source);
  Run *run = data;
  const Job *job = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSavedState) saved = g_task_propagate_pointer (G_TASK (result), &error);

  if (saved != NULL)
    {
      g_array_remove_range (run->unsaved, 0, job->edits->len);
      adopt (self, run, saved);
    }
  else
    report (self, run, job, error);
  run->is_busy = FALSE;
  if (run->is_due)
    synchronise (self, run);
  run_unref (run);
  if (g_application_get_default () != NULL)
    g_application_release (g_application_get_default ());
}

/* One job runs at a time, so edits arrive in order. The program does not exit before it ends. */
static void
synchronise (TsBookmarkStore *self, Run *run)
{
  g_autoptr (GTask) task = NULL;
  Job *job;

  run->is_due = run->is_busy;
  if (run->is_busy || run->id.text[0] == '\0')
    return;
  run->is_busy = TRUE;
  job = g_new (Job, 1);
  *job = (Job){ ts_state_file_path (&run->id), ts_edits_new () };
  for (guint i = 0; i < run->unsaved->len; i++)
    ts_edits_add (job->edits, &g_array_index (run->unsaved, TsEdit, i));
  if (g_application_get_default () != NULL)
    g_application_hold (g_application_get_default ());
  task = g_task_new (self, NULL, on_job_done, g_rc_box_acquire (run));
  g_task_set_task_data (task, job, job_free);
  g_task_run_in_thread (task, job_thread);
}

static void
make_edit (TsBookmarkStore *self, const TsEdit *edit)
{
  Run *run = self->run;
  g_autoptr (GArray) old = run->state->bookmarks; /* keeps alive what the edit may point to */

  if (!run->has_layout && run->state->layout != NULL)
    ts_edits_add (run->unsaved, &(TsEdit){ TS_EDIT_SET_LAYOUT, .layout = run->state->layout });
  run->state->bookmarks = ts_bookmarks_copy (old);
  ts_saved_state_apply (run->state, edit);
  ts_edits_add (run->unsaved, edit);
  run->has_layout = run->state->layout != NULL;
  g_clear_pointer (&run->last_failure, g_free);
  synchronise (self, run);
  if (edit->kind != TS_EDIT_SET_LAYOUT)
    g_signal_emit_by_name (self, "bookmarks-changed");
}

/* A new run at the same path is taken to be the same program run again, so it inherits the track
 * layout. */
static void
on_opened (TsBookmarkStore *self, TsSession *session)
{
  const TsRunId *id = &ts_session_get_snapshot (session)->run_id;
  Run *old = self->run;

  if (id->text[0] == '\0' || !g_str_equal (id->text, old->id.text))
    {
      self->run = run_new ();
      self->run->id = *id;
      if (g_strcmp0 (self->log_path, ts_session_get_path (session)) == 0
          && old->state->layout != NULL)
        self->run->state->layout = g_variant_ref (old->state->layout);
      run_unref (old);
    }
  g_free (self->log_path);
  self->log_path = g_strdup (ts_session_get_path (session));
  g_clear_pointer (&self->run->last_failure, g_free);
  ts_bookmark_store_refresh (self);
  g_signal_emit_by_name (self, "bookmarks-changed");
  if (self->run->state->layout != NULL)
    g_signal_emit_by_name (self, "layout-restored");
}

/* The run's id may arrive late: a slow pipe can show a few events before there are enough to
 * identify the run. */
static void
on_snapshot_changed (TsBookmarkStore *self, TsSession *session)
{
  if (self->run->id.text[0] != '\0')
    return;
  self->run->id = ts_session_get_snapshot (session)->run_id;
  ts_bookmark_store_refresh (self);
}

static void
ts_bookmark_store_finalize (GObject *object)
{
  g_clear_weak_pointer (&TS_BOOKMARK_STORE (object)->session);
  run_unref (TS_BOOKMARK_STORE (object)->run);
  g_free (TS_BOOKMARK_STORE (object)->log_path);
  G_OBJECT_CLASS (ts_bookmark_store_parent_class)->finalize (object);
}

static void
ts_bookmark_store_class_init (TsBookmarkStoreClass *class)
{
  G_OBJECT_CLASS (class)->finalize = ts_bookmark_store_finalize;
  g_signal_new ("bookmarks-changed", TS_TYPE_BOOKMARK_STORE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("layout-restored", TS_TYPE_BOOKMARK_STORE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
ts_bookmark_store_init (TsBookmarkStore *self)
{
  self->run = run_new ();
}

TsBookmarkStore *
ts_bookmark_store_new (TsSession *session)
{
  TsBookmarkStore *self = g_object_new (TS_TYPE_BOOKMARK_STORE, NULL);

  g_set_weak_pointer (&self->session, session);
  g_signal_connect_object (session, "opened", G_CALLBACK (on_opened), self,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  ts_session_listen (session, "snapshot-changed", G_CALLBACK (on_snapshot_changed), self);
  if (ts_session_get_snapshot (session) != NULL)
    on_opened (self, session);
  return self;
}

GArray *
ts_bookmark_store_get_bookmarks (TsBookmarkStore *self)
{
  return self->run->state->bookmarks;
}

void
ts_bookmark_store_put (TsBookmarkStore *self, const TsBookmark *bookmark)
{
  make_edit (self, &(TsEdit){ TS_EDIT_PUT_BOOKMARK, *bookmark });
}

void
ts_bookmark_store_delete (TsBookmarkStore *self, const TsBookmark *bookmark)
{
  TsBookmark copy = ts_bookmark_copy (bookmark);

  g_array_append_val (self->run->deleted, copy);
  make_edit (self, &(TsEdit){ TS_EDIT_REMOVE_BOOKMARK, copy });
}

gboolean
ts_bookmark_store_can_undelete (TsBookmarkStore *self)
{
  return self->run->deleted->len > 0;
}

const TsBookmark *
ts_bookmark_store_undelete (TsBookmarkStore *self)
{
  GArray *deleted = self->run->deleted;
  const TsBookmark *restored;
  TsBookmark bookmark;

  g_return_val_if_fail (ts_bookmark_store_can_undelete (self), NULL);

  bookmark = ts_bookmark_copy (ts_bookmarks_at (deleted, deleted->len - 1));
  g_array_remove_index (deleted, deleted->len - 1);
  ts_bookmark_store_put (self, &bookmark);
  restored = ts_bookmarks_find (ts_bookmark_store_get_bookmarks (self), bookmark.id);
  ts_bookmark_clear (&bookmark);
  return restored;
}

GVariant *
ts_bookmark_store_get_layout (TsBookmarkStore *self)
{
  return self->run->state->layout;
}

void
ts_bookmark_store_set_layout (TsBookmarkStore *self, GVariant *layout)
{
  make_edit (self, &(TsEdit){ TS_EDIT_SET_LAYOUT, .layout = layout });
}

void
ts_bookmark_store_refresh (TsBookmarkStore *self)
{
  synchronise (self, self->run);
}
