/* From a message, a thread's label or a cost centre to the code, and on to an editor. */
#include <glib/gstdio.h>
#include <utime.h>

#include "gui/driver/logs.h"
#include "gui/driver/timeline.h"
#include "support/run.h"

#define SECOND TS_U64 (1000000000)
#define YIELDING 3
#define HIGHLIGHT 0xfce94f
#define CODE "module Main where\n\nmain = do\n\tputStrLn \"caf\xe9\" >> work\n"

/* Returns its path. */
static char *
save_log (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_CREATE_THREAD, 0, 1);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, 0, 1, "worker -Main.hs:4:28-31");
  ts_test_log_run (log, 1, 0, SECOND / 2, YIELDING);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, SECOND,
                     "late at Deep/Lost.hs:(5001,1)-(5003,4), sorry");
  ts_test_log_end (log);
  return ts_test_log_save (log, "run.eventlog");
}

static void
open_log (void)
{
  g_autofree char *log = save_log ();
  g_autofree char *source = ts_test_write ("-Main.hs", CODE, -1);

  g_assert_no_errno (g_utime (log, &(struct utimbuf){ 1000, 1000 }));
  ts_gui_open (log);
}

static void
show_source_at (TsGuiRect place)
{
  ts_gui_click_at (ts_gui_point (place, 0.3, 0.5), 3);
  ts_gui_click ("[menu item] Show Source");
}

static void
wait_for_highlight (void)
{
  ts_gui_wait_until (ts_gui_column_share (ts_gui_extents ("Source code"), HIGHLIGHT) > 0);
}

static void
set_editor (const char *command)
{
  ts_gui_click ("Source settings");
  ts_gui_click ("[text] Editor command");
  ts_gui_audit ("[frame] *");
  ts_gui_key ("ctrl+a");
  ts_gui_type (command);
  ts_gui_key ("Return");
  ts_gui_wait_until_gone ("[text] Editor command");
}

static void
set_desktop_editor (const char *program)
{
  g_autofree char *data = ts_test_scratch_path ("data");
  g_autofree char *folder = ts_test_scratch_path ("data/applications");
  g_autofree char *entry = g_strdup_printf (
      "[Desktop Entry]\nType=Application\nName=Editor\nMimeType=text/plain;\nExec=%s desktop %%f\n",
      program);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_free (ts_test_write ("data/applications/editor.desktop", entry, -1));
  g_free (ts_test_write ("data/applications/mimeapps.list",
                         "[Default Applications]\ntext/plain=editor.desktop\n", -1));
  ts_gui_setenv ("XDG_DATA_HOME", data);
}

static void
check_editor_opens (const char *first_argument)
{
  g_autofree char *record = ts_test_scratch_path ("arguments");
  g_autofree char *source = ts_test_scratch_path ("-Main.hs");
  g_autofree char *expected = g_strdup_printf ("%s|%s|", first_argument, source);
  g_autofree char *arguments = NULL;

  ts_gui_click ("Open in Editor");
  ts_gui_wait_until (g_file_test (record, G_FILE_TEST_EXISTS));
  arguments = ts_test_read_text (record);
  g_assert_cmpstr (arguments, ==, expected);
  g_assert_no_errno (g_remove (record));
}

static void
test_label_to_editor (void)
{
  g_autofree char *editor =
      ts_test_write ("editor", "#!/bin/sh\nprintf '%s|' \"$@\" >part && mv part arguments\n", -1);

  g_assert_no_errno (g_chmod (editor, 0700));
  set_desktop_editor (editor);
  open_log ();
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 0", 0.1, 0.3), TS_GUI_GREEN, 0.5, 1);
  ts_gui_click ("[page tab] Threads");
  ts_gui_wait_for ("Time by thread > worker*");
  g_assert_false (ts_gui_shows ("Source code"));
  show_source_at (ts_gui_run_bar ("HEC 0", 0.1, 0.3));
  ts_gui_wait_for ("Source > *putStrLn \"café\" >> work*");
  ts_gui_wait_for ("Source > Line 4");
  ts_gui_wait_for ("Source > The file is newer than the log*");
  wait_for_highlight ();
  check_editor_opens ("desktop");

  ts_gui_click ("Close source");
  ts_gui_wait_until_gone ("Source code");
  show_source_at (ts_gui_extents ("Time by thread > worker*"));
  set_editor ("./no-editor");
  ts_gui_key ("F4");
  ts_gui_wait_for ("*no-editor*No such file*");
  set_editor ("./editor +%l:%c");
  check_editor_opens ("+4:21");
  ts_gui_key ("F7");
  ts_gui_wait_until_gone ("Source code");
  ts_gui_quit ();
}

