/* The panels under the timeline, and the list that all their tables use. */
#include "gui/driver/driver.h"
#include "support/log.h"

#define start_fixture(...)                                                                         \
  ts_gui_start_argv ((const char *const[]){ TS_VIEWS_FIXTURE, __VA_ARGS__, NULL })

static void
start_on_corpus (const char *name)
{
  g_autofree char *path = ts_test_corpus_path (name);

  start_fixture ("slow", path);
}

/* The figures are those of the .stats file beside the log. */
static void
test_summary (void)
{
  start_on_corpus ("ghc-9.0/healthy.eventlog");
  ts_gui_wait_for ("Whole run*");
  ts_gui_wait_for ("Heap > 128 MB");
  ts_gui_wait_for ("Garbage collection > 16");
  ts_gui_key ("Page_Down Page_Down");
  ts_gui_wait_for ("Selection · * to 20.0* ms");
  ts_gui_wait_until_gone ("Heap > 128 MB");
  ts_gui_key ("Home");
  ts_gui_wait_for ("Heap > 128 MB");
  ts_gui_click ("[page tab] Process");
  ts_gui_wait_for ("Process > GHC-9.0.2 *");
  ts_gui_wait_for ("Process > ./healthy +RTS -N2 *");
  ts_gui_quit ();
}

/* The longest pause of space-leak is far shorter than its run, and it makes no sparks. */
static void
test_leading_figures (void)
{
  g_autofree char *whole = NULL;
  g_autofree char *zoomed = NULL;

  ts_gui_open_corpus ("ghc-9.0/space-leak.eventlog");
  ts_gui_wait_for ("[push button] Allocation rate: *B/s");
  g_assert_false (ts_gui_shows ("Figures > Sparks*"));
  whole = ts_gui_description ("Timeline");
  ts_gui_click ("[push button] Maximum residency: 12.4 MB");
  ts_gui_wait_for ("Cursor at *");
  ts_gui_click ("[push button] Capability time in GC: *");
  ts_gui_wait_until (ts_gui_has_state ("[page tab] GC", ATSPI_STATE_SELECTED));
  ts_gui_click ("[page tab] Summary");
  ts_gui_click ("[push button] Longest pause: *");
  ts_gui_wait_for ("Generation 1 collection*");
  ts_gui_wait_until (
      (g_free (zoomed), zoomed = ts_gui_description ("Timeline"), !g_str_equal (zoomed, whole)));
  ts_gui_quit ();
}

/* The threads of this run wait on MVars, and never in STM or a foreign call. */
static void
test_blank_columns (void)
{
  ts_gui_open_corpus ("ghc-9.0/single.eventlog");
  ts_gui_click ("[page tab] Threads");
  ts_gui_click ("[table cell] ping");
  ts_gui_wait_for ("[table column header] GC"); /* it comes after Foreign */
  g_assert_false (ts_gui_shows ("[table column header] Foreign"));
  ts_gui_key ("Menu");
  ts_gui_click ("All Columns in Full");
  ts_gui_wait_for ("[table column header] Foreign");
  ts_gui_quit ();
}

static void
test_not_recorded (void)
{
  start_on_corpus ("ghc-9.0/time-profile.eventlog");
  ts_gui_wait_for ("Flame graph"); /* a log with only a profile opens on that panel */
  ts_gui_click ("[page tab] Summary");
  ts_gui_wait_for ("Whole run*+RTS -l*");
  ts_gui_wait_for ("Garbage collection > not recorded");
  g_assert_false (ts_gui_shows ("Garbage collection > 0*"));
  g_assert_false (ts_gui_shows ("Heap > 0*"));
  ts_gui_quit ();
}

static void
test_process (void)
{
  ts_gui_open_corpus ("ghc-9.0/killed.eventlog");
  ts_gui_wait_for ("Run, until the log was cut short*");
  ts_gui_click ("[page tab] Process");
  ts_gui_wait_for ("Process > not recorded");
  ts_gui_wait_for ("[table] Problems in the log");
  g_assert_false (ts_gui_shows ("Environment"));
  ts_gui_quit ();
}

