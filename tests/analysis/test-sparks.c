/* Spark counts, the index of sparks, and the histogram. */
#include "analysis/run/spark-counts.h"
#include "analysis/run/spark-index.h"
#include "analysis/run/sparks.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"
#include "support/walk.h"

static gint64
cell (const TsTable *table, gsize row, const char *key)
{
  return ts_table_get (table, row, ts_table_find_column (table, key)).integer;
}

/* Against the line "SPARKS: 1073 (8 converted, 0 overflowed, 50 dud, 748 GC'd, 267 fizzled)". */
static void
test_counts (gconstpointer name)
{
  static const char *const keys[] = { "total", "converted", "overflowed", "dud", "gcd", "fizzled" };
  g_autofree char *file = g_strdup_printf ("ghc-9.0/%s.eventlog", (const char *) name);
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load (file);
  g_autoptr (TsTable) table = NULL;
  g_autofree char *path = ts_test_corpus_path (file);
  g_autofree char *stats_path = NULL;
  g_autofree char *stats = NULL;
  char *place;

  stats_path = ts_test_sibling (path, ".stats");
  stats = ts_test_read_text (stats_path);
  place = strstr (stats, "SPARKS:");
  table = ts_spark_table_new (&(TsScope){ snapshot, TS_RANGE_ALL }, NULL);
  g_assert_cmpuint (table->n_rows, ==, 3);
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      gint64 expected = g_ascii_strtoll (strpbrk (place, "0123456789"), &place, 10);

      g_assert_cmpint (cell (table, 0, keys[i]), ==, expected);
      g_assert_cmpint (cell (table, 1, keys[i]) + cell (table, 2, keys[i]), ==, expected);
    }
}

/* Thread 7 runs a spark of 100 + 200 ns across a migration, and then one of 40 ns. Thread 8 runs
 * one of 30 ns, and one that never ends. */
static TsSnapshot *
load_planted (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 50, 7);
  ts_test_log_event (log, TS_EVENT_SPARK_RUN, 100);
  ts_test_log_event (log, TS_EVENT_SPARK_CREATE, 150);
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 200, 7, TS_STOP_YIELD, 0);
  ts_test_log_event (log, TS_EVENT_SPARK_FIZZLE, 250);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 300, 8);
  ts_test_log_event (log, TS_EVENT_SPARK_RUN, 310);
  ts_test_log_event (log, TS_EVENT_SPARK_FIZZLE, 340);
  ts_test_log_event (log, TS_EVENT_SPARK_RUN, 400);
  ts_test_log_block (log, 1, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 1000, 7);
  ts_test_log_event (log, TS_EVENT_SPARK_STEAL, 1200, 0);
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, 1240, 7, TS_STOP_FINISHED, 0);
  ts_test_log_end (log);
  return ts_test_log_load (log);
}

static void
assert_scope (const TsSnapshot *snapshot, TsRange range, const char *caps, const char *chosen,
              gint64 converted, gint64 ended, TsTime total)
{
  g_autoptr (TsFilter) filter = ts_filter_new (snapshot, caps, chosen, NULL, NULL);
  TsScope scope = { snapshot, range, filter };
  g_autoptr (TsTable) table = ts_spark_table_new (&scope, NULL);
  TsBin found = ts_spark_durations (&scope, NULL).all;

  g_assert_cmpint (cell (table, 0, "converted"), ==, converted);
  g_assert_cmpint (found.count, ==, ended);
  g_assert_cmpint (found.total, ==, total);
}

static void
test_planted (void)
{
  g_autoptr (TsSnapshot) snapshot = load_planted ();
  TsHistogram all = ts_spark_durations (&(TsScope){ snapshot, TS_RANGE_ALL }, NULL);
  TsInstance longest = all.bins[all.end - 1].longest;

  g_assert_cmpint (all.bins[all.first].count, ==, 2);
  g_assert_cmpint (all.bins[all.first].longest.duration, ==, 40);
  g_assert_true (ts_range_equal (longest.range, (TsRange){ 100, 1200 }));
  g_assert_cmpuint (longest.thread, ==, 7);
  assert_scope (snapshot, TS_RANGE_ALL, NULL, NULL, 4, 3, 370);
  assert_scope (snapshot, (TsRange){ 100, 101 }, NULL, NULL, 1, 1, 300);
  assert_scope (snapshot, (TsRange){ 101, 1200 }, NULL, NULL, 2, 1, 30);
  assert_scope (snapshot, TS_RANGE_ALL, "0", NULL, 3, 2, 330);
  assert_scope (snapshot, TS_RANGE_ALL, NULL, "7", 2, 2, 340);
}

