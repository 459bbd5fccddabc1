/* Every way to get a log into the window. Logs are told apart by their number of capabilities. */
#include <fcntl.h>
#include <glib/gstdio.h>

#include "gui/driver/desktop.h"
#include "gui/driver/logs.h"

static void
test_chooser (void)
{
  g_autofree char *first = ts_gui_log_save ("first run.eventlog", 2);
  g_autofree char *second = ts_gui_log_save ("second.eventlog", 3);

  ts_gui_expect_file_chooser ();
  ts_gui_start (NULL);
  ts_gui_click ("[push button] Open a File…");
  ts_gui_choose_file (first);
  ts_gui_wait_for_log (first);
  ts_gui_wait_for_capabilities (2);

  ts_gui_key ("ctrl+o");
  ts_gui_click ("[file chooser] * > [table cell] second.eventlog");
  ts_gui_click ("[file chooser] * > [push button] Open");
  ts_gui_wait_for_log (second);
  ts_gui_wait_for_capabilities (3);
  ts_gui_quit ();
}

static void
test_files_sidebar (void)
{
  g_autofree char *first = ts_gui_log_save ("first.eventlog", 2);
  g_autofree char *second = ts_gui_log_save ("second.eventlog", 3);
  g_autofree char *notes = ts_test_write ("notes.txt", "not a log", -1);
  g_autofree char *later = NULL;

  ts_gui_open (first);
  ts_gui_click ("[radio button] Files");
  ts_gui_click ("[table cell] second.eventlog");
  ts_gui_wait_for_log (second);
  ts_gui_wait_for_capabilities (3);
  g_assert_false (ts_gui_shows ("notes.txt"));

  later = ts_gui_log_save ("later.eventlog", 4);
  ts_gui_click ("[table cell] later.eventlog");
  ts_gui_wait_for_log (later);
  ts_gui_wait_for_capabilities (4);
  ts_gui_quit ();
}

static void
test_example (void)
{
  ts_gui_start (NULL);
  ts_gui_click ("[push button] Open the Example");
  ts_gui_wait_for_log ("example.eventlog");
  ts_gui_wait_for ("[label] GHC * capabilities *");
  ts_gui_quit ();
}

static void
test_recent (void)
{
  g_autofree char *path = ts_gui_log_save ("seen.eventlog", 2);
  g_autofree char *list =
      g_build_filename (ts_test_home (), ".local/share/recently-used.xbel", NULL);

  ts_gui_open (path);
  ts_gui_wait_until (g_file_test (list, G_FILE_TEST_EXISTS));
  ts_gui_quit ();

  ts_gui_start (NULL);
  ts_gui_click ("[push button] seen.eventlog");
  ts_gui_wait_for_log (path);
  ts_gui_quit ();
}

static void
test_several_files (void)
{
  g_autofree char *first = ts_gui_log_save ("first.eventlog", 2);
  g_autofree char *second = ts_gui_log_save ("second.eventlog", 3);

  ts_gui_start ("first.eventlog", "second.eventlog");
  ts_gui_wait_for_log (first);
  ts_gui_wait_for_log (second);
  ts_gui_quit ();
}

static void
test_drop (void)
{
  g_autofree char *path = ts_gui_log_save ("dropped #1.eventlog", 3);

  ts_gui_start (NULL);
  ts_gui_drop (path, "[frame] dropped #1.eventlog - ThreadScope");
  ts_gui_wait_for_capabilities (3);
  ts_gui_quit ();
}

static void
test_reload (void)
{
  g_autofree char *path = ts_gui_log_save ("run.eventlog", 2);

  ts_gui_open (path);
  ts_gui_wait_for_capabilities (2);
  g_free (ts_gui_log_save ("run.eventlog", 3));
  ts_gui_wait_for ("[info bar] Changed on disk");
  ts_gui_wait_for_capabilities (2);

  ts_gui_click ("[info bar] Changed on disk > [push button] Reload");
  ts_gui_wait_for_capabilities (3);
  ts_gui_wait_until_gone ("[info bar] Changed on disk");

  g_free (ts_gui_log_save ("run.eventlog", 4));
  ts_gui_key ("ctrl+r");
  ts_gui_wait_for_capabilities (4);
  ts_gui_quit ();
}

