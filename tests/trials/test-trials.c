/* "scale" and "tune". No case depends on how fast the machine is. */
#include "live/project.h"
#include "support/files.h"
#include "support/haskell.h"
#include "support/run.h"
#include "trials/attempt.h"
#include "trials/knobs.h"
#include "trials/measure.h"

/* Runs @script in the scratch folder, with the test program as ./prog and an empty TMPDIR. */
static TsTestRun *
run_with_program (const char *script)
{
  g_autofree char *program = ts_test_haskell_program ("-eventlog -threaded -rtsopts");
  g_autofree char *folder = ts_test_scratch_path ("");
  g_autofree char *whole = g_strconcat ("cd \"$1\" && ln -sf \"$2\" prog && mkdir -p tmp && : "
                                        ">runs || exit; export TMPDIR=$PWD/tmp; ",
                                        script, NULL);

  return program != NULL ? ts_test_shell (whole, folder, program) : NULL;
}

static void
assert_output (const char *script, const char *pattern)
{
  g_autoptr (TsTestRun) run = run_with_program (script);
  g_autofree char *all = run != NULL ? g_strconcat (run->out, run->err, NULL) : NULL;

  if (all != NULL && !g_pattern_match_simple (pattern, all))
    g_assert_cmpstr (all, ==, pattern);
}

static GArray *
noisy_runs (guint count, double factor)
{
  GArray *runs = ts_runs_new ();

  while (runs->len < count)
    g_array_append_vals (
        runs, &(TsMeasure){ .elapsed = (TsTime) (factor * g_test_rand_double_range (1e9, 1.3e9)) },
        1);
  return runs;
}

static void
test_noise (void)
{
  for (guint count = 3; count <= 5; count++)
    {
      guint n_false = 0;

      for (guint round = 0; round < 2000; round++)
        {
          g_autoptr (GArray) usual = noisy_runs (count, 1);
          g_autoptr (GArray) same = noisy_runs (count, 1);
          g_autoptr (GArray) faster = noisy_runs (count, 0.7);

          n_false += ts_runs_are_lower (same, usual, TS_GOAL_TIME);
          g_assert_cmpint (ts_runs_are_lower (faster, usual, TS_GOAL_TIME), ==,
                           count >= TS_FEWEST_RUNS);
        }
      g_assert_cmpuint (n_false, <, 2000 / 20);
    }
}

static void
test_knobs (void)
{
  TsRuntimeSettings old = { TS_GHC_VERSION (8, 6), .is_threaded = TRUE };
  const char *const command[] = { "prog", "-F", "+RTS", "-A8m", "-RTS", NULL };
  g_autofree char *flags = ts_flags_turn ("-A16m -F4", ts_knob_of ("-qg1"), "-qg1");
  g_autofree char *fewer = ts_flags_turn (flags, ts_knob_of ("-A"), NULL);

  g_assert_cmpstr (flags, ==, "-A16m -qg1 -F4");
  g_assert_cmpstr (fewer, ==, "-qg1 -F4");
  g_assert_true (ts_knob_is_free (ts_knob_of ("-F"), &old, 1, command));
  g_assert_false (ts_knob_is_free (ts_knob_of ("-A"), &old, 1, command));
  g_assert_false (ts_knob_is_free (ts_knob_of ("-qg"), &old, 1, command));
  g_assert_false (ts_knob_is_free (ts_knob_of ("--nonmoving-gc"), &old, 1, command));
}

static void
test_logs (void)
{
  g_autofree char *one = ts_test_case_path ("chunk-N1.eventlog");
  g_autofree char *two = ts_test_case_path ("chunk-N2.eventlog");
  g_autoptr (TsTestJson) rows = ts_test_cli_json ("scale", two, one, two);
  g_autoptr (TsTestJson) first = ts_test_cli_json ("stats", one);
  g_autoptr (TsTestJson) second = ts_test_cli_json ("stats", two);
  gint64 before = ts_test_json_int (first, "elapsed_ns");
  gint64 after = ts_test_json_int (second, "elapsed_ns");

  g_assert_cmpuint (ts_test_json_length (rows, ""), ==, 2);
  g_assert_cmpint (ts_test_json_int (rows, "1.runs"), ==, 2);
  g_assert_cmpint (ts_test_json_int (rows, "1.elapsed_ns"), ==, after);
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (rows, "1.efficiency"),
                                  (double) before / (double) after / 2, 1e-4);
  g_assert_cmpint (ts_test_json_int (rows, "1.extra_work_ns"), ==,
                   (ts_test_json_int (second, "capabilities.0.running_ns")
                    + ts_test_json_int (second, "capabilities.1.running_ns")
                    - ts_test_json_int (first, "capabilities.0.running_ns"))
                       / 2);
  g_assert_cmpint (ts_test_json_int (rows, "1.serial_ns") + ts_test_json_int (rows, "1.idle_ns")
                       + ts_test_json_int (rows, "1.gc_ns")
                       + ts_test_json_int (rows, "1.extra_work_ns"),
                   ==, after - before / 2);
}

static void
test_scale (void)
{
  assert_output ("$0 scale --capabilities 2,1 --runs 2 --sweep a,b --csv -- ./prog x{} 2>/dev/null "
                 "| tr -d '\\r' | cut -d, -f1,2,12; wc -l <runs; ls tmp",
                 "capabilities,runs,value\n1,2,a\n2,2,a\n1,2,b\n2,2,b\n8\n");
  assert_output ("$0 scale --capabilities 1,2 --runs 1 -o plot.svg -- ./prog colours 2>/dev/null; "
                 "grep -c '>Measured<' plot.svg",
                 "1\n");
  assert_output ("$0 scale -- ./prog fail; echo $?; ls tmp", "1\n*status 42: failing\n");
  assert_output ("$0 scale --capabilities 2 --runs 1 --csv -- ./prog +RTS -N1", "*\n2,1,*");
  assert_output ("$0 scale --sweep 1,2 -- ./prog; echo $?", "2\n*needs {}*");
}

