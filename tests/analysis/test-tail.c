/* The expected figures are planted here, or are those of tests/cases/README.md. */
#include "analysis/run/time-of-day.h"
#include "analysis/spans/span-tree.h"
#include "support/files.h"
#include "support/random.h"
#include "support/run.h"

#define MS(n) TS_U64 ((n) *TS_MS)

static void
say (TsTestLog *log, guint64 time, const char *word, int number, const char *name)
{
  g_autofree char *text = g_strdup_printf ("%s %d %s", word, number, name);

  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, time, text);
}

static void
run_and_wake (TsTestLog *log, guint32 thread, guint64 start, guint64 end, guint32 woken,
              guint status)
{
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, start, thread);
  ts_test_log_event (log, TS_EVENT_WAKE_THREAD, end, woken, 0);
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, end, thread, status, 0);
}

/* The timer starts 200 requests on thread 5, 100 ms apart, which run for 1 ms in "db". Two of them
 * then take 40 ms more. They run, or they queue behind thread 6, which itself waits for "vacuum".
 */
static char *
save_service (gboolean waits)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, 0, 1, TS_STOP_MVAR);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, 1, 2, "TimerManager");
  ts_test_log_run (log, 5, 1, 2, TS_STOP_MVAR);
  for (int i = 1; i <= 200; i++)
    {
      guint64 now = MS (100 * i);

      if (waits && i % 100 == 0)
        ts_test_log_run (log, 6, now - 2, now - 1, TS_STOP_MVAR);
      run_and_wake (log, 2, now - 1, now, 5, TS_STOP_FOREIGN_CALL);
      ts_test_log_event (log, TS_EVENT_RUN_THREAD, now, 5);
      say (log, now, "START", i, "order");
      say (log, now, "START", i, "db");
      now += MS (1);
      if (waits && i % 100 == 0)
        {
          ts_test_log_event (log, TS_EVENT_STOP_THREAD, now, 5, TS_STOP_MVAR, 0);
          ts_test_log_event (log, TS_EVENT_RUN_THREAD, now, 7);
          say (log, now, "START", i, "vacuum");
          ts_test_log_event (log, TS_EVENT_WAKE_THREAD, now + MS (38), 6, 0);
          say (log, now + MS (39), "STOP", i, "vacuum");
          ts_test_log_event (log, TS_EVENT_STOP_THREAD, now + MS (39), 7, TS_STOP_FOREIGN_CALL, 0);
          run_and_wake (log, 6, now + MS (39), now + MS (40), 5, TS_STOP_FOREIGN_CALL);
          ts_test_log_event (log, TS_EVENT_RUN_THREAD, now + MS (40), 5);
        }
      now += i % 100 == 0 ? MS (40) : 0;
      say (log, now, "STOP", i, "db");
      say (log, now, "STOP", i, "order");
      ts_test_log_event (log, TS_EVENT_STOP_THREAD, now, 5, TS_STOP_MVAR, 0);
    }
  ts_test_log_end (log);
  return ts_test_log_save (log, waits ? "waits.eventlog" : "works.eventlog");
}

static void
test_planted (void)
{
  g_autofree char *waits = save_service (TRUE);
  g_autofree char *works = save_service (FALSE);
  g_autofree char *rows = ts_test_cli_output ("tail", waits, "--name", "order", "--csv");
  g_autofree char *wider =
      ts_test_cli_output ("tail", waits, "--name", "order", "--percentile", "98", "--csv");
  g_autofree char *tree =
      ts_test_cli_output ("spans", waits, "--name", "order", "--number", "0100", "--csv");
  g_autoptr (TsTestJson) fault = ts_test_cli_json ("diagnose", waits);
  g_autoptr (TsTestJson) busy = ts_test_cli_json ("diagnose", works);

  ts_assert_contains (rows, "db,mvar,vacuum,0,40000000,40000000");
  ts_assert_contains (rows, "db,running,,1000000,1000000,0");
  ts_assert_contains (wider, "db,mvar,vacuum,0,20000000,20000000");
  ts_assert_contains (tree, "db,1,10000000000,41000000,1000000,0,0,40000000,0,0,0,0,0,0,vacuum,5");
  g_assert_cmpstr (ts_test_json_string (fault, "0.id"), ==, "tail-latency");
  g_assert_cmpstr (ts_test_json_string (fault, "0.severity"), ==, "warning");
  g_assert_cmpstr (ts_test_json_string (fault, "1.id"), !=, "tail-latency");
  g_assert_cmpstr (ts_test_json_string (busy, "0.id"), ==, "tail-latency");
  g_assert_cmpstr (ts_test_json_string (busy, "0.severity"), ==, "note");
}

