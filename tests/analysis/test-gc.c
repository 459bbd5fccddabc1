/* `gc` against +RTS -s, the workloads' notes, logs made by hand and naive recomputation. */
#include "analysis/gc/mmu.h"
#include "analysis/threads/latency.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"

typedef struct
{
  double count, total, longest, copied;
} Sums;

static Sums
sum_generation (TsTestJson *rows, gint64 generation)
{
  Sums sums = { 0 };

  for (gsize i = 0; i < ts_test_json_length (rows, ""); i++)
    {
      TsTestJson *row = ts_test_json_item (rows, "", i);
      double seconds = ts_test_json_double (row, "pause_ns") / 1e9;

      if (ts_test_json_int (row, "generation") == generation)
        sums = (Sums){ sums.count + 1, sums.total + seconds, MAX (sums.longest, seconds),
                       sums.copied + ts_test_json_double (row, "bytes_copied") };
    }
  return sums;
}

static double
number_in (const char *text, const char *pattern, int group)
{
  g_auto (GStrv) parts = g_regex_split_simple (pattern, text, 0, 0);
  g_autoptr (GString) digits = NULL;

  g_assert_cmpint (g_strv_length (parts), >, group);
  digits = g_string_new (parts[group]);
  g_string_replace (digits, ",", "", 0);
  return g_ascii_strtod (digits->str, NULL);
}

static void
test_rts_stats (gconstpointer path)
{
  g_autofree char *log = ts_test_sibling (path, ".eventlog");
  g_autofree char *text = ts_test_read_text (path);
  g_autoptr (TsTestRun) run = ts_test_cli ("gc", "--json", log);
  g_autoptr (TsTestJson) rows = ts_test_json_parse (run->out);
  double copied = 0;

  if (strstr (text, "'-l-au'") != NULL)
    {
      ts_assert_contains (run->err, "no GC events");
      return;
    }
  for (int i = 0; i < 2; i++)
    {
      g_autofree char *line =
          g_strdup_printf ("Gen +%d +(\\d+) colls.*par +\\S+ +(\\S+)s +\\S+ +(\\S+)s", i);
      Sums sums = sum_generation (rows, i);

      g_assert_cmpfloat (sums.count, ==, number_in (text, line, 1));
      g_assert_cmpfloat_with_epsilon (sums.total, number_in (text, line, 2), 0.501e-3);
      g_assert_cmpfloat_with_epsilon (sums.longest, number_in (text, line, 3), 0.501e-4);
      copied += sums.copied;
    }
  g_assert_cmpfloat (copied, ==, number_in (text, "([0-9,]+) bytes copied", 1));
}

static void
test_spinner (void)
{
  g_autofree char *log = ts_test_corpus_path ("ghc-9.0/gc-sync.eventlog");
  g_autoptr (TsTestJson) rows = ts_test_cli_json ("gc", "--sort", "wait", log);

  for (gsize i = 0; rows != NULL && i < 6; i++)
    {
      TsTestJson *row = ts_test_json_item (rows, "", i);

      g_assert_cmpfloat_with_epsilon (ts_test_json_double (row, "wait_ns"), 150e6, 28e6);
      g_assert_cmpint (ts_test_json_int (row, "cap"), ==, 0);
      g_assert_cmpint (ts_test_json_int (row, "last_cap"), ==, 1);
      g_assert_cmpstr (ts_test_json_string (row, "last_label"), ==, "spinner");
    }
}

static void
collect (TsTestLog *log, guint64 requested, guint64 start, guint64 end)
{
  ts_test_log_event (log, TS_EVENT_REQUEST_PAR_GC, requested);
  ts_test_log_event (log, TS_EVENT_GC_START, start);
  ts_test_log_event (log, TS_EVENT_GC_END, end);
  ts_test_log_event (log, TS_EVENT_GC_STATS, end, 0, 0, TS_U64 (80), TS_U64 (0), TS_U64 (0), 2,
                     TS_U64 (70), TS_U64 (80), TS_U64 (20));
}

static char *
save_three_pauses (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, 10, 100, TS_STOP_HEAP_OVERFLOW);
  collect (log, 100, 200, 300);
  ts_test_log_run (log, 1, 310, 400, TS_STOP_FINISHED);
  collect (log, 400, 450, 500);
  collect (log, 600, 610, 700);
  ts_test_log_block (log, 1, 0);
  ts_test_log_run (log, 2, 10, 120, TS_STOP_FINISHED);
  ts_test_log_event (log, TS_EVENT_GC_START, 440);
  ts_test_log_event (log, TS_EVENT_GC_END, 500);
  ts_test_log_block (log, 2, 0);
  ts_test_log_run (log, 3, 10, 190, TS_STOP_FINISHED);
  ts_test_log_end (log);
  return ts_test_log_save (log, "three.eventlog");
}

