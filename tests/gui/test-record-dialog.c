#include <glib/gstdio.h>

#include "gui/driver/logs.h"
#include "gui/driver/timeline.h"
#include "support/haskell.h"
#include "support/perf-run.h"
#include "support/run.h"

static void
open_dialog (void)
{
  ts_gui_start (NULL);
  ts_gui_click ("[push button] Record");
  ts_gui_wait_until (ts_gui_has_state ("[text] Program", ATSPI_STATE_FOCUSED));
}

static void
close_and_quit (void)
{
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("[text] Program");
  ts_gui_wait_until (ts_gui_has_state ("[frame] *", ATSPI_STATE_ACTIVE));
  ts_gui_quit ();
}

/* The marker is still in the runtime's buffer when the program is stopped. */
static void
assert_flushed (const char *log)
{
  g_autofree char *events = ts_test_cli_output ("show", log);

  ts_assert_contains (events, "begun");
}

static void
open_trials (const char *program, const char *arguments, const char *button)
{
  open_dialog ();
  ts_gui_type (program);
  ts_gui_key ("alt+a");
  ts_gui_type (arguments);
  ts_gui_click (button);
  ts_gui_wait_for ("This runs *");
  ts_gui_click ("[push button] Start");
}

static void
close_trials_and_quit (void)
{
  ts_gui_key ("Escape");
  ts_gui_wait_until_gone ("[push button] Start");
  ts_gui_wait_until (ts_gui_has_state ("[frame] *", ATSPI_STATE_ACTIVE));
  ts_gui_quit ();
}

static void
test_scale (void)
{
  g_autofree char *program = ts_test_haskell_program ("-eventlog -threaded -rtsopts");

  if (program == NULL)
    return;
  open_trials (program, "keep", "[push button] Scale…");
  ts_gui_wait_for ("Results > 100.0%");
  close_trials_and_quit ();
}

static void
test_stop_tuning (void)
{
  g_autofree char *program = ts_test_haskell_program ("-eventlog -threaded -rtsopts");

  if (program == NULL)
    return;
  open_trials (program, "wait", "[push button] Tune…");
  ts_gui_wait_for ("Running it for the diagnosis");
  ts_gui_click ("[push button] Stop");
  ts_gui_wait_for ("Stopped before the last run.");
  close_trials_and_quit ();
}

/* The log was not recorded here, so the dialog has to ask for the command. */
static void
test_try_it (void)
{
  g_autofree char *program = ts_test_haskell_program ("-eventlog -threaded -rtsopts");

  if (program == NULL)
    return;
  ts_gui_open_corpus ("ghc-9.0/gc-heavy.eventlog");
  ts_gui_click ("[radio button] Findings");
  ts_gui_click ("[push button] Try It…");
  ts_gui_wait_for ("To try +RTS -A*A command is never taken from a log.");
  ts_gui_wait_until (ts_gui_has_state ("[text] Program", ATSPI_STATE_FOCUSED));
  ts_gui_type (program);
  ts_gui_key ("Return");
  ts_gui_wait_for ("This runs the command below 5 times with +RTS -A*");
  ts_gui_click ("[push button] Start");
  ts_gui_wait_for ("Tried +RTS -A*");
  ts_gui_wait_for ("After: with -A*");
  ts_gui_wait_until (ts_gui_has_state ("[frame] without -A*", ATSPI_STATE_ACTIVE));
  ts_gui_quit ();
}

static void
test_scale_logs (void)
{
  g_autofree char *one = ts_gui_log_save ("a.eventlog", 1);
  g_autofree char *two = ts_gui_log_save ("b.eventlog", 2);

  ts_gui_open (one);
  ts_gui_click ("[radio button] Files");
  ts_gui_wait_for ("-N2 · *");
  ts_gui_click ("a.eventlog");
  ts_gui_key ("shift+Down");
  ts_gui_click ("[push button] Show Speed-up");
  ts_gui_wait_for ("With -N2 it is 1.00 times as fast as with -N1.*");
  ts_gui_double_click ("Results > 50.0%");
  ts_gui_wait_for_log (two);
  ts_gui_key ("Escape");
  ts_gui_wait_until (ts_gui_has_state ("[frame] *", ATSPI_STATE_ACTIVE));
  ts_gui_quit ();
  g_assert_no_errno (g_remove (one));
  g_assert_no_errno (g_remove (two));
}

static void
test_record_and_stop (void)
{
  g_autofree char *program = ts_test_haskell_program ("-eventlog -threaded -rtsopts");
  g_autofree char *log = ts_test_scratch_path ("recorded.eventlog");

  if (program == NULL)
    return;
  open_dialog ();
  ts_gui_type ("true");
  ts_gui_key ("Return");
  ts_gui_wait_for ("*not a program built by GHC*");

  ts_gui_key ("ctrl+a");
  ts_gui_type (program);
  ts_gui_key ("alt+a");
  ts_gui_type ("wait");
  ts_gui_key ("Return");
  ts_gui_wait_for ("[text] waiting*");
  ts_gui_click ("[push button] Stop");
  ts_gui_wait_for_log (log);
  assert_flushed (log);

  /* Quitting stops the program as gently. */
  ts_gui_click ("[push button] Record");
  ts_gui_click ("[text] Log");
  ts_gui_type ("second");
  ts_gui_click ("[text] Arguments");
  ts_gui_key ("ctrl+a");
  ts_gui_type ("hold");
  ts_gui_key ("Return");
  ts_gui_wait_for ("[text] holding*");
  close_and_quit ();
  g_free (log);
  log = ts_test_scratch_path ("second");
  assert_flushed (log);
}

