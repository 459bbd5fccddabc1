/* Moving about the timeline. The log lasts a second, and its threads run through the first half. */
#include <math.h>

#include "base/time.h"
#include "gui/driver/logs.h"
#include "gui/driver/timeline.h"

#define LEFT_BUTTON 1
#define MIDDLE_BUTTON 2

/* About three pixels of the whole run. */
#define SLACK 0.003

/* Is the first time that @pattern finds in @text about so many @seconds? */
static gboolean
tells_time (const char *text, const char *pattern, double seconds)
{
  g_auto (GStrv) parts = g_regex_split_simple (pattern, text, 0, 0);
  g_auto (GStrv) digits = NULL;
  g_autofree char *bare = NULL;
  TsTime time;

  g_assert_cmpuint (g_strv_length (parts), >, 1);
  digits = g_regex_split_simple ("[\\p{Z},]", parts[1], 0, 0);
  bare = g_strjoinv ("", digits);
  g_assert_true (ts_time_parse (bare, &time, NULL));
  return ts_gui_is_between ((double) time / 1e9, seconds - SLACK, seconds + SLACK);
}

static gboolean
shows_range (double start, double end)
{
  g_autofree char *range = ts_gui_description ("Timeline");

  return tells_time (range, "From (.*) to", start) && tells_time (range, " to (.*)", end);
}

static gboolean
status_tells (const char *label, const char *pattern, double seconds)
{
  g_autofree char *text = ts_gui_text (label);

  return tells_time (text, pattern, seconds);
}

#define wait_for_cursor(seconds)                                                                   \
  ts_gui_wait_until (status_tells ("[label] Cursor at *", "at ([^·\n]*)", seconds))
#define wait_for_selected(seconds)                                                                 \
  ts_gui_wait_until (status_tells ("[label] * selected", "([^·]*) selected", seconds))

/* Both in words and in pixels. */
static void
wait_for_view (double start, double end)
{
  double running = CLAMP ((0.5 - start) / (end - start), 0, 1);

  ts_gui_wait_until (shows_range (start, end));
  ts_gui_move_to ((TsGuiPoint){ 0, 0 });
  ts_gui_wait_until (
      ts_gui_is_between (ts_gui_column_share (ts_gui_run_bar ("HEC 0", 0, 1), TS_GUI_GREEN),
                         running - 0.02, running + 0.02));
}

static TsGuiPoint
across (double fraction)
{
  return ts_gui_point (ts_gui_run_bar ("HEC 1", 0, 1), fraction, 0.5);
}

static void
open_log (void)
{
  g_autofree char *path = ts_gui_log_save ("run.eventlog", 2);

  ts_gui_open (path);
  wait_for_view (0, 1);
}

static void
test_keys (void)
{
  open_log ();
  ts_gui_key ("plus");
  wait_for_view (0.25, 0.75);
  ts_gui_key ("plus");
  wait_for_view (0.375, 0.625);
  ts_gui_key ("Right");
  wait_for_view (0.5, 0.75);
  ts_gui_key ("Home");
  wait_for_view (0, 0.25);
  ts_gui_key ("End");
  wait_for_view (0.75, 1);
  ts_gui_key ("Left Left minus");
  wait_for_view (0.375, 0.875);
  ts_gui_key ("0");
  wait_for_view (0, 1);
  ts_gui_key ("alt+Left");
  wait_for_view (0.375, 0.875);
  ts_gui_key ("alt+Right");
  wait_for_view (0, 1);
  ts_gui_quit ();
}

static void
test_buttons (void)
{
  open_log ();
  ts_gui_click ("[push button] Zoom in");
  wait_for_view (0.25, 0.75);
  ts_gui_click ("[push button] Zoom out");
  wait_for_view (0, 1);
  ts_gui_click ("[push button] Zoom in");
  wait_for_view (0.25, 0.75);
  ts_gui_click ("[push button] Fit whole run");
  wait_for_view (0, 1);
  ts_gui_quit ();
}

