/* What the window says of files that are not logs, or not whole. */
#include <glib/gstdio.h>

#include "gui/driver/driver.h"
#include "gui/driver/logs.h"

#define NAME "run.eventlog"

static void
wait_for_error (const char *cause)
{
  g_autofree char *selector = g_strdup_printf ("[info bar] Error > *%s*", cause);

  ts_gui_wait_for (selector);
}

/* The file has been replaced under the window. */
static void
expect_reload_refused (const char *cause)
{
  ts_gui_key ("ctrl+r");
  wait_for_error (cause);
  ts_gui_wait_for_log (NAME);
  ts_gui_wait_for_capabilities (3);
}

static void
expect_bytes_refused (gconstpointer bytes, gssize size, const char *cause)
{
  g_free (ts_test_write (NAME, bytes, size));
  expect_reload_refused (cause);
}

static void
test_old_log_is_kept (void)
{
  g_autofree char *path = ts_gui_log_save (NAME, 3);
  g_autoptr (TsTestLog) ancient = ts_test_log_new_bare ();
  guint8 noise[4096];

  for (gsize i = 0; i < sizeof noise; i++)
    noise[i] = g_test_rand_int ();
  ts_test_log_put (ancient, "ts44t", "hdrbhetb", "etb", 0, 13, "Create thread");

  ts_gui_open (path);
  expect_bytes_refused ("", -1, "The file is empty");
  expect_bytes_refused ("version https://git-lfs.github.com/spec/v1\n", -1, "Git LFS");
  expect_bytes_refused ("JOB \"Main\"\nDATE \"Mon\"\n", -1, "heap profile (.hp)");
  expect_bytes_refused ("\tMon Time and Allocation Profiling Report\n", -1, "time profile (.prof)");
  expect_bytes_refused (ancient->bytes->data, ancient->bytes->len, "predates GHC 6.12");
  expect_bytes_refused (noise, sizeof noise, "does not begin with the header");
  g_assert_no_errno (g_remove (path));
  expect_reload_refused ("No such file");
  g_assert_no_errno (g_mkdir (path, 0700));
  expect_reload_refused ("is a directory");
  ts_gui_quit ();
}

static void
test_chosen_file (void)
{
  g_autofree char *path = ts_gui_log_save (NAME, 3);
  g_autofree char *bad = ts_test_write ("<b>&.eventlog", "", -1);

  ts_gui_expect_file_chooser ();
  ts_gui_open (path);
  ts_gui_key ("ctrl+o");
  ts_gui_choose_file (bad);
  wait_for_error ("“<b>&.eventlog”");
  wait_for_error ("The file is empty");
  ts_gui_wait_for_log (path);
  ts_gui_wait_for_capabilities (3);

  ts_gui_click ("[info bar] Error > [push button] Close");
  ts_gui_wait_until_gone ("[info bar] Error");
  ts_gui_quit ();
}

static void
test_command_line (void)
{
  ts_gui_start ("missing.eventlog");
  wait_for_error ("“missing.eventlog”");
  wait_for_error ("No such file");
  ts_gui_wait_for ("[push button] Open the Example");
  ts_gui_quit ();
}

static void
test_cut_short (void)
{
  g_autoptr (TsTestLog) log = ts_gui_log_new (3);
  guint size = log->bytes->len - 5;
  g_autofree char *path = ts_test_write (NAME, log->bytes->data, size);
  g_autofree char *notice = g_strdup_printf ("[info bar] Cut short > *at byte %u.*", size);

  ts_gui_open (path);
  ts_gui_wait_for (notice);
  ts_gui_wait_for_capabilities (3);

  g_free (ts_gui_log_save (NAME, 3));
  ts_gui_key ("ctrl+r");
  ts_gui_wait_until_gone ("[info bar] Cut short");
  ts_gui_quit ();
}

static void
test_damaged (void)
{
  const guint marker_size = 24;
  const guint event_size = 14;
  g_autoptr (TsTestLog) header = ts_test_log_new ();
  g_autoptr (TsTestLog) log = ts_gui_log_new (3);
  guint block_size = (log->bytes->len - header->bytes->len) / 3;
  guint offset = header->bytes->len + block_size + marker_size;
  g_autofree char *notice = g_strdup_printf (
      "[info bar] Damaged > *at byte %u *; %u bytes were lost*", offset, event_size);
  g_autofree char *path = NULL;

  /* The type of the first event in the second block. */
  log->bytes->data[offset] = 0xee;
  path = ts_test_log_save (log, NAME);
  ts_gui_open (path);
  ts_gui_wait_for (notice);
  ts_gui_wait_for ("[label] * · 8 events");
  g_assert_false (ts_gui_shows ("[info bar] Cut short"));
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/bad-input/old-log-is-kept", test_old_log_is_kept);
  g_test_add_func ("/bad-input/chosen-file", test_chosen_file);
  g_test_add_func ("/bad-input/command-line", test_command_line);
  g_test_add_func ("/bad-input/cut-short", test_cut_short);
  g_test_add_func ("/bad-input/damaged", test_damaged);
  return ts_gui_run_tests ();
}