static void
test_missing_file (void)
{
  g_autofree char *folder = ts_test_scratch_path ("elsewhere/");
  g_autofree char *inner = ts_test_scratch_path ("elsewhere/package/Deep");
  g_autofree char *beside = ts_test_scratch_path ("");
  g_autofree char *blank_lines = g_strnfill (5000, '\n');
  g_autofree char *long_code = g_strconcat (blank_lines, CODE, NULL);
  g_autofree char *other = ts_test_scratch_path ("elsewhere/other");
  g_autofree char *places = g_strdup_printf ("Source > Looked in*%s*", beside);

  g_assert_no_errno (g_mkdir_with_parents (inner, 0700));
  g_assert_no_errno (g_mkdir (other, 0700)); /* or the chooser would complete the path */
  g_free (ts_test_write ("elsewhere/package/Deep/Lost.hs", long_code, -1));
  ts_gui_expect_file_chooser ();
  open_log ();
  ts_gui_click ("[page tab] Events");
  show_source_at (ts_gui_extents ("Event list > *late at*"));
  ts_gui_wait_for ("Source > Cannot find Deep/Lost.hs");
  ts_gui_wait_for (places);
  ts_gui_click ("Source > Add Folder*");
  ts_gui_choose_file (folder);
  ts_gui_wait_for ("Source > */elsewhere/package/Deep/Lost.hs");
  wait_for_highlight ();
  ts_gui_quit ();

  open_log ();
  ts_gui_click ("[page tab] Events");
  show_source_at (ts_gui_extents ("Event list > *late at*"));
  ts_gui_wait_for ("Source > */elsewhere/package/Deep/Lost.hs");
  ts_gui_click ("Source settings");
  ts_gui_click ("[push button] Remove */elsewhere");
  ts_gui_wait_for ("Source > Cannot find Deep/Lost.hs");
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("[text] Editor command");
  ts_gui_click ("Event list > *-Main.hs*");
  ts_gui_wait_for ("Source > Line 4");
  ts_gui_quit ();
}

/* 519 is from the workloads' README. */
static void
test_cost_centre (void)
{
  g_autofree char *original = ts_test_corpus_path ("ghc-9.0/time-profile.eventlog");
  g_autofree char *project = ts_test_scratch_path ("project");
  g_autofree char *log = g_build_filename (project, "logs/ghc/time-profile.eventlog", NULL);
  TsGuiRect timeline;

  /* The source is not beside the log, but in a folder of one of the log's ancestors. */
  g_free (ts_test_take_output (
      ts_test_shell ("mkdir -p \"$1/logs/ghc\" && cp \"$2\" \"$1/logs/ghc\" && cp -R \"$3\" \"$1\"",
                     project, original, (TS_SOURCE_DIR "/tests/workloads"))));
  ts_gui_open (log);
  ts_gui_click ("[page tab] Profile");
  ts_gui_click ("[radio button] Call Tree");
  ts_gui_click ("Calls from the top > hot");
  ts_gui_wait_for ("Source > */workloads/time-profile.hs");
  ts_gui_wait_for ("Source > *\nhot x = crunch 60 x + 2\n*");
  ts_gui_wait_for ("Source > Line 17: 519 samples in total, 0 self");
  wait_for_highlight ();
  ts_gui_wait_for ("Calls from the top > hot");

  /* Before the marker "start" there is only setup. */
  timeline = ts_gui_extents ("Timeline");
  ts_gui_drag ((TsGuiPoint){ timeline.x + 150, timeline.y + 200 },
               (TsGuiPoint){ timeline.x + 170, timeline.y + 200 }, 1);
  ts_gui_wait_for ("Source > Line 17");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/source-pane/label-to-editor", test_label_to_editor);
  g_test_add_func ("/source-pane/missing-file", test_missing_file);
  g_test_add_func ("/source-pane/cost-centre", test_cost_centre);
  return ts_gui_run_tests ();
}
