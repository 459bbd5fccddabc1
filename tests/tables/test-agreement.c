/* A figure is the same wherever it is shown, and whatever was worked out before it. */
#include "index/loader.h"
#include "index/thread-counts.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"
#include "support/tables.h"
#include "tables/list.h"

/* Each table is made once from a log that has only just been loaded, and once after all others. */
static void
test_whatever_was_built (gconstpointer name)
{
  g_autofree char *path = ts_test_corpus_path (name);
  g_autoptr (TsSnapshot) used = ts_load (path, NULL, NULL);
  TsTime start = (TsTime) ts_test_random_below (used->span.end / 2);
  const TsRange ranges[] = { TS_RANGE_ALL, { start, start + used->span.end / 3 } };

  g_assert_nonnull (ts_thread_counts_get (used, NULL));
  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    for (const TsTableSpec *const *spec = ts_tables; *spec != NULL; spec++)
      {
        g_autoptr (TsSnapshot) fresh = ts_load (path, NULL, NULL);
        g_autoptr (TsScope) first = ts_test_scope_new (fresh, ranges[i]);
        g_autoptr (TsScope) later = ts_test_scope_new (used, ranges[i]);
        g_autofree char *actual = ts_test_table_csv (first, (*spec)->name);
        g_autofree char *expected = ts_test_table_csv (later, (*spec)->name);

        g_test_message ("%s", (*spec)->name);
        ts_assert_same_lines (actual, expected);
      }
}

static gint64
sum_column (TsTestJson *json, const char *rows, const char *key)
{
  gint64 sum = 0;

  for (gsize i = 0; i < ts_test_json_length (json, rows); i++)
    sum += ts_test_json_int (ts_test_json_item (json, rows, i), key);
  return sum;
}

static gint64
part (TsTestJson *breakdown, const char *id)
{
  for (gsize i = 0; i < ts_test_json_length (breakdown, "parts"); i++)
    if (g_str_equal (ts_test_json_string (ts_test_json_item (breakdown, "parts", i), "id"), id))
      return ts_test_json_int (ts_test_json_item (breakdown, "parts", i), "time_ns");
  return 0;
}

static void
assert_sums_agree (const char *name, const char *from, const char *to)
{
  g_autofree char *path = ts_test_corpus_path (name);
  g_autoptr (TsTestJson) stats = ts_test_cli_json ("stats", path, "--from", from, "--to", to);
  g_autoptr (TsTestJson) parts = ts_test_cli_json ("breakdown", path, "--from", from, "--to", to);
  g_autoptr (TsTestJson) threads = ts_test_cli_json ("threads", path, "--from", from, "--to", to);
  g_autoptr (TsTestJson) waits = ts_test_cli_json ("waits", path, "--from", from, "--to", to);

  g_assert_cmpint (sum_column (stats, "capabilities", "running_ns"), ==, part (parts, "running"));
  g_assert_cmpint (sum_column (threads, "", "running_ns"), ==, part (parts, "running"));
  g_assert_cmpint (sum_column (stats, "capabilities", "gc_ns"), ==,
                   part (parts, "gc_work") + part (parts, "gc_wait") + part (parts, "gc_sync"));
  g_assert_cmpint (sum_column (stats, "capabilities", "idle_ns"), ==,
                   part (parts, "idle") + part (parts, "idle_with_work"));
  g_assert_cmpint (sum_column (stats, "capabilities", "unknown_ns"), ==, part (parts, "unknown"));
  g_assert_cmpint (sum_column (waits, "", "total_ns"), ==, sum_column (threads, "", "blocked_ns"));
}

static void
test_sums (void)
{
  assert_sums_agree ("ghc-9.0/gc-sync.eventlog", "376ms", "443ms");
  assert_sums_agree ("ghc-9.0/killed.eventlog", "2.6s", "10s");
  assert_sums_agree ("ghc-9.0/gc-heavy.eventlog", "0", "10s");
  assert_sums_agree ("ghc-9.0/spans.eventlog", "100ms", "300ms");
}

static void
test_wait_for_gc (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/gc-sync.eventlog");
  g_autoptr (TsTestJson) stats = ts_test_cli_json ("stats", path, "--from=376ms", "--to=443ms");
  g_autofree char *findings = ts_test_cli_output ("diagnose", path, "--from=376ms", "--to=443ms");

  g_assert_null (strstr (findings, "left idle"));
  g_assert_cmpint (ts_test_json_int (stats, "capabilities.0.gc_ns"), ==, 67 * TS_MS);
  g_assert_cmpint (ts_test_json_int (stats, "capabilities.0.idle_ns"), ==, 0);
  g_assert_cmpint (ts_test_json_int (stats, "gc.wait_ns.total"), ==, 67 * TS_MS);
}

