/* /prof by perf, beside a real program whose thread “spinner” does nothing but run fib. */
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "serving.h"
#include "support/haskell.h"
#include "support/perf-run.h"

#define LONG_WAIT "/prof?duration=300&output=collapsed"
#define N_AT_ONCE 4
#define PATIENCE (60 * G_TIME_SPAN_SECOND)

#define wait_until(condition)                                                                      \
  for (gint64 end_ = g_get_monotonic_time () + PATIENCE; !(condition); g_usleep (20000))           \
  g_assert_cmpint (g_get_monotonic_time (), <, end_)

/* @variable is set for the server alone. NULL if the case is skipped. */
static TsServing *
serve_spinner (const char *variable, const char *value)
{
  g_autofree char *program = ts_test_haskell_program ("-eventlog -threaded -rtsopts");
  g_autofree char *log = ts_test_scratch_path ("spin.eventlog");
  g_autofree char *line = NULL;
  TsServing *serving;

  if (program == NULL)
    return NULL;
  serving = ts_serving_start (variable, value,
                              (const char *const[]){ "-o", log, "--", program, "spin", NULL });
  line = g_data_input_stream_read_line (serving->out, NULL, NULL, NULL);
  g_assert_cmpstr (line, ==, "spinning");
  return serving;
}

static void
end (TsServing *serving, int number)
{
  g_subprocess_send_signal (serving->process, number);
  g_assert_true (g_subprocess_wait (serving->process, NULL, NULL));
  ts_serving_free (serving);
}

/* The ids of the server's perf processes. */
static GStrv
list_perfs (const TsServing *serving)
{
  const char *script = "for id in $(cat /proc/$1/task/*/children); do "
                       "grep -qx perf /proc/$id/comm && echo -n \"$id \"; done 2>/dev/null; true";
  g_autofree char *ids =
      ts_test_take_output (ts_test_shell (script, g_subprocess_get_identifier (serving->process)));

  return g_strsplit (g_strchomp (ids), " ", -1);
}

static guint
count_perfs (const TsServing *serving)
{
  g_auto (GStrv) ids = list_perfs (serving);

  return g_strv_length (ids);
}

static gboolean
has_ended (const char *id)
{
  g_autofree char *path = g_build_filename ("/proc", id, "stat", NULL);
  g_autofree char *text = NULL;

  return !g_file_get_contents (path, &text, NULL, NULL) || strstr (text, ") Z ") != NULL;
}

static void
test_outputs (void)
{
  static const char *const outputs[] = { "html", "svg", "collapsed", "flat", "tree", "speedscope" };
  TsServing *serving = ts_test_need_perf () ? serve_spinner (NULL, NULL) : NULL;
  g_autoptr (TsTestRun) counting = NULL;

  if (serving == NULL)
    return;
  ts_expect (serving, "/", 200, "page-faults</a></dt><dd>Page faults");
  for (gsize i = 0; i < G_N_ELEMENTS (outputs); i++)
    {
      g_autofree char *target = g_strconcat ("/prof?duration=0.2&output=", outputs[i], NULL);

      ts_await (serving, target, 200, "fib");
    }
  /* A newer runtime writes its clock at once. */
  ts_expect (serving, "/prof?duration=0.1&output=pprof&thread", 200,
             ts_test_ghc_release () < 902 ? "no thread labels" : "perf sampled 100 ms");
  ts_expect (serving, "/prof?duration=0.1&event=page-faults&output=svg", 200, "Page faults");
  ts_expect (serving, "/prof?duration=0.1&event=context-switches", 200, "Context switches");
  ts_expect (serving, "/prof?event=page-faults&last=1", 400, "duration");

  /* A virtual machine may have no hardware counters. */
  counting = ts_test_shell ("perf stat -e \"$1\" true", "instructions");
  if (strstr (counting->err, "not supported") != NULL)
    ts_expect (serving, "/prof?duration=0.1&event=instructions", 400, "instructions");
  else
    ts_await (serving, "/prof?duration=0.2&event=instructions", 200, "fib");
  end (serving, SIGINT);
}

