/* Bookmarks, markers and the saved track layout in the real window. */
#include "gui/driver/logs.h"
#include "gui/driver/timeline.h"
#include "support/run.h"

#define BOOKMARK_COLOUR 0xb3124f
#define NAME_ENTRY "Name of the bookmark"
#define LISTED(name) "List of bookmarks > " name
#define NONE_LISTED "[label] Press B to bookmark*"

/* @script finds the folder of saved runs in $1. */
static char *
shell_on_runs (const char *script)
{
  g_autofree char *runs = g_build_filename (ts_test_home (), ".local/share/threadscope/runs", NULL);

  return ts_test_take_output (ts_test_shell (script, runs));
}

static gboolean
has_saved (const char *text)
{
  g_autofree char *saved = shell_on_runs ("cat \"$1\"/*.ini || true");

  return strstr (saved, text) != NULL;
}

static void
show_page (void)
{
  ts_gui_click ("Sidebar pages > Bookmarks");
  ts_gui_wait_for ("[label] Markers (*");
}

static char *
open_run (void)
{
  char *path = ts_gui_log_save ("run.eventlog", 2);

  ts_gui_open (path);
  show_page ();
  return path;
}

/* The same program again, a little slower. */
static void
run_again (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  for (guint cap = 0; cap < 3; cap++)
    {
      ts_test_log_block (log, cap, 0);
      ts_test_log_run (log, cap + 1, 7, TS_SECOND, TS_STOP_FINISHED);
    }
  ts_test_log_end (log);
  g_free (ts_test_log_save (log, "run.eventlog"));
}

static void
give_name (const char *name)
{
  ts_gui_wait_until (ts_gui_has_state (NAME_ENTRY, ATSPI_STATE_FOCUSED));
  ts_gui_type (name);
  ts_gui_key ("Return");
  ts_gui_wait_until_gone (NAME_ENTRY);
}

static void
add_bookmark (const char *times, const char *key, const char *name)
{
  ts_gui_key ("Escape ctrl+g");
  ts_gui_wait_until (ts_gui_has_state ("Time to go to", ATSPI_STATE_FOCUSED));
  ts_gui_type (times);
  ts_gui_key ("Return");
  ts_gui_wait_until_gone ("Time to go to");
  ts_gui_key (key);
  give_name (name);
}

static TsGuiPoint
across (double fraction)
{
  return ts_gui_point (ts_gui_run_bar ("HEC 1", 0, 1), fraction, 0.5);
}

static void
hide_first_capability (void)
{
  ts_gui_click_at (ts_gui_point (ts_gui_run_bar ("HEC 0", 0, 1), 0.3, 0.5), 3);
  ts_gui_click ("[menu item] Hide Track");
  ts_gui_wait_until_gone ("Timeline > HEC 0");
}

static void
test_keys (void)
{
  g_free (open_run ());
  add_bookmark ("600ms..800ms", "ctrl+b", "<b>late");
  add_bookmark ("250ms", "b", "early");
  ts_gui_wait_for (LISTED ("<b>late (200*ms)"));
  ts_gui_key ("braceright");
  ts_gui_wait_for ("[label] Cursor at 600*200*ms selected");
  ts_gui_key ("braceleft");
  ts_gui_wait_for ("[label] Cursor at 250*");
  ts_gui_key ("F2");
  give_name ("renamed");
  ts_gui_wait_for (LISTED ("renamed"));
  ts_gui_key ("Delete");
  ts_gui_wait_until_gone (LISTED ("renamed"));
  ts_gui_wait_until (has_saved ("late") && !has_saved ("renamed"));
  ts_gui_key ("ctrl+z");
  ts_gui_wait_for (LISTED ("renamed"));

  /* Quitting at once must not lose the last edit. */
  ts_gui_key ("Delete ctrl+z");
  ts_gui_quit ();
  g_assert_true (has_saved ("name=renamed\nstart=250000000\n"));
  g_assert_true (has_saved ("name=<b>late\nstart=600000000\nend=800000000\n"));
}

/* A screen reader is not told of a tooltip, so it is known by what it covers. */
static TsGuiRect
under_flag (void)
{
  TsGuiRect track = ts_gui_track ("Activity", 0.21, 0.24);

  return (TsGuiRect){ track.x, track.y + 8, track.width, 24 };
}

static void
test_mouse (void)
{
  TsGuiRect timeline;
  TsGuiPoint flag;

  g_free (open_run ());
  add_bookmark ("750ms", "b", "exact");
  ts_gui_click_at (across (0.9), 1);
  ts_gui_wait_until (ts_gui_share (ts_gui_run_bar ("HEC 1", 0.74, 0.76), BOOKMARK_COLOUR) > 0);
  ts_gui_click_at (across (0.753), 1);
  ts_gui_wait_for ("[label] Cursor at 750.000?000?ms");

  ts_gui_click_at (across (0.2), 3);
  ts_gui_click ("[menu item] Add Bookmark*");
  give_name ("from the menu");
  ts_gui_click (LISTED ("exact"));
  ts_gui_wait_for ("[label] Cursor at 750*");

  /* The strip is the topmost of the ruler's two lines. */
  timeline = ts_gui_track ("Activity", 0, 1);
  flag = (TsGuiPoint){ across (0.22).x, timeline.y - 32 };
  ts_gui_wait_for_fill (under_flag (), TS_GUI_GREEN, 0.95, 1);
  ts_gui_move_to ((TsGuiPoint){ flag.x + 2, flag.y });
  ts_gui_move_to (flag);
  ts_gui_wait_for_fill (under_flag (), TS_GUI_GREEN, 0, 0.5);
  ts_gui_click_at (flag, 3);
  ts_gui_click ("[menu item] Delete Bookmark");
  ts_gui_wait_until_gone (LISTED ("from the menu"));
  ts_gui_click ("[push button] Undo deleting");
  ts_gui_wait_for (LISTED ("from the menu"));
  ts_gui_quit ();
}