static void
test_environment (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new_bare ();
  g_autofree char *path = NULL;

  ts_test_log_header_with (log, 31, TS_TEST_VARIABLE);
  ts_test_log_block (log, 0xffff, 1);
  ts_test_log_event_as (log, 31, 2, "v4ss", 0, "TOKEN=<secret>", "LANG=C");
  ts_test_log_end (log);
  path = ts_test_log_save (log, "environment.eventlog");
  start_fixture ("slow", path);
  ts_gui_click ("[page tab] Process");
  ts_gui_wait_for ("[toggle button] Environment");
  g_assert_false (ts_gui_shows ("TOKEN=*"));
  ts_gui_click_at (ts_gui_point (ts_gui_extents ("[toggle button] Environment"), 0.05, 0.5), 1);
  ts_gui_wait_for ("TOKEN=<secret>");
  ts_gui_quit ();
}

static void
test_superseding (void)
{
  start_fixture ("slow", TS_TEST_EXAMPLE);
  ts_gui_click ("[page tab] Slow");
  ts_gui_wait_for ("Build the program with -ticky, and run it with +RTS -lT.");
  ts_gui_key ("shift+Tab Right");
  ts_gui_wait_for ("Computing");
  ts_gui_key ("Right");
  ts_gui_wait_for ("computed 2 ms");
  ts_gui_wait_until_gone ("Computing");

  /* A held key changes the selection much faster than jobs finish. */
  ts_gui_xdotool ("keydown Page_Down");
  ts_gui_wait_until_gone ("computed 2 ms");
  ts_gui_xdotool ("keyup Page_Down");
  ts_gui_quit ();
}

static void
test_long_list (void)
{
  start_fixture ("list");
  ts_gui_click ("row 95000000");
  ts_gui_key ("shift+Down ctrl+Down ctrl+Down ctrl+space ctrl+c Return");
  ts_gui_wait_for ("activated 95000003, copied 95,000,000\\trow 95000000\\n"
                   "95,000,001\\trow 95000001\\n95,000,003\\trow 95000003\\n");
  ts_gui_key ("End");
  ts_gui_wait_until (ts_gui_has_state ("row 99999999", ATSPI_STATE_SELECTED));
  ts_gui_key ("Home");
  ts_gui_wait_for ("row 0");
  ts_gui_wheel (ts_gui_point (ts_gui_extents ("[table] Rows"), 0.5, 0.5), 10, NULL);
  ts_gui_wait_until_gone ("row 0");
  ts_gui_key ("Down Menu");
  ts_gui_click ("[menu item] Copy");
  ts_gui_double_click ("row 3");
  ts_gui_wait_for ("activated 3, copied 1\\trow 1\\n");
  ts_gui_key ("ctrl+a ctrl+c");
  ts_gui_wait_for ("Nothing was copied.*");
  ts_gui_click ("[push button] Close");
  ts_gui_wait_until_gone ("Nothing was copied.*");
  ts_gui_click ("row 3");
  ts_gui_wait_until (!ts_gui_has_state ("row 4", ATSPI_STATE_SELECTED));
  ts_gui_quit ();
}

static void
test_sorting (void)
{
  start_fixture ("table");
  ts_gui_click ("[table column header] Share");
  ts_gui_click ("[table cell] 999998");
  ts_gui_wait_for ("focused id 999998");
  ts_gui_click ("[table column header] Name");
  ts_gui_click ("[table cell] <b>&");
  ts_gui_wait_for ("focused id 777777");
  ts_gui_key ("Up Return");
  ts_gui_wait_until_gone ("[table cell] <b>&");
  ts_gui_key ("Return");
  ts_gui_wait_for ("[table cell] 999999");
  ts_gui_quit ();
}

/* The main thread evaluates the one large chunk, so no number of cores beats the run's 1.25 s. */
static void
test_path (void)
{
  ts_gui_open_corpus ("ghc-9.0/imbalance.eventlog");
  ts_gui_click ("[page tab] Path");
  ts_gui_wait_for ("Work 1.5* s · longest chain 1.2* s*");
  ts_gui_wait_for ("Threads on the critical path > main");
  ts_gui_click ("[radio button] Prediction");
  ts_gui_wait_for ("Time to expect > 1.25 s");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/panels/summary", test_summary);
  g_test_add_func ("/panels/leading-figures", test_leading_figures);
  g_test_add_func ("/panels/blank-columns", test_blank_columns);
  g_test_add_func ("/panels/not-recorded", test_not_recorded);
  g_test_add_func ("/panels/path", test_path);
  g_test_add_func ("/panels/process", test_process);
  g_test_add_func ("/panels/environment", test_environment);
  g_test_add_func ("/panels/superseding", test_superseding);
  g_test_add_func ("/panels/long-list", test_long_list);
  g_test_add_func ("/panels/sorting", test_sorting);
  return ts_gui_run_tests ();
}