/* Any runtime writes its log as it exits, and the request under way is then answered. */
static void
test_labels (void)
{
  TsServing *serving = ts_test_need_perf () ? serve_spinner (NULL, NULL) : NULL;
  g_autoptr (TsReply) reply = NULL;
  GSocketConnection *waiting;

  if (serving == NULL)
    return;
  waiting = ts_serving_ask (serving, LONG_WAIT, NULL);
  wait_until (count_perfs (serving) == 1);
  ts_await (serving, "/prof?duration=0.5", 200, "fib");
  g_subprocess_send_signal (serving->process, SIGINT);
  reply = ts_reply_read (waiting);
  g_assert_cmpint (reply->status, ==, 200);
  g_assert_true (g_regex_match_simple ("^spinner;.*fib", reply->body, G_REGEX_MULTILINE, 0));
  g_assert_true (g_subprocess_wait (serving->process, NULL, NULL));
  ts_serving_free (serving);
}

static void
test_nothing_left (void)
{
  g_autofree char *folder = ts_test_scratch_path ("temporary");
  g_autoptr (GPtrArray) waiting = g_ptr_array_new_with_free_func (g_object_unref);
  g_auto (GStrv) perfs = NULL;
  TsServing *serving;

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  serving = ts_test_need_perf () ? serve_spinner ("TMPDIR", folder) : NULL;
  if (serving == NULL)
    return;
  for (guint i = 0; i < N_AT_ONCE; i++)
    g_ptr_array_add (waiting, ts_serving_ask (serving, LONG_WAIT, NULL));
  wait_until (count_perfs (serving) == N_AT_ONCE);
  ts_expect (serving, LONG_WAIT, 409, "Retry-After");

  g_ptr_array_set_size (waiting, 1);
  wait_until (count_perfs (serving) == 1);
  perfs = list_perfs (serving);
  end (serving, SIGKILL);
  wait_until (has_ended (perfs[0]));
  g_assert_no_errno (rmdir (folder));
}

static void
test_no_perf (void)
{
  g_autofree char *folder = ts_test_scratch_path (".");
  TsServing *serving = serve_spinner ("PATH", folder);
  g_autofree char *mock = NULL;

  if (serving == NULL)
    return;
  ts_expect (serving, "/prof", 400, "-prof");
  ts_expect (serving, "/prof?event=page-faults", 400, "not installed");
  mock = ts_test_write ("perf", "#!/bin/sh\necho See perf_event_paranoid >&2; exit 255\n", -1);
  g_assert_no_errno (chmod (mock, 0700));
  ts_expect (serving, "/prof?event=page-faults", 400, "See perf_event_paranoid");
  end (serving, SIGINT);
}

static void
test_not_our_program (void)
{
  g_autofree char *path = ts_test_scratch_path ("absent.eventlog");
  g_autoptr (TsServing) serving = ts_serve ("--follow", path);

  ts_expect (serving, "/prof?event=page-faults", 400, "only a program that the server runs");
  ts_expect (serving, "/prof?event=cycles&last=1", 400, "only a program that the server runs");
}

static void
test_finished_pair (void)
{
  g_autofree char *log = ts_test_perf_pair ("prog.eventlog");
  g_autofree char *perf = log != NULL ? ts_test_perf_pair ("perf.data") : NULL;
  g_autoptr (TsServing) serving = perf != NULL ? ts_serve (log, "--perf", perf) : NULL;
  g_autofree char *whole = NULL;

  if (serving == NULL)
    return;
  whole = ts_test_cli_output ("profile", log, "--perf", perf, "--format", "folded");
  ts_assert_contains (whole, ";Main;");
  ts_expect (serving, "/prof?output=collapsed", 200, whole);
  ts_expect (serving, "/prof?event=cycles", 400, "cpu-clock");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/serve-perf/outputs", test_outputs);
  g_test_add_func ("/serve-perf/labels", test_labels);
  g_test_add_func ("/serve-perf/nothing-left", test_nothing_left);
  g_test_add_func ("/serve-perf/no-perf", test_no_perf);
  g_test_add_func ("/serve-perf/not-our-program", test_not_our_program);
  g_test_add_func ("/serve-perf/finished-pair", test_finished_pair);
  return g_test_run ();
}
