/* Saving figures and tables from the window, and copying a figure. */
#include "gui/driver/desktop.h"
#include "support/run.h"

static void
open_spans (void)
{
  ts_gui_expect_file_chooser ();
  ts_gui_open_corpus ("ghc-9.0/spans.eventlog");
}

/* Waits for the preview, and goes on to the file chooser. */
static void
accept_preview (void)
{
  ts_gui_wait_for ("* pixels, shown at *");
  ts_gui_click ("[dialog] Export * > [push button] Save…");
}

/* Types @typed into the chooser, and gives what @reader prints for the file @name that appears. */
static char *
save (const char *typed, const char *name, const char *reader)
{
  g_autofree char *typed_path = ts_test_scratch_path (typed);
  g_autofree char *path = ts_test_scratch_path (name);

  ts_gui_choose_file (typed_path);
  ts_gui_wait_until (g_file_test (path, G_FILE_TEST_EXISTS));
  return ts_test_take_output (ts_test_shell (reader, path));
}

static void
test_image (void)
{
  g_autofree char *text = NULL;
  g_autofree char *size = NULL;

  open_spans ();
  ts_gui_key ("ctrl+e");
  accept_preview ();
  text = save ("run.PDF", "run.PDF", "pdftotext \"$1\" -");
  ts_assert_contains (text, "nested");
  ts_assert_contains (text, "HEC 1");
  ts_gui_wait_until_gone ("[dialog] Export Image");

  ts_gui_wait_until (ts_gui_has_state ("[frame] *", ATSPI_STATE_ACTIVE));
  ts_gui_key ("ctrl+e");
  ts_gui_wait_for ("1200 × * pixels*");
  ts_gui_audit ("[dialog] Export Image");
  ts_gui_key ("alt+g ctrl+a 2 0 Tab");
  ts_gui_wait_for ("These tracks need a height*");
  g_assert_false (ts_gui_has_state ("[push button] Save…", ATSPI_STATE_SENSITIVE));
  ts_gui_key ("alt+g ctrl+a 6 0 0 alt+w ctrl+a 7 0 0 Tab");
  ts_gui_wait_for ("700 × 600 pixels, shown at 100%");
  accept_preview ();
  size = save ("plain", "plain.png", "identify -format '%m %wx%h' \"$1\"");
  g_assert_cmpstr (size, ==, "PNG 700x600");
  ts_gui_quit ();
}

static gboolean
preview_has_green (void)
{
  return ts_gui_share (ts_gui_extents ("[icon] Preview"), 0x23863b) > 0.01;
}

/* The first track is Activity, and the second HEC 0. */
static void
test_tracks (void)
{
  g_autofree char *text = NULL;

  open_spans ();
  ts_gui_key ("ctrl+e");
  ts_gui_wait_until (preview_has_green ());
  ts_gui_click ("[push button] None");
  ts_gui_wait_until (!preview_has_green ());
  ts_gui_key ("alt+k Home Down space");
  ts_gui_wait_until (preview_has_green ());
  accept_preview ();
  text = save ("one.pdf", "one.pdf", "pdftotext \"$1\" - | grep -oE '^(Activity|HEC [0-9])'");
  g_assert_cmpstr (text, ==, "HEC 0\n");
  ts_gui_quit ();
}

static void
test_comparison (void)
{
  g_autofree char *before = ts_test_corpus_path ("ghc-9.0/before.eventlog");
  g_autofree char *after = ts_test_corpus_path ("ghc-9.0/after.eventlog");
  g_autofree char *text = NULL;

  ts_gui_expect_file_chooser ();
  ts_gui_start ("--compare", after, before);
  ts_gui_wait_for ("Differences > Elapsed");
  ts_gui_click ("[push button] Swap");
  ts_gui_wait_for ("Before: before.eventlog*");
  ts_gui_key ("ctrl+e");
  accept_preview ();
  text = save ("both.pdf", "both.pdf",
               "pdftotext -layout \"$1\" - | grep -oE '(Before|After): .*|whole run of .*ms'");
  g_assert_cmpstr (text, ==,
                   "Before: before.eventlog\nwhole run of 380 ms\n"
                   "After: after.eventlog\nwhole run of 200 ms\n");
  ts_gui_quit ();
}

static void
save_chart (const char *name, const char *const *words)
{
  g_autofree char *text = NULL;

  accept_preview ();
  text = save (name, name, "pdftotext \"$1\" -");
  for (; *words != NULL; words++)
    ts_assert_contains (text, *words);
  ts_gui_wait_until_gone ("[dialog] Export Chart");
  ts_gui_wait_until (ts_gui_has_state ("[frame] *", ATSPI_STATE_ACTIVE));
}

