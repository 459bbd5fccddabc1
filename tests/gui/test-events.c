/* The Events panel. Times and counts are those of `ghc-events show`. */
#include "gui/driver/timeline.h"

#define SPANS "ghc-9.0/spans.eventlog"
#define SPANS_MS 630.9

static void
wait_for_selected (const char *cell)
{
  g_autofree char *selector = g_strconcat ("Event list > ", cell, NULL);

  ts_gui_wait_explained (ts_gui_has_state (selector, ATSPI_STATE_SELECTED), selector);
}

static char *
export_as (const char *name)
{
  g_autofree char *path = ts_test_scratch_path (name);

  ts_gui_click ("[push button] Export Events*");
  ts_gui_choose_file (path);
  ts_gui_wait_until (g_file_test (path, G_FILE_TEST_EXISTS));
  return ts_test_read_text (path);
}

static void
assert_who_ran (const char *csv)
{
  g_auto (GStrv) lines = g_strsplit (csv, "\n", -1);
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) labels = g_string_new (NULL);

  for (guint i = 1; lines[i][0] != '\0'; i++)
    {
      g_auto (GStrv) cells = g_strsplit (lines[i], ",", 6);

      if (g_str_equal (cells[4], "run-thread") && g_hash_table_add (seen, g_strdup (cells[2])))
        g_string_append_printf (labels, "%s %s;", cells[2], cells[3]);
    }
  g_assert_cmpstr (labels->str, ==, "6 worker-0;7 worker-1;5 ;8 sender;9 receiver;4 TimerManager;");
}

static void
test_between_markers (void)
{
  g_autofree char *csv = NULL;
  TsGuiRect plot;

  ts_gui_expect_file_chooser ();
  ts_gui_open_corpus (SPANS);
  ts_gui_click ("[page tab] Events");
  ts_gui_click ("[check box] Only the selection");

  /* The drag misses each marker by a millisecond or two, and snaps. */
  plot = ts_gui_track ("HEC 0", 0, 1);
  ts_gui_drag (ts_gui_point (plot, 187.5 / SPANS_MS, 0.5),
               ts_gui_point (plot, 518.5 / SPANS_MS, 0.5), 1);
  ts_gui_wait_for ("208 events · in the selection");
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("* in the selection");
  ts_gui_key ("bracketright bracketright p");
  ts_gui_wait_for ("208 events · in the selection");
  wait_for_selected ("marker: phase: threads");
  ts_gui_click ("Event list > creating thread 6");
  ts_gui_key ("Down Down Down Down Down");
  wait_for_selected ("running thread 6");
  ts_gui_wait_for ("Event list > worker-0");
  ts_gui_key ("End");
  wait_for_selected ("STOP sleep");
  csv = export_as ("between.csv");
  assert_who_ran (csv);
  ts_gui_quit ();
}

static void
test_cursor (void)
{
  ts_gui_open_corpus (SPANS);
  ts_gui_key ("alt+8");
  ts_gui_wait_for ("[table] Event list");
  ts_gui_key ("bracketright bracketright bracketright");
  wait_for_selected ("marker: phase: text – 終わり");
  ts_gui_click ("Event list > STOP sleep");
  ts_gui_wait_for ("Cursor at 519.856 199 ms*");
  ts_gui_key ("bracketleft");
  wait_for_selected ("marker: phase: threads");
  ts_gui_quit ();
}

static void
test_matches (void)
{
  ts_gui_open_corpus (SPANS);
  ts_gui_click ("[page tab] Events");
  ts_gui_click ("[check box] Only search matches");
  ts_gui_key ("ctrl+f");
  ts_gui_type ("handoff");
  ts_gui_wait_for ("Panels > 2 matches");
  ts_gui_wait_for ("Event list > sender");
  ts_gui_key ("Return");
  wait_for_selected ("START handoff");
  ts_gui_key ("Return");
  wait_for_selected ("receiver");
  ts_gui_click ("[check box] Only search matches");
  ts_gui_wait_for ("Panels > * events");
  wait_for_selected ("STOP handoff");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/events/between-markers", test_between_markers);
  g_test_add_func ("/events/cursor", test_cursor);
  g_test_add_func ("/events/matches", test_matches);
  return ts_gui_run_tests ();
}
