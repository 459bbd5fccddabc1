/* --fail-if and --fail-on, which must never exit with 0 on evidence that is missing. */
#include "findings/finding.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

typedef struct
{
  const char *arguments; /* for a shell whose folder holds the logs */
  int status;
  const char *message;
} Case;

/* A thread labelled "worker 1" runs a span "Job" for @length, and another is only created. */
static void
save_run (const char *name, TsTime start, TsTime length, gboolean is_damaged)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, start);
  ts_test_log_event (log, TS_EVENT_CREATE_THREAD, start, 2);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, start, 1, "worker 1");
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, start, 1);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, start, "START Job");
  if (is_damaged)
    ts_test_log_put (log, "28", 0x7777, TS_U64 (start));
  ts_test_log_block (log, 0, start + length);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, start + length, "STOP Job");
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, start + length, 1, TS_STOP_FINISHED, 0);
  ts_test_log_end (log);
  g_free (ts_test_log_save (log, name));
}

static void
assert_cases (const Case *cases, gsize n_cases)
{
  g_autofree char *folder = ts_test_scratch_path (".");
  g_autofree char *logs = ts_test_case_path (".");

  save_run ("second", 400 * TS_US, TS_SECOND, FALSE);
  save_run ("late", 5 * TS_SECOND, TS_SECOND, FALSE);
  save_run ("damaged", 400 * TS_US, TS_SECOND, TRUE);
  for (gsize i = 0; i < n_cases; i++)
    {
      g_autofree char *script = g_strconcat (
          "cd \"$1\" && ln -sf \"$2\"/ok96.eventlog.xz ok96 && ln -sf \"$2\"/hung96.eventlog hung96"
          " && ln -sf \"$2\"/sigterm.eventlog sigterm && ln -sf \"$2\"/text.eventlog.xz leak"
          " && \"$0\" ",
          cases[i].arguments, NULL);
      g_autoptr (TsTestRun) run = ts_test_shell (script, folder, logs);

      g_test_message ("%s", cases[i].arguments);
      ts_assert_contains (run->err, cases[i].message);
      g_assert_cmpint (run->status, ==, cases[i].status);
    }
}

/* ok96 ran for a second. hung96 was killed after three, and its log ends within the first
 * millisecond. */
static void
test_incomplete_logs (void)
{
  static const Case cases[] = {
    { "compare ok96 ok96 --fail-if 'elapsed_ns > 2s'", 0, "" },
    { "compare ok96 hung96 --fail-if 'elapsed_ns > 2s'", 1, "hung96: The log is cut short" },
    { "compare hung96 ok96 --fail-if 'elapsed_ns > 2s'", 1, "hung96: The log is cut short" },
    { "compare ok96 hung96 --fail-if 'elapsed_ns < -50%'", 3, "failed" },
    { "compare ok96 hung96 --fail-if 'elapsed_ns > 2s' --allow-incomplete", 0, "incomplete" },
    { "compare ok96 hung96", 0, "" },
    { "stats hung96 --fail-if 'elapsed_ns > 2s'", 1, "--allow-incomplete" },
    { "stats damaged --fail-if 'elapsed_ns > 2s'", 1, "The log is damaged" },
    { "stats damaged --fail-if 'elapsed_ns > 2s' --allow-incomplete", 0, "" },
    { "stats damaged --fail-if 'elapsed_ns > 1ms' --allow-incomplete", 3, "" },
    { "diagnose --fail-on warning sigterm", 1, "The log has no events" },
    { "diagnose --fail-on warning sigterm --allow-incomplete", 0, "" },
    { "diagnose --fail-on warning hung96", 1, "cut short" },
    { "diagnose sigterm", 0, "" },
  };

  assert_cases (cases, G_N_ELEMENTS (cases));
}

static void
test_ranges_and_filters (void)
{
  static const Case cases[] = {
    { "diagnose --fail-on warning ok96", 0, "" },
    { "diagnose --fail-on warning ok96 --from 100s", 1, "does not cover the range" },
    { "diagnose --fail-on warning ok96 --from 100s --allow-incomplete", 0, "" },
    { "stats second --fail-if 'events > 9' --from 0 --to 1s", 0, "" },
    { "stats second --fail-if 'events > 9' --from 1us", 0, "" },
    { "stats second --fail-if 'events > 9' --from 500ms --to 600ms", 0, "" },
    { "stats second --fail-if 'events > 9' --from 500ms --to 500ms", 1, "range" },
    { "stats second --fail-if 'events > 9' --from 500ms --to 2s", 1, "range" },
    { "stats late --fail-if 'events > 9'", 0, "" },
    { "stats late --fail-if 'events > 9' --from 5s --to 6s", 0, "" },
    { "stats late --fail-if 'events > 9' --from 4s", 1, "range" },
    { "stats late --fail-if 'events > 9' --to 4s", 1, "range" },
    { "stats second --fail-if 'events > 9' --thread nobody --allow-incomplete", 1, "nobody" },
    { "stats second --fail-if 'events > 9' --thread 1 --from 500ms", 0, "" },
    { "stats second --fail-if 'events > 9' --thread 2 --from 500ms", 1, "chosen threads" },
  };

  assert_cases (cases, G_N_ELEMENTS (cases));
}

