/* Arranging rows and filtering, in the real window. */
#include "gui/driver/timeline.h"

static TsGuiPoint
name_of (const char *track)
{
  TsGuiRect plot = ts_gui_track (track, 0, 1);

  return (TsGuiPoint){ plot.x - 30, plot.y + plot.height / 2 };
}

static void
test_arrange (void)
{
  TsGuiRect plot;

  ts_gui_open_corpus ("ghc-9.0/gc-sync.eventlog");
  ts_gui_drag (name_of ("HEC 1"), name_of ("HEC 0"), 1);
  ts_gui_wait_until (name_of ("HEC 1").y < name_of ("HEC 0").y);

  ts_gui_click_at (name_of ("Memory"), 3);
  ts_gui_click ("*Pin to the Top");
  ts_gui_wait_until (name_of ("Memory").y < name_of ("Activity").y);

  plot = ts_gui_track ("Memory", 0, 1);
  ts_gui_drag ((TsGuiPoint){ plot.x - 30, plot.y + plot.height },
               (TsGuiPoint){ plot.x - 30, plot.y + plot.height + 60 }, 1);
  ts_gui_wait_until (ts_gui_track ("Memory", 0, 1).height == plot.height + 60);

  ts_gui_click ("[push button] Reset the tracks");
  ts_gui_wait_until (name_of ("Memory").y > name_of ("HEC 1").y
                     && name_of ("HEC 1").y > name_of ("HEC 0").y);
  ts_gui_quit ();
}

/* "spinner" has capability 1 to itself. */
static void
test_filter (void)
{
  ts_gui_open_corpus ("ghc-9.0/gc-sync.eventlog");
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 1", 0.1, 0.8), TS_GUI_GREEN, 0.6, 1);
  ts_gui_click ("[toggle button] Filter");
  ts_gui_click ("Threads to show");
  ts_gui_type ("nobody");
  ts_gui_wait_for ("No thread’s label matches “nobody”");
  ts_gui_key ("ctrl+a");
  ts_gui_type ("allocator");
  ts_gui_key ("Return");
  ts_gui_wait_for ("Whole run*only thread allocator*");
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 1", 0.1, 0.8), TS_GUI_GREEN, 0, 0);

  ts_gui_click_at (name_of ("HEC 0"), 3);
  ts_gui_click ("[menu item] Only This Capability");
  ts_gui_wait_until_gone ("Timeline > HEC 1");
  ts_gui_click ("[toggle button] Only HEC 0 · thread allocator");
  ts_gui_click ("[push button] Show All");
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 1", 0.1, 0.8), TS_GUI_GREEN, 0.6, 1);
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/rows/arrange", test_arrange);
  g_test_add_func ("/rows/filter", test_filter);
  return ts_gui_run_tests ();
}
