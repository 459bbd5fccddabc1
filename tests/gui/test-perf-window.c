/* A perf recording in the window: beside a log, added to one, and alone. */
#include "gui/driver/logs.h"
#include "gui/driver/timeline.h"
#include "support/perf-file.h"

#define PID 100
#define MS TS_U64 (1000000)
#define ON_CPU 0x2f4468
#define PREEMPTED 0xf5837a
#define ROW "100 prog"
#define WARNINGS "[info bar] Warnings about the perf recording"

/* With no clock data. The thread runs for 250 ms, and is preempted for as long. */
static char *
save_recording (guint32 tid)
{
  g_autoptr (TsTestPerf) perf = ts_test_perf_new (tid);

  ts_test_perf_event (perf, "cpu-clock");
  ts_test_perf_comm (perf, TS_AT (1000 * MS, tid), "prog", FALSE);
  ts_test_perf_switch_in (perf, TS_AT (1000 * MS, tid));
  ts_test_perf_switch_out (perf, TS_AT (1250 * MS, tid), TRUE);
  ts_test_perf_switch_in (perf, TS_AT (1500 * MS, tid));
  ts_test_perf_exit (perf, TS_AT (1500 * MS + 1, tid));
  return ts_test_perf_write (perf, "perf.data");
}

/* @start is in fractions of the log's second. */
static void
wait_for_run_from (double start)
{
  ts_gui_wait_for_fill (ts_gui_track (ROW, start + 0.02, start + 0.23), ON_CPU, 0.5, 1);
  ts_gui_wait_for_fill (ts_gui_track (ROW, start + 0.27, start + 0.48), PREEMPTED, 0.5, 1);
}

static void
test_pair_and_offset (void)
{
  g_autofree char *log = ts_gui_log_save ("run.eventlog", 2);
  g_autofree char *perf = save_recording (PID);

  ts_gui_start (perf, log);
  ts_gui_wait_for_log (log);
  ts_gui_wait_for ("Timeline > HEC 1");
  ts_gui_wait_for (WARNINGS " > *-k CLOCK_MONOTONIC*");
  wait_for_run_from (0);

  ts_gui_click ("[push button] Set Offset…");
  ts_gui_wait_until (ts_gui_has_state ("[dialog] perf Offset > [text] *", ATSPI_STATE_FOCUSED));
  ts_gui_audit ("[dialog] perf Offset");
  ts_gui_audit ("[frame] *");
  ts_gui_type ("soon");
  ts_gui_key ("Return");
  ts_gui_wait_for ("*“soon” is not a time*");
  g_free (ts_gui_tour ("[dialog] perf Offset", "Tab"));
  ts_gui_click ("[dialog] perf Offset > [text] *");
  ts_gui_key ("ctrl+a");
  ts_gui_type ("0.5 s");
  ts_gui_key ("Return");
  ts_gui_wait_until_gone (WARNINGS);
  wait_for_run_from (0.5);

  /* Both files are read again, and the offset stays. */
  g_free (ts_gui_log_save ("run.eventlog", 3));
  ts_gui_click ("[info bar] Changed on disk > [push button] Reload");
  ts_gui_wait_for ("Timeline > HEC 2");
  wait_for_run_from (0.5);
  g_free (save_recording (PID + 1));
  ts_gui_click ("[info bar] Changed on disk > [push button] Reload");
  ts_gui_wait_for ("Timeline > 101 prog");
  ts_gui_wait_until_gone ("Timeline > " ROW);
  ts_gui_quit ();
}

static void
test_flags (void)
{
  g_autofree char *log = ts_gui_log_save ("run.eventlog", 2);
  g_autofree char *perf = save_recording (PID);

  ts_gui_start (log, "--perf", perf, "--perf-offset", "250ms");
  wait_for_run_from (0.25);
  ts_gui_quit ();

  ts_gui_start (log, "--perf", "missing.data");
  ts_gui_wait_for ("Could not open “missing.data”");
  ts_gui_wait_for ("Timeline > HEC 1");
  ts_gui_quit ();
}

static void
test_adding (gconstpointer from_menu)
{
  g_autofree char *log = ts_gui_log_save ("run.eventlog", 2);
  g_autofree char *perf = save_recording (PID);

  ts_gui_expect_file_chooser ();
  ts_gui_open (log);
  if (from_menu != NULL)
    {
      ts_gui_key ("F10");
      ts_gui_click ("Add perf Recording…");
    }
  else
    ts_gui_key ("ctrl+o");
  ts_gui_choose_file (perf);
  ts_gui_wait_for ("[label] 2 capabilities*with perf.data");
  wait_for_run_from (0);
  ts_gui_quit ();
}

static void
test_alone (void)
{
  g_autofree char *perf = save_recording (PID);

  ts_gui_open (perf);
  ts_gui_wait_for_fill (ts_gui_track ("CPU 0", 0.02, 0.48), ON_CPU, 0.5, 1);
  ts_gui_wait_for_fill (ts_gui_track (ROW, 0.52, 0.98), PREEMPTED, 0.5, 1);
  ts_gui_click ("[page tab] GC");
  ts_gui_wait_for ("This needs an eventlog");
  ts_gui_click_at (ts_gui_point (ts_gui_track ("CPU 0", 0, 1), 0.3, 0.5), 3);
  ts_gui_click ("[menu item] Hide*");
  ts_gui_wait_until_gone ("Timeline > CPU 0");
  ts_gui_quit ();

  ts_gui_open (perf);
  ts_gui_wait_for ("Timeline > " ROW);
  ts_gui_wait_until_gone ("Timeline > CPU 0");
  ts_gui_quit ();
}

static void
test_drop (void)
{
  g_autofree char *log = ts_gui_log_save ("run.eventlog", 2);
  g_autofree char *perf = save_recording (PID);

  ts_gui_open (log);
  ts_gui_drop (perf, "*with perf.data");
  ts_gui_wait_for ("Timeline > HEC 1");
  wait_for_run_from (0);
  ts_gui_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/perf-window/pair-and-offset", test_pair_and_offset);
  g_test_add_func ("/perf-window/flags", test_flags);
  g_test_add_data_func ("/perf-window/opening-adds", NULL, test_adding);
  g_test_add_data_func ("/perf-window/menu-adds", GINT_TO_POINTER (TRUE), test_adding);
  g_test_add_func ("/perf-window/alone", test_alone);
  g_test_add_func ("/perf-window/drop", test_drop);
  return ts_gui_run_tests ();
}
