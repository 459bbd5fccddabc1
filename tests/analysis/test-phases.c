/* The table of phases against `stats`, and against a log worked out by hand. */
#include "analysis/run/phases.h"
#include "analysis/run/summary.h"
#include "index/loader.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

#define EXAMPLE (TS_SOURCE_DIR "/data/examples/example.eventlog")

static gint64
integer_at (const TsTable *table, gsize row, const char *key)
{
  return ts_table_get (table, row, ts_table_find_column (table, key)).integer;
}

/* The cells are compared as bits, so that a missing real equals another. */
static void
assert_rows_equal_stats (const TsScope *scope, gsize n_rows)
{
  static const char *const keys[][2] = { { "start_ns", "start_ns" },
                                         { "elapsed_ns", "elapsed_ns" },
                                         { "capabilities_used", "capabilities_used" },
                                         { "gc_ns", "gc_elapsed_ns" },
                                         { "bytes_allocated", "bytes_allocated" } };
  g_autoptr (TsTable) table = ts_table_build (&ts_phases_table, scope, NULL, NULL, NULL);

  g_assert_cmpuint (table->n_rows, ==, n_rows);
  for (gsize row = 0; row < n_rows; row++)
    {
      TsScope phase = *scope;
      g_autoptr (TsFigures) stats = NULL;

      phase.range.start = integer_at (table, row, "start_ns");
      if (row + 1 < n_rows)
        phase.range.end = integer_at (table, row + 1, "start_ns");
      stats = ts_stats_new (&phase);
      for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
        g_assert_cmpint (integer_at (table, row, keys[i][0]), ==,
                         ts_figures_find (stats, keys[i][1])->value.integer);
    }
}

/* data/examples/Example.hs writes three markers. */
static void
test_example_and_its_cut (void)
{
  g_autoptr (TsTestJson) rows = ts_test_cli_json ("phases", EXAMPLE);
  g_autoptr (TsSnapshot) whole = ts_load (EXAMPLE, NULL, NULL);
  g_autoptr (TsSnapshot) cut = NULL;
  g_autofree char *path = ts_test_scratch_path ("cut.eventlog");
  TsTestJson *first = ts_test_json_item (rows, "", 0);
  TsTestJson *last = ts_test_json_item (rows, "", 2);
  TsRange range = { ts_test_json_int (first, "start_ns") + TS_MS,
                    ts_test_json_int (last, "start_ns") + 50 * TS_MS };
  g_autofree char *from = g_strdup_printf ("--from=%" G_GINT64_FORMAT, range.start);
  g_autofree char *to = g_strdup_printf ("--to=%" G_GINT64_FORMAT, range.end);
  g_autofree char *of_range = ts_test_cli_output ("phases", EXAMPLE, from, to, "--csv");
  g_autofree char *of_cut = NULL;

  g_assert_cmpstr (ts_test_json_string (first, "name"), ==, "read documents");
  g_assert_cmpstr (ts_test_json_string (last, "name"), ==, "serve queries");
  assert_rows_equal_stats (&(TsScope){ whole, TS_RANGE_ALL }, 3);
  assert_rows_equal_stats (&(TsScope){ whole, range }, 2);

  g_free (ts_test_cli_output ("cut", EXAMPLE, from, to, "-o", path));
  cut = ts_load (path, NULL, NULL);
  assert_rows_equal_stats (&(TsScope){ cut, ts_snapshot_narrow (cut, TS_RANGE_ALL) }, 2);
  of_cut = ts_test_cli_output ("phases", path, "--csv");
  ts_assert_same_lines (of_cut, of_range);
}

/* HEC 0 always runs, and marks every 100 ns. HEC 1 runs for the first 25 ns of each of those
 * phases, and its only marker ties with the first. There are more rows than one batch holds. */
static void
test_many_markers (void)
{
  const guint n_phases = 2500;
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsTable) table = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 50, 1);
  for (guint64 i = 1; i <= n_phases; i++)
    ts_test_log_event (log, TS_EVENT_MARKER, 100 * i, "step");
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 100 * TS_U64 (n_phases + 1), 1, TS_STOP_FINISHED,
                     0);
  ts_test_log_block (log, 1, 0);
  ts_test_log_event (log, TS_EVENT_MARKER, 100, "tie");
  for (guint64 i = 1; i <= n_phases; i++)
    ts_test_log_run (log, 2, 100 * i, 100 * i + 25, TS_STOP_YIELD);
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  table = ts_table_build (&ts_phases_table, &(TsScope){ snapshot, TS_RANGE_ALL }, NULL, NULL, NULL);
  g_assert_cmpint (integer_at (table, 0, "elapsed_ns"), ==, 0);
  g_assert_true (ts_text_equal (ts_table_get (table, 1, 0).text, ts_text ("tie")));
  for (gsize row = 1; row <= n_phases; row++)
    {
      g_assert_cmpint (integer_at (table, row, "start_ns"), ==, 100 * (gint64) row);
      g_assert_cmpint (integer_at (table, row, "elapsed_ns"), ==, 100);
      g_assert_cmpfloat (
          ts_table_get (table, row, ts_table_find_column (table, "capabilities_used")).real, ==,
          1.25);
    }
  assert_rows_equal_stats (&(TsScope){ snapshot, TS_RANGE_ALL }, n_phases + 1);
}

static void
test_no_markers (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  g_autoptr (TsTestRun) run = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, 100, 200, TS_STOP_FINISHED);
  ts_test_log_end (log);
  path = ts_test_log_save (log, "plain.eventlog");
  run = ts_test_cli ("phases", path);
  g_assert_cmpint (run->status, ==, 0);
  ts_assert_contains (run->err, "traceMarkerIO");
}

static void
test_compiler_markers (void)
{
  static const char *const texts[] = { "build", "GHC:started: Parser [Main]", "GHC:allocs:-8",
                                       "GHC:finished: Parser [Main]", "GHC: done" };
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *real = ts_test_case_path ("ghc-j2.eventlog.xz");
  g_autofree char *path = NULL;
  g_autofree char *listing = NULL;
  g_autoptr (TsTestJson) rows = NULL;
  g_autoptr (TsTestJson) real_rows = ts_test_cli_json ("phases", real);

  ts_test_log_block (log, 0, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    ts_test_log_event (log, TS_EVENT_MARKER, 100 * (i + 1), texts[i]);
  ts_test_log_end (log);
  path = ts_test_log_save (log, "compiler.eventlog");
  rows = ts_test_cli_json ("phases", path);
  g_assert_cmpuint (ts_test_json_length (rows, ""), ==, 2);
  g_assert_cmpint (ts_test_json_int (rows, "0.elapsed_ns"), ==, 400);
  listing = ts_test_cli_output ("show", path);
  ts_assert_contains (listing, "marker: GHC:allocs:-8");
  g_assert_cmpuint (ts_test_json_length (real_rows, ""), ==, 0);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/phases/example-and-its-cut", test_example_and_its_cut);
  g_test_add_func ("/phases/many-markers", test_many_markers);
  g_test_add_func ("/phases/compiler-markers", test_compiler_markers);
  g_test_add_func ("/phases/no-markers", test_no_markers);
  return g_test_run ();
}
