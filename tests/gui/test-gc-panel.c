/* The GC panel on a program whose collections wait for a thread that does not allocate. The figures
 * are those of the workloads' README and of +RTS -s. */
#include "gui/driver/driver.h"

static void
test_who_holds_up_the_collector (void)
{
  ts_gui_open_corpus ("ghc-9.0/gc-sync.eventlog");
  ts_gui_click ("[page tab] GC");
  ts_gui_wait_for ("16 pauses");
  ts_gui_wait_for ("Pause: *Wait: *max 177 ms*");
  ts_gui_wait_for ("List of pauses > spinner");

  ts_gui_click ("Pause lengths");
  ts_gui_key ("End Return");
  ts_gui_wait_until (ts_gui_has_state ("List of pauses > 4.* ms", ATSPI_STATE_SELECTED));

  ts_gui_double_click ("List of pauses > 4.* ms");
  ts_gui_wait_for ("Details pane > Waited for: spinner*");
  ts_gui_key ("Escape");

  ts_gui_click ("[radio button] Utilisation");
  ts_gui_wait_for ("Utilisation by window > 1.00 ms");
  ts_gui_click_at (ts_gui_point (ts_gui_extents ("Utilisation curve"), 0.05, 0.5), 1);
  ts_gui_wait_until (ts_gui_has_state ("Utilisation by window > 1.00 ms", ATSPI_STATE_SELECTED));

  ts_gui_click ("[radio button] Latency");
  ts_gui_click ("Longest waits > allocator");
  ts_gui_click ("[page tab] Threads");
  ts_gui_wait_for ("allocator (thread *) *wait*");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/gc-panel/who-holds-up-the-collector", test_who_holds_up_the_collector);
  return ts_gui_run_tests ();
}
