/* perf's samples in the Profile panel, the source pane and the flame chart. The recording is built
 * here, with its samples in a program that is compiled here. */
#include "gui/driver/driver.h"
#include "support/perf-file.h"
#include "support/run.h"

#define TID 4242
#define BASE 0x7f0000000000

static const char source[] = "int Main_zlzpzg_info (void) { return 1; }\n"
                             "int Main_collatzzzq_info (void) { return 2; }\n"
                             "int main (void) { return 0; }\n";

static guint64
address_of (const char *program, const char *symbol)
{
  g_autofree char *line =
      ts_test_take_output (ts_test_shell ("nm \"$1\" | grep -w $2", program, symbol));

  return BASE + g_ascii_strtoull (line, NULL, 16);
}

/* 300 ms in <+> and then 100 ms in collatz', which also has 700 page faults. */
static char *
write_recording (void)
{
  g_autofree char *code = ts_test_write ("prog.c", source, -1);
  g_autofree char *program = ts_test_scratch_path ("prog");
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (TID);
  guint64 plus, collatz;

  g_free (ts_test_take_output (ts_test_shell ("cc -g -pie -fPIE -o \"$1\" \"$2\"", program, code)));
  plus = address_of (program, "Main_zlzpzg_info");
  collatz = address_of (program, "Main_collatzzzq_info");
  ts_test_perf_event (perf, "cpu-clock");
  ts_test_perf_event (perf, "page-faults");
  ts_test_perf_comm (perf, TS_AT (TS_MS, TID), "prog", TRUE);
  ts_test_perf_mmap (perf, TS_AT (TS_MS, TID), BASE, 1 << 20, 0, program);
  for (guint64 i = 0; i < 400; i++)
    {
      guint64 time = (i + 2) * TS_MS;

      ts_test_perf_sample (perf, TS_AT (time, TID), TS_MS, i < 300 ? &plus : &collatz, 1);
      if (i >= 300)
        ts_test_perf_sample (perf, TS_AT (time, TID, .event = 1), 7, &collatz, 1);
    }
  return ts_test_perf_write (perf, "perf.data");
}

static void
test_counters (void)
{
  g_autofree char *path = write_recording ();

  ts_gui_open (path);
  ts_gui_wait_for ("Timeline > Profile 4242");
  ts_gui_click ("[radio button] Flat");
  ts_gui_wait_for ("Flat profile > 75.0%");
  ts_gui_click ("Flat profile > <+>");
  ts_gui_wait_for ("Line 1: 300 ms in total, 300 ms self");
  ts_gui_click ("Flat profile > collatz'");
  ts_gui_wait_for ("Line 2: 100 ms in total*");

  ts_gui_click ("[combo box] *");
  ts_gui_click ("[menu item] page-faults");
  ts_gui_wait_for ("700 events");
  ts_gui_wait_for ("Line 2: 700 events in total*");
  ts_gui_wait_until_gone ("Flat profile > <+>");
  ts_gui_click ("[radio button] Callers");
  ts_gui_wait_for ("Callers of collatz'");
  ts_gui_wait_for ("Functions");
  ts_gui_quit ();
}

static void
test_export (void)
{
  g_autofree char *recording = write_recording ();
  g_autofree char *path = ts_test_scratch_path ("stacks.folded");
  g_autofree char *text = NULL;

  ts_gui_expect_file_chooser ();
  ts_gui_open (recording);
  ts_gui_click ("[combo box] *");
  ts_gui_click ("[menu item] page-faults");
  ts_gui_wait_for ("700 events");
  ts_gui_click ("[toggle button] Export");
  ts_gui_click ("[menu item] Folded Stacks*");
  ts_gui_choose_file (path);
  ts_gui_wait_until (g_file_test (path, G_FILE_TEST_EXISTS));
  text = ts_test_read_text (path);
  g_assert_true (g_regex_match_simple ("^[^\n]*collatz'[^\n]* 700\n$", text, 0, 0));
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/native-profile/counters", test_counters);
  g_test_add_func ("/native-profile/export", test_export);
  return ts_gui_run_tests ();
}
