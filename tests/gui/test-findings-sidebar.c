/* The Findings page in the real window. */
#include "gui/driver/driver.h"

static void
test_warning (void)
{
  ts_gui_allow_suggestions ();
  if (!ts_gui_open_corpus ("ghc-9.0/gc-sync.eventlog"))
    return;
  ts_gui_wait_for ("Waiting for GC to start");
  ts_gui_click ("List of findings > Warning · cost *");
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
  if (!ts_gui_open_corpus ("ghc-9.0/healthy.eventlog"))
    return;
  ts_gui_click ("Sidebar pages > Findings");
  ts_gui_wait_for ("No problems found");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/findings-sidebar/warning", test_warning);
  g_test_add_func ("/findings-sidebar/healthy", test_healthy);
  return ts_gui_run_tests ();
}