static void
test_one_run (void)
{
  static const Case cases[] = {
    { "stats second --fail-if 'elapsed_ns > 1s'", 0, "" },
    { "stats second --fail-if 'elapsed_ns > 900ms'", 3, "it is 1.00 s, which is 100 ms too much" },
    { "stats second --fail-if 'capabilities.0.busy > 99%'", 3, "" },
    { "stats second --fail-if 'threads > 1'", 3, "" },
    { "stats second --fail-if 'spans.Job.max_ns >= 1s'", 3, "" },
    { "stats second --fail-if 'SPANS.job.MAX_NS > 1s'", 0, "" },
    { "stats second --fail-if 'threads.worker #.running_ns >= 1s'", 3, "" },
    { "stats leak --fail-if 'bands.x.peak_bytes > 1MB'", 2, "no figure" },
    { "stats second --fail-if 'elapsed > 1s'", 2, "elapsed_ns" },
    { "stats second --fail-if 'elapsed_ns > +1s'", 2, "“compare”" },
    { "stats second --fail-if 'max_live_bytes > 1MB'", 1, "did not record" },
    { "stats second --fail-if 'max_live_bytes > 1MB' --allow-incomplete", 0, "did not record" },
    { "stats second --fail-if 'max_live_bytes > 1MB' --fail-if 'elapsed_ns > 1ms'", 3, "" },
  };

  assert_cases (cases, G_N_ELEMENTS (cases));
}

static void
test_several_runs (void)
{
  static const Case cases[] = {
    { "compare r10 r11 r12 r13 vs r20 r21 r22 r23 --fail-if 'elapsed_ns > +5%'", 3,
      "from 1.10 s to 2.10 s" },
    { "compare r10 r11 r12 r23 vs r10 r13 r20 r21 --fail-if 'elapsed_ns > +5%'", 0,
      "within the noise" },
    { "compare r10 r11 r12 r23 vs r10 r13 r20 r21 --fail-if 'elapsed_ns > 1.2s'", 3, "" },
    { "compare r10 r11 vs r13 r20 --fail-if 'spans.Job.max_ns > +5%'", 3, "" },
    { "compare r10 damaged vs r10 r11 --fail-if 'elapsed_ns > +500%'", 1, "damaged" },
    { "compare r10 r11 r12 r13 vs r20 r21 r22 r23 >&2", 0, "1.91 times slower" },
    { "compare r10 r11 r12", 2, "“vs”" },
    { "compare r10 r11 vs", 2, "“vs”" },
  };

  for (TsTime tenths = 10; tenths <= 23; tenths++)
    {
      g_autofree char *name = g_strdup_printf ("r%d", (int) tenths);

      save_run (name, 400 * TS_US, tenths * 100 * TS_MS, FALSE);
    }
  assert_cases (cases, G_N_ELEMENTS (cases));
}

static void
test_unmeasured_leak (void)
{
  static const char *const keys[] = { "max_live_bytes", "max_blocks_bytes", "threads_alive" };
  g_autofree char *before = ts_test_case_path ("service/warm.eventlog.xz");
  g_autofree char *after = ts_test_case_path ("service/warmleak.eventlog.xz");

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      g_autofree char *line =
          g_strdup_printf ("compare '%s' '%s' --fail-if '%s > +5%%'", before, after, keys[i]);

      assert_cases (&(Case){ line, i == 0 ? 1 : 3, i == 0 ? "only at start-up and exit" : keys[i] },
                    1);
    }
}

