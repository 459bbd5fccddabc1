/* What the platform layer promises on every system. */
#include <fcntl.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/files.h"
#include "platform/peer.h"
#include "platform/process.h"
#include "platform/watch.h"

#define FILE_SIZE 200001
#define PATIENCE_S 60

typedef struct
{
  const char *path;
  GTestFunc run;
} Case;

static const char *started_as;
static char *folder;

/* Each case gets a new folder. GLib's own isolation would do that too, but it leaks. */
static void
run_in_folder (gconstpointer data)
{
  g_autoptr (GDir) entries = NULL;

  folder = g_dir_make_tmp ("threadscope-test-XXXXXX", NULL);
  ((const Case *) data)->run ();
  entries = g_dir_open (folder, 0, NULL);
  for (const char *name; (name = g_dir_read_name (entries)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_assert_no_errno (unlink (path));
    }
  g_assert_no_errno (rmdir (folder));
  g_clear_pointer (&folder, g_free);
}

static void
create (const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  g_assert_no_errno (close (creat (path, 0600)));
}

static void
test_unnamed_file (void)
{
  int fd = ts_file_open_unnamed (folder, 0600, 0600);
  struct stat status;

  g_assert_cmpint (ts_file_reserve (fd, FILE_SIZE), ==, 0);
  g_assert_no_errno (fstat (fd, &status));
  g_assert_cmpint (status.st_nlink, ==, 0);
  g_assert_cmpint (status.st_mode & 0777, ==, 0600);
  g_assert_cmpint (status.st_size, ==, FILE_SIZE);
  g_assert_cmpint (fcntl (fd, F_GETFD), ==, FD_CLOEXEC);
  close (fd);
  g_assert_cmpint (ts_file_open_unnamed ("/no/such/folder", 0600, 0600), ==, -1);
  g_assert_cmpint (errno, ==, ENOENT);
}

static void
test_copy (void)
{
  int from = ts_file_open_unnamed (folder, 0600, 0600);
  int to = ts_file_open_unnamed (folder, 0600, 0600);
  g_autofree guint8 *bytes = g_malloc (FILE_SIZE);
  g_autofree guint8 *copy = g_malloc (FILE_SIZE);
  off_t offset = 7;

  for (guint i = 0; i < FILE_SIZE; i++)
    bytes[i] = i % 251;
  g_assert_cmpint (write (from, bytes, FILE_SIZE), ==, FILE_SIZE);
  g_assert_cmpint (ts_file_copy (to, from, &offset, 3), ==, 3);
  while (ts_file_copy (to, from, &offset, FILE_SIZE) > 0)
    continue;
  g_assert_cmpint (offset, ==, FILE_SIZE);
  g_assert_cmpint (pread (to, copy, FILE_SIZE, 0), ==, FILE_SIZE - 7);
  g_assert_cmpmem (copy, FILE_SIZE - 7, bytes + 7, FILE_SIZE - 7);
  close (from);
  close (to);
}

static void
test_socket_pair (void)
{
  int ends[2];

  g_assert_true (ts_socket_open_pair (ends));
  g_assert_cmpint (fcntl (ends[0], F_GETFD) & fcntl (ends[1], F_GETFD), ==, FD_CLOEXEC);
  g_assert_false (ts_socket_has_ended (ends[0]));
  g_assert_cmpint (write (ends[1], "a", 1), ==, 1);
  g_assert_false (ts_socket_has_ended (ends[0]));
  g_assert_cmpint (read (ends[0], &(char){ 0 }, 1), ==, 1);
  close (ends[1]);
  g_assert_true (ts_socket_has_ended (ends[0]));
  close (ends[0]);
}

static void
note_name (const char *name, gpointer names)
{
  g_string_append (names, name);
}

static void
test_folder_watch (void)
{
  g_autoptr (GString) names = g_string_new (NULL);
  TsFolderWatch *watch;

  create ("old");
  watch = ts_folder_watch_new (folder, note_name, names);
  create ("new");
  ts_folder_watch_free (watch);
  g_assert_cmpstr (names->str, ==, "new");
  g_assert_null (ts_folder_watch_new ("/no/such/folder", note_name, names));
}

static void
test_write_watch (void)
{
  g_autofree char *path = g_build_filename (folder, "fifo", NULL);
  TsWriteWatch *watch;
  int fd;

  g_assert_null (ts_write_watch_new (path));
  g_assert_no_errno (mkfifo (path, 0600));
  watch = ts_write_watch_new (path);
  fd = open (path, O_RDWR);
  g_assert_false (ts_write_watch_has_fired (watch));
  g_assert_cmpint (write (fd, "a", 1), ==, 1);
  g_assert_true (ts_write_watch_has_fired (watch));
  close (fd);
  ts_write_watch_free (watch);
}

static void
test_own_process (void)
{
  const gint64 size = 64 << 20;
  g_autofree char *program = ts_process_find_program (started_as);
  g_autofree char *expected = realpath (started_as, NULL);
  gint64 before = ts_process_get_resident_bytes (getpid ());
  g_autofree char *block = g_malloc (size);

  g_assert_cmpstr (program, ==, expected);
  for (gint64 i = 0; i < size; i += 1024)
    ((volatile char *) block)[i] = 1;
  g_assert_cmpint (ts_process_get_resident_bytes (getpid ()) - before, >, size / 2);
  g_assert_cmpint (ts_process_get_resident_bytes (getpid ()) - before, <, size * 8);
  g_assert_cmpint (ts_process_get_resident_bytes (G_MAXINT), ==, -1);
}

/* The pipe @started loses its last writer when the child runs its program. */
static void
test_lifeline (void)
{
  int lifeline[2], started[2];
  int status;
  pid_t child;

  g_assert_true (g_unix_open_pipe (lifeline, FD_CLOEXEC, NULL));
  g_assert_no_errno (pipe (started));
  child = fork ();
  if (child == 0)
    {
      (void) signal (SIGINT, SIG_DFL);
      close (lifeline[1]);
      ts_process_close_on_exec_from (STDERR_FILENO + 1);
      if (ts_process_interrupt_on_close (lifeline[0]))
        execlp ("sleep", "sleep", G_STRINGIFY (PATIENCE_S), NULL);
      _exit (1);
    }
  close (lifeline[0]);
  close (started[1]);
  g_assert_cmpint (read (started[0], &(char){ 0 }, 1), ==, 0);
  g_assert_cmpint (waitpid (child, &status, WNOHANG), ==, 0);
  close (lifeline[1]);
  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_true (WIFSIGNALED (status) && WTERMSIG (status) == SIGINT);
  close (started[0]);
}

static void
test_lifeline_closed_early (void)
{
  int lifeline[2];
  int status;
  pid_t child;

  g_assert_true (g_unix_open_pipe (lifeline, FD_CLOEXEC, NULL));
  close (lifeline[1]);
  child = fork ();
  if (child == 0)
    {
      (void) signal (SIGINT, SIG_DFL);
      if (ts_process_interrupt_on_close (lifeline[0]))
        execlp ("sleep", "sleep", G_STRINGIFY (PATIENCE_S), NULL);
      _exit (1);
    }
  close (lifeline[0]);
  g_assert_cmpint (waitpid (child, &status, 0), ==, child);
  g_assert_true (WIFSIGNALED (status) && WTERMSIG (status) == SIGINT);
}

#ifdef TS_POSIX_FORMS
static void
test_guards_fail_closed (void)
{
  g_autoptr (GSocketAddress) address = g_inet_socket_address_new_from_string ("127.0.0.1", 1);

  g_assert_cmpuint (ts_peer_look_up_user (address, address), ==, TS_NO_USER);
  g_assert_cmpuint (ts_peer_scan_for_user (address, address), ==, TS_NO_USER);
  g_assert_true (ts_file_may_have_access_list (folder));
  g_assert_null (ts_process_name_descriptor (getpid (), STDIN_FILENO));
}
#endif

int
main (int argc, char **argv)
{
  static const Case cases[] = {
    { "/platform/unnamed-file", test_unnamed_file },
    { "/platform/copy", test_copy },
    { "/platform/socket-pair", test_socket_pair },
    { "/platform/folder-watch", test_folder_watch },
    { "/platform/write-watch", test_write_watch },
    { "/platform/own-process", test_own_process },
    { "/platform/lifeline", test_lifeline },
    { "/platform/lifeline-closed-early", test_lifeline_closed_early },
#ifdef TS_POSIX_FORMS
    { "/platform/guards-fail-closed", test_guards_fail_closed },
#endif
  };

  started_as = argv[0];
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], run_in_folder);
  return g_test_run ();
}