static void
test_several_runs (void)
{
  g_autoptr (TsTestLog) log = ts_gui_log_new (2);
  g_autoptr (TsTestLog) second = ts_gui_log_new (3);
  g_autofree char *path = NULL;

  g_byte_array_append (log->bytes, second->bytes->data, second->bytes->len);
  path = ts_test_log_save (log, "both.eventlog");
  ts_gui_start ("--run", "2", path);
  ts_gui_wait_for_capabilities (3);
  ts_gui_wait_for ("[info bar] Several runs > *2 runs*This is run 2*");

  ts_gui_click ("[info bar] Several runs > [push button] Next Run");
  ts_gui_wait_for_capabilities (2);
  ts_gui_wait_for ("[info bar] Several runs > *This is run 1*");
  ts_gui_quit ();
}

/* Returns the end to write to, which keeps the program waiting for more while it is open. */
static int
start_on_pipe (void)
{
  g_autofree char *path = ts_test_scratch_path ("pipe.eventlog");

  g_assert_no_errno (mkfifo (path, 0600));
  ts_gui_start (path);
  ts_gui_wait_for ("[info bar] Loading > *pipe.eventlog*");
  return open (path, O_WRONLY | O_CLOEXEC);
}

static void
write_half_of_example (int pipe_fd)
{
  g_autoptr (GBytes) log = ts_test_read_bytes (TS_TEST_EXAMPLE);
  gssize half = (gssize) g_bytes_get_size (log) / 2;

  g_assert_cmpint (write (pipe_fd, g_bytes_get_data (log, NULL), half), ==, half);
  ts_gui_wait_for ("[frame] pipe.eventlog - ThreadScope > [label] * events");
}

/* The timeline has nothing for a menu yet, and the search takes the first Escape. */
static void
test_keys_while_loading (void)
{
  int pipe_fd = start_on_pipe ();

  ts_gui_wait_until (
      (ts_gui_key ("Tab"), ts_gui_has_state ("[canvas] Timeline", ATSPI_STATE_FOCUSED)));
  ts_gui_key ("Menu ctrl+Down");
  write_half_of_example (pipe_fd);
  ts_gui_key ("ctrl+f");
  ts_gui_wait_until (ts_gui_has_state ("[text] Query", ATSPI_STATE_FOCUSED));
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("[text] Query");
  ts_gui_wait_for ("[info bar] Loading");
  close (pipe_fd);
  ts_gui_quit ();
}

static void
test_cancel_keeps_what_came (void)
{
  int pipe_fd = start_on_pipe ();

  write_half_of_example (pipe_fd);
  ts_gui_click ("[info bar] Loading > [push button] Cancel");
  ts_gui_wait_for ("[info bar] Cut short > *Loading was stopped*");
  ts_gui_wait_until_gone ("[info bar] Loading");
  ts_gui_wait_for ("[label] * events");
  ts_gui_quit ();
  close (pipe_fd);
}

static void
test_cancel_before_any_event (void)
{
  int pipe_fd = start_on_pipe ();

  ts_gui_key ("Escape");
  ts_gui_wait_for ("[push button] Open the Example");
  ts_gui_quit ();
  close (pipe_fd);
}

static void
test_quit_while_loading (void)
{
  int pipe_fd = start_on_pipe ();

  write_half_of_example (pipe_fd);
  ts_gui_quit ();
  close (pipe_fd);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/opening/chooser", test_chooser);
  g_test_add_func ("/opening/files-sidebar", test_files_sidebar);
  g_test_add_func ("/opening/example", test_example);
  g_test_add_func ("/opening/recent", test_recent);
  g_test_add_func ("/opening/several-files", test_several_files);
  g_test_add_func ("/opening/drop", test_drop);
  g_test_add_func ("/opening/several-runs", test_several_runs);
  g_test_add_func ("/opening/reload", test_reload);
  g_test_add_func ("/opening/cancel-keeps-what-came", test_cancel_keeps_what_came);
  g_test_add_func ("/opening/cancel-before-any-event", test_cancel_before_any_event);
  g_test_add_func ("/opening/quit-while-loading", test_quit_while_loading);
  g_test_add_func ("/opening/keys-while-loading", test_keys_while_loading);
  return ts_gui_run_tests ();
}
