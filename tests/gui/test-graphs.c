/* Overlays and the Sparks panel. The figures are from the workloads' README. */
#include "gui/driver/timeline.h"

static double
green_columns (const char *track, double left, double right, double top, double bottom)
{
  return ts_gui_column_share (ts_gui_part (ts_gui_track (track, left, right), 0, 1, top, bottom),
                              TS_GUI_GREEN);
}

/* One capability of two runs for the first 64%, and then both. */
static void
test_overlay_from_menu (void)
{
  ts_gui_open_corpus ("ghc-9.0/serial-phase.eventlog");
  ts_gui_click_at (ts_gui_point (ts_gui_track ("Activity", 0, 1), 0.3, 0.5), 3);
  ts_gui_click ("Overlay With");
  ts_gui_click ("[check menu item] Memory");
  ts_gui_wait_until (green_columns ("Activity + Memory", 0.1, 0.45, 0.4, 0.6) > 0.8);
  ts_gui_wait_until (green_columns ("Activity + Memory", 0.7, 0.95, 0, 0.15) > 0.5);

  ts_gui_click_at (ts_gui_point (ts_gui_track ("Activity + Memory", 0, 1), 0.3, 0.5), 3);
  ts_gui_click ("Overlay With");
  ts_gui_click ("One Series");
  ts_gui_click ("[check menu item] Blocked");
  ts_gui_wait_for ("Timeline > Activity + Memory + Blocked");
  ts_gui_wait_until_gone ("Timeline > Activity + Memory");
  ts_gui_quit ();
}

static void
test_overlay_from_sidebar (void)
{
  ts_gui_open_corpus ("ghc-9.0/healthy.eventlog");
  ts_gui_click ("Overlay Graphs…");
  ts_gui_click ("[check box] Spark pool");
  ts_gui_click ("[check box] Runnable");
  ts_gui_click ("Add Overlay");
  ts_gui_wait_until (ts_gui_column_share (ts_gui_track ("Spark pool + Runnable", 0, 1), TS_GUI_POOL)
                     > 0.6);
  ts_gui_quit ();
}

static void
test_spark_durations (void)
{
  ts_gui_open_corpus ("ghc-9.0/sparks-full.eventlog");
  ts_gui_click ("[page tab] Sparks");
  ts_gui_wait_for ("[table] Sparks by capability");
  ts_gui_wait_for ("8 sparks ran for *");
  ts_gui_wait_until (ts_gui_share (ts_gui_extents ("Spark durations"), TS_GUI_SPARK) > 0.05);
  ts_gui_click_at (ts_gui_point (ts_gui_extents ("Spark durations"), 0.06, 0.5), 1);
  ts_gui_key ("Home");
  ts_gui_wait_for ("* to *: *, taking * in all; the longest took *");
  ts_gui_key ("Return");
  ts_gui_wait_for ("*Cursor*");
  ts_gui_quit ();
}

/* The only spark that runs begins at 45.841 883 ms, on the second of two lines. */
static void
test_longest_spark (void)
{
  g_autofree char *path = ts_test_case_path ("static-N2.eventlog");

  ts_gui_open (path);
  ts_gui_wait_for_fill (ts_gui_track ("Sparks", 0, 0.05), TS_GUI_SPARK, 0, 0);
  ts_gui_wait_for_fill (ts_gui_track ("Sparks", 0.3, 0.9), TS_GUI_SPARK, 0.3, 0.5);
  ts_gui_click ("[page tab] Sparks");
  ts_gui_click ("[radio button] Longest");
  ts_gui_click ("[table] Longest sparks > 0.045 841 883 s");
  ts_gui_wait_for ("*Cursor*45*841*");
  ts_gui_quit ();
}

static void
test_sparks_name_their_flag (void)
{
  ts_gui_open_corpus ("ghc-9.0/sparks-fizzled.eventlog");
  ts_gui_click ("[page tab] Sparks");
  ts_gui_wait_for ("[table] Sparks by capability");
  ts_gui_wait_for ("*+RTS -lf to record each spark’s thread and duration.");
  ts_gui_quit ();

  ts_gui_open_corpus ("ghc-9.0/time-profile.eventlog");
  ts_gui_click ("[page tab] Sparks");
  ts_gui_wait_for ("The log has no spark counters");
  ts_gui_wait_for ("*-threaded*+RTS -l*");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/graphs/overlay-from-menu", test_overlay_from_menu);
  g_test_add_func ("/graphs/overlay-from-sidebar", test_overlay_from_sidebar);
  g_test_add_func ("/graphs/spark-durations", test_spark_durations);
  g_test_add_func ("/graphs/longest-spark", test_longest_spark);
  g_test_add_func ("/graphs/sparks-name-their-flag", test_sparks_name_their_flag);
  return ts_gui_run_tests ();
}
