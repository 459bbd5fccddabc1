/* The session needs a main loop but no display. */
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gui/session/session.h"
#include "support/files.h"
#include "support/run.h"

#define EXAMPLE TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog"

#define WAIT_UNTIL(condition)                                                                      \
  while (!(condition))                                                                             \
  g_main_context_iteration (NULL, TRUE)

typedef struct
{
  TsSession *session;
  GBytes *log;
  guint n_opened;
  guint n_scopes;
  guint n_file_changes;
  char *failure;
} Fixture;

static void
count (guint *counter)
{
  ++*counter;
}

static void
on_failed (Fixture *f, const char *path, const char *cause)
{
  g_free (f->failure);
  f->failure = g_strdup (cause);
}

static void
set_up (Fixture *f, gconstpointer unused)
{
  f->session = ts_session_new ();
  f->log = ts_test_read_bytes (EXAMPLE);
  g_signal_connect_swapped (f->session, "opened", G_CALLBACK (count), &f->n_opened);
  g_signal_connect_swapped (f->session, "scope-changed", G_CALLBACK (count), &f->n_scopes);
  g_signal_connect_swapped (f->session, "file-changed", G_CALLBACK (count), &f->n_file_changes);
  g_signal_connect_swapped (f->session, "failed", G_CALLBACK (on_failed), f);
}

static void
tear_down (Fixture *f, gconstpointer unused)
{
  g_object_unref (f->session);
  g_bytes_unref (f->log);
  g_free (f->failure);
}

static const TsSnapshot *
wait_for_log (Fixture *f)
{
  WAIT_UNTIL (ts_session_get_loading_path (f->session) == NULL
              && ts_session_get_threads (f->session) != NULL);
  return ts_session_get_snapshot (f->session);
}

static const TsSnapshot *
open_log (Fixture *f, const char *path)
{
  ts_session_open (f->session, path);
  return wait_for_log (f);
}

/* Has the session read a new FIFO, and returns the end to write to. */
static int
open_pipe (Fixture *f)
{
  g_autofree char *path = ts_test_scratch_path ("pipe");

  g_assert_cmpint (mkfifo (path, 0600), ==, 0);
  ts_session_open (f->session, path);
  return open (path, O_WRONLY);
}

/* The session starts a process, whose SIGCHLD can cut a write short. */
static void
write_part (Fixture *f, int fd, gsize start, gsize end)
{
  g_autoptr (GOutputStream) stream = g_unix_output_stream_new (fd, FALSE);

  g_assert_true (g_output_stream_write_all (stream,
                                            (const char *) g_bytes_get_data (f->log, NULL) + start,
                                            end - start, NULL, NULL, NULL));
}

static void
test_bad_file_keeps_log (Fixture *f, gconstpointer unused)
{
  g_autofree char *empty = ts_test_write ("empty.eventlog", "", 0);
  const TsSnapshot *snapshot = open_log (f, EXAMPLE);

  ts_session_set_selection (f->session, (TsRange){ 10, 20 });
  g_assert_true (open_log (f, empty) == snapshot);
  ts_assert_contains (f->failure, "empty");
  g_assert_cmpstr (ts_session_get_path (f->session), ==, EXAMPLE);
  g_assert_cmpint (ts_session_get_selection (f->session).end, ==, 20);
  g_assert_cmpuint (f->n_opened, ==, 1);
}

static void
test_last_open_wins (Fixture *f, gconstpointer unused)
{
  ts_session_open (f->session, EXAMPLE ".missing");
  open_log (f, EXAMPLE);
  g_assert_null (f->failure);
  g_assert_cmpuint (f->n_opened, ==, 1);
}

