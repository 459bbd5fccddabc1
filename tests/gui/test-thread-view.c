/* Following threads on the timeline. The answers are those of the workloads' README. */
#include "gui/driver/timeline.h"

#define LEFT_BUTTON 1
#define RIGHT_BUTTON 3
#define BLACK_HOLE 0x35323e
#define MVAR 0xf5b0b7
#define SELECTED 0x14287d

static TsGuiPoint
on_row (const char *name, double fraction)
{
  return ts_gui_point (ts_gui_track (name, 0, 1), fraction, 0.5);
}

static void
test_who_holds_up_the_readers (void)
{
  ts_gui_open_corpus ("ghc-9.0/blackhole.eventlog");
  ts_gui_click ("[toggle button] Thread view");
  ts_gui_wait_for_fill (ts_gui_track ("reader-2", 0.6, 0.8), BLACK_HOLE, 0.7, 1);
  ts_gui_wait_until_gone ("Timeline > HEC 0");
  ts_gui_click_at (on_row ("reader-2", 0.5), RIGHT_BUTTON);
  ts_gui_click ("[menu item] Go to the Thread It Waited For");
  ts_gui_wait_for ("[label] Cursor at * · owner (thread 6)");

  ts_gui_key ("t");
  ts_gui_wait_until_gone ("Timeline > reader-2");
  ts_gui_wait_until (ts_gui_column_share (ts_gui_run_bar ("HEC 0", 0, 1), SELECTED)
                         + ts_gui_column_share (ts_gui_run_bar ("HEC 1", 0, 1), SELECTED)
                     > 0.85);
  ts_gui_key ("r");
  ts_gui_wait_for ("Timeline > owner");
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("[label] Cursor at * · owner*");
  ts_gui_quit ();
}

/* The workers take turns, so the same one always wakes worker-2. */
static void
test_who_woke_the_worker (void)
{
  ts_gui_open_corpus ("ghc-9.0/mvar-contention.eventlog");
  ts_gui_key ("t");
  ts_gui_wait_for_fill (ts_gui_track ("worker-2", 0.1, 0.9), MVAR, 0.5, 0.8);
  ts_gui_click_at (on_row ("worker-2", 0.5), LEFT_BUTTON);
  ts_gui_wait_for ("[label] Cursor at * · worker-2 (thread 7)");

  /* Without its row, its history has to be read. */
  ts_gui_key ("t y");
  ts_gui_wait_for ("[label] Cursor at * · worker-3 (thread 8)");
  ts_gui_wait_for ("Timeline > worker-3");
  ts_gui_quit ();
}

static void
test_the_log_cannot_tell (void)
{
  ts_gui_open_corpus ("ghc-9.0/deadlock.eventlog");
  ts_gui_key ("t");
  ts_gui_wait_for_fill (ts_gui_track ("a-then-b", 0.7, 0.9), MVAR, 0.7, 1);
  ts_gui_click_at (on_row ("a-then-b", 0.8), LEFT_BUTTON);
  ts_gui_wait_for ("[label] Cursor at * a-then-b (thread *)");
  ts_gui_key ("y");
  ts_gui_wait_for ("[label] The log cannot tell which thread a-then-b (thread *) waited for.");
  ts_gui_quit ();
}

static void
test_grouping (void)
{
  ts_gui_open_corpus ("ghc-9.0/many-threads.eventlog");
  ts_gui_key ("t");
  ts_gui_wait_for ("Timeline > job-#");
  ts_gui_click ("[toggle button] Group threads");
  ts_gui_click ("Expression to group by");
  ts_gui_type ("(job|manager");
  ts_gui_key ("Return");
  ts_gui_wait_for ("[label] Error while compiling*");
  ts_gui_type (")");
  ts_gui_key ("Return");
  ts_gui_wait_for ("Timeline > Manager");
  ts_gui_wait_for ("Timeline > Other threads");
  ts_gui_wait_until (ts_gui_column_share (ts_gui_track ("job", 0.3, 0.9), TS_GUI_GREEN) > 0.3);
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/thread-view/who-holds-up-the-readers", test_who_holds_up_the_readers);
  g_test_add_func ("/thread-view/who-woke-the-worker", test_who_woke_the_worker);
  g_test_add_func ("/thread-view/the-log-cannot-tell", test_the_log_cannot_tell);
  g_test_add_func ("/thread-view/grouping", test_grouping);
  return ts_gui_run_tests ();
}