/* Each chart is reached in another way. */
static void
test_charts (void)
{
  ts_gui_expect_file_chooser ();
  ts_gui_open_corpus ("ghc-9.0/heap-profile-type.eventlog");
  ts_gui_key ("ctrl+alt+e");
  ts_gui_wait_for ("Error > There is no chart to export");

  ts_gui_command ("Panel: GC");
  ts_gui_wait_for ("* pauses");
  ts_gui_click_at (ts_gui_point (ts_gui_extents ("[chart] Pause lengths"), 0.5, 0.5), 3);
  ts_gui_key ("e");
  save_chart ("pauses.pdf", (const char *const[]){ "Pause lengths", "Count", "Duration",
                                                   "heap-profile-type.eventlog", NULL });

  ts_gui_click ("[radio button] Utilisation");
  ts_gui_wait_for ("Utilisation by window > *%");
  ts_gui_key ("ctrl+alt+e");
  save_chart ("mmu.pdf", (const char *const[]){ "Minimum mutator", "100%", "With waits", NULL });

  ts_gui_command ("Panel: Heap");
  ts_gui_wait_for ("* censuses by *");
  ts_gui_command ("Export Chart");
  save_chart ("heap.pdf", (const char *const[]){ "Live heap by", "Time", "MB", NULL });
  ts_gui_quit ();
}

static void
test_flame_graph (void)
{
  ts_gui_expect_file_chooser ();
  ts_gui_open_corpus ("ghc-9.0/time-profile.eventlog");
  ts_gui_command ("Panel: Profile");
  ts_gui_click ("[chart] Flame graph");
  ts_gui_key ("Menu e");
  save_chart ("flames.pdf", (const char *const[]){ "Flame graph", "MAIN", "samples", "75%", NULL });
  ts_gui_quit ();
}

static void
test_failure (void)
{
  g_autofree char *path = ts_test_scratch_path ("run.svg");
  g_autofree char *left = NULL;

  ts_gui_expect_file_chooser ();
  ts_gui_start_argv ((const char *const[]){ "bash", "-c", "ulimit -f 8; exec \"$0\" \"$1\"",
                                            TS_TEST_WINDOW, TS_TEST_EXAMPLE, NULL });
  ts_gui_wait_for_log (TS_TEST_EXAMPLE);
  ts_gui_key ("ctrl+e");
  accept_preview ();
  ts_gui_choose_file (path);
  ts_gui_wait_for ("Error > Could not save “run.svg”");
  ts_gui_wait_for ("Error > *File too large");
  left = ts_test_take_output (
      ts_test_shell ("find \"${1%/*}\" -name '*.part' -o -name run.svg", path));
  g_assert_cmpstr (left, ==, "");
  ts_gui_quit ();
}

static gboolean
clipboard_has_png (void)
{
  g_autoptr (GSubprocessLauncher) launcher =
      ts_desktop_launcher (G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autoptr (GSubprocess) reader = ts_desktop_spawn (
      launcher,
      (const char *const[]){ "sh", "-c",
                             "xclip -o -selection clipboard -t image/png | identify png:-", NULL });

  return g_subprocess_wait_check (reader, NULL, NULL);
}

static void
test_copy (void)
{
  ts_gui_open (TS_TEST_EXAMPLE);
  g_assert_false (clipboard_has_png ());
  ts_gui_key ("ctrl+shift+c");
  ts_gui_wait_until (clipboard_has_png ());
  ts_gui_quit ();
}

/* The figures are those of spans.stats. */
static void
test_figures (void)
{
  g_autofree char *csv = NULL;

  open_spans ();
  ts_gui_wait_for ("Whole run*");
  ts_gui_key ("ctrl+shift+e");
  csv = save ("summary", "summary.csv", "cat \"$1\"");
  ts_assert_contains (csv, "\nbytes_allocated,49013488\n");
  ts_gui_quit ();
}

static gboolean
oldest_generation_is_first (void)
{
  g_autofree char *text = ts_gui_text ("[table] Generations");

  return g_pattern_match_simple ("*51.8 kB*66 kB*", text);
}

static void
test_sorted_table (void)
{
  g_autofree char *csv = NULL;

  open_spans ();
  ts_gui_click ("[table column header] Gen");
  ts_gui_click ("[table column header] Gen");
  ts_gui_wait_until (oldest_generation_is_first ());
  ts_gui_click_at (ts_gui_point (ts_gui_extents ("[table] Generations"), 0.1, 0.45), 3);
  ts_gui_key ("e");
  csv = save ("gc.csv", "gc.csv", "cut -d, -f1 \"$1\"");
  g_assert_cmpstr (csv, ==, "generation\n1\n0\n");
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/exporting/image", test_image);
  g_test_add_func ("/exporting/tracks", test_tracks);
  g_test_add_func ("/exporting/comparison", test_comparison);
  g_test_add_func ("/exporting/charts", test_charts);
  g_test_add_func ("/exporting/flame-graph", test_flame_graph);
  g_test_add_func ("/exporting/failure", test_failure);
  g_test_add_func ("/exporting/copy", test_copy);
  g_test_add_func ("/exporting/figures", test_figures);
  g_test_add_func ("/exporting/sorted-table", test_sorted_table);
  return ts_gui_run_tests ();
}
