/* The Details tab, on a program whose collections wait for a thread that does not allocate. The
 * figures are those of the workloads' README. */
#include "gui/driver/timeline.h"

#define LOG "ghc-9.0/gc-sync.eventlog"
#define IN_PANE(pattern) ("Details pane > " pattern)

/* Clicks the wait for the first long collection. */
static void
click_pause (void)
{
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 1", 0.3, 0.4), TS_GUI_GREEN, 0.8, 1);
  ts_gui_click_at (ts_gui_point (ts_gui_extents ("Timeline > HEC 0"), 0.1, 0.6), 1);
  ts_gui_wait_for (IN_PANE ("Generation 0 collection"));
}

static void
test_click_and_follow_links (void)
{
  TsGuiRect before, after;

  ts_gui_open_corpus (LOG);
  ts_gui_click ("[page tab] GC");
  ts_gui_wait_for ("16 pauses");
  before = ts_gui_extents ("Timeline");
  click_pause ();
  after = ts_gui_extents ("Timeline");
  g_assert_cmpmem (&before, sizeof before, &after, sizeof after);
  ts_gui_audit ("Details pane");

  ts_gui_click (IN_PANE ("[push button] Longest"));
  ts_gui_wait_for (IN_PANE ("of which waiting to start: 177 ms"));
  ts_gui_click (IN_PANE ("[push button] Waited for: spinner*"));
  ts_gui_wait_for (IN_PANE ("Lifetime: *"));
  ts_gui_click (IN_PANE ("[push button] Back"));
  ts_gui_click (IN_PANE ("[push button] End: 525.*"));
  ts_gui_wait_for ("[label] Cursor at 525.*");
  ts_gui_click (IN_PANE ("[push button] Finding: *"));
  ts_gui_wait_until (ts_gui_has_state ("[radio button] Findings", ATSPI_STATE_CHECKED));
  ts_gui_click (IN_PANE ("[push button] Its Events"));
  ts_gui_wait_for ("* events · in the selection");
  ts_gui_key ("Escape");
  ts_gui_wait_for ("16 pauses");
  ts_gui_wait_until_gone ("[page tab] Details");
  ts_gui_quit ();
}

static gboolean
is_described (const char *pattern)
{
  g_autofree char *description = ts_gui_description ("Timeline");

  return g_pattern_match_simple (pattern, description);
}

static void
test_keys (void)
{
  ts_gui_open_corpus (LOG);
  ts_gui_wait_until (is_described ("Used 1.1 of 2 capabilities in the whole run*From 0*"));
  click_pause ();
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("[page tab] Details");
  ts_gui_key ("Return");
  ts_gui_wait_for (IN_PANE ("Stopped the program for: 159 ms"));
  ts_gui_key ("period");
  ts_gui_wait_for (IN_PANE ("Stopped the program for: 124 ms"));
  ts_gui_key ("BackSpace");
  ts_gui_wait_for (IN_PANE ("Stopped the program for: 159 ms"));
  ts_gui_key ("shift+BackSpace");
  ts_gui_wait_for (IN_PANE ("Stopped the program for: 124 ms"));

  /* In an entry these keys are text. */
  ts_gui_key ("slash");
  ts_gui_type ("m/?.");
  ts_gui_wait_for ("[text] m/?.");
  ts_gui_key ("Escape");
  ts_gui_wait_until (ts_gui_has_state ("Timeline", ATSPI_STATE_FOCUSED));
  ts_gui_key ("question");
  ts_gui_wait_for ("Keyboard shortcuts");
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("Keyboard shortcuts");
  ts_gui_quit ();
}

static void
test_second_run (void)
{
  g_autofree char *path = ts_test_corpus_path (LOG);

  ts_gui_start ("--compare", path, path);
  ts_gui_wait_for ("Second timeline > HEC 1");
  ts_gui_wait_for_fill (
      ts_gui_part (ts_gui_extents ("Second timeline > HEC 1"), 0.3, 0.4, 0.4, 0.7), TS_GUI_GREEN,
      0.8, 1);
  ts_gui_click_at (ts_gui_point (ts_gui_extents ("Second timeline > HEC 1"), 0.1, 0.6), 1);
  ts_gui_wait_for (IN_PANE ("Thread: spinner*"));
  ts_gui_command ("Close Comparison");
  ts_gui_wait_until_gone ("[page tab] Details");
  click_pause ();
  ts_gui_key ("F5");
  ts_gui_wait_until_gone ("[page tab] Details");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/details-pane/click-and-follow-links", test_click_and_follow_links);
  g_test_add_func ("/details-pane/keys", test_keys);
  g_test_add_func ("/details-pane/second-run", test_second_run);
  return ts_gui_run_tests ();
}
