/* threadscope-cli as users run it: inputs, messages, exit statuses, ranges and outputs. */
#include <signal.h>

#include "support/files.h"
#include "support/random.h"
#include "support/run.h"

#define N_RUNS 30000

/* One run in each microsecond from 1 on, and markers at 2, 3, 5 and 7 ms. It is many times the
 * size of a pipe's or a decompressor's buffer. */
static char *
save_sample (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event (log, 58, 2000000, "done");
  ts_test_log_event (log, 58, 3000000, "étape 1");
  ts_test_log_event (log, 58, 5000000, "étape 2");
  ts_test_log_event (log, 58, 7000000, "done");
  ts_test_log_block (log, 0, 0);
  for (guint64 i = 1; i <= N_RUNS; i++)
    ts_test_log_run (log, 1 + ts_test_random_below (1000), 1000 * i, 1000 * i + 600, TS_STOP_YIELD);
  ts_test_log_end (log);
  return ts_test_log_save (log, "a “sample”.eventlog");
}

/* Frees @run. */
static void
expect_failure (TsTestRun *run, int status, const char *message)
{
  ts_assert_contains (run->err, message);
  g_assert_cmpint (run->status, ==, status);
  g_assert_cmpstr (run->out, ==, "");
  ts_test_run_free (run);
}

static void
expect_refusal (const char *path, const char *message)
{
  g_autofree char *expected = g_strdup_printf ("threadscope-cli: %s: %s", path, message);

  expect_failure (ts_test_cli ("stats", path, "--json"), 1, expected);
  expect_failure (ts_test_cli ("show", path), 1, expected);
}

static void
expect_bytes_refused (gconstpointer bytes, gssize size, const char *message)
{
  g_autofree char *path = ts_test_write ("bad.eventlog", bytes, size);

  expect_refusal (path, message);
}

static void
test_other_files (void)
{
  static const char *const files[][2] = {
    { "", "The file is empty" },
    { "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 12\n",
      "This is a Git LFS pointer" },
    { "\ufeffversion https://git-lfs.github.com/spec/v1\r\n", "This is a Git LFS pointer" },
    { "JOB \"main\"\nDATE \"today\"\n", "This heap profile (.hp) ends before" },
    { "\tMon Jan  1 00:00 2024 Time and Allocation Profiling Report  (Final)\n",
      "This time profile (.prof) ends before" },
    { "Event Types:\n0: Create thread (size 4)\n", "This is an eventlog printed as text" },
    { "hdrbhetbetb", "The eventlog is cut short inside its header" },
    { "hdrbhetb and then something else", "The eventlog’s header is damaged at byte 8" },
  };
  g_autofree char *missing = ts_test_scratch_path ("missing.eventlog");
  g_autofree char *folder = ts_test_scratch_path (".");
  guint8 noise[4096];

  expect_refusal (missing, "No such file or directory");
  expect_refusal (folder, "This is a directory");
  expect_refusal (TS_TEST_CLI, "This is a program");
  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    expect_bytes_refused (files[i][0], -1, files[i][1]);
  for (gsize i = 0; i < sizeof noise; i++)
    noise[i] = ts_test_random_below (256);
  expect_bytes_refused (noise, sizeof noise, "This is not an eventlog");
  expect_bytes_refused (noise, 1, "This is not an eventlog");
}

static void
test_real_profiles (void)
{
  static const char *const kinds[][2] = { { ".hp", "This is a heap profile" },
                                          { ".prof", "profile (.prof)" },
                                          { ".stats", "This is the output of “+RTS -s”" } };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_auto (GStrv) paths = ts_test_corpus_list (kinds[i][0]);

      for (char **path = paths; *path != NULL; path++)
        expect_failure (ts_test_cli ("stats", *path), 1, kinds[i][1]);
    }
}