/* Follows the spark of record @first alone, through all the later records. -1 if it has no end. */
static TsTime
naive_duration (const GArray *records, guint first)
{
  guint cap = ts_test_record_at (records, first)->cap;
  TsTime duration = -ts_test_record_at (records, first)->time;
  guint run = first;
  guint64 thread;

  while (ts_test_record_at (records, run)->id != 1 || ts_test_record_at (records, run)->cap != cap)
    run--;
  thread = ts_test_field (ts_test_record_at (records, run), 0, 4);
  for (guint i = first + 1; i < records->len; i++)
    {
      const TsTestRecord *record = ts_test_record_at (records, i);

      if (record->id >= 38 && record->id <= 40 && record->cap == cap)
        return duration + record->time;
      if ((record->id != 1 && record->id != 2) || ts_test_field (record, 0, 4) != thread)
        continue;
      cap = record->id == 1 ? record->cap : G_MAXUINT;
      duration += record->id == 1 ? -record->time : record->time;
      if (record->id == 2 && ts_test_field (record, 4, 2) == 5)
        return duration;
    }
  return -1;
}

static void
test_replay (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/sparks-full.eventlog");
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/sparks-full.eventlog");
  g_autoptr (GBytes) bytes = NULL;
  g_autoptr (GArray) records = NULL;

  bytes = ts_test_read_bytes (path);
  records = ts_test_walk (bytes, NULL);
  ts_test_sort_records (records);
  for (int round = 0; round < 50; round++)
    {
      TsTime start = (TsTime) ts_test_random_below (TS_SECOND);
      TsRange range = round == 0 ? TS_RANGE_ALL : (TsRange){ start, start + 300 * TS_MS };
      TsBin found = ts_spark_durations (&(TsScope){ snapshot, range }, NULL).all;
      TsBin naive = { 0 };

      for (guint i = 0; i < records->len; i++)
        {
          const TsTestRecord *record = ts_test_record_at (records, i);

          if ((record->id == 38 || record->id == 39) && ts_range_contains (range, record->time))
            {
              naive.count++;
              naive.total += naive_duration (records, i);
            }
        }
      g_assert_cmpint (found.count, ==, naive.count);
      g_assert_cmpint (found.total, ==, naive.total);
      g_assert_true (round > 0 || found.count == 8);
    }
}

static void
assert_piece (const TsSparkLine *line, gsize place, TsSparkPiece expected)
{
  const TsSparkPiece *piece = ts_array_at (&line->pieces, place);

  g_assert_cmpint (piece->start, ==, expected.start);
  g_assert_cmpuint (piece->spark, ==, expected.spark);
  g_assert_cmpint (piece->is_blocked, ==, expected.is_blocked);
}

static void
test_index (void)
{
  g_autoptr (TsSnapshot) snapshot = load_planted ();
  const TsSparkIndex *index = ts_spark_index_get (snapshot, NULL);
  const TsSparkPiece first[] = {
    { 100, 0 }, { 310, 1 }, { 340, 0 }, { 400, 2 }, { 1240, TS_NO_SPARK }
  };
  const TsSparkPiece second[] = { { 1000, 0 }, { 1200, 3 }, { 1240, TS_NO_SPARK } };

  g_assert_cmpuint (index->sparks.length, ==, 4);
  g_assert_cmpuint (ts_spark_index_at (index, 0)->victim, ==, TS_NO_CAP);
  g_assert_false (ts_spark_index_at (index, 2)->is_finished);
  g_assert_cmpuint (ts_spark_index_at (index, 3)->victim, ==, 0);
  g_assert_cmpuint (ts_spark_index_at (index, 3)->cap, ==, 1);
  g_assert_null (ts_spark_index_at (index, 4));
  g_assert_cmpuint (index->lines[0].pieces.length, ==, G_N_ELEMENTS (first));
  for (gsize i = 0; i < G_N_ELEMENTS (first); i++)
    assert_piece (&index->lines[0], i, first[i]);
  for (gsize i = 0; i < G_N_ELEMENTS (second); i++)
    assert_piece (&index->lines[1], i, second[i]);
}