/* Of 200 requests, 190 run for 0.1 ms and 8 for 30. The first of the two slowest runs for 40 ms at
 * once, and the second for 60 ms in time slices. */
static void
test_example_and_median (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  g_autofree char *found = NULL;
  g_autofree char *cut = NULL;

  ts_test_log_block (log, 0, 0);
  for (int i = 1; i <= 200; i++)
    {
      guint64 start = MS (100 * i);
      guint64 end = start
                    + (i == 200      ? MS (60)
                       : i == 100    ? MS (40)
                       : i % 20 == 0 ? MS (30)
                                     : MS (1) / 10);

      ts_test_log_event (log, TS_EVENT_RUN_THREAD, start, 5);
      say (log, start, "START", i, "order");
      for (guint64 at = start + MS (20); i == 200 && at < end; at += MS (20))
        {
          ts_test_log_event (log, TS_EVENT_STOP_THREAD, at, 5, TS_STOP_YIELD, 0);
          ts_test_log_event (log, TS_EVENT_RUN_THREAD, at, 5);
        }
      say (log, end, "STOP", i, "order");
      ts_test_log_event (log, TS_EVENT_STOP_THREAD, end, 5, TS_STOP_FOREIGN_CALL, 0);
    }
  ts_test_log_end (log);
  path = ts_test_log_save (log, "slices.eventlog");
  found = ts_test_cli_output ("diagnose", path, "--csv");
  cut = ts_test_cli_output ("tail", path, "--name", "order", "--to", "20.01s");
  ts_assert_contains (found, "“200 order”, which took 60.0 ms");
  ts_assert_contains (found, "the median is only 100 µs");
  ts_assert_contains (cut, "of 199 ");
  ts_assert_contains (g_strdelimit (cut, "\n", ' '), "end after the range are left out");
}

/* Thread 5 sleeps for 5 ms in each of 200 requests. Twice the timer comes 40 ms later, and just
 * after "hash" has run, in pieces of @piece_ms. */
static char *
diagnose_late_timer (int piece_ms)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;

  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 1, 0, 1, TS_STOP_MVAR);
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, 1, 2, "TimerManager");
  ts_test_log_event (log, TS_EVENT_THREAD_LABEL, 1, 7, "hash");
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 1, 5);
  for (int i = 1, at = 1; i <= 200; i++)
    {
      say (log, MS (at), "START", i, "order");
      ts_test_log_event (log, TS_EVENT_STOP_THREAD, MS (at), 5, TS_STOP_MVAR, 0);
      at += 5;
      for (int left = i % 100 == 0 ? 40 : 0; left > 0; left -= piece_ms, at += piece_ms)
        ts_test_log_run (log, 7, MS (at), MS (at + piece_ms), TS_STOP_FOREIGN_CALL);
      run_and_wake (log, 2, MS (at), MS (at) + 1, 5, TS_STOP_FOREIGN_CALL);
      ts_test_log_event (log, TS_EVENT_RUN_THREAD, MS (at) + 1, 5);
      say (log, MS (at) + 1, "STOP", i, "order");
      at++;
    }
  ts_test_log_end (log);
  path = ts_test_log_save (log, "timer.eventlog");
  return ts_test_cli_output ("diagnose", path, "--csv");
}

/* The timer could have run between short pieces, so then the request did sleep that long. */
static void
test_late_timer (void)
{
  g_autofree char *unbroken = diagnose_late_timer (40);
  g_autofree char *in_pieces = diagnose_late_timer (2);

  ts_assert_contains (unbroken, "woken late as “hash” keeps a capability");
  ts_assert_contains (unbroken, "foreign calls as “safe”");
  ts_assert_contains (in_pieces, "is spent asleep.");
}

/* GET /report is slow by design, and so is no finding. */
static void
test_pool (gconstpointer name)
{
  g_autofree char *path = ts_test_case_path (name);
  g_autoptr (TsTestJson) rows = ts_test_cli_json ("tail", path, "--name", "POST /order");
  g_autoptr (TsTestJson) findings = ts_test_cli_json ("diagnose", path);

  g_assert_cmpstr (ts_test_json_string (rows, "0.span"), ==, "db");
  g_assert_cmpstr (ts_test_json_string (rows, "0.cause"), ==, "stm");
  ts_assert_contains (ts_test_json_string (rows, "0.released_by"), "GET /report");
  g_assert_cmpuint (ts_test_json_length (findings, ""), ==, 1);
  ts_assert_contains (ts_test_json_string (findings, "0.title"), "POST /order");
  ts_assert_contains (ts_test_json_string (findings, "0.evidence"), "waiting in STM inside “db”");
}