/* The second value spins until it is stopped, by when the first has its result. */
static void
test_stop (void)
{
  assert_output ("$0 scale --capabilities 1 --sweep quick,spin --csv -- ./prog {} >rows & "
                 "until grep -qs spinning tmp/*/output; do sleep 0.05; done; child=$(cat "
                 "/proc/$!/task/*/children); "
                 "kill -TERM $!; wait $!; echo $?; cut -d, -f1,2 rows; ls tmp; test -n \"$child\" "
                 "&& ! kill -0 $child 2>/dev/null && echo gone",
                 "1\ncapabilities,runs\n1,1\ngone\n*Stopped before the last run\n");
}

/* A nursery is part of the heap, so a smaller one is a gain with any runtime. */
static void
test_tune (void)
{
  assert_output ("GHCRTS=-A64m $0 tune --for memory --time-limit 300s -- ./prog keep; ls tmp",
                 "*takes the largest heap from *ghc-options: -rtsopts \"-with-rtsopts=-*\"\n*");
  assert_output ("$0 tune --time-limit 200ms -- ./prog wait; ls tmp",
                 "*It was ended after 200 ms\n");
  assert_output ("$0 tune --max-heap 100kB -- ./prog wait", "*took more than 100 kB\n");
}

static void
test_build_tools (void)
{
  assert_output ("mkdir -p bin && ln -sf ../prog bin/shop && printf '#!/bin/sh\\necho \"$*\" >&2\\n"
                 "case $1 in list-bin) echo $PWD/prog;; path) echo $PWD;; ide) echo p:lib; echo "
                 "p:exe:shop;; esac\\n' | tee bin/cabal >bin/stack; "
                 "chmod +x bin/cabal bin/stack; PATH=$PWD/bin:$PATH; "
                 "{ $0 record -- cabal run -O2 shop -- -a b; $0 record -- stack run -- c; } 2>&1 | "
                 "grep -v ^threadscope",
                 "build -v1 -O2 shop\nlist-bin -v0 -O2 shop\n([\"-a\",\"b\"],Nothing)\n"
                 "build\npath --local-install-root\nide targets --stdout\n([\"c\"],Nothing)\n");
}

static void
test_executables (void)
{
  g_autofree char *folder = ts_test_scratch_path ("a [project]");
  const char *script =
      "mkdir -p \"$1/app\" && cd \"$1\" && : >cabal.project && "
      "printf 'name: p\\r\\nExecutable  one-2\\r\\n  -- executable not\\r\\nlibrary\\r\\n' "
      ">p.cabal && "
      "printf '\\357\\273\\277executable \"two\"\\nexecutable --evil\\n' >app/app.cabal";
  g_autoptr (TsTestRun) run = ts_test_shell (script, folder);
  g_auto (GStrv) commands = ts_project_list_commands (folder);

  g_assert_cmpstr (run->err, ==, "");
  g_assert_cmpstrv (commands, ((const char *[]){ "cabal run one-2", "cabal run two", NULL }));
}

static void
ignore_report (const char *line, gboolean is_problem, gpointer data)
{
}

/* A nursery is part of the heap, on any machine. */
static void
test_attempt (void)
{
  g_autofree char *program = ts_test_haskell_program ("-eventlog -threaded -rtsopts");
  char *command[] = { program, (char[]){ "+RTS" }, (char[]){ "-A1m" }, NULL };
  g_autoptr (TsRunner) runner =
      ts_runner_new (&(TsRunner){ command, .report = ignore_report }, NULL);
  g_autoptr (TsAttempt) attempt = ts_attempt_new ("-A64m", NULL);
  g_autofree char *folder = g_strdup (attempt->folder);
  g_autofree char *outcome = NULL;

  if (program == NULL)
    return;
  g_assert_true (ts_attempt_run (attempt, runner, 1, NULL));
  ts_assert_contains (outcome = ts_attempt_describe (attempt), "It raises the largest heap from");
  g_assert_true (g_file_test (attempt->logs[0], G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test (attempt->logs[1], G_FILE_TEST_EXISTS));
  g_clear_pointer (&attempt, ts_attempt_free);
  g_assert_false (g_file_test (folder, G_FILE_TEST_EXISTS));
}

static void
test_verdict (void)
{
  g_autofree char *one = ts_test_case_path ("chunk-N1.eventlog");
  g_autofree char *four = ts_test_case_path ("chunk-N4.eventlog");
  g_autofree char *text = ts_test_cli_output ("compare", one, four);

  ts_assert_contains (text,
                      "1.14 times faster on 4 capabilities, running 2.8 times as long in all");
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/trials/noise", test_noise);
  g_test_add_func ("/trials/knobs", test_knobs);
  g_test_add_func ("/trials/logs", test_logs);
  g_test_add_func ("/trials/scale", test_scale);
  g_test_add_func ("/trials/stop", test_stop);
  g_test_add_func ("/trials/tune", test_tune);
  g_test_add_func ("/trials/build-tools", test_build_tools);
  g_test_add_func ("/trials/executables", test_executables);
  g_test_add_func ("/trials/attempt", test_attempt);
  g_test_add_func ("/trials/verdict", test_verdict);
  return g_test_run ();
}
