/* The Findings page and “Export Report” in the real window. */
#include "gui/driver/driver.h"

static void
test_warning (void)
{
  ts_gui_allow_suggestions ();
  ts_gui_open_corpus ("ghc-9.0/gc-sync.eventlog");
  ts_gui_wait_for ("1 warning");
  ts_gui_wait_for ("List of findings > → *-fno-omit-yields");
  g_assert_false (ts_gui_shows ("List of findings > *until spinner*"));
  ts_gui_click ("List of findings > [toggle button] Explain");
  ts_gui_wait_for ("List of findings > *until spinner*");
  ts_gui_click ("List of findings > Waited * for spinner*");
  ts_gui_wait_for ("Selection · *");
  g_assert_true (ts_gui_shows ("All * of the run"));
  ts_gui_drag (ts_gui_point (ts_gui_extents ("Timeline > HEC 0"), 0.4, 0.5),
               ts_gui_point (ts_gui_extents ("Timeline > HEC 0"), 0.6, 0.5), 1);
  ts_gui_wait_for ("From * to *");
  ts_gui_quit ();
}

static void
test_healthy (void)
{
  ts_gui_open_corpus ("ghc-9.0/healthy.eventlog");
  ts_gui_click ("Sidebar pages > Findings");
  ts_gui_wait_for ("No problems found");
  ts_gui_quit ();
}

static void
test_only_notes (void)
{
  ts_gui_open_corpus ("ghc-9.0/time-profile.eventlog");
  ts_gui_click ("Sidebar pages > Findings");
  ts_gui_wait_for ("No warnings, 3 notes");
  g_assert_false (ts_gui_shows ("No problems found"));
  ts_gui_quit ();
}

static void
test_report (void)
{
  g_autofree char *path = ts_test_scratch_path ("run.html");
  g_autofree char *page = NULL;

  ts_gui_expect_file_chooser ();
  ts_gui_open (TS_TEST_EXAMPLE);
  ts_gui_key ("F10");
  ts_gui_click ("Export");
  ts_gui_click ("Export Report…");
  ts_gui_choose_file (path);
  ts_gui_wait_until (g_file_test (path, G_FILE_TEST_EXISTS));
  ts_gui_quit ();
  page = ts_test_read_text (path);
  g_assert_nonnull (strstr (page, "<h1>search-engine.eventlog</h1>"));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/findings-sidebar/warning", test_warning);
  g_test_add_func ("/findings-sidebar/healthy", test_healthy);
  g_test_add_func ("/findings-sidebar/only-notes", test_only_notes);
  g_test_add_func ("/findings-sidebar/report", test_report);
  return ts_gui_run_tests ();
}
