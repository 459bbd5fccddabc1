/* Two runs in one window. The figures are those of before.stats and after.stats. */
#include "gui/driver/driver.h"

static gboolean
is_viewing (const char *timeline, const char *pattern)
{
  g_autofree char *view = ts_gui_description (timeline);

  return g_pattern_match_simple (pattern, view);
}

static gboolean
have_same_view (void)
{
  g_autofree char *view = ts_gui_description ("Timeline");
  g_autofree char *range = g_strconcat ("*", strstr (view, "From "), NULL);

  return is_viewing ("Second timeline", range);
}

static void
test_two_runs (void)
{
  g_autofree char *before = ts_test_corpus_path ("ghc-9.0/before.eventlog");
  g_autofree char *after = ts_test_corpus_path ("ghc-9.0/after.eventlog");

  ts_gui_start ("--compare", after, before);
  ts_gui_wait_for ("Before: after.eventlog*");
  ts_gui_wait_for ("Differences > Elapsed");
  /* The view covers the longer run, though that is not the window's own. */
  ts_gui_wait_until (is_viewing ("Timeline", "*From 0* to 38*") && have_same_view ());

  ts_gui_click ("[push button] Swap");
  ts_gui_wait_for ("Before: before.eventlog*");
  ts_gui_wait_for ("Differences > -180 ms");
  ts_gui_wait_for ("1.9* times faster, with * less in GC");
  ts_gui_wait_for ("Differences > better");
  ts_gui_wait_for ("Second timeline > HEC 0");
  g_assert_false (ts_gui_shows ("Timeline > Memory") || ts_gui_shows ("Second timeline > Memory"));
  ts_gui_click ("[radio button] Findings");
  ts_gui_wait_for ("After: after.eventlog");

  ts_gui_click ("Second timeline");
  ts_gui_wait_for ("Cursor at *");
  ts_gui_key ("plus");
  ts_gui_wait_until (!is_viewing ("Timeline", "*From 0* to 38*") && have_same_view ());

  ts_gui_click ("Close this run");
  ts_gui_wait_until_gone ("Second timeline");
  ts_gui_wait_until_gone ("[page tab] Compare");
  ts_gui_wait_for ("Timeline > Memory");
  ts_gui_quit ();
}

/* The marker "start" is at 245.417398 ms in the first run, and 160.219801 ms in the second. */
static void
test_aligning (void)
{
  g_autofree char *before = ts_test_corpus_path ("ghc-9.0/time-profile.eventlog");
  g_autofree char *after = ts_test_corpus_path ("ghc-9.0/time-profile-threaded.eventlog");

  ts_gui_start ("--compare", before, after);
  ts_gui_wait_for ("Differences > Elapsed");
  ts_gui_key ("alt+a");
  /* The markers are listed only once a worker has found them. */
  ts_gui_wait_until (is_viewing ("Timeline", "*From 85.197*") || (ts_gui_key ("Home Down"), FALSE));
  ts_gui_wait_until (is_viewing ("Second timeline", "*From 0*"));
  ts_gui_quit ();
}

static void
test_choosing (void)
{
  g_autofree char *junk = ts_test_write ("junk.eventlog", "not a log", -1);

  ts_gui_expect_file_chooser ();
  ts_gui_open (TS_TEST_EXAMPLE);
  ts_gui_key ("ctrl+shift+o");
  ts_gui_choose_file (junk);
  ts_gui_wait_for ("Could not compare with “junk.eventlog”");
  ts_gui_wait_until_gone ("Second timeline");
  ts_gui_key ("ctrl+shift+o");
  ts_gui_choose_file (TS_TEST_EXAMPLE);
  ts_gui_wait_for ("Differences > 0.0%");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/comparing/two-runs", test_two_runs);
  g_test_add_func ("/comparing/aligning", test_aligning);
  g_test_add_func ("/comparing/choosing", test_choosing);
  return ts_gui_run_tests ();
}