/* The counts are those of the records, and the pool is all that was created less all that left. */
static void
test_any_range (gconstpointer is_case)
{
  static const TsSparkCounter counter_of[] = {
    TS_SPARKS_CREATED,   TS_SPARKS_DUD,     TS_SPARKS_OVERFLOWED, TS_SPARKS_CONVERTED,
    TS_SPARKS_CONVERTED, TS_SPARKS_FIZZLED, TS_SPARKS_GCD,
  };
  g_autofree char *path = is_case != NULL ? ts_test_case_path ("chunk-N2.eventlog")
                                          : ts_test_corpus_path ("ghc-9.0/sparks-full.eventlog");
  g_autoptr (TsSnapshot) snapshot = is_case != NULL
                                        ? ts_test_case_load ("chunk-N2.eventlog")
                                        : ts_test_corpus_load ("ghc-9.0/sparks-full.eventlog");
  g_autoptr (GBytes) bytes = ts_test_read_bytes (path);
  g_autoptr (GArray) records = ts_test_walk (bytes, NULL);

  for (int round = 0; round < 200; round++)
    {
      TsTime start = (TsTime) ts_test_random_below (snapshot->span.end);
      TsRange range = { start, start + (TsTime) ts_test_random_below (snapshot->span.end) };
      TsSparkCounts found = ts_count_sparks (&(TsScope){ snapshot, range });
      TsSparkCounts naive = { { 0 } };

      for (guint i = 0; i < records->len; i++)
        {
          const TsTestRecord *record = ts_test_record_at (records, i);

          if (record->id < 35 || record->id > 41 || record->time >= range.end)
            continue;
          naive.of[counter_of[record->id - 35]] += record->time >= range.start;
          naive.of[TS_SPARKS_POOL] += (record->id == 35) - (record->id >= 38);
        }
      for (guint counter = 0; counter < TS_N_SPARK_COUNTERS; counter++)
        g_assert_cmpint (found.of[counter], ==, naive.of[counter]);
    }
}

/* Some steps are at the same time, and some are too far apart for one leaf. */
static void
test_series (void)
{
  enum
  {
    N_STEPS = 3000,
    N_COLUMNS = 20
  };
  TsArena *arena = ts_arena_new ();
  TsSparkSeries series = ts_spark_series_empty ();
  TsTime times[N_STEPS];
  gint64 pools[N_STEPS];
  TsTime edges[N_COLUMNS + 1];
  TsSparkCounts columns[N_COLUMNS];
  gint64 pool = 0;
  TsTime time = 0;

  for (guint i = 0; i < N_STEPS; i++)
    {
      int change = pool > 0 && ts_test_random_below (2) == 0 ? -1 : 1;

      times[i] = time += i % 100 == 99 ? 5 * TS_SECOND : (TsTime) ts_test_random_below (3);
      pools[i] = pool += change;
      ts_spark_series_step (&series, arena, time, TS_SPARKS_DUD, change);
    }
  for (guint i = 0; i <= N_COLUMNS; i++)
    edges[i] = times[(gsize) i * i * 7 + ts_test_random_below (7)];
  ts_spark_series_columns (&series, edges, N_COLUMNS, columns);
  for (guint column = 0; column < N_COLUMNS; column++)
    {
      gint64 count = 0;
      gint64 peak = 0;

      for (guint i = 0; i < N_STEPS && times[i] < edges[column + 1]; i++)
        {
          count += times[i] >= edges[column];
          peak = times[i] >= edges[column] ? MAX (peak, pools[i]) : pools[i];
        }
      g_assert_cmpint (columns[column].of[TS_SPARKS_DUD], ==, count);
      g_assert_cmpint (columns[column].of[TS_SPARKS_POOL], ==, peak);
    }
  ts_arena_unref (arena);
}