static void
test_copy_and_rerun (void)
{
  g_autofree char *path = open_run ();
  g_autofree char *copy = ts_test_scratch_path ("copy.gz");
  g_autofree char *n_files = NULL;

  add_bookmark ("250ms", "b", "kept");
  hide_first_capability ();
  ts_gui_quit ();

  g_free (ts_test_take_output (ts_test_shell ("gzip <\"$1\" >\"$2\"", path, copy)));
  ts_gui_open (copy);
  ts_gui_wait_for (LISTED ("kept"));
  ts_gui_wait_until_gone ("Timeline > HEC 0");
  ts_gui_quit ();

  ts_gui_open (path);
  ts_gui_wait_for (LISTED ("kept"));
  run_again ();
  ts_gui_key ("ctrl+r");
  ts_gui_wait_for ("Timeline > HEC 2");
  ts_gui_wait_for (NONE_LISTED);
  g_assert_false (ts_gui_shows ("Timeline > HEC 0"));
  ts_gui_quit ();

  ts_gui_open (path);
  ts_gui_wait_for ("Timeline > HEC 0");
  ts_gui_wait_for (NONE_LISTED);
  ts_gui_key ("plus Right 0");
  ts_gui_quit ();
  n_files = shell_on_runs ("ls \"$1\" | wc -l");
  g_assert_cmpstr (n_files, ==, "1\n");
}

static void
test_two_windows (void)
{
  g_autofree char *path = ts_gui_log_save ("run.eventlog", 2);

  ts_gui_start (path, path);
  ts_gui_wait_for_log (path);
  ts_gui_wait_for_capabilities (2);
  add_bookmark ("250ms", "b", "first");
  ts_gui_key ("ctrl+w");
  ts_gui_wait_until_gone ("[label] Cursor at 250*");
  show_page ();
  ts_gui_wait_for (LISTED ("first"));
  add_bookmark ("300ms", "b", "second");
  ts_gui_quit ();
  g_assert_true (has_saved ("name=first\n") && has_saved ("name=second\n"));
}

static void
test_newer_file (void)
{
  g_autofree char *path = open_run ();

  add_bookmark ("250ms", "b", "old");
  ts_gui_quit ();
  g_free (shell_on_runs ("sed -i s/version=1/version=2/ \"$1\"/*.ini"));
  ts_gui_open (path);
  ts_gui_wait_for ("[label] Could not read the bookmarks*");
  ts_gui_wait_for ("[label] *A newer ThreadScope*");
  add_bookmark ("300ms", "b", "unsaved");
  ts_gui_wait_for ("[label] Could not save the bookmarks*");
  ts_gui_wait_for (LISTED ("unsaved"));
  ts_gui_quit ();
  g_assert_true (has_saved ("version=2") && has_saved ("name=old") && !has_saved ("unsaved"));
}

/* A file in the folder's place stops even root from writing there. */
static void
test_unwritable (void)
{
  g_free (shell_on_runs ("mkdir -p \"${1%/*}\" && touch \"$1\""));
  g_free (open_run ());
  add_bookmark ("250ms", "b", "waiting");
  ts_gui_wait_for ("[label] Could not save the bookmarks*");
  g_free (shell_on_runs ("rm \"$1\""));
  add_bookmark ("300ms", "b", "later");
  ts_gui_quit ();
  g_assert_true (has_saved ("name=waiting") && has_saved ("name=later"));
}

static void
test_million_markers (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;

  for (guint cap = 0; cap < 2; cap++)
    {
      ts_test_log_block (log, cap, 0);
      for (guint i = cap; i < 1000000; i += 2)
        {
          char text[16];

          g_snprintf (text, sizeof text, "m%u", i);
          ts_test_log_event (log, TS_EVENT_MARKER, (i + 1) * TS_US, text);
        }
    }
  ts_test_log_end (log);
  path = ts_test_log_save (log, "markers.eventlog");
  ts_gui_open (path);
  show_page ();
  ts_gui_wait_for ("[label] Markers (1,000,000)");
  ts_gui_click ("List of markers > m2");
  ts_gui_wait_for ("[label] Cursor at 3.000*s");
  ts_gui_key ("End Up Return");
  ts_gui_wait_for ("List of markers > m999999");
  ts_gui_wait_for ("[label] Cursor at 999.999*1*s selected");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/bookmarks/keys", test_keys);
  g_test_add_func ("/bookmarks/mouse", test_mouse);
  g_test_add_func ("/bookmarks/copy-and-rerun", test_copy_and_rerun);
  g_test_add_func ("/bookmarks/two-windows", test_two_windows);
  g_test_add_func ("/bookmarks/newer-file", test_newer_file);
  g_test_add_func ("/bookmarks/unwritable", test_unwritable);
  g_test_add_func ("/bookmarks/million-markers", test_million_markers);
  return ts_gui_run_tests ();
}
