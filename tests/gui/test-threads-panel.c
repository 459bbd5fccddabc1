/* Questions about threads, answered in the window. The answers are those of the workloads' README
 * and of ghc-events. */
#include "gui/driver/driver.h"

static void
open_panel (const char *name)
{
  ts_gui_open_corpus (name);
  ts_gui_click ("[page tab] Threads");
  ts_gui_wait_for ("Who waited for whom*");
}

static void
find (const char *text, const char *count)
{
  ts_gui_click ("Find threads");
  ts_gui_key ("ctrl+a");
  ts_gui_type (text);
  ts_gui_wait_for (count);
}

static void
test_who_holds_up_the_readers (void)
{
  open_panel ("ghc-9.0/blackhole.eventlog");
  ts_gui_wait_for ("Waits > reader-#");
  find ("READER", "3 threads");
  for (guint i = 1; i <= 3; i++)
    {
      g_autofree char *row = g_strdup_printf ("Time by thread > reader-%u", i);
      g_autofree char *heading = g_strdup_printf ("reader-%u (thread %u) waited * ms*", i, 6 + i);

      ts_gui_click (row);
      ts_gui_wait_for (heading);
      ts_gui_wait_for ("Waits > Black hole");
      ts_gui_wait_for ("Waits > owned by owner (thread 6)");
    }
  ts_gui_click ("[push button] Go to Owner");
  ts_gui_wait_for ("owner (thread 6) did not wait");
  find ("6", "1 thread");
  ts_gui_wait_until (ts_gui_has_state ("Time by thread > owner", ATSPI_STATE_SELECTED));
  ts_gui_quit ();
}

static void
test_who_wakes_a_worker (void)
{
  open_panel ("ghc-9.0/mvar-contention.eventlog");
  find ("worker", "4 threads");
  ts_gui_double_click ("Time by thread > worker-2");
  ts_gui_wait_for ("Details pane > worker-2 (thread 7)");
  ts_gui_key ("Escape");
  ts_gui_wait_for ("worker-2 (thread 7) waited 753 ms (99.1 µs of it stopped by GC) in 125 waits");
  ts_gui_wait_for ("Timeline > worker-2*");
  ts_gui_click ("Waits > woken by worker-3 (thread 8)");
  ts_gui_click ("[push button] Go to Waker");
  ts_gui_wait_for ("worker-3 (thread 8) waited *");
  ts_gui_wait_for ("Timeline > worker-3*");
  ts_gui_wait_until (ts_gui_has_state ("Time by thread > worker-3", ATSPI_STATE_SELECTED));
  ts_gui_quit ();
}

static void
test_groups (void)
{
  open_panel ("ghc-9.0/many-threads.eventlog");
  find ("job", "5,000 threads");
  ts_gui_click ("[check box] Group");
  ts_gui_wait_for ("Time by thread > job-#");
  ts_gui_click ("Group by regular expression");
  ts_gui_type ("-(.");
  ts_gui_wait_for ("Invalid pattern");
  ts_gui_type (")");
  ts_gui_wait_for ("9 groups");
  ts_gui_double_click ("Time by thread > 1,111");
  ts_gui_wait_for ("1,111 threads");
  ts_gui_click ("[push button] All Groups");
  ts_gui_wait_for ("9 groups");
  ts_gui_quit ();
}

static void
test_columns_unfold (void)
{
  open_panel ("ghc-9.0/blackhole.eventlog");
  ts_gui_click ("Time by thread > Show * more columns");
  ts_gui_wait_until_gone ("Time by thread > Show * more columns");
  ts_gui_click ("Time by thread > reader-1");
  ts_gui_key ("Menu f");
  ts_gui_wait_for ("Time by thread > Show * more columns");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/threads-panel/who-holds-up-the-readers", test_who_holds_up_the_readers);
  g_test_add_func ("/threads-panel/who-wakes-a-worker", test_who_wakes_a_worker);
  g_test_add_func ("/threads-panel/groups", test_groups);
  g_test_add_func ("/threads-panel/columns-unfold", test_columns_unfold);
  return ts_gui_run_tests ();
}