static void
test_budget_files (void)
{
  static const char wide[] = "\xff\xfe"
                             "e\0v\0e\0n\0t\0s\0>\0001\0\r\0\n";
  static const char *const files[][2] = {
    { "kept", "\ufeff# Limits, such as events > 1\r\n\r\n  Elapsed_NS > 2 S  # was > 1s\r\n \t\r\n"
              "threads.worker #.running_ns > 2s# all of them" },
    { "broken", "elapsed_ns > 2s\nthreads.worker #.running_ns > 0.5s # events > 100\n" },
    { "change", "elapsed_ns > +1%\n" },
    { "wrong", "# Limits\nelapsed_ns > 2s\nelapsed_ns = 2s\n" },
    { "comments", "# elapsed_ns > 2s\n\n" },
    { "empty", "" },
  };
  static const Case cases[] = {
    { "stats second --budget kept", 0, "" },
    { "stats second --budget broken", 3, "running_ns > 0.5s: it is 1.00 s" },
    { "stats second --budget broken --budget kept", 3, "" },
    { "stats second --budget kept --fail-if 'events > 1'", 3, "" },
    { "stats second --budget <(cat broken)", 3, "" },
    { "stats second --budget wide", 3, "events>1" },
    { "compare second late --budget change --budget kept", 0, "" },
    { "compare second ok96 --budget <(echo 'events > +1%')", 3, "" },
    { "stats second --budget wrong", 2, "wrong:3: “elapsed_ns = 2s”" },
    { "stats second --budget comments", 2, "no conditions" },
    { "compare second late --budget empty --allow-incomplete", 2, "no conditions" },
    { "stats second --budget absent", 1, "absent" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    g_free (ts_test_write (files[i][0], files[i][1], -1));
  g_free (ts_test_write ("wide", wide, sizeof wide));
  assert_cases (cases, G_N_ELEMENTS (cases));
}

/* The heap of "leak" grows throughout, and one of its two capabilities is idle. */
static void
test_ignore (void)
{
  static const Case cases[] = {
    { "diagnose leak --fail-on warning", 3, "failed: heap-growth" },
    { "diagnose leak --fail-on warning --ignore heap-growth", 3, "failed: imbalance" },
    { "diagnose leak --fail-on warning --ignore heap-growth --ignore imbalance", 0, "" },
    { "diagnose leak --fail-on warning --ignore 'Heap_Growth, imbalance' | grep heap-g", 0, "" },
    { "diagnose leak --fail-on note --ignore heap-growth,imbalance", 3, "failed: slow-span" },
    { "diagnose leak --fail-on warning --ignore heap", 2, "heap-growth" },
    { "diagnose second --fail-on warning", 1, "incomplete: no-gc-events" },
    { "diagnose second --fail-on warning --ignore no-gc-events", 0, "" },
  };

  assert_cases (cases, G_N_ELEMENTS (cases));
}

/* The manual's tables begin each row with the ids that it describes. */
static void
test_documented_ids (void)
{
  const char *manual = TS_SOURCE_DIR "/docs/reference/findings.md";
  g_autofree char *text = ts_test_take_output (ts_test_shell (
      "sed -n '/^## More cores/,$p' \"$1\" | grep -o '^| `[a-z][^|]*' | grep -o '[a-z-]*'",
      manual));
  g_auto (GStrv) ids = g_strsplit (g_strchomp (text), "\n", -1);

  g_assert_cmpuint (g_strv_length (ids), >, 20);
  for (char **id = ids; *id != NULL; id++)
    g_assert_cmpstr (ts_finding_id_find (*id, NULL), ==, *id);
}

/* Capability 2 runs for 200 ns, and capability 3 for 300. */
static void
test_csv_keys (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  g_autofree char *csv = NULL;

  for (guint cap = 0; cap < 4; cap++)
    {
      ts_test_log_block (log, cap, 0);
      ts_test_log_run (log, cap + 1, 1000, 1000 + 100 * cap, TS_STOP_FINISHED);
    }
  ts_test_log_end (log);
  path = ts_test_log_save (log, "four");
  csv = ts_test_cli_output ("stats", "--csv", "--cap", "2-3", path);
  ts_assert_contains (csv, "\ncapabilities.2.running_ns,200\n");
  ts_assert_contains (csv, "\ncapabilities.3.running_ns,300\n");
  g_assert_null (strstr (csv, "capabilities.0"));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/checks/incomplete-logs", test_incomplete_logs);
  g_test_add_func ("/checks/ranges-and-filters", test_ranges_and_filters);
  g_test_add_func ("/checks/one-run", test_one_run);
  g_test_add_func ("/checks/budget-files", test_budget_files);
  g_test_add_func ("/checks/ignore", test_ignore);
  g_test_add_func ("/checks/documented-ids", test_documented_ids);
  g_test_add_func ("/checks/csv-keys", test_csv_keys);
  g_test_add_func ("/checks/unmeasured-leak", test_unmeasured_leak);
  g_test_add_func ("/checks/several-runs", test_several_runs);
  return g_test_run ();
}
