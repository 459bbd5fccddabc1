/* threadscope-cli record, on real programs. */
#include <gio/gio.h>
#include <signal.h>

#include "support/files.h"
#include "support/haskell.h"
#include "support/perf-run.h"
#include "support/run.h"

#define FULL "-eventlog -threaded -rtsopts"

/* Runs @script in the scratch folder, with the program built with @flags as ./prog. */
static TsTestRun *
run_with (const char *flags, const char *script)
{
  g_autofree char *program = ts_test_haskell_program (flags);
  g_autofree char *folder = ts_test_scratch_path ("");
  g_autofree char *whole = g_strconcat ("cd \"$1\" && ln -sf \"$2\" prog || exit; ", script, NULL);

  return program != NULL ? ts_test_shell (whole, folder, program) : NULL;
}

static char *
show (const char *name)
{
  g_autofree char *path = ts_test_scratch_path (name);

  return ts_test_cli_output ("show", path);
}

static void
test_passes_through (void)
{
  g_autoptr (TsTestRun) run = run_with (
      FULL,
      "$0 record -o 'a log' --capabilities 2 --sparks --heap-profile closure-type --"
      " ./prog -o 'b c' '' +RTS -A2m -RTS --help -- +RTS; echo input | $0 record ./prog fail");
  g_autofree char *events = run != NULL ? show ("a log") : NULL;

  if (run == NULL)
    return;
  g_assert_cmpstr (run->out, ==,
                   "([\"-o\",\"b c\",\"\",\"--help\",\"--\",\"+RTS\"],Nothing)\ninput\n");
  g_assert_cmpint (run->status, ==, 42);
  g_assert_true (
      g_pattern_match_simple ("threadscope-cli: recording to /*/a log\n"
                              "threadscope-cli: recording to /*/prog.eventlog\nfailing\n",
                              run->err));
  ts_assert_contains (events, "begun");
  ts_assert_contains (events, "cap 1");
  ts_assert_contains (events, "\"-lf\"");
  ts_assert_contains (events, "heap prof");
}

static void
test_names_flags (void)
{
  static const struct
  {
    const char *flags, *arguments, *message;
    int runs;
    guint64 until; /* the release of GHC that has what the case lacks, or 0 */
  } cases[] = {
    { "", "./prog", "with -eventlog -rtsopts", .until = 904 },
    { "", "--capabilities 2 ./prog", "with -eventlog -threaded -rtsopts", .until = 904 },
    { "-dynamic -eventlog", "--sparks ./prog", "with -threaded -rtsopts" },
    { "-dynamic -eventlog", "./prog", "recording to", 1 },
    { "-dynamic -eventlog", "--heap-profile closure-type ./prog", "build it with -rtsopts" },
    { "-dynamic -eventlog -rtsopts=ignoreAll", "./prog", "build it with -rtsopts", 1 },
    { FULL, "--time-profile ./prog", "with -prof" },
    { FULL, "--heap-profile module ./prog", "with -prof" },
    { FULL, "--heap-profile info-table ./prog", "GHC 9.2", .until = 902 },
    { FULL, "--heap-profile retainer ./prog", "with -prof" },
    { FULL, "--heap-profile biography --capabilities 2 ./prog", "one capability" },
    { FULL, "--heap-profile era ./prog", "GHC 9.10", .until = 910 },
    { FULL, "--flush-interval 1s ./prog", "GHC 9.2", .until = 902 },
    { FULL, "--flush-interval 1 ./prog", "10ms or more" },
    { FULL, "--heap-profile x ./prog", "closure-type, info-table" },
    { FULL, "--capabilities 0 ./prog", "from 1 to" },
    { FULL, "./missing", "no such program" },
    { FULL, "true", "not a program built by GHC" },
    { FULL, "ghc", "script" },
    { FULL, "/", "not an executable" },
    { FULL, "-o no/log ./prog", "No such file" },
    { FULL, "-o prog ./prog", "is not an eventlog" },
    { FULL, "-o . ./prog", "is not an eventlog" },
    { FULL, "-o - ./prog", "name a file" },
  };
  guint64 release = ts_test_need_program ("ghc") ? ts_test_ghc_release () : 0;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *script =
          g_strdup_printf (": >runs; $0 record %s 2>&1 >/dev/null | cat >&2; exit $(wc -l <runs)",
                           cases[i].arguments);
      g_autoptr (TsTestRun) run = NULL;

      if (release == 0 || (cases[i].until != 0 && release >= cases[i].until))
        continue;
      run = run_with (cases[i].flags, script);
      ts_assert_contains (run->err, cases[i].message);
      g_assert_cmpint (run->status, ==, cases[i].runs);
    }
}

static void
test_replaces_only_logs (void)
{
  g_autoptr (TsTestRun) run =
      run_with (FULL, "{ $0 record ./prog first && $0 record ./prog second; } >/dev/null &&"
                      "echo notes >notes && ! $0 record -o notes ./prog && cat notes");
  g_autofree char *events = run != NULL ? show ("prog.eventlog") : NULL;

  if (run == NULL)
    return;
  g_assert_cmpstr (run->out, ==, "notes\n");
  ts_assert_contains (events, "second");
}

