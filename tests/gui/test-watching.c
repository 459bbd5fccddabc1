/* Watching a log while it is written, in the real window. */
#include <fcntl.h>
#include <gio/gunixsocketaddress.h>
#include <stdio.h>
#include <sys/stat.h>

#include "gui/driver/timeline.h"

/* By the workloads' README, this run flushes as it goes and lasts for 3.17 s. */
static GBytes *
read_log (void)
{
  g_autofree char *source = ts_test_corpus_path ("ghc-9.6/flushed.eventlog");

  return ts_test_read_bytes (source);
}

static void
send_part (FILE *file, GBytes *log, double from, double to)
{
  double size = (double) g_bytes_get_size (log);
  gsize first = (gsize) (from * size);
  gsize length = (gsize) (to * size) - first;

  g_assert_nonnull (file);
  g_assert_cmpuint (fwrite ((const char *) g_bytes_get_data (log, NULL) + first, 1, length, file),
                    ==, length);
  g_assert_no_errno (fflush (file));
}

static void
append (const char *path, GBytes *log, double from, double to)
{
  FILE *file = fopen (path, "ab");

  send_part (file, log, from, to);
  g_assert_no_errno (fclose (file));
}

static gboolean
view_is (const char *pattern)
{
  g_autofree char *view = ts_gui_description ("Timeline");

  return g_pattern_match_simple (pattern, view);
}

static void
wait_for_half (void)
{
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 0", 0.1, 0.5), TS_GUI_GREEN, 0.5, 1);
  ts_gui_wait_until (view_is ("*From 0* to 1.*s"));
}

static void
wait_for_whole (void)
{
  ts_gui_wait_for ("The run in * has ended*");
  ts_gui_wait_until (view_is ("*From 0* to 3.1*s"));
  ts_gui_wait_for ("Whole run · *3.1*");
}

static void
test_follow (void)
{
  g_autofree char *path = ts_test_scratch_path ("growing.eventlog");
  g_autoptr (GBytes) log = read_log ();

  ts_gui_start ("--follow", path);
  ts_gui_wait_for ("Waiting for “growing.eventlog”*");
  append (path, log, 0, 0.5);
  ts_gui_wait_for ("Watching “growing.eventlog”*");
  wait_for_half ();

  /* A move ends the following, and the button takes it up again at the new zoom. */
  ts_gui_wait_until (ts_gui_has_state ("[toggle button] Follow", ATSPI_STATE_CHECKED));
  ts_gui_click ("[push button] Zoom in");
  ts_gui_wait_until (!ts_gui_has_state ("[toggle button] Follow", ATSPI_STATE_CHECKED));
  ts_gui_click ("[toggle button] Follow");
  append (path, log, 0.5, 1);
  ts_gui_wait_for ("The run in “growing.eventlog” has ended*");
  ts_gui_wait_until (view_is ("*From 2.* to 3.1*s"));
  ts_gui_wait_for ("Whole run · *3.1*");
  ts_gui_click ("[push button] Stop");
  ts_gui_wait_for ("Stopped watching*");
  ts_gui_quit ();
}

static void
test_fifo (void)
{
  g_autofree char *path = ts_test_scratch_path ("pipe");
  g_autoptr (GBytes) log = read_log ();
  FILE *writer;

  g_assert_no_errno (mkfifo (path, 0600));
  ts_gui_start ("--follow", path);
  ts_gui_wait_for ("Waiting for “pipe”*");
  append (path, log, 0, 1);
  wait_for_whole ();

  /* The next writer is a new run, and the window can quit while that one holds the pipe. */
  writer = fopen (path, "wbe");
  send_part (writer, log, 0, 0.5);
  ts_gui_wait_for ("Watching “pipe”*if you stop or quit, the program runs on*");
  wait_for_half ();
  ts_gui_quit ();
  g_assert_no_errno (fclose (writer));
}

static FILE *
accept_window (GSocket *listener)
{
  g_autoptr (GSocket) client = NULL;
  int fd;

  ts_gui_wait_until ((client = g_socket_accept (listener, NULL, NULL)) != NULL);
  fd = fcntl (g_socket_get_fd (client), F_DUPFD_CLOEXEC, 0);
  g_assert_no_errno (fcntl (fd, F_SETFL, 0));
  return fdopen (fd, "wb");
}

static void
check_command (FILE *program, const char *item, char command)
{
  GPollFD readable = { fileno (program), G_IO_IN };
  char bytes[64];

  ts_gui_click ("[toggle button] Ask Program");
  ts_gui_click (item);
  ts_gui_wait_until (g_poll (&readable, 1, 0) == 1);
  g_assert_cmpint (read (readable.fd, bytes, sizeof bytes), ==, 22);
  g_assert_cmpmem (bytes, 21, "\360\236\227\214\0\017eventlog-socket", 21);
  g_assert_cmpint (bytes[21], ==, command);
}

/* Plays the eventlog-socket package: the program listens, and begins each connection with a header.
 */
static void
check_socket (GSocket *listener, const char *address, GBytes *log)
{
  FILE *program;

  ts_gui_start ("--connect", address);
  ts_gui_wait_for ("Waiting for *refused*");
  g_socket_set_blocking (listener, FALSE);
  g_assert_true (g_socket_listen (listener, NULL));
  program = accept_window (listener);
  send_part (program, log, 0, 0.5);
  ts_gui_wait_for ("Watching *");
  wait_for_half ();
  check_command (program, "[menu item] Take a Heap Census", 5);
  ts_gui_wait_for ("Watching *Asked for a heap census*");
  check_command (program, "[menu item] Start Heap Profile", 3);
  check_command (program, "[menu item] Stop Heap Profile", 4);
  check_command (program, "[menu item] Start Time Profile", 1);
  check_command (program, "[menu item] Stop Time Profile", 2);
  g_assert_no_errno (fclose (program));
  ts_gui_wait_for ("Lost *; trying again*");

  program = accept_window (listener);
  send_part (program, log, 0, 1);
  wait_for_whole ();
  ts_gui_quit ();
  g_assert_no_errno (fclose (program));
}

static GSocket *
bind_to (GSocketAddress *address)
{
  GSocket *listener = g_socket_new (g_socket_address_get_family (address), G_SOCKET_TYPE_STREAM,
                                    G_SOCKET_PROTOCOL_DEFAULT, NULL);

  g_assert_true (g_socket_bind (listener, address, FALSE, NULL));
  return listener;
}

static void
test_unix_socket (void)
{
  g_autofree char *path = ts_test_scratch_path ("s");
  g_autoptr (GSocketAddress) address = g_unix_socket_address_new (path);
  g_autoptr (GSocket) listener = bind_to (address);
  g_autoptr (GBytes) log = read_log ();

  check_socket (listener, "s", log);
}

static void
test_tcp_socket (void)
{
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocket) listener = bind_to (address);
  g_autoptr (GSocketAddress) bound = g_socket_get_local_address (listener, NULL);
  g_autofree char *name = g_socket_connectable_to_string (G_SOCKET_CONNECTABLE (bound));
  g_autoptr (GBytes) log = read_log ();

  check_socket (listener, name, log);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/live/follow", test_follow);
  g_test_add_func ("/live/fifo", test_fifo);
  g_test_add_func ("/live/unix", test_unix_socket);
  g_test_add_func ("/live/tcp", test_tcp_socket);
  return ts_gui_run_tests ();
}