static void
test_watch_live (void)
{
  g_autofree char *program = ts_test_haskell_program ("-eventlog -threaded -rtsopts");
  g_autofree char *log = ts_test_scratch_path ("recorded.eventlog");

  if (program == NULL)
    return;
  open_dialog ();
  ts_gui_type (program);
  ts_gui_click ("[check box] Watch live");
  ts_gui_click ("[text] Arguments");
  ts_gui_type ("chatter");
  ts_gui_key ("Return");
  ts_gui_wait_for ("Watching “recorded.eventlog”*");
  ts_gui_wait_for_fill (ts_gui_run_bar ("HEC 0", 0, 1), TS_GUI_GREEN, 0.001, 1);

  /* The end of the program turns the watch into the finished log. */
  ts_gui_key ("alt+s");
  ts_gui_wait_until_gone ("[toggle button] Follow");
  ts_gui_wait_for_log (log);
  ts_gui_wait_until (ts_gui_has_state ("[frame] *", ATSPI_STATE_ACTIVE));
  assert_flushed (log);
  ts_gui_quit ();
}

static void
hold_under_perf (const char *program)
{
  open_dialog ();
  ts_gui_type (program);
  ts_gui_click ("[check box] *Linux perf");
  ts_gui_click ("[text] Arguments");
  ts_gui_type ("hold");
  ts_gui_key ("Return");
  ts_gui_wait_for ("[text] holding*");
}

static void
test_with_perf (void)
{
  g_autofree char *program = ts_test_haskell_program ("-eventlog -threaded -rtsopts");
  g_autofree char *log = ts_test_scratch_path ("recorded.eventlog");

  if (program == NULL || !ts_test_need_perf ())
    return;
  hold_under_perf (program);
  ts_gui_click ("[push button] Stop");
  ts_gui_wait_for ("*recorded.perf.data*");
  ts_gui_wait_until (ts_gui_has_state ("[frame] *", ATSPI_STATE_ACTIVE));
  assert_flushed (log);
  ts_gui_quit ();
}

/* The recording goes on under other logs, and closing the window leaves both of its files whole. */
static void
test_interrupted (void)
{
  g_autofree char *program = ts_test_haskell_program ("-eventlog -threaded -rtsopts");
  g_autofree char *log = ts_test_scratch_path ("recorded.eventlog");
  g_autofree char *perf = ts_test_scratch_path ("recorded.perf.data");

  if (program == NULL || !ts_test_need_perf ())
    return;
  hold_under_perf (program);
  ts_gui_key ("Escape");
  ts_gui_command ("Open the Example");
  ts_gui_wait_for ("Timeline > Sparks");
  ts_gui_key ("ctrl+r");
  ts_gui_quit ();
  assert_flushed (log);
  g_free (ts_test_cli_output ("perf", perf));
}

/* The window outlasts the program, so the log is whole by the time that it has gone. */
static void
test_rerun_and_sigterm (void)
{
  g_autofree char *program = ts_test_haskell_program ("-eventlog -threaded -rtsopts");
  g_autofree char *log = ts_test_write ("recorded.eventlog", "hdrb, earlier", -1);
  g_autofree char *old_log = ts_test_scratch_path ("recorded.old1.eventlog");
  g_autofree char *old_text = NULL;

  if (program == NULL)
    return;
  open_dialog ();
  ts_gui_type (program);
  ts_gui_key ("alt+a");
  ts_gui_type ("hold");
  ts_gui_key ("Return");
  ts_gui_wait_for ("[text] holding*");
  ts_gui_wait_for ("*The previous log is now recorded.old1.eventlog");
  ts_gui_terminate ();
  assert_flushed (log);
  old_text = ts_test_read_text (old_log);
  g_assert_cmpstr (old_text, ==, "hdrb, earlier");
}

static void
test_remembers (void)
{
  open_dialog ();
  ts_gui_type ("./server");
  ts_gui_click ("[check box] Every spark");
  ts_gui_wait_until (ts_gui_has_state ("[check box] Every spark", ATSPI_STATE_CHECKED));
  close_and_quit ();

  open_dialog ();
  ts_gui_wait_for ("[text] ./server");
  ts_gui_wait_until (ts_gui_has_state ("[check box] Every spark", ATSPI_STATE_CHECKED));
  close_and_quit ();
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/record-dialog/scale-logs", test_scale_logs);
  g_test_add_func ("/record-dialog/record-and-stop", test_record_and_stop);
  g_test_add_func ("/record-dialog/watch-live", test_watch_live);
  g_test_add_func ("/record-dialog/with-perf", test_with_perf);
  g_test_add_func ("/record-dialog/rerun-and-sigterm", test_rerun_and_sigterm);
  g_test_add_func ("/record-dialog/remembers", test_remembers);
  g_test_add_func ("/record-dialog/interrupted", test_interrupted);
  g_test_add_func ("/record-dialog/scale", test_scale);
  g_test_add_func ("/record-dialog/stop-tuning", test_stop_tuning);
  g_test_add_func ("/record-dialog/try-it", test_try_it);
  return ts_gui_run_tests ();
}