static void
test_scope (Fixture *f, gconstpointer unused)
{
  open_log (f, EXAMPLE);
  f->n_scopes = 0;
  ts_session_set_selection (f->session, (TsRange){ 5, 5 });
  g_assert_true (ts_range_equal (ts_session_get_scope (f->session).range, TS_RANGE_ALL));
  ts_session_set_selection (f->session, (TsRange){ 5, 9 });
  ts_session_set_selection (f->session, (TsRange){ 5, 9 });
  g_assert_cmpint (ts_session_get_scope (f->session).range.end, ==, 9);
  g_assert_cmpuint (f->n_scopes, ==, 1);

  ts_session_set_cursor (f->session, 7);
  open_log (f, EXAMPLE);
  g_assert_true (ts_range_equal (ts_session_get_scope (f->session).range, TS_RANGE_ALL));
  g_assert_cmpint (ts_session_get_cursor (f->session), ==, TS_TIME_NONE);
}

static void
test_pipe_fills_in (Fixture *f, gconstpointer unused)
{
  gsize size = g_bytes_get_size (f->log);
  g_autoptr (TsSnapshot) whole = ts_test_load_bytes (g_bytes_get_data (f->log, NULL), size);
  int fd = open_pipe (f);

  write_part (f, fd, 0, size / 2);
  WAIT_UNTIL (f->n_opened == 1);
  g_assert_cmpint (ts_session_get_snapshot (f->session)->state, ==, TS_TRACE_LOADING);
  write_part (f, fd, size / 2, size);
  close (fd);

  g_assert_cmpuint (wait_for_log (f)->n_events, ==, whole->n_events);
  g_assert_cmpuint (f->n_opened, ==, 1);
  g_assert_false (ts_session_can_reload (f->session));
}

static void
test_cancel_keeps_what_came (Fixture *f, gconstpointer unused)
{
  int fd = open_pipe (f);

  write_part (f, fd, 0, g_bytes_get_size (f->log) / 2);
  WAIT_UNTIL (f->n_opened == 1);
  ts_session_cancel (f->session);
  g_assert_cmpint (wait_for_log (f)->state, ==, TS_TRACE_TRUNCATED);
  g_assert_cmpuint (ts_session_get_snapshot (f->session)->n_events, >, 0);
  g_assert_null (f->failure);
  close (fd);
}

static void
test_early_cancel_keeps_log (Fixture *f, gconstpointer unused)
{
  const TsSnapshot *snapshot = open_log (f, EXAMPLE);
  int fd = open_pipe (f);

  ts_session_cancel (f->session);
  g_assert_true (wait_for_log (f) == snapshot);
  g_assert_null (f->failure);
  close (fd);
}

/* As a second run of the program does: in place, and here behind a link. */
static void
test_rewrite (Fixture *f, gconstpointer unused)
{
  gsize size = g_bytes_get_size (f->log);
  g_autofree char *path =
      ts_test_write ("run.eventlog", g_bytes_get_data (f->log, NULL), (gssize) size);
  g_autofree char *alias = ts_test_scratch_path ("latest.eventlog");
  int fd;

  g_assert_cmpint (symlink (path, alias), ==, 0);
  open_log (f, alias);
  fd = open (path, O_WRONLY | O_TRUNC);
  write_part (f, fd, 0, size / 2);
  close (fd);

  WAIT_UNTIL (f->n_file_changes == 1);
  g_assert_cmpint (ts_session_get_snapshot (f->session)->state, ==, TS_TRACE_COMPLETE);
  ts_session_reload (f->session);
  g_assert_cmpint (wait_for_log (f)->state, ==, TS_TRACE_TRUNCATED);
}

static void
add (const char *name, void (*test) (Fixture *, gconstpointer))
{
  g_test_add (name, Fixture, NULL, set_up, test, tear_down);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_setenv ("GIO_USE_VFS", "local", TRUE);
  add ("/session/bad-file-keeps-log", test_bad_file_keeps_log);
  add ("/session/last-open-wins", test_last_open_wins);
  add ("/session/scope", test_scope);
  add ("/session/pipe-fills-in", test_pipe_fills_in);
  add ("/session/cancel-keeps-what-came", test_cancel_keeps_what_came);
  add ("/session/early-cancel-keeps-log", test_early_cancel_keeps_log);
  add ("/session/rewrite", test_rewrite);
  return g_test_run ();
}
