/* Watching a log while it is written, in the real window. */
#include <stdio.h>

#include "gui/driver/timeline.h"

static void
append (const char *path, GBytes *log, double from, double to)
{
  double size = (double) g_bytes_get_size (log);
  gsize first = (gsize) (from * size);
  gsize length = (gsize) (to * size) - first;
  FILE *file = fopen (path, "ab");

  g_assert_nonnull (file);
  g_assert_cmpuint (fwrite ((const char *) g_bytes_get_data (log, NULL) + first, 1, length, file),
                    ==, length);
  g_assert_no_errno (fclose (file));
}

static gboolean
view_is (const char *pattern)
{
  g_autofree char *view = ts_gui_description ("Timeline");

  return g_pattern_match_simple (pattern, view);
}

/* By the workloads' README, this run flushes as it goes and lasts for 3.17 s. */
static void
test_follow (void)
{
  g_autofree char *source = ts_test_corpus_path ("ghc-9.6/flushed.eventlog");
  g_autofree char *path = ts_test_scratch_path ("growing.eventlog");
  g_autoptr (GBytes) log = source != NULL ? ts_test_read_bytes (source) : NULL;

  if (log == NULL)
    return;
  ts_gui_start ("--follow", path);
  ts_gui_wait_for ("Waiting for “growing.eventlog”*");
  append (path, log, 0, 0.5);
  ts_gui_wait_for ("Watching “growing.eventlog”*");
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 0", 0.1, 0.5), TS_GUI_GREEN, 0.5, 1);
  ts_gui_wait_until (view_is ("From 0* to 1.*s"));

  /* A move ends the following, and the button takes it up again at the new zoom. */
  ts_gui_wait_until (ts_gui_has_state ("[toggle button] Follow", ATSPI_STATE_CHECKED));
  ts_gui_click ("[push button] Zoom in");
  ts_gui_wait_until (!ts_gui_has_state ("[toggle button] Follow", ATSPI_STATE_CHECKED));
  ts_gui_click ("[toggle button] Follow");
  append (path, log, 0.5, 1);
  ts_gui_wait_for ("The run in “growing.eventlog” has ended*");
  ts_gui_wait_until (view_is ("From 2.* to 3.1*s"));
  ts_gui_wait_for ("Whole run · *3.1*");
  ts_gui_click ("[push button] Stop");
  ts_gui_wait_for ("Stopped watching*");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/live/follow", test_follow);
  return ts_gui_run_tests ();
}