static void
test_before_ghc_6_12 (void)
{
  g_autoptr (TsTestLog) without_blocks = ts_test_log_new_bare ();
  g_autoptr (TsTestLog) earliest = ts_test_log_new_bare ();

  ts_test_log_header_with (without_blocks, 0, 10, 18, -1);
  expect_bytes_refused (without_blocks->bytes->data, without_blocks->bytes->len,
                        "This log predates GHC 6.12");
  ts_test_log_put (earliest, "ts44t", "hdrbhetb", "etb", 0, 13, "Create thread");
  expect_bytes_refused (earliest->bytes->data, earliest->bytes->len, "This log predates GHC 6.12");
}

static void
test_usage (void)
{
  g_autofree char *path = save_sample ();
  g_autofree char *help = ts_test_cli_output ("--help");
  g_autofree char *stats_help = ts_test_cli_output ("stats", "--help");
  g_autofree char *version = ts_test_cli_output ("--version");

  ts_assert_contains (help, "\n  stats ");
  ts_assert_contains (stats_help, "--from=TIME");
  g_assert_cmpstr (version, ==, "threadscope-cli " TS_VERSION "\n");
  expect_failure (ts_test_cli (NULL), 2, "Usage:");
  expect_failure (ts_test_cli ("frobnicate", path), 2, "“frobnicate” is not a command");
  expect_failure (ts_test_cli ("stats"), 2, "stats takes FILE");
  expect_failure (ts_test_cli ("stats", path, path), 2, "stats takes FILE alone");
  expect_failure (ts_test_cli ("profile", path, "perf.data"), 2, "--perf");
  expect_failure (ts_test_cli ("stats", path, "--frobnicate"), 2, "--frobnicate");
  expect_failure (ts_test_cli ("stats", path, "--json", "--csv"), 2, "either --json or --csv");
  expect_failure (ts_test_cli ("stats", path, "--from", "soon"), 2, "“soon” is not a time");
  expect_failure (ts_test_cli ("stats", path, "--from", "2s", "--to", "1s"), 2,
                  "earlier than --from");
}

static void
test_ways_in (void)
{
  static const char *const scripts[] = {
    "\"$0\" show - <\"$1\"",
    "cat \"$1\" | \"$0\" show -",
    "\"$0\" show <(cat \"$1\")",
    "mkfifo \"$2.fifo\"; cat \"$1\" >\"$2.fifo\" & \"$0\" show \"$2.fifo\"",
    "gzip -1 <\"$1\" >\"$2\" && \"$0\" show \"$2\"",
    "xz -0 <\"$1\" >\"$2\" && \"$0\" show \"$2\"",
    "zstd -q <\"$1\" >\"$2\" && \"$0\" show \"$2\"",
    "zstd -q <\"$1\" | \"$0\" show -",
    "{ head -c 5000 \"$1\" | gzip -1; tail -c +5001 \"$1\" | gzip -1; } | \"$0\" show -",
    "LC_ALL=C \"$0\" show \"$1\"",
    "\"$0\" show \"$1\" -o \"$2\" --force && cat \"$2\"",
  };
  g_autofree char *path = save_sample ();
  g_autofree char *scratch = ts_test_scratch_path ("copy");
  g_autofree char *expected = ts_test_cli_output ("show", path);

  ts_assert_contains (expected, "\n30000600: cap 0: stopping thread ");
  for (gsize i = 0; i < G_N_ELEMENTS (scripts); i++)
    {
      g_autoptr (TsTestRun) run = ts_test_shell (scripts[i], path, scratch);

      g_assert_cmpstr (run->err, ==, "");
      g_assert_cmpint (run->status, ==, 0);
      ts_assert_same_lines (run->out, expected);
    }
}

static void
test_compressed_other_files (void)
{
  expect_failure (ts_test_shell ("printf \"$1\" | gzip | \"$0\" stats -", ""), 1, "empty");
  expect_failure (ts_test_shell ("printf \"$1\" | xz | \"$0\" stats -", "JOB \"a\""), 1,
                  "heap profile");
}

