/* What a window remembers of the last one. The driver keeps settings in the case's home folder. */
#include "gui/driver/logs.h"
#include "gui/driver/timeline.h"
#include "support/run.h"

#define TICK_COLOUR 0x3584e4
#define WINDOW "[frame] *ThreadScope"

/* The window manager maximises a program called threadscope, so these have another name. */
static void
start_as (const char *command)
{
  g_autofree char *program = ts_test_scratch_path ("viewer");
  g_autofree char *log = ts_gui_log_save ("run.eventlog", 2);

  g_free (
      ts_test_take_output (ts_test_shell ("$1 \"$2\" \"$3\"", command, TS_TEST_WINDOW, program)));
  ts_gui_start_argv ((const char *[]){ program, log, NULL });
  ts_gui_wait_for ("Timeline > HEC 1");
}

static gboolean
has_size (const char *selector, TsGuiRect size)
{
  TsGuiRect now = ts_gui_extents (selector);

  return now.width == size.width && now.height == size.height;
}

static void
test_geometry (void)
{
  TsGuiRect window;
  TsGuiRect timeline;
  TsGuiPoint handle;

  start_as ("ln -sf");
  ts_gui_xdotool ("getactivewindow windowsize 1000 700 windowmove 0 0");
  ts_gui_wait_until (ts_gui_extents (WINDOW).width < 1100
                     && ts_gui_extents ("Timeline").width < 900);
  timeline = ts_gui_extents ("Timeline");
  handle = (TsGuiPoint){ timeline.x + 300, timeline.y + timeline.height };
  ts_gui_drag (handle, (TsGuiPoint){ handle.x, handle.y + 80 }, 1);
  ts_gui_wait_until (ts_gui_extents ("Timeline").height == timeline.height + 80);
  handle = (TsGuiPoint){ timeline.x - 1, timeline.y + 100 };
  ts_gui_drag (handle, (TsGuiPoint){ handle.x + 70, handle.y }, 1);
  ts_gui_wait_until (ts_gui_extents ("Timeline").width == timeline.width - 70);
  window = ts_gui_extents (WINDOW);
  timeline = ts_gui_extents ("Timeline");
  ts_gui_quit ();

  start_as ("ln -sf");
  ts_gui_wait_until (has_size (WINDOW, window) && has_size ("Timeline", timeline));
  ts_gui_click ("[push button] Maximize");
  ts_gui_wait_until (ts_gui_extents (WINDOW).width == 1280);
  ts_gui_quit ();

  start_as ("ln -sf");
  ts_gui_click ("[push button] Restore");
  ts_gui_wait_until (has_size (WINDOW, window) && has_size ("Timeline", timeline));
  ts_gui_quit ();
}

/* GTK does not tell a screen reader whether a menu's item is ticked. */
static void
wait_for_tick (const char *item)
{
  ts_gui_wait_until (ts_gui_share (ts_gui_extents (item), TICK_COLOUR) > 0);
}

static void
choose (const char *item)
{
  ts_gui_click (item);
  wait_for_tick (item);
}

static void
close_menu (void)
{
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("Event Labels");
}

static void
test_options (void)
{
  start_as ("ln -sf");
  ts_gui_click ("Sidebar pages > Bookmarks");
  ts_gui_key ("F10");
  wait_for_tick ("[check box] Sidebar");
  choose ("Event Labels");
  choose ("Black and White");
  close_menu ();
  ts_gui_key ("F9");
  ts_gui_wait_until_gone ("Sidebar pages");
  ts_gui_quit ();

  start_as ("ln -sf");
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 0", 0.1, 0.4), 0x000000, 0.8, 1);
  g_assert_false (ts_gui_shows ("Sidebar pages"));
  ts_gui_key ("F9");
  ts_gui_wait_for ("[label] Markers (0)");
  ts_gui_key ("F10");
  wait_for_tick ("Event Labels");
  close_menu ();
  ts_gui_quit ();
}

/* A copy of the program has no schema beside it. */
static void
test_no_schema (void)
{
  start_as ("cp");
  ts_gui_key ("F9");
  ts_gui_wait_until_gone ("Sidebar pages");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/settings/geometry", test_geometry);
  g_test_add_func ("/settings/options", test_options);
  g_test_add_func ("/settings/no-schema", test_no_schema);
  return ts_gui_run_tests ();
}
