/* “Save Selection as Eventlog” in the real window. */
#include <sys/stat.h>

#include "gui/driver/driver.h"
#include "gui/driver/logs.h"
#include "support/run.h"
#include "support/secrets.h"

static void
test_save (void)
{
  g_autofree char *path = ts_test_scratch_path ("part.eventlog");
  g_autoptr (TsTestJson) whole = ts_test_cli_json ("stats", TS_TEST_EXAMPLE);
  g_autoptr (TsTestJson) part = NULL;
  g_autofree char *verdict = NULL;

  ts_gui_expect_file_chooser ();
  ts_gui_open (TS_TEST_EXAMPLE);
  ts_gui_drag (ts_gui_point (ts_gui_extents ("Timeline > HEC 0"), 0.4, 0.5),
               ts_gui_point (ts_gui_extents ("Timeline > HEC 0"), 0.6, 0.5), 1);
  ts_gui_wait_for ("Selection · *");
  ts_gui_key ("ctrl+shift+s");
  ts_gui_choose_file (path);
  ts_gui_wait_until (g_file_test (path, G_FILE_TEST_EXISTS));
  ts_gui_quit ();

  verdict = ts_test_cli_output ("validate", path);
  g_assert_cmpstr (verdict, ==, "No problems found\n");
  part = ts_test_cli_json ("stats", path);
  g_assert_cmpint (ts_test_json_int (part, "start_ns"), >, ts_test_json_int (whole, "end_ns") / 5);
  g_assert_cmpint (ts_test_json_int (part, "end_ns"), <,
                   ts_test_json_int (whole, "end_ns") * 4 / 5);
  g_assert_cmpint (ts_test_json_int (part, "capabilities.0.running_ns"), >, 0);
}

static void
try_to_replace (const char *path, const char *refusal)
{
  ts_gui_wait_for ("Timeline > HEC 0");
  ts_gui_command ("Save the Whole Log");
  ts_gui_wait_until (ts_gui_has_state ("[file chooser] *", ATSPI_STATE_ACTIVE));
  ts_gui_key ("ctrl+a");
  ts_gui_type (path);

  /* Return saves, and then agrees to replace the file. */
  ts_gui_wait_until ((ts_gui_key ("Return"), ts_gui_shows (refusal)));
  ts_gui_quit ();
}

static void
test_logs_on_show (void)
{
  g_autofree char *path = ts_gui_log_save ("other.eventlog", 2);

  ts_gui_expect_file_chooser ();
  ts_gui_start ("--compare", TS_TEST_EXAMPLE, path);
  ts_gui_wait_for ("Second timeline > HEC 1");
  try_to_replace (path, "The output would replace the input*");
  ts_gui_expect_file_chooser ();
  ts_gui_start ("--follow", path);
  try_to_replace (path, "The output would replace the input*");
}

static void
test_other_recording (void)
{
  g_autofree char *path = ts_gui_log_save ("other.eventlog", 2);

  ts_gui_expect_file_chooser ();
  ts_gui_open (TS_TEST_EXAMPLE);
  try_to_replace (path, "*which is a recorded eventlog*");
}

/* Returns the mode of the file, and whether it has a secret. */
static char *
save_and_inspect (const char *command, const char *name, gboolean includes_private)
{
  g_autofree char *path = ts_test_scratch_path (name);

  ts_gui_command (command);
  ts_gui_wait_for ("[check box] Include private data*");
  if (includes_private)
    {
      ts_gui_click ("[check box] Include private data*");
      ts_gui_wait_until (
          ts_gui_has_state ("[check box] Include private data*", ATSPI_STATE_CHECKED));
      ts_gui_key ("alt+n");
    }
  ts_gui_choose_file (path);
  ts_gui_wait_until (g_file_test (path, G_FILE_TEST_EXISTS));
  return ts_test_take_output (ts_test_shell (
      "stat -c %a \"$1\"; grep -q SECRET \"$1\" && echo private || echo public", path));
}

static void
check_privacy (const char *command, const char *extension)
{
  g_autofree char *shared_name = g_strconcat ("shared.", extension, NULL);
  g_autofree char *whole_name = g_strconcat ("whole.", extension, NULL);
  g_autofree char *shared = save_and_inspect (command, shared_name, FALSE);
  g_autofree char *whole = save_and_inspect (command, whole_name, TRUE);

  g_assert_cmpstr (shared, ==, "600\npublic\n");
  g_assert_cmpstr (whole, ==, "600\nprivate\n");
}

static void
test_privacy (void)
{
  g_autofree char *path = ts_test_save_secrets ("service.eventlog");

  g_assert_no_errno (chmod (path, 0600));
  ts_gui_expect_file_chooser ();
  ts_gui_open (path);
  check_privacy ("Save the Whole Log", "eventlog");
  ts_gui_click ("[page tab] Process");
  ts_gui_wait_for ("*--password=SECRET*");
  check_privacy ("Export Table", "json");
  ts_gui_click ("[page tab] Events");
  ts_gui_wait_for ("[push button] Export Events*");
  check_privacy ("Export Table", "csv");
  ts_gui_quit ();
}

static void
test_live_log_is_a_recording (void)
{
  g_autofree char *path = ts_test_save_secrets ("service.eventlog");
  g_autofree char *saved = ts_test_scratch_path ("saved.eventlog");
  g_autofree char *facts = NULL;
  g_autoptr (TsTestRun) run = NULL;

  ts_gui_expect_file_chooser ();
  ts_gui_start ("--follow", path);
  ts_gui_wait_for ("Timeline > HEC 0");
  facts = save_and_inspect ("Save the Whole Log", "saved.eventlog", FALSE);
  ts_gui_quit ();
  ts_assert_contains (facts, "public");
  run = ts_test_cli ("cut", path, "-o", saved);
  ts_assert_contains (run->err, "recorded eventlog");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/save-selection/save", test_save);
  g_test_add_func ("/save-selection/logs-on-show", test_logs_on_show);
  g_test_add_func ("/save-selection/other-recording", test_other_recording);
  g_test_add_func ("/save-selection/privacy", test_privacy);
  g_test_add_func ("/save-selection/live-log-is-a-recording", test_live_log_is_a_recording);
  return ts_gui_run_tests ();
}
