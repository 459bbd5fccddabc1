/* The Profile panel. The figures are those of the workloads' README and of the .prof files. */
#include "gui/driver/driver.h"
#include "support/log.h"

#define GRAPH "[chart] Flame graph"

static gboolean
has_selected (const char *pattern)
{
  g_autofree char *description = ts_gui_description (GRAPH);

  return g_pattern_match_simple (pattern, description);
}

static void
test_flame_graph (void)
{
  ts_gui_open_corpus ("ghc-9.0/time-profile.eventlog");
  ts_gui_wait_for ("1,103 samples (1.10 s)");
  ts_gui_click_at (ts_gui_point (ts_gui_extents (GRAPH), 0.5, 0.02), 1);
  ts_gui_wait_until (ts_gui_has_state (GRAPH, ATSPI_STATE_FOCUSED));
  ts_gui_key ("Down Down Down");
  ts_gui_wait_until (has_selected ("*Total: 694 samples*"));
  ts_gui_key ("Down Down");
  ts_gui_wait_for ("Line 17: 519 samples*");
  ts_gui_key ("Up Up Right");
  ts_gui_wait_until (has_selected ("setup\n*Total: 244 samples*"));
  ts_gui_key ("Return");
  ts_gui_wait_for ("Zoom path > setup");

  /* P selects the phase around the cursor. */
  ts_gui_click_at (ts_gui_point (ts_gui_extents ("[canvas] Timeline"), 0.6, 0.9), 1);
  ts_gui_wait_for ("Cursor at *");
  ts_gui_key ("p");
  ts_gui_wait_for ("695 samples*");
  ts_gui_wait_until_gone ("Zoom path > setup");
  ts_gui_key ("Escape");
  ts_gui_wait_for ("Zoom path > setup");
  ts_gui_click ("Zoom path > all");
  ts_gui_wait_until_gone ("Zoom path > main");

  ts_gui_click ("Find in the flame graph");
  ts_gui_wait_until (ts_gui_has_state ("Find in the flame graph", ATSPI_STATE_FOCUSED));
  ts_gui_type ("HOT");
  ts_gui_wait_for ("Matched 47.1%: 519 samples*");
  ts_gui_click ("Zoom path > all");
  ts_gui_wait_until (ts_gui_has_state (GRAPH, ATSPI_STATE_FOCUSED));
  ts_gui_key ("p");
  ts_gui_wait_for ("Matched 74.7%: 519 samples*");
  ts_gui_quit ();
}

static void
test_prof_file (void)
{
  ts_gui_open (TS_SOURCE_DIR "/tests/cases/profiles/sent.prof");
  ts_gui_wait_for ("995 samples*");
  ts_gui_wait_until_gone ("Timeline");
  ts_gui_key ("plus Right Home");
  ts_gui_click ("[page tab] Profile");
  ts_gui_click ("[radio button] Flat");
  ts_gui_wait_for ("Flat profile > 80.1%");
  ts_gui_quit ();
}

static void
test_trees_and_tables (void)
{
  ts_gui_open_corpus ("ghc-9.0/time-profile-threaded.eventlog");
  ts_gui_click ("[page tab] Profile");
  ts_gui_wait_for ("2,374 samples*");
  ts_gui_click ("[radio button] Call Tree");
  ts_gui_wait_for ("Calls from the top > 65.2%");
  ts_gui_click ("Calls from the top > middle");
  ts_gui_wait_for ("Line 19: 2,005 samples*");
  ts_gui_key ("Left");
  ts_gui_wait_until_gone ("Calls from the top > hot");
  ts_gui_key ("Right");
  ts_gui_wait_for ("Calls from the top > 1,548");

  ts_gui_click ("[radio button] Inverted");
  ts_gui_click ("Calls from the bottom > crunch");
  ts_gui_click ("[radio button] Callers");
  ts_gui_wait_for ("Callers of crunch");
  ts_gui_wait_for ("[table] Callers > 457");
  ts_gui_wait_for ("Callees > crunch.go");
  ts_gui_double_click ("[table] Callers > 1,548");
  ts_gui_wait_for ("Called by hot");

  ts_gui_click ("[radio button] Flat");
  ts_gui_wait_until (ts_gui_has_state ("Flat profile > hot", ATSPI_STATE_SELECTED));
  ts_gui_click ("[check box] With 498 idle, 2 GC");
  ts_gui_wait_for ("2,874 samples*");
  ts_gui_quit ();
}

static void
test_export (void)
{
  g_autofree char *path = ts_test_scratch_path ("stacks.folded");
  g_autofree char *text = NULL;

  ts_gui_expect_file_chooser ();
  ts_gui_open_corpus ("ghc-9.6/flushed.eventlog");
  ts_gui_click ("[page tab] Profile");
  ts_gui_wait_for ("3,125 samples*");
  ts_gui_wait_for ("[check box] With 3 idle, 4 GC, 12 system");
  ts_gui_click ("[toggle button] Export");
  ts_gui_click ("[menu item] Folded Stacks*");
  ts_gui_choose_file (path);
  ts_gui_wait_until (g_file_test (path, G_FILE_TEST_EXISTS));
  text = ts_test_read_text (path);
  g_assert_true (g_regex_match_simple (";hot\\b.* 2352$", text, G_REGEX_MULTILINE, 0));
  g_assert_null (strstr (text, "IDLE"));
  ts_gui_quit ();
}

/* Of ten samples, at 5, 15, 25 ms and so on, three fall in the span. */
static void
test_in_span (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;

  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, TS_EVENT_COST_CENTRE, 1, 1, "work", "Main", "", 0);
  for (TsTime i = 0; i < 10; i++)
    ts_test_log_event_as (log, TS_EVENT_TIME_SAMPLE, (10 * i + 5) * TS_MS, "v4814", 0, TS_U64 (i),
                          1, 1);
  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 0, 1);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 20 * TS_MS, "START request");
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 50 * TS_MS, "STOP request");
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 100 * TS_MS, 1, TS_STOP_FINISHED, 0);
  ts_test_log_end (log);
  ts_gui_open (path = ts_test_log_save (log, "samples.eventlog"));
  ts_gui_click ("[page tab] Profile");
  ts_gui_wait_for ("10 samples*");
  ts_gui_click ("Name of the spans to profile");
  ts_gui_type ("request");
  ts_gui_key ("Return");
  ts_gui_wait_for ("3 samples*");
  ts_gui_key ("BackSpace Return");
  ts_gui_wait_for ("No span has that name");
  ts_gui_quit ();
}

static void
test_no_profile (void)
{
  ts_gui_open (TS_TEST_EXAMPLE);
  ts_gui_click ("[page tab] Profile");
  ts_gui_wait_for ("*record --perf*+RTS -p -l*");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/profile-panel/flame-graph", test_flame_graph);
  g_test_add_func ("/profile-panel/prof-file", test_prof_file);
  g_test_add_func ("/profile-panel/trees-and-tables", test_trees_and_tables);
  g_test_add_func ("/profile-panel/export", test_export);
  g_test_add_func ("/profile-panel/in-span", test_in_span);
  g_test_add_func ("/profile-panel/no-profile", test_no_profile);
  return ts_gui_run_tests ();
}