static void
test_problems_are_warnings (void)
{
  g_autofree char *path = save_sample ();
  g_autoptr (TsTestRun) cut = ts_test_shell ("head -c 9000 \"$1\" | \"$0\" show -", path);
  g_autoptr (TsTestRun) damaged =
      ts_test_shell ("{ cat \"$1\"; echo rubbish; } | \"$0\" stats - --json", path);
  g_autoptr (TsTestJson) stats = ts_test_json_parse (damaged->out);
  g_autoptr (GBytes) log = ts_test_read_bytes (path);

  g_assert_cmpint (cut->status, ==, 0);
  ts_assert_contains (cut->err, "warning: The log is cut short at byte 9000");
  ts_assert_contains (cut->out, "\n1000: cap 0: running thread");
  g_assert_cmpint (damaged->status, ==, 0);
  ts_assert_contains (damaged->err, ts_test_json_string (stats, "problems.0.message"));
  g_assert_cmpint (ts_test_json_int (stats, "problems.0.offset"), ==, g_bytes_get_size (log));
  g_assert_cmpint (ts_test_json_int (stats, "problems.0.bytes_lost"), ==, 8);
}

/* Frees @stats. */
static void
expect_range (TsTestJson *stats, gint64 start, gint64 end, gint64 running)
{
  g_assert_cmpint (ts_test_json_int (stats, "start_ns"), ==, start);
  g_assert_cmpint (ts_test_json_int (stats, "end_ns"), ==, end);
  g_assert_cmpint (ts_test_json_int (stats, "capabilities.0.running_ns"), ==, running);
  yajl_tree_free (stats);
}

static void
test_ranges (void)
{
  g_autofree char *path = save_sample ();
  g_autofree char *listing = ts_test_cli_output ("show", path, "--from", "1600", "--to", "2us");
  g_autoptr (TsTestRun) outside = ts_test_cli ("stats", path, "--from", "1h");

  expect_range (ts_test_cli_json ("stats", path), 1000, 30000600, 600 * N_RUNS);
  expect_range (ts_test_cli_json ("stats", path, "--from", "1.5µs", "--to=2 MS"), 1500, 2000000,
                100 + 600 * 1998);
  expect_range (ts_test_cli_json ("stats", path, "-s", "étape", "-e", "done"), 3000000, 7000000,
                600 * 4000);
  expect_range (ts_test_cli_json ("stats", path, "--start", "étape", "--end", "étape"), 3000000,
                5000000, 600 * 2000);
  expect_range (ts_test_cli_json ("stats", path, "-e", "done"), 1000, 2000000, 600 * 1999);
  g_assert_true (
      g_regex_match_simple ("\nEvents:\n1600: cap 0: stopping [^\n]*\n\n\\z", listing, 0, 0));
  expect_failure (ts_test_cli ("stats", path, "-s", "nowhere"), 1, "\n  3000000: étape 1\n");
  expect_failure (ts_test_cli ("stats", path, "-s", "étape 2", "-e", "étape 1"), 1,
                  "No marker after the start");
  g_assert_cmpint (outside->status, ==, 0);
  ts_assert_contains (outside->err, "the range is outside the log");
}

static void
test_styles (void)
{
  g_autofree char *path = save_sample ();
  g_autofree char *csv = ts_test_cli_output ("stats", path, "--csv");
  g_autofree char *text = ts_test_cli_output ("stats", path);

  g_assert_true (g_str_has_prefix (csv, "key,value\n"));
  ts_assert_contains (csv, "\nevents,60004\n");
  ts_assert_contains (csv, "\ngc.collections,\n");
  ts_assert_contains (csv, "\ncapabilities.0.running_ns,18000000\n");
  g_assert_true (g_regex_match_simple ("\n  Events +60,004\n", text, 0, 0));
  g_assert_true (g_regex_match_simple ("\n +0 +60.0% +18.0 ms ", text, 0, 0));
}

