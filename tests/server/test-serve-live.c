/* The server on a growing log, and beside a real program. */
#include <signal.h>

#include "serving.h"
#include "support/shortcuts.h"

#define LONG_WAIT "/prof?event=wall&duration=300"
#define N_AT_ONCE 4
#define N_CONNECTIONS 64

/* Asks for long profiles until the server is seen to be busy with them. */
static GPtrArray *
fill_up (const TsServing *serving)
{
  GPtrArray *waiting = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < N_AT_ONCE; i++)
    g_ptr_array_add (waiting, ts_serving_ask (serving, LONG_WAIT, NULL));
  ts_await (serving, "/prof?no-such", 409, "Retry-After");
  return waiting;
}

static void
test_growing (void)
{
  g_autofree char *source = ts_test_corpus_path ("ghc-9.6/flushed.eventlog");
  g_autoptr (GBytes) log = ts_test_read_bytes (source);
  g_autofree char *path = ts_test_scratch_path ("growing.eventlog");
  g_autoptr (TsServing) serving = ts_serve ("--follow", path);
  g_autoptr (GPtrArray) waiting = NULL;
  g_autoptr (TsReply) reply = NULL;
  g_autofree char *stats = NULL;

  ts_expect (serving, "/eventlog", 503, "None of the window");
  ts_append_part (path, log, 0, g_bytes_get_size (log) / 2);
  ts_await (serving, "/prof?last=1s&output=collapsed", 200, ";hot ");
  ts_await (serving, "/prof?event=heap&last=1", 400, "-hT");
  ts_expect (serving, "/prof?event=heap&duration=300", 400, "-hT");

  ts_expect (serving, "/report?last=1s", 200, "\"title\":\"Activity\"");

  /* The window begins at the request, so the past is not in it; and the log ends first. */
  waiting = fill_up (serving);
  ts_append_part (path, log, g_bytes_get_size (log) / 2, g_bytes_get_size (log));
  reply = ts_reply_read (g_ptr_array_steal_index (waiting, 0));
  g_assert_cmpint (reply->status, ==, 200);
  g_assert_cmpint (ts_reply_get_range (reply, "ThreadScope-Window-Ns").start, >, TS_SECOND);
  g_assert_cmpint (ts_range_length (ts_reply_get_range (reply, "ThreadScope-Window-Ns")), ==,
                   300 * TS_SECOND);
  g_assert_cmpint (ts_range_length (ts_reply_get_range (reply, "ThreadScope-Arrived-Ns")), <,
                   2 * TS_SECOND);
  ts_assert_contains (reply->body, "The log stopped");

  stats = ts_test_cli_output ("stats", "--json", source);
  ts_await (serving, "/stats", 200, stats);
  ts_await (serving, "/prof?output=collapsed", 200, ";hot 2352\n");
}

static void
test_clients (void)
{
  g_autofree char *path = ts_test_scratch_path ("absent.eventlog");
  g_autoptr (TsServing) serving = ts_serve ("--follow", path);
  g_autoptr (GPtrArray) waiting = fill_up (serving);
  g_autoptr (GPtrArray) stalled = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < N_CONNECTIONS + 10; i++)
    g_ptr_array_add (stalled, ts_serving_send (serving, i % 2 == 0 ? "GET /met" : ""));
  ts_expect (serving, "/metrics", 200, "threadscope_connected 0");
  ts_expect (serving, LONG_WAIT, 409, "");
  g_ptr_array_set_size (waiting, 0);
  ts_await (serving, "/prof?last=1", 200, "None of the window");
}

/* It says when it is ready, and exits with the status that it is given, if any. */
static char *
build_program (void)
{
  g_autofree char *source =
      ts_test_write ("Main.hs",
                     "import Control.Concurrent; import Control.Monad; import Debug.Trace\n"
                     "import System.Environment; import System.Exit; import System.IO\n"
                     "main = do\n"
                     "  traceMarkerIO \"ready\"; putStrLn \"ready\"; hFlush stdout\n"
                     "  getArgs >>= mapM_ (exitWith . ExitFailure . read)\n"
                     "  forever (threadDelay 10000)\n",
                     -1);
  char *program = ts_test_scratch_path ("program");

  g_free (ts_test_take_output (
      ts_test_shell ("ghc -v0 -eventlog -rtsopts -o \"$2\" \"$1\"", source, program)));
  return program;
}

/* Both processes hold the pipe, so its end shows that neither hangs. */
static void
wait_for_both (const TsServing *serving)
{
  g_assert_null (g_data_input_stream_read_line (serving->out, NULL, NULL, NULL));
  g_assert_true (g_subprocess_wait (serving->process, NULL, NULL));
}

static TsServing *
start_program (const char *program, const char *log, const char *argument)
{
  TsServing *serving = ts_serve ("-o", log, "--", program, argument);
  g_autofree char *line = g_data_input_stream_read_line (serving->out, NULL, NULL, NULL);

  g_assert_cmpstr (line, ==, "ready");
  return serving;
}

static void
assert_log (const char *path, TsTraceState state)
{
  g_autoptr (TsSnapshot) snapshot = ts_load (path, NULL, NULL);

  g_assert_nonnull (snapshot);
  g_assert_cmpint (snapshot->state, ==, state);
}

static void
check_signal (const char *program, const char *log, int number, TsTraceState state)
{
  g_autoptr (TsServing) serving = start_program (program, log, NULL);
  g_autoptr (GPtrArray) waiting = fill_up (serving);

  g_subprocess_send_signal (serving->process, number);
  if (number != SIGKILL)
    {
      g_autoptr (TsReply) reply = ts_reply_read (g_ptr_array_steal_index (waiting, 0));

      /* GHC 9.6 writes its first events at once, and they may be all that a killed run leaves. */
      if (state == TS_TRACE_COMPLETE || strstr (reply->body, "no scheduler events") == NULL)
        g_assert_cmpint (reply->status, ==, 200);
    }
  wait_for_both (serving);
  g_assert_cmpint (g_subprocess_get_term_sig (serving->process), ==, number);
  assert_log (log, state);
}

static void
test_program (void)
{
  g_autofree char *program = ts_test_need_program ("ghc") ? build_program () : NULL;
  g_autofree char *log = ts_test_scratch_path ("program.eventlog");
  g_autoptr (TsServing) failing = NULL;
  g_autoptr (TsServing) quiet = NULL;

  if (program == NULL)
    return;
  failing = start_program (program, log, "7");
  wait_for_both (failing);
  g_assert_cmpint (g_subprocess_get_exit_status (failing->process), ==, 7);
  assert_log (log, TS_TRACE_COMPLETE);

  /* The runtime flushes on SIGINT. A second would make it drop its buffers. */
  check_signal (program, log, SIGINT, TS_TRACE_COMPLETE);
  check_signal (program, log, SIGKILL, TS_TRACE_COMPLETE);
  check_signal (program, log, SIGTERM, TS_TRACE_COMPLETE);
  check_signal (program, log, SIGUSR1, TS_TRACE_TRUNCATED);

  quiet = start_program (program, log, NULL);
  ts_expect (quiet, "/prof?event=wall&duration=10ms&output=svg", 200, "flushEventLog");
  g_subprocess_force_exit (quiet->process);
  wait_for_both (quiet);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/serve-live/growing", test_growing);
  g_test_add_func ("/serve-live/clients", test_clients);
  g_test_add_func ("/serve-live/program", test_program);
  return g_test_run ();
}