/* The end of its output, which a process left behind would hold open, is awaited too. */
static void
record_until_signal (const char *program, int number, gulong delay, const char *log)
{
  g_autofree char *folder = ts_test_scratch_path ("");
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr (GSubprocess) process = NULL;
  char first;

  g_subprocess_launcher_set_cwd (launcher, folder);
  process = g_subprocess_launcher_spawn (launcher, NULL, TS_TEST_CLI, "record", "-o", log, program,
                                         "hold", NULL);
  if (delay > 0)
    g_usleep (delay);
  else
    g_input_stream_read (g_subprocess_get_stdout_pipe (process), &first, 1, NULL, NULL);
  g_subprocess_send_signal (process, number);
  g_assert_true (g_subprocess_communicate (process, NULL, NULL, NULL, NULL, NULL));
  g_assert_cmpint (g_subprocess_get_term_sig (process), ==, number);
}

static void
test_signals (void)
{
  static const int signals[] = { SIGINT, SIGTERM, SIGKILL };
  g_autofree char *program = ts_test_haskell_program (FULL);

  for (gsize i = 0; program != NULL && i < G_N_ELEMENTS (signals); i++)
    {
      g_autofree char *events = NULL;

      record_until_signal (program, signals[i], 0, "log");
      events = show ("log");
      ts_assert_contains (events, "begun");
    }
}

static void
test_killed_at_any_moment (void)
{
  g_autofree char *program = ts_test_haskell_program (FULL);

  for (gulong delay = 250; program != NULL && delay < 300000; delay *= 2)
    {
      g_autofree char *name = g_strdup_printf ("log-%lu", delay);
      g_autofree char *path = ts_test_scratch_path (name);
      g_autofree char *bytes = NULL;
      gsize size;

      record_until_signal (program, SIGKILL, delay, name);
      if (g_file_get_contents (path, &bytes, &size, NULL) && size > 0)
        g_free (show (name));
    }
}

static void
test_perf_passes_through (void)
{
  g_autoptr (TsTestRun) run =
      ts_test_need_perf () ? run_with (
          FULL,
          "echo input | $0 record --perf='cpu-clock, page-faults' -o 'a b' -- ./prog fail;"
          "status=$?; perf evlist -i 'a b.perf.data' | cut -d: -f1 | grep -v dummy; exit $status")
                           : NULL;

  if (run == NULL)
    return;
  g_assert_cmpstr (run->out, ==, "input\ncpu-clock\npage-faults\n");
  g_assert_cmpint (run->status, ==, 42);
  g_assert_true (g_pattern_match_simple ("*\nfailing\n*: threadscope '/*/a b' '/*/a b.perf.data'\n",
                                         run->err));
}

static void
test_perf_signals (void)
{
  g_autoptr (TsTestRun) run =
      ts_test_need_perf ()
          ? run_with (FULL, "set -m; mkfifo out; for signal in INT TERM; do"
                            "  $0 record --perf -o $signal -- ./prog hold >out & read line <out;"
                            "  kill -$signal $!; wait $!; echo $?;"
                            "  perf report --stats -i $signal.perf.data | grep -c ' EXIT events';"
                            "done")
          : NULL;
  g_autofree char *events = run != NULL ? show ("INT") : NULL;

  if (run == NULL)
    return;
  g_assert_cmpstr (run->out, ==, "130\n1\n143\n1\n");
  ts_assert_contains (events, "begun");
}

static void
test_perf_refusals (void)
{
  g_autoptr (TsTestRun) run =
      ts_test_need_perf ()
          ? run_with (FULL,
                      "$0 record --perf -- ./prog >/dev/null; cp prog.perf.data kept;"
                      "$0 record --perf=nonsense -- ./prog; PATH=/none $0 record --perf -- ./prog;"
                      "$0 record --perf ./prog x; cmp kept prog.perf.data;"
                      "echo notes >b.perf.data; $0 record --perf -o b -- ./prog;"
                      "cat runs b.perf.data; echo *.perf*")
          : NULL;

  if (run == NULL)
    return;
  g_assert_cmpstr (run->out, ==, "run\nnotes\nb.perf.data prog.perf.data\n");
  ts_assert_contains (run->err, "event syntax error: 'nonsense'");
  ts_assert_contains (run->err, "perf is not installed");
  ts_assert_contains (run->err, "Put -- between");
  ts_assert_contains (run->err, "is not perf data");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/record/passes-through", test_passes_through);
  g_test_add_func ("/record/names-flags", test_names_flags);
  g_test_add_func ("/record/replaces-only-logs", test_replaces_only_logs);
  g_test_add_func ("/record/signals", test_signals);
  g_test_add_func ("/record/killed-at-any-moment", test_killed_at_any_moment);
  g_test_add_func ("/record/perf/passes-through", test_perf_passes_through);
  g_test_add_func ("/record/perf/signals", test_perf_signals);
  g_test_add_func ("/record/perf/refusals", test_perf_refusals);
  return g_test_run ();
}