static void
test_one_request (void)
{
  g_autofree char *path = ts_test_case_path ("service/gc-counted-as-blocked.eventlog");
  g_autoptr (TsTestJson) tree =
      ts_test_cli_json ("spans", path, "--name", "POST /order", "--number", "1149");
  g_autoptr (TsTestRun) absent = ts_test_cli ("spans", path, "--number", "114");

  g_assert_cmpint (ts_test_json_int (tree, "0.duration_ns") / TS_MS, ==, 98);
  g_assert_cmpstr (ts_test_json_string (tree, "3.name"), ==, "db.query");
  g_assert_cmpint (ts_test_json_int (tree, "3.depth"), ==, 2);
  g_assert_cmpint (ts_test_json_int (tree, "3.gc_ns"), >=, 81600 * TS_US);
  g_assert_cmpint (absent->status, ==, 1);
  ts_assert_contains (absent->err, "No span has the number 114");
}

typedef struct
{
  const TsSpans *spans;
  const guint32 *outers;
  TsTime (*spent)[TS_N_SPENT]; /* by span */
} Sums;

static void
add_piece (const TsSpanPiece *piece, const guint32 *counts, gpointer data)
{
  const Sums *sums = data;

  for (guint32 span = piece->innermost; span != TS_NO_SPAN; span = sums->outers[span])
    sums->spent[span][piece->spent] +=
        ts_range_length (ts_range_clamp (piece->range, ts_spans_at (sums->spans, span)->range));
}

/* The table of spans keeps its own clocks, so the two check each other. */
static void
assert_causes_add_up (const TsSnapshot *snapshot, gboolean is_sound)
{
  const TsSpans *spans = ts_spans_get (&(TsScope){ snapshot, TS_RANGE_ALL }, NULL);
  g_autofree guint32 *outers = ts_spans_list_outers (spans);
  Sums sums = { spans, outers, g_malloc0_n (spans->spans->len + 1, sizeof *sums.spent) };

  ts_spans_visit (snapshot, spans, outers, TS_RANGE_ALL, &(TsSpanVisitor){ NULL, add_piece, &sums },
                  NULL);
  for (guint32 i = 0; i < spans->spans->len; i++)
    {
      const TsSpan *span = ts_spans_at (spans, i);
      TsTime total = 0;

      if (span->kind != TS_SPAN_MATCHED || span->thread == 0)
        continue;
      for (TsSpent spent = 0; spent < TS_N_SPENT; spent++)
        total += sums.spent[i][spent];
      g_assert_cmpint (total, ==, ts_range_length (span->range));
      if (!is_sound)
        continue;
      g_assert_cmpint (sums.spent[i][TS_SPENT_RUNNING], ==,
                       ts_span_time (spans, span, TS_SPAN_RUNNING));
      g_assert_cmpint (sums.spent[i][TS_SPENT_GC], ==, ts_span_time (spans, span, TS_SPAN_GC));
      g_assert_cmpint (sums.spent[i][TS_SPENT_SLEEP] + sums.spent[i][TS_SPENT_IO], ==,
                       ts_span_time (spans, span, TS_SPAN_ASLEEP));
    }
  g_free (sums.spent);
}

/* Threads start and stop spans at random, also out of order and for one another. */
static void
test_random_spans (void)
{
  static const guint statuses[] = { TS_STOP_YIELD, TS_STOP_MVAR, TS_STOP_STM, TS_STOP_FOREIGN_CALL,
                                    TS_STOP_FINISHED };

  for (int round = 0; round < 100; round++)
    {
      g_autoptr (TsTestLog) log = ts_test_log_new ();
      g_autoptr (TsSnapshot) snapshot = NULL;
      guint64 now = 0;

      ts_test_log_block (log, 0, 0);
      for (int turn = 0; turn < 100; turn++)
        {
          guint32 thread = 1 + ts_test_random_below (5);

          ts_test_log_event (log, TS_EVENT_RUN_THREAD, now += ts_test_random_below (3), thread);
          for (guint64 left = ts_test_random_below (4); left > 0; left--)
            say (log, now += ts_test_random_below (3), g_test_rand_bit () ? "START" : "STOP", 1,
                 g_test_rand_bit () ? "a" : "b");
          ts_test_log_event (log, TS_EVENT_WAKE_THREAD, now,
                             (guint32) (1 + ts_test_random_below (5)), 0);
          ts_test_log_event (log, TS_EVENT_STOP_THREAD, now += ts_test_random_below (3), thread,
                             statuses[ts_test_random_below (G_N_ELEMENTS (statuses))], 0);
        }
      ts_test_log_end (log);
      snapshot = ts_test_log_load (log);
      assert_causes_add_up (snapshot, FALSE);
    }
}

