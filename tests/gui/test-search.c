/* The search bar, on a log of one second with five markers among 100,000 user messages. */
#include "gui/driver/timeline.h"
#include "support/log.h"

#define PINK 0xe6007e
#define MARKER_EDGE 0x74789e

static void
open_noisy_log (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, 1, 0, 1);
  for (guint i = 0; i < 100000; i++)
    {
      ts_test_log_event (log, 19, 10 * TS_US * i, "chatter");
      if (i % 20000 == 10000)
        ts_test_log_event (log, 58, 10 * TS_US * i, "phase");
    }
  ts_test_log_event (log, 2, TS_SECOND, 1, TS_STOP_FINISHED, 0);
  ts_test_log_end (log);
  path = ts_test_log_save (log, "noisy.eventlog");
  ts_gui_open (path);
}

/* Is @colour anywhere in the timeline's height, around this share of the run? */
static gboolean
shows_colour_at (guint32 colour, double share)
{
  TsGuiRect place = ts_gui_track ("HEC 0", share - 0.01, share + 0.01);
  TsGuiRect timeline = ts_gui_extents ("Timeline");

  place.y = timeline.y;
  place.height = timeline.height;
  return ts_gui_share (place, colour) > 0;
}

static void
wait_for_five_marks (guint32 colour)
{
  for (int tenth = 1; tenth < 10; tenth++)
    ts_gui_wait_until (shows_colour_at (colour, tenth / 10.0) == tenth % 2);
}

static void
test_markers_among_messages (void)
{
  open_noisy_log ();
  wait_for_five_marks (MARKER_EDGE);
  ts_gui_key ("ctrl+f");
  ts_gui_type ("chatter");
  ts_gui_wait_for ("[label] 100,000 matches");
  wait_for_five_marks (MARKER_EDGE);

  ts_gui_key ("ctrl+a");
  ts_gui_type ("cap=0-1 && (type:marker || !type:marker)");
  ts_gui_wait_for ("[label] 100,007 matches");

  ts_gui_key ("ctrl+a");
  ts_gui_type ("type=marker");
  ts_gui_wait_for ("[label] 5 matches");
  wait_for_five_marks (PINK);
  ts_gui_key ("Return Return");
  ts_gui_wait_for ("[label] 2 of 5");
  ts_gui_wait_for ("[label] Cursor at 300*ms*");
  ts_gui_key ("shift+Return shift+Return");
  ts_gui_wait_for ("[label] 5 of 5");
  ts_gui_wait_for ("[label] Cursor at 900*ms*");
  ts_gui_click ("[push button] Next match");
  ts_gui_wait_for ("[label] 1 of 5");

  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("Query");
  ts_gui_wait_until (!shows_colour_at (PINK, 0.5));
  ts_gui_quit ();
}

static void
test_mistake_and_reload (void)
{
  open_noisy_log ();
  ts_gui_click ("[toggle button] Search");
  ts_gui_wait_for ("Query");
  ts_gui_type ("phase colour=red");
  ts_gui_wait_for ("[label] At character 7: There is no field*");
  ts_gui_key ("ctrl+a");
  ts_gui_type ("phase");
  ts_gui_key ("Return");
  ts_gui_wait_for ("[label] 1 of 5");
  ts_gui_key ("F5");
  ts_gui_wait_for ("[label] 5 matches");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/search/markers-among-messages", test_markers_among_messages);
  g_test_add_func ("/search/mistake-and-reload", test_mistake_and_reload);
  return ts_gui_run_tests ();
}