static void
test_black_hole_in_range (void)
{
  g_autofree char *path = ts_test_case_path ("blackhole-range.eventlog.xz");
  g_autofree char *findings = ts_test_cli_output ("diagnose", path, "--from", "500ms");
  g_autofree char *report = ts_test_cli_output ("report", path, "--from", "500ms", "-o", "-");

  ts_assert_contains (findings, "Threads wait for a thunk");
  ts_assert_contains (report, "Threads wait for a thunk");
}

static void
test_findings_of_cut (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/space-leak.eventlog");
  g_autofree char *cut = ts_test_scratch_path ("cut.eventlog");
  g_autofree char *expected = ts_test_cli_output ("diagnose", path, "--from", "445471481");
  g_autofree char *actual = NULL;

  g_free (ts_test_cli_output ("cut", path, "--from", "445471481", "-o", cut));
  actual = ts_test_cli_output ("diagnose", cut);
  ts_assert_same_lines (actual, expected);
}

static void
test_last_to_stop (void)
{
  g_autofree char *path = ts_test_case_path ("last-to-stop.eventlog");
  g_autofree char *findings = ts_test_cli_output ("diagnose", path);
  g_autoptr (TsTestJson) pauses = ts_test_cli_json ("gc", path);

  ts_assert_contains (findings, "until HEC 2");
  g_assert_cmpint (ts_test_json_int (pauses, "0.last_cap"), ==, 2);
}

static void
test_run_before_stop (void)
{
  g_autofree char *path = ts_test_case_path ("run-before-stop.eventlog");
  g_autoptr (TsTestJson) threads = ts_test_cli_json ("threads", path);

  g_assert_cmpfloat_with_epsilon (ts_test_json_double (threads, "0.running_ns"), 20e6, 0.01e6);
}

/* Most of this request is one major pause, which came while it waited for a reply. */
static void
test_pause_in_wait (void)
{
  g_autofree char *path = ts_test_case_path ("service/gc-counted-as-blocked.eventlog");
  g_autoptr (TsTestJson) spans = ts_test_cli_json ("spans", path, "--name", "request");

  g_assert_cmpstr (ts_test_json_string (spans, "0.number"), ==, "1149");
  g_assert_cmpfloat (ts_test_json_double (spans, "0.gc_ns"), >=, 81.6e6);
  g_assert_cmpfloat (ts_test_json_double (spans, "0.blocked_ns"), <, 15e6);
}

static void
test_example (void)
{
  const char *path = TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog";
  g_autofree char *findings = ts_test_cli_output ("diagnose", path);
  g_autoptr (TsTestJson) stats = ts_test_cli_json ("stats", path);

  g_assert_cmpint (ts_test_json_int (stats, "gc.collections"), ==, 294);
  ts_assert_contains (findings, "293");
  ts_assert_contains (findings, "exit");
}

static void
test_no_thread (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-events/mandelbrot-mmc-2011-06-14.eventlog");
  g_autofree char *threads = path != NULL ? ts_test_cli_output ("threads", path) : NULL;

  if (threads != NULL)
    g_assert_null (strstr (threads, "4294967295"));
}

int
main (int argc, char **argv)
{
  static const char *const names[] = { "ghc-9.0/spans.eventlog", "ghc-9.0/blackhole.eventlog",
                                       "ghc-9.0/nonmoving.eventlog", "ghc-9.6/flushed.eventlog" };

  ts_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_strconcat ("/agreement/whatever-was-built/", names[i], NULL);

      g_test_add_data_func (path, names[i], test_whatever_was_built);
    }
  g_test_add_func ("/agreement/sums", test_sums);
  g_test_add_func ("/agreement/wait-for-gc", test_wait_for_gc);
  g_test_add_func ("/agreement/black-hole-in-range", test_black_hole_in_range);
  g_test_add_func ("/agreement/findings-of-cut", test_findings_of_cut);
  g_test_add_func ("/agreement/last-to-stop", test_last_to_stop);
  g_test_add_func ("/agreement/run-before-stop", test_run_before_stop);
  g_test_add_func ("/agreement/pause-in-wait", test_pause_in_wait);
  g_test_add_func ("/agreement/example", test_example);
  g_test_add_func ("/agreement/no-thread", test_no_thread);
  return g_test_run ();
}