static void
test_closed_pipe (void)
{
  g_autofree char *path = save_sample ();

  for (int ignored = 0; ignored < 2; ignored++)
    {
      g_autoptr (TsTestRun) run = ts_test_shell ("trap \"$2\" PIPE; \"$0\" show \"$1\" | head -n 1",
                                                 path, ignored ? "" : "-");

      g_assert_cmpstr (run->out, ==, "Event Types:\n");
      g_assert_cmpstr (run->err, ==, "");
    }
}

static void
test_text_named_as_picture (void)
{
  g_autofree char *path = save_sample ();
  g_autofree char *picture = ts_test_scratch_path ("out.PDF");
  g_autoptr (TsTestRun) text = ts_test_cli ("stats", path, "-o", picture);
  g_autoptr (TsTestRun) drawn = ts_test_cli ("export", path, "-o", picture);

  g_assert_cmpint (text->status, ==, 0);
  ts_assert_contains (text->err, "stats writes no picture");
  g_assert_cmpstr (drawn->err, ==, "");
}

static void
test_output_failures (void)
{
  g_autofree char *path = save_sample ();
  g_autofree char *nowhere = ts_test_scratch_path ("missing/out");
  g_autofree char *folder = ts_test_scratch_path (".");
  g_autofree char *left = NULL;

  expect_failure (ts_test_cli ("show", path, "-o", nowhere), 1,
                  "missing/out: No such file or directory");
  expect_failure (ts_test_cli ("show", path, "-o", folder), 1, "Is a directory");
  expect_failure (ts_test_shell ("\"$0\" stats \"$1\" >/dev/full", path), 1, "No space left");
  expect_failure (
      ts_test_shell ("trap '' XFSZ; ulimit -f 100; \"$0\" show \"$1\" -o \"$2/out\"", path, folder),
      1, "File too large");
  /* The one deadly signal that is sure to arrive in the middle of writing. */
  expect_failure (
      ts_test_shell ("ulimit -c 0 -f 100; \"$0\" show \"$1\" -o \"$2/out\"", path, folder),
      128 + SIGXFSZ, "");
  left = ts_test_take_output (ts_test_shell ("ls -A \"$1\"", folder));
  g_assert_cmpstr (left, ==, "a “sample”.eventlog\n");
}

static void
test_input_is_never_replaced (void)
{
  static const char *const scripts[] = {
    "\"$0\" show \"$1\" -o \"$1\"",
    "ln -s \"$1\" \"$1.link\"; \"$0\" stats \"$1\" -o \"$1.link\"",
    "\"$0\" show - -o \"$1\" <\"$1\"",
  };
  g_autofree char *path = save_sample ();
  g_autoptr (GBytes) before = ts_test_read_bytes (path);
  g_autoptr (GBytes) after = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (scripts); i++)
    expect_failure (ts_test_shell (scripts[i], path), 2, "would replace the input");
  after = ts_test_read_bytes (path);
  g_assert_true (g_bytes_equal (before, after));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/cli/other-files", test_other_files);
  g_test_add_func ("/cli/real-profiles", test_real_profiles);
  g_test_add_func ("/cli/before-ghc-6-12", test_before_ghc_6_12);
  g_test_add_func ("/cli/text-named-as-picture", test_text_named_as_picture);
  g_test_add_func ("/cli/usage", test_usage);
  g_test_add_func ("/cli/ways-in", test_ways_in);
  g_test_add_func ("/cli/compressed-other-files", test_compressed_other_files);
  g_test_add_func ("/cli/problems-are-warnings", test_problems_are_warnings);
  g_test_add_func ("/cli/ranges", test_ranges);
  g_test_add_func ("/cli/styles", test_styles);
  g_test_add_func ("/cli/closed-pipe", test_closed_pipe);
  g_test_add_func ("/cli/output-failures", test_output_failures);
  g_test_add_func ("/cli/input-is-never-replaced", test_input_is_never_replaced);
  return g_test_run ();
}