/* No collection samples the counters while the sparks run. */
static void
test_between_samples (void)
{
  g_autofree char *path = ts_test_case_path ("chunk-N2.eventlog");
  g_autoptr (TsSnapshot) snapshot = ts_test_case_load ("chunk-N2.eventlog");
  g_autoptr (TsTable) table =
      ts_spark_table_new (&(TsScope){ snapshot, { 400 * TS_MS, 440 * TS_MS } }, NULL);
  g_autoptr (TsTestJson) stats =
      ts_test_cli_json ("stats", path, "--from", "400ms", "--to", "440ms");

  g_assert_cmpint (cell (table, 0, "pool_at_start"), ==, 5);
  g_assert_cmpint (cell (table, 1, "pool_at_start"), ==, 5);
  g_assert_cmpint (cell (table, 0, "pool"), ==, 1);
  g_assert_cmpint (cell (table, 0, "total"), ==, 0);
  g_assert_cmpint (cell (table, 0, "converted"), ==, 4);
  g_assert_cmpint (ts_test_json_int (stats, "sparks.created"), ==, 0);
  g_assert_cmpint (ts_test_json_int (stats, "sparks.converted"), ==, 4);
}

/* The runtime's last sample says 90 created and 90 GC'd, and no event is logged for the latter. */
static void
test_left_at_exit (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_case_load ("chunk-N1.eventlog");
  TsSparkCounts whole = ts_count_sparks (&(TsScope){ snapshot, TS_RANGE_ALL });
  TsSparkCounts early = ts_count_sparks (&(TsScope){ snapshot, { 0, 500 * TS_MS } });

  g_assert_cmpint (whole.of[TS_SPARKS_GCD], ==, 90);
  g_assert_cmpint (whole.of[TS_SPARKS_POOL], ==, 0);
  g_assert_cmpint (early.of[TS_SPARKS_GCD], ==, 0);
  g_assert_cmpint (early.of[TS_SPARKS_POOL], ==, 90);
}

/* The cut has neither the sparks before it nor a sample of its own, so it cannot give the pool. */
static void
test_cut (void)
{
  g_autofree char *path = ts_test_case_path ("chunk-N2.eventlog");
  g_autofree char *rows = ts_test_take_output (
      ts_test_shell ("$0 cut \"$1\" --from 400ms --to 440ms -o - | $0 sparks - --csv", path));

  ts_assert_contains (rows, "\nAll,0,4,0,0,0,0,,");
}

static void
test_bins (void)
{
  g_assert_true (ts_range_equal (ts_histogram_bounds (19), (TsRange){ 2 * TS_MS, 5 * TS_MS }));
  for (guint bin = 0; bin < TS_HISTOGRAM_BINS; bin++)
    {
      TsHistogram histogram = { 0 };

      ts_histogram_add (&histogram, (TsInstance){ ts_histogram_bounds (bin).start });
      if (bin + 1 < TS_HISTOGRAM_BINS)
        ts_histogram_add (&histogram, (TsInstance){ ts_histogram_bounds (bin).end - 1 });
      g_assert_cmpuint (histogram.first, ==, bin);
      g_assert_cmpuint (histogram.end, ==, bin + 1);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_data_func ("/sparks/counts/full", "sparks-full", test_counts);
  g_test_add_data_func ("/sparks/counts/overflow", "sparks-overflow", test_counts);
  g_test_add_data_func ("/sparks/counts/fizzled", "sparks-fizzled", test_counts);
  g_test_add_data_func ("/sparks/counts/gcd", "sparks-gcd", test_counts);
  g_test_add_func ("/sparks/planted", test_planted);
  g_test_add_func ("/sparks/replay", test_replay);
  g_test_add_func ("/sparks/index", test_index);
  g_test_add_data_func ("/sparks/any-range/full", NULL, test_any_range);
  g_test_add_data_func ("/sparks/any-range/chunks", "", test_any_range);
  g_test_add_func ("/sparks/series", test_series);
  g_test_add_func ("/sparks/between-samples", test_between_samples);
  g_test_add_func ("/sparks/left-at-exit", test_left_at_exit);
  g_test_add_func ("/sparks/cut", test_cut);
  g_test_add_func ("/sparks/bins", test_bins);
  return g_test_run ();
}