static void
test_by_hand (void)
{
  g_autofree char *log = save_three_pauses ();
  g_autoptr (TsTestJson) rows = ts_test_cli_json ("gc", log);
  g_autoptr (TsTestJson) waits = ts_test_cli_json ("gc", "--latency", "--to", "150ns", log);
  g_autoptr (TsTestJson) spread = ts_test_cli_json ("gc", "--percentiles", log);
  g_autoptr (TsTestRun) clash = ts_test_cli ("gc", "--mmu", "--latency", log);

  g_assert_cmpint (ts_test_json_int (rows, "0.last_cap"), ==, 2);
  g_assert_cmpint (ts_test_json_int (rows, "0.last_thread"), ==, 3);
  g_assert_cmpfloat (ts_test_json_double (rows, "0.work_balance"), ==, 0.25);
  g_assert_cmpint (ts_test_json_int (rows, "1.last_cap"), ==, 1);
  g_assert_cmpstr (ts_test_json_string (rows, "1.last_state"), ==, "idle");
  g_assert_cmpstr (ts_test_json_string (rows, "2.last_state"), ==, "none");
  g_assert_cmpuint (ts_test_json_length (waits, ""), ==, 1);
  g_assert_cmpint (ts_test_json_int (waits, "0.latency_ns"), ==, 10);
  g_assert_cmpint (ts_test_json_int (waits, "0.gc_ns"), ==, 200);
  g_assert_cmpint (ts_test_json_int (spread, "0.p50_ns"), ==, 90);
  g_assert_cmpint (ts_test_json_int (spread, "1.total_ns"), ==, 160);
  g_assert_cmpint (clash->status, ==, 2);
}

#define LENGTH 400

static void
check_curve (const TsTable *curve, guint column, const guint8 *stopped, TsRange span)
{
  g_assert_cmpint (ts_table_get (curve, curve->n_rows - 1, 0).integer, ==, ts_range_length (span));
  for (gsize row = 0; row < curve->n_rows; row++)
    {
      TsTime window = ts_table_get (curve, row, TS_MMU_WINDOW).integer;
      TsTime least = window;
      TsTime at_worst = -1;

      for (TsTime start = span.start; start + window <= span.end; start++)
        {
          TsTime left = window;

          for (TsTime time = start; time < start + window; time++)
            left -= stopped[time];
          least = MIN (least, left);
          at_worst = start == ts_table_get (curve, row, column + 1).integer ? left : at_worst;
        }
      g_assert_cmpint (at_worst, ==, least);
      g_assert_cmpfloat (ts_table_get (curve, row, column).real, ==,
                         (double) least / (double) window);
    }
}

static void
test_mmu (void)
{
  for (int round = 0; round < 100; round++)
    {
      g_autoptr (TsTestLog) log = ts_test_log_new ();
      g_autoptr (TsSnapshot) snapshot = NULL;
      g_autoptr (TsTable) curve = NULL;
      guint8 paused[LENGTH] = { 0 };
      guint8 held[LENGTH] = { 0 };
      TsScope scope = { .range = { g_test_rand_int_range (0, 150),
                                   g_test_rand_int_range (151, LENGTH) } };

      for (guint cap = 0; cap < 2; cap++)
        {
          ts_test_log_block (log, cap, 0);
          for (guint64 end = 0; end < LENGTH - 120;)
            {
              guint64 requested = end + 1 + ts_test_random_below (70);
              guint64 start = requested + ts_test_random_below (10);

              end = start + 1 + ts_test_random_below (25);
              collect (log, requested, start, end);
              memset (paused + start, 1, end - start);
              memset (held + requested, 1, end - requested);
            }
        }
      ts_test_log_end (log);
      scope.snapshot = snapshot = ts_test_log_load (log);
      curve = ts_mmu_table_new (&scope, NULL);
      check_curve (curve, TS_MMU_SHARE, paused, ts_scope_span (&scope));
      check_curve (curve, TS_MMU_SHARE_WITH_WAITS, held, ts_scope_span (&scope));
    }
}

static void
test_many_waits (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsLatency) latency = NULL;
  guint64 time = 0;

  /* Waits of 1 to 5000 µs, shuffled. */
  ts_test_log_block (log, 0, 0);
  for (guint64 i = 0; i <= 5000; i++)
    {
      ts_test_log_run (log, 1, time, time + 5, TS_STOP_YIELD);
      time += 5 + (i * 1237 % 5000 + 1) * TS_US;
    }
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  latency = ts_latency_new (&(TsScope){ snapshot, TS_RANGE_ALL }, NULL);
  g_assert_cmpint (latency->distribution.count, ==, 5000);
  g_assert_cmpint (latency->distribution.total, ==, 2500 * TS_US * 5001);
  g_assert_cmpfloat_with_epsilon ((double) latency->distribution.p50, 2500e3, 2500);
  g_assert_cmpfloat_with_epsilon ((double) latency->distribution.p99, 4950e3, 4950);
  g_assert_cmpuint (latency->worst->n_rows, ==, TS_LATENCY_WORST);
  for (TsTime row = 0; row < TS_LATENCY_WORST; row++)
    g_assert_cmpint (ts_table_get (latency->worst, row, 1).integer, ==, (5000 - row) * TS_US);
}

static void
test_nonsense (void)
{
  for (int round = 0; round < 5; round++)
    {
      g_autoptr (GBytes) bytes = ts_test_random_log (2000);
      g_autofree char *log = ts_test_write ("random.eventlog", g_bytes_get_data (bytes, NULL),
                                            (gssize) g_bytes_get_size (bytes));
      g_autoptr (TsTestRun) run =
          ts_test_shell ("$0 gc $1 && $0 gc --mmu $1 && $0 gc --latency $1", log);

      g_assert_cmpint (run->status, ==, 0);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/gc/spinner", test_spinner);
  g_test_add_func ("/gc/by-hand", test_by_hand);
  g_test_add_func ("/gc/mmu", test_mmu);
  g_test_add_func ("/gc/many-waits", test_many_waits);
  g_test_add_func ("/gc/nonsense", test_nonsense);
  ts_test_add_for_corpus ("/gc/rts", ".stats", test_rts_stats);
  return g_test_run ();
}
