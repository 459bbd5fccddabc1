#include "gui/session/search.h"

#include "gui/session/session-private.h"
#include "gui/tasks/job.h"
#include "gui/tasks/release.h"

struct _TsSearch
{
  GObject parent;

  TsSession *session; /* its owner */
  char *text;
  TsQuery *query;
  GError *error;
  TsQueryPlace fault;
  TsMatches *matches;
  GCancellable *running; /* or NULL */
  gboolean is_outgrown;  /* more of the log has arrived since this search began */
  gint64 current;
  TsTime current_time;
  int pending_step; /* 1 or -1 if a step waits for the matches */
};

G_DEFINE_FINAL_TYPE (TsSearch, ts_search, G_TYPE_OBJECT)

static void start (TsSearch *self);

static gpointer
run_job (const TsScope *scope, gpointer query, GCancellable *cancellable, GError **error)
{
  return ts_query_run (query, scope, cancellable, error);
}

static void
on_job_done (gpointer search, gpointer matches, const GError *error)
{
  TsSearch *self = search;

  g_clear_object (&self->running);
  g_clear_error (&self->error);
  ts_release_matches (self->matches);
  self->matches = matches;
  self->error = error != NULL ? g_error_copy (error) : NULL;
  self->fault = (TsQueryPlace){ 0, strlen (self->text) };
  self->current = -1;
  if (self->is_outgrown && self->error == NULL)
    start (self);
  g_signal_emit_by_name (self, "changed");
  if (self->pending_step != 0)
    ts_search_step (self, self->pending_step < 0);
}

static void
start (TsSearch *self)
{
  static const TsJobClass job = { run_job, on_job_done, (GDestroyNotify) ts_query_unref,
                                  ts_release_matches };
  TsScope scope;

  if (self->query == NULL || ts_session_get_snapshot (self->session) == NULL)
    return;
  scope = ts_session_get_scope (self->session);
  scope.range = scope.snapshot->extent;
  self->is_outgrown = FALSE;
  ts_job_start (&self->running, &job, self, &scope, ts_query_ref (self->query));
}

static void
stop (TsSearch *self)
{
  ts_job_stop (&self->running);
  g_clear_pointer (&self->matches, ts_release_matches);
  self->current = -1;
  self->pending_step = 0;
}

static void
restart (TsSearch *self)
{
  stop (self);
  if (self->query != NULL)
    g_clear_error (&self->error);
  start (self);
  g_signal_emit_by_name (self, "changed");
}

/* A search under way is left to finish. Restarting it for each snapshot would show no matches until
 * the whole log had loaded. */
static void
on_snapshot_changed (TsSearch *self)
{
  if (self->running != NULL)
    self->is_outgrown = TRUE;
  else if (self->matches != NULL
           && ts_matches_get_snapshot (self->matches) != ts_session_get_snapshot (self->session))
    {
      start (self);
      g_signal_emit_by_name (self, "changed");
    }
}

static void
on_cursor_changed (TsSearch *self)
{
  if (self->current < 0 || ts_session_get_cursor (self->session) == self->current_time)
    return;
  self->current = -1;
  g_signal_emit_by_name (self, "stepped");
}

static void
ts_search_finalize (GObject *object)
{
  TsSearch *self = TS_SEARCH (object);

  stop (self);
  g_clear_pointer (&self->query, ts_query_unref);
  g_clear_error (&self->error);
  g_free (self->text);
  G_OBJECT_CLASS (ts_search_parent_class)->finalize (object);
}

static void
ts_search_class_init (TsSearchClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ts_search_finalize;
  g_signal_new ("changed", TS_TYPE_SEARCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("stepped", TS_TYPE_SEARCH, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ts_search_init (TsSearch *self)
{
  self->current = -1;
}

TsSearch *
ts_search_of (TsSession *session)
{
  TsSearch *self = session->search;

  if (self != NULL)
    return self;
  self = g_object_new (TS_TYPE_SEARCH, NULL);
  self->session = session;
  session->search = self;
  g_signal_connect_swapped (session, "opened", G_CALLBACK (restart), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (restart), self);
  g_signal_connect_swapped (session, "snapshot-changed", G_CALLBACK (on_snapshot_changed), self);
  g_signal_connect_swapped (session, "cursor-changed", G_CALLBACK (on_cursor_changed), self);
  return self;
}

void
ts_search_set_text (TsSearch *self, const char *text)
{
  if (g_strcmp0 (text, self->text) == 0)
    return;
  g_free (self->text);
  self->text = g_strdup (text);
  g_clear_pointer (&self->query, ts_query_unref);
  g_clear_error (&self->error);
  if (text[strspn (text, " \t\r\n")] != '\0')
    self->query = ts_query_parse (text, &self->fault, &self->error);
  restart (self);
}

const TsMatches *
ts_search_get_matches (TsSearch *self)
{
  return self->matches;
}

gboolean
ts_search_is_busy (TsSearch *self)
{
  return self->running != NULL;
}

const char *
ts_search_get_error (TsSearch *self, TsQueryPlace *fault)
{
  *fault = self->fault;
  return self->error != NULL ? self->error->message : NULL;
}

gint64
ts_search_get_current (TsSearch *self)
{
  return self->current;
}

static void
go_to_match (TsSearch *self, guint64 index)
{
  TsTime time = ts_matches_get (self->matches, index).event.time;

  self->current = (gint64) index;
  self->current_time = time;
  ts_session_set_cursor (self->session, time);
  ts_session_reveal (self->session, (TsRange){ time, time });
  g_signal_emit_by_name (self, "stepped");
}

void
ts_search_step (TsSearch *self, gboolean backwards)
{
  guint64 count = self->matches != NULL ? ts_matches_count (self->matches) : 0;
  guint64 next;

  self->pending_step = count > 0 || self->running == NULL ? 0 : backwards ? -1 : 1;
  if (count == 0)
    return;
  next = self->current >= 0
             ? (guint64) self->current + !backwards
             : ts_matches_count_before (self->matches, ts_session_get_cursor (self->session));
  go_to_match (self, (backwards ? next + count - 1 : next) % count);
}
