/* Spans and phases in the window. The figures are those of the workloads' README. */
#include "gui/driver/timeline.h"
#include "support/log.h"

#define SECOND_GROUP_COLOUR 0xc9407f /* of "inner", which only "request" outruns */

static void
test_names_lead_to_the_timeline (void)
{
  ts_gui_open_corpus ("ghc-9.0/spans.eventlog");
  ts_gui_wait_for ("Timeline > Spans*");
  ts_gui_click ("[page tab] Spans");
  ts_gui_wait_for ("request: 10 spans*");
  ts_gui_click ("Spans by name > request");
  ts_gui_key ("Home Down Return"); /* the second largest total */
  ts_gui_wait_for ("outer: 1 span*");
  ts_gui_wait_for ("*185 ms selected*");
  ts_gui_wait_for ("Spans by name > request");
  ts_gui_click ("[radio button] Slowest");
  ts_gui_wait_for ("Slowest spans > 185 ms");
  ts_gui_click ("Timeline");
  ts_gui_wait_until_gone ("*185 ms selected*");
  ts_gui_click ("[page tab] Spans"); /* the click has opened Details */
  ts_gui_wait_for ("Spans by name > request");
  ts_gui_double_click ("Slowest spans > 185 ms");
  ts_gui_wait_for ("*185 ms selected*");
  ts_gui_key ("Escape Escape"); /* the first closes the details, and the second the selection */
  ts_gui_wait_until (ts_gui_column_share (ts_gui_track ("Spans", 0.25, 0.55), SECOND_GROUP_COLOUR)
                     > 0.95);
  ts_gui_quit ();
}

static void
enter_prefix (const char *selector, const char *text)
{
  ts_gui_click (selector);
  ts_gui_key ("ctrl+a");
  ts_gui_type (text);
  ts_gui_key ("Return");
}

static void
test_prefixes_are_remembered (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 1000, 1);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 2000, "begin <b>&");
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, 9000, "end <b>&");
  ts_test_log_end (log);
  path = ts_test_log_save (log, "own.eventlog");
  ts_gui_open (path);
  ts_gui_click ("[page tab] Spans");
  ts_gui_wait_for ("No span starts here*");
  enter_prefix ("Prefix that starts a span", "STOP");
  ts_gui_wait_for ("*must differ");
  enter_prefix ("Prefix that starts a span", "begin");
  enter_prefix ("Prefix that stops a span", "end");
  ts_gui_wait_for ("<b>&: 1 span*");
  ts_gui_wait_for ("Timeline > Spans*");
  ts_gui_quit ();
  ts_gui_open (path);
  ts_gui_wait_for ("Timeline > Spans*");
  ts_gui_quit ();
}

static void
test_groups (void)
{
  g_autofree char *path = ts_test_case_path ("ghc-j2.eventlog.xz");

  ts_gui_open (path);
  ts_gui_click ("[page tab] Spans");
  ts_gui_wait_for ("Simplifier *: 7 spans*");
  ts_gui_click ("[combo box] *");
  ts_gui_click ("[menu item] By Module");
  ts_gui_wait_for ("Shop.Types: 26 spans*");
  ts_gui_click ("[combo box] *");
  ts_gui_click ("[menu item] By Pattern");
  enter_prefix ("Pattern that groups spans", "(");
  ts_gui_wait_for ("Invalid pattern");
  enter_prefix ("Pattern that groups spans", "parser");
  ts_gui_wait_for ("Spans by name > Parser");
  ts_gui_quit ();
}

static void
test_tail (void)
{
  g_autofree char *path = ts_test_case_path ("service/pool.eventlog.xz");

  ts_gui_open (path);
  ts_gui_click ("[page tab] Spans");
  ts_gui_click ("Spans by name > POST /order");
  ts_gui_click ("[radio button] Tail");
  ts_gui_wait_for ("*STM inside “db”*GET /report*");
  ts_gui_wait_for ("Extra time of the slowest spans > *GET /report*");
  ts_gui_quit ();
}

static void
test_next_span_drops_selection (void)
{
  g_autofree char *path = ts_test_case_path ("service/pool.eventlog.xz");

  ts_gui_open (path);
  ts_gui_click ("Sidebar pages > Findings");
  ts_gui_click ("List of findings > * longer than the rest*");
  ts_gui_wait_for ("*ms selected*");
  ts_gui_wait_for ("Span: *");
  ts_gui_click ("[push button] Next");
  ts_gui_wait_until_gone ("*ms selected*");
  ts_gui_quit ();
}

/* The phases of that log last 302, 267 and 248 ms. */
static void
test_phases_are_selected (void)
{
  TsGuiPoint band;

  ts_gui_open (TS_TEST_EXAMPLE);
  ts_gui_click ("[page tab] Phases");
  ts_gui_click ("Phases of the run > build index");
  ts_gui_wait_for ("*267 ms selected*");
  ts_gui_key ("Down");
  ts_gui_wait_for ("*248 ms selected*");
  ts_gui_wait_for ("Phases of the run > read documents");

  /* The band lies just above the first row. */
  band = ts_gui_point (ts_gui_track ("Activity", 0, 1), 0.1, 0);
  band.y -= 10;
  ts_gui_click_at (band, 1);
  ts_gui_key ("p");
  ts_gui_wait_for ("*302 ms selected*");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/spans-panel/next-span-drops-selection", test_next_span_drops_selection);
  g_test_add_func ("/spans-panel/names-lead-to-the-timeline", test_names_lead_to_the_timeline);
  g_test_add_func ("/spans-panel/prefixes-are-remembered", test_prefixes_are_remembered);
  g_test_add_func ("/spans-panel/groups", test_groups);
  g_test_add_func ("/spans-panel/tail", test_tail);
  g_test_add_func ("/spans-panel/phases-are-selected", test_phases_are_selected);
  return ts_gui_run_tests ();
}