static void
test_real_spans (void)
{
  g_autoptr (TsSnapshot) service = ts_test_case_load ("service/healthy-hT.eventlog.xz");
  g_autoptr (TsSnapshot) workload = ts_test_corpus_load ("ghc-9.0/spans.eventlog");

  assert_causes_add_up (service, TRUE);
  assert_causes_add_up (workload, TRUE);
}

/* One second into the log it is 23:59:59 UTC on the last day of 2026. */
static void
test_times_of_day (void)
{
  static const char *const spellings[] = {
    "0:00:01.5Z",
    "01:00:01,5 +01:00",
    "2027-01-01T00:00:01.500Z",
    "2026-12-31 19:00:01.5 -05",
    "[01/jan/2027:02:00:01.5 +0200]",
    " 00:00:01.5 utc",
    "3.5s",
  };
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autofree char *path = NULL;
  g_autofree char *shown = NULL;
  TsTime time;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event_as (log, TS_EVENT_WALL_CLOCK, MS (1000), "484", 1, TS_U64 (1798761599), 0);
  ts_test_log_event (log, TS_EVENT_MARKER, MS (2000), "early");
  ts_test_log_event (log, TS_EVENT_MARKER, MS (4000), "late");
  ts_test_log_run (log, 1, MS (4000), MS (5000), TS_STOP_FINISHED);
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      g_assert_true (ts_moment_parse (snapshot, spellings[i], &time, NULL));
      g_assert_cmpint (time, ==, MS (3500));
    }
  g_assert_false (ts_moment_parse (snapshot, "25:00", &time, NULL));
  g_assert_false (ts_moment_parse (snapshot, "01/02/2027 00:00", &time, NULL));
  path = ts_test_log_save (log, "clock.eventlog");
  shown = ts_test_take_output (
      ts_test_shell ("TZ=EST5 \"$0\" phases \"$1\" --from 19:00:02 --time-of-day --csv", path));
  ts_assert_contains (shown, "late,2026-12-31 19:00:02.000000 -05:00");
  g_assert_null (strstr (shown, "early"));
}

/* Of ten samples, three fall within the span while its own thread runs. */
static void
test_profile (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autofree char *path = NULL;
  g_autofree char *folded = NULL;

  ts_test_log_block (log, TS_NO_CAP, 0);
  ts_test_log_event_as (log, TS_EVENT_COST_CENTRE, 0, "v4sss1", 1, "work", "Main", "Main.hs:1:1",
                        0);
  for (int i = 0; i < 10; i++)
    ts_test_log_event_as (log, TS_EVENT_TIME_SAMPLE, MS (10 * i + 5), "v4814", 0, TS_U64 (i), 1, 1);
  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 0, 1);
  say (log, MS (20), "START", 1, "request");
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, MS (40), 1, TS_STOP_YIELD, 0);
  ts_test_log_run (log, 2, MS (40), MS (70), TS_STOP_FINISHED);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, MS (70), 1);
  say (log, MS (80), "STOP", 1, "request");
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, MS (100), 1, TS_STOP_FINISHED, 0);
  ts_test_log_end (log);
  path = ts_test_log_save (log, "samples.eventlog");
  folded = ts_test_cli_output ("profile", path, "--span", "request", "--format", "folded");
  g_assert_true (g_str_has_suffix (folded, "work 3\n"));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/tail/example-and-median", test_example_and_median);
  g_test_add_func ("/tail/planted", test_planted);
  g_test_add_func ("/tail/late-timer", test_late_timer);
  g_test_add_data_func ("/tail/pool", "service/pool.eventlog.xz", test_pool);
  g_test_add_data_func ("/tail/poolheavy", "service/poolheavy.eventlog.xz", test_pool);
  g_test_add_func ("/tail/one-request", test_one_request);
  g_test_add_func ("/tail/random-spans", test_random_spans);
  g_test_add_func ("/tail/real-spans", test_real_spans);
  g_test_add_func ("/tail/times-of-day", test_times_of_day);
  g_test_add_func ("/tail/profile", test_profile);
  return g_test_run ();
}