/* The time under the pointer stays there. Each notch zooms by 1.4. */
static void
test_wheel (void)
{
  double length = 1 / pow (1.4, 3);

  open_log ();
  ts_gui_wheel (across (0.4), -3, "ctrl");
  wait_for_view (0.4 - 0.4 * length, 0.4 + 0.6 * length);
  ts_gui_wheel (across (0.4), 4, "ctrl");
  wait_for_view (0, 1);
  ts_gui_quit ();
}

static void
test_middle_drag (void)
{
  open_log ();
  ts_gui_key ("plus");
  wait_for_view (0.25, 0.75);
  ts_gui_drag (across (0.6), across (0.4), MIDDLE_BUTTON);
  wait_for_view (0.35, 0.85);
  ts_gui_quit ();
}

static void
test_cursor (void)
{
  open_log ();
  ts_gui_click_at (across (0.3), LEFT_BUTTON);
  wait_for_cursor (0.3);
  ts_gui_key ("plus");
  wait_for_view (0.15, 0.65);
  ts_gui_key ("c");
  wait_for_view (0.05, 0.55);
  ts_gui_quit ();
}

static void
test_selection (void)
{
  open_log ();
  ts_gui_drag (across (0.4), across (0.8), LEFT_BUTTON);
  wait_for_selected (0.4);
  ts_gui_wait_for ("[label] Selection · *");

  /* The selection is tinted, and nothing else. */
  ts_gui_move_to ((TsGuiPoint){ 0, 0 });
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 0", 0.41, 0.49), TS_GUI_GREEN, 0, 0);
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 0", 0.1, 0.39), TS_GUI_GREEN, 0.95, 1);

  ts_gui_key ("f Escape");
  wait_for_view (0.38, 0.82);
  ts_gui_wait_for ("[label] Whole run*");
  ts_gui_quit ();
}

static void
test_go_to (void)
{
  open_log ();
  ts_gui_key ("ctrl+g");
  ts_gui_wait_until (ts_gui_has_state ("[text] *", ATSPI_STATE_FOCUSED));
  ts_gui_type ("200ms..0.3s");
  ts_gui_key ("Return");
  wait_for_selected (0.1);
  ts_gui_wait_until (shows_range (0.195, 0.305));
  ts_gui_quit ();
}

static void
test_track_toggles (void)
{
  open_log ();
  ts_gui_click ("[radio button] Tracks");
  ts_gui_double_click ("[table cell] HEC 0");
  ts_gui_wait_until_gone ("Timeline > HEC 0");
  ts_gui_double_click ("[table cell] Activity");
  ts_gui_wait_until_gone ("Timeline > Activity");
  ts_gui_wait_for ("Timeline > HEC 1");
  ts_gui_double_click ("[table cell] HEC 0");
  wait_for_view (0, 1);
  ts_gui_quit ();
}

static void
test_rewritten_file (void)
{
  open_log ();
  g_free (ts_gui_log_save ("run.eventlog", 3));
  ts_gui_wait_for ("[info bar] Changed on disk");
  ts_gui_key ("plus");
  wait_for_view (0.25, 0.75);
  g_assert_false (ts_gui_shows ("Timeline > HEC 2"));

  ts_gui_click ("[push button] Reload");
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 2", 0.1, 0.45), TS_GUI_GREEN, 0.9, 1);
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/timeline/keys", test_keys);
  g_test_add_func ("/timeline/buttons", test_buttons);
  g_test_add_func ("/timeline/wheel", test_wheel);
  g_test_add_func ("/timeline/middle-drag", test_middle_drag);
  g_test_add_func ("/timeline/cursor", test_cursor);
  g_test_add_func ("/timeline/selection", test_selection);
  g_test_add_func ("/timeline/go-to", test_go_to);
  g_test_add_func ("/timeline/track-toggles", test_track_toggles);
  g_test_add_func ("/timeline/rewritten-file", test_rewritten_file);
  return ts_gui_run_tests ();
}
