/* “Save Selection as Eventlog” in the real window. */
#include "gui/driver/driver.h"
#include "gui/driver/logs.h"
#include "support/run.h"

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
try_to_replace (const char *path)
{
  ts_gui_wait_for ("Timeline > HEC 0");
  ts_gui_command ("Save the Whole Log");
  ts_gui_wait_until (ts_gui_has_state ("[file chooser] *", ATSPI_STATE_ACTIVE));
  ts_gui_key ("ctrl+a");
  ts_gui_type (path);

  /* Return saves, and then agrees to replace the file. */
  ts_gui_wait_until ((ts_gui_key ("Return"), ts_gui_shows ("The output would replace the input*")));
  ts_gui_quit ();
}

static void
test_logs_on_show (void)
{
  g_autofree char *path = ts_gui_log_save ("other.eventlog", 2);

  ts_gui_expect_file_chooser ();
  ts_gui_start ("--compare", TS_TEST_EXAMPLE, path);
  ts_gui_wait_for ("Second timeline > HEC 1");
  try_to_replace (path);
  ts_gui_expect_file_chooser ();
  ts_gui_start ("--follow", path);
  try_to_replace (path);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/save-selection/save", test_save);
  g_test_add_func ("/save-selection/logs-on-show", test_logs_on_show);
  return ts_gui_run_tests ();
}
