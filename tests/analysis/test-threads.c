/* Time by thread, one thread's history and waits, and the threads command. */
#include "analysis/threads/thread-table.h"
#include "analysis/threads/thread-waits.h"
#include "index/cursor.h"
#include "support/files.h"
#include "support/naive-threads.h"
#include "support/random.h"
#include "support/run.h"

enum
{
  RUN = 1,
  STOP = 2,
  WAKE = 8
};

typedef struct
{
  TsTime lifetime;
  TsTime gc;
  TsThreadTimes times;   /* in each state */
  TsThreadTimes account; /* the same, less what went to the collector */
} Life;

static Life
add_up (const TsScope *scope, const TsNaiveThread *thread)
{
  TsRange span = ts_scope_span (scope);
  Life life = { 0 };

  for (guint i = 0; i < thread->intervals->len; i++)
    {
      const TsNaiveInterval *each = &g_array_index (thread->intervals, TsNaiveInterval, i);
      TsTime length = ts_range_length (ts_range_clamp (each->range, span));
      TsTime gc = length > 0 ? ts_naive_gc (scope->snapshot, each, span) : 0;

      if (!ts_thread_state_is_alive (each->state))
        continue;
      life.lifetime += length;
      life.gc += gc;
      life.times.ns[each->state] += length;
      life.account.ns[each->state] += length - gc;
    }
  return life;
}

static gint64
cell (const TsTable *table, gsize row, const char *key)
{
  return ts_table_get (table, row, ts_table_find_column (table, key)).integer;
}

static void
check_row (const TsTable *table, gsize row, const Life *life)
{
  for (guint state = 0; state < TS_N_THREAD_STATES; state++)
    {
      g_autofree char *key = g_strconcat (ts_thread_state_key (state), "_ns", NULL);

      g_assert_cmpint (cell (table, row, key), ==, life->account.ns[state]);
    }
  g_assert_cmpint (cell (table, row, "gc_ns"), ==, life->gc);
  g_assert_cmpint (cell (table, row, "lifetime_ns"), ==, life->lifetime);
  g_assert_cmpint (cell (table, row, "running_ns") + cell (table, row, "runnable_ns")
                       + cell (table, row, "blocked_ns") + cell (table, row, "foreign_ns")
                       + life->gc + cell (table, row, "unknown_ns"),
                   ==, life->lifetime);
}

static void
check_history (const TsScope *scope, guint32 id, const Life *life, TsTime blocked)
{
  g_autoptr (TsThreadHistory) history =
      ts_thread_history_new (ts_threads_get (scope->snapshot, NULL), id, NULL);
  TsRange span = ts_scope_span (scope);
  TsTime edges[] = { span.start, span.start + ts_range_length (span) / 3, span.end };
  TsThreadWaits waits = ts_thread_waits (history, scope, NULL);
  TsThreadTimes columns[2];

  ts_thread_history_columns (history, edges, 2, columns);
  for (guint state = 0; state < TS_N_THREAD_STATES; state++)
    g_assert_cmpuint (columns[0].ns[state] + columns[1].ns[state], ==, life->times.ns[state]);
  g_assert_cmpint (waits.total - waits.gc, ==, blocked);
  for (gsize row = 1; row < waits.table->n_rows; row++)
    g_assert_cmpint (cell (waits.table, row - 1, "duration_ns"), >=,
                     cell (waits.table, row, "duration_ns"));
  ts_table_unref (waits.table);
}

static void
check_scope (const TsScope *scope)
{
  g_autoptr (GHashTable) lives = ts_naive_replay (scope->snapshot);
  g_autoptr (TsThreadTotals) totals = ts_thread_totals_new (scope, NULL);
  g_autoptr (TsTable) table = ts_thread_table_new (totals, &(TsThreadChoice){ 0 }, NULL);
  const TsThreads *threads = ts_threads_get (scope->snapshot, NULL);
  gsize n_listed = 0;

  for (gsize i = 0; i < threads->table.length; i++)
    {
      guint32 id = ts_threads_at (threads, i + 1)->id;
      const Life life = add_up (scope, g_hash_table_lookup (lives, GUINT_TO_POINTER (id)));
      gssize row = ts_thread_table_find (table, threads, id);

      if (row < 0)
        {
          g_assert_cmpint (life.lifetime, ==, 0);
          continue;
        }
      check_row (table, row, &life);
      if (n_listed++ % (table->n_rows / 6 + 1) == 0)
        check_history (scope, id, &life, cell (table, row, "blocked_ns"));
    }
  g_assert_cmpuint (n_listed, ==, table->n_rows);
  if (ts_range_equal (scope->range, TS_RANGE_ALL))
    g_assert_cmpuint (n_listed, ==, g_hash_table_size (lives));
}

static void
check_log (const TsSnapshot *snapshot)
{
  const TsThreads *threads = ts_threads_get (snapshot, NULL);
  TsScope scope = { snapshot, TS_RANGE_ALL };

  check_scope (&scope);
  for (guint i = 0; i < 3; i++)
    {
      scope.range.start = (TsTime) ts_test_random_below (snapshot->span.end + 1);
      scope.range.end =
          scope.range.start + 1
          + (TsTime) ts_test_random_below (snapshot->span.end - scope.range.start + 1);
      check_scope (&scope);
    }
  for (gsize i = 0; i < threads->checkpoints.length; i++)
    {
      scope.range = (TsRange){ ts_array_time_at (&threads->checkpoints, i) + i % 2, TS_TIME_MAX };
      check_scope (&scope);
    }
}

static void
test_corpus (gconstpointer path)
{
  g_autoptr (TsSnapshot) snapshot = ts_load (path, NULL, NULL);

  g_assert_nonnull (snapshot);
  check_log (snapshot);
}

static void
test_random (void)
{
  for (guint i = 0; i < 20; i++)
    {
      g_autoptr (GBytes) log = ts_test_random_log (2000);
      g_autoptr (TsSnapshot) snapshot =
          ts_test_load_bytes (g_bytes_get_data (log, NULL), g_bytes_get_size (log));

      check_log (snapshot);
    }
}

/* Threads come, finish and return, with ties in time, across several checkpoints. */
static void
test_checkpoints (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  const TsThreads *threads = NULL;

  ts_test_log_block (log, 0, 0);
  for (guint64 i = 0, time = 0; i < 50000; i++)
    {
      guint64 start = time + ts_test_random_below (2);

      time = start + ts_test_random_below (3);
      ts_test_log_run (log, 1 + i / 500 + ts_test_random_below (60), start, time,
                       1 + ts_test_random_below (12));
    }
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  threads = ts_threads_get (snapshot, NULL);
  g_assert_cmpuint (threads->checkpoints.length, >=, 4);
  check_log (snapshot);
}

static void
wake (TsTestLog *log, guint64 time)
{
  ts_test_log_event_as (log, WAKE, time, "42", 7, 0);
}

/* Thread 7 lives on capability 0, and blocks at 100, 200 and so on. */
static TsTestLog *
wakers_log (void)
{
  TsTestLog *log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_run (log, 7, 90, 100, TS_STOP_MVAR);
  ts_test_log_event (log, RUN, TS_U64 (110), 8);
  ts_test_log_event_as (log, STOP, 155, "424", 8, TS_STOP_YIELD, 0);
  wake (log, 160); /* the repeat of one from thread 1 */
  ts_test_log_run (log, 7, 190, 200, TS_STOP_MVAR);
  wake (log, 210); /* the repeat of one that came before the stop */
  ts_test_log_run (log, 7, 290, 300, TS_STOP_MVAR);
  ts_test_log_run (log, 8, 310, 350, TS_STOP_FOREIGN_CALL);
  wake (log, 350); /* just after another thread stopped */
  ts_test_log_run (log, 7, 390, 400, TS_STOP_STM);
  wake (log, 410); /* after two early ones from different threads */
  ts_test_log_run (log, 7, 490, 500, TS_STOP_MVAR);
  ts_test_log_event (log, RUN, TS_U64 (510), 8);
  wake (log, 550); /* just before the waker stopped */
  ts_test_log_event_as (log, STOP, 550, "424", 8, TS_STOP_YIELD, 0);
  ts_test_log_run (log, 7, 590, 600, TS_STOP_MVAR);
  ts_test_log_run (log, 7, 690, 700, TS_STOP_FINISHED);

  ts_test_log_block (log, 1, 0);
  ts_test_log_event (log, RUN, TS_U64 (10), 1); /* before thread 7 begins */
  wake (log, 150);
  wake (log, 195);
  wake (log, 392);
  ts_test_log_event_as (log, STOP, 393, "424", 1, TS_STOP_YIELD, 0);
  ts_test_log_event (log, RUN, TS_U64 (394), 2);
  wake (log, 395);
  ts_test_log_end (log);
  return log;
}

static void
test_wakers (void)
{
  static const TsThreadInterval expected[] = {
    { { 100, 150 }, .is_woken = TRUE, .waker = 1, .waker_cap = 1 },
    { { 200, 210 }, .is_woken = TRUE, .waker = 1, .waker_cap = 1 },
    { { 300, 350 }, .is_woken = TRUE, .waker_cap = TS_NO_CAP },
    { { 400, 410 }, .is_woken = TRUE, .waker_cap = TS_NO_CAP },
    { { 500, 550 }, .is_woken = TRUE, .waker = 8, .waker_cap = 0 },
    { { 600, 690 }, .waker_cap = TS_NO_CAP },
  };
  g_autoptr (TsTestLog) log = wakers_log ();
  g_autoptr (TsSnapshot) snapshot = ts_test_log_load (log);
  const TsThreads *threads = ts_threads_get (snapshot, NULL);
  g_autoptr (TsThreadHistory) history = ts_thread_history_new (threads, 7, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (expected); i++)
    {
      TsThreadInterval span = ts_thread_history_interval (
          history, ts_thread_history_find (history, expected[i].range.start));

      g_assert_true (ts_range_equal (span.range, expected[i].range));
      g_assert_cmpint (span.is_woken, ==, expected[i].is_woken);
      g_assert_cmpuint (span.waker, ==, expected[i].waker);
      g_assert_cmpuint (span.waker_cap, ==, expected[i].waker_cap);
    }
}

static TsTestJson *
find_row (TsTestJson *rows, const char *label)
{
  for (gsize i = 0; i < ts_test_json_length (rows, ""); i++)
    {
      TsTestJson *row = ts_test_json_item (rows, "", i);

      if (!ts_test_json_is_null (row, "label")
          && g_str_equal (ts_test_json_string (row, "label"), label))
        return row;
    }
  g_assert_not_reached ();
}

/* The workloads' README counts a thread as blocked until it next runs. */
static double
seconds_until_run (const char *path, guint32 id, TsThreadState state, guint *count)
{
  g_autoptr (TsSnapshot) snapshot = ts_load (path, NULL, NULL);
  const TsThreads *threads = ts_threads_get (snapshot, NULL);
  g_autoptr (TsThreadHistory) history = ts_thread_history_new (threads, id, NULL);
  TsTime woken = 0;

  for (gsize i = 0; i < history->n_intervals; i++)
    {
      TsThreadInterval span = ts_thread_history_interval (history, i);

      *count += span.state == state;
      if (span.state == state && span.is_woken)
        woken += ts_range_length (ts_thread_history_interval (history, i + 1).range);
    }
  return (double) woken / TS_SECOND;
}

static void
test_workloads (void)
{
  static const struct
  {
    const char *log;
    const char *label;
    TsThreadState state;
    double least, most; /* seconds, to two places */
    guint fewest, most_times;
  } figures[] = {
    { "mvar-contention", "worker-1", TS_THREAD_RUNNING, 0.25, 0.25 },
    { "mvar-contention", "worker-4", TS_THREAD_RUNNING, 0.25, 0.25 },
    { "mvar-contention", "worker-1", TS_THREAD_MVAR, 0.76, 0.76, 124, 125 },
    { "mvar-contention", "worker-2", TS_THREAD_MVAR, 0.76, 0.76, 124, 125 },
    { "mvar-contention", "worker-3", TS_THREAD_MVAR, 0.76, 0.76, 124, 125 },
    { "mvar-contention", "worker-4", TS_THREAD_MVAR, 0.76, 0.76, 124, 125 },
    { "stm-retry", "consumer-1", TS_THREAD_STM, 0.94, 0.94, 88, 88 },
    { "stm-retry", "consumer-2", TS_THREAD_STM, 0.91, 0.91, 86, 86 },
    { "stm-retry", "consumer-3", TS_THREAD_STM, 0.93, 0.93, 90, 90 },
    { "stm-retry", "producer", TS_THREAD_RUNNING, 0.97, 0.97 },
    { "blackhole", "reader-1", TS_THREAD_BLACK_HOLE, 0.79, 0.83, 1, 1 },
    { "blackhole", "reader-2", TS_THREAD_BLACK_HOLE, 0.79, 0.83, 1, 1 },
    { "blackhole", "reader-3", TS_THREAD_BLACK_HOLE, 0.79, 0.83, 1, 1 },
    { "blackhole", "owner", TS_THREAD_RUNNING, 0.82, 0.82 },
    { "ffi-calls", "caller-1", TS_THREAD_FOREIGN, 0.20, 0.20, 10, 10 },
    { "ffi-calls", "caller-2", TS_THREAD_FOREIGN, 0.40, 0.40, 10, 10 },
    { "ffi-calls", "caller-3", TS_THREAD_FOREIGN, 0.60, 0.60, 10, 10 },
    { "gc-sync", "allocator", TS_THREAD_RUNNING, 0.25, 0.25 },
    { "single", "ping", TS_THREAD_RUNNING, 0.21, 0.21 },
    { "single", "pong", TS_THREAD_RUNNING, 0.21, 0.21 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (figures); i++)
    {
      g_autofree char *name = g_strdup_printf ("ghc-9.0/%s.eventlog", figures[i].log);
      g_autofree char *path = ts_test_corpus_path (name);
      g_autofree char *key = g_strconcat (ts_thread_state_key (figures[i].state), "_ns", NULL);
      g_autoptr (TsTestJson) rows = ts_test_cli_json ("threads", path);
      TsTestJson *row = find_row (rows, figures[i].label);
      guint count = 0;
      double seconds =
          (double) ts_test_json_int (row, key) / TS_SECOND
          + seconds_until_run (path, ts_test_json_int (row, "id"), figures[i].state, &count);

      g_test_message ("%s: %s: %s", name, figures[i].label, key);
      g_assert_cmpfloat (seconds, >=, figures[i].least - 0.005);
      g_assert_cmpfloat (seconds, <=, figures[i].most + 0.005);
      g_assert_true (figures[i].fewest == 0
                     || (count >= figures[i].fewest && count <= figures[i].most_times));
    }
}

static void
test_groups (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/many-threads.eventlog");
  g_autoptr (TsTestJson) all = NULL;
  g_autoptr (TsTestJson) by_label = NULL;
  g_autoptr (TsTestJson) by_pattern = NULL;
  gint64 running = 0;

  all = ts_test_cli_json ("threads", path);
  by_label = ts_test_cli_json ("threads", path, "--group", "--limit", "1");
  by_pattern = ts_test_cli_json ("threads", path, "--group-by", "^job-(1)?");
  g_assert_cmpuint (ts_test_json_length (all, ""), ==, 5006);
  g_assert_cmpuint (ts_test_json_length (by_label, ""), ==, 1);
  g_assert_cmpint (ts_test_json_int (find_row (by_label, "job-#"), "threads"), ==, 5000);
  g_assert_cmpint (ts_test_json_int (find_row (by_pattern, "1"), "threads"), ==, 1111);
  for (gsize i = 0; i < 5006; i++)
    {
      TsTestJson *row = ts_test_json_item (all, "", i);

      if (!ts_test_json_is_null (row, "label")
          && g_str_has_prefix (ts_test_json_string (row, "label"), "job-"))
        running += ts_test_json_int (row, "running_ns");
    }
  g_assert_cmpint (ts_test_json_int (by_label, "0.running_ns"), ==, running);
}

/* On one capability, the threads ran for as long as it did. */
static void
test_filter (void)
{
  g_autofree char *path = ts_test_corpus_path ("ghc-9.0/blackhole.eventlog");
  g_autoptr (TsTestJson) stats = NULL;
  g_autoptr (TsTestJson) on_one = NULL;
  g_autoptr (TsTestJson) readers = NULL;
  gint64 running = 0;

  stats = ts_test_cli_json ("stats", path, "--from", "0.5s");
  on_one = ts_test_cli_json ("threads", path, "--from", "0.5s", "--cap", "1");
  readers = ts_test_cli_json ("threads", path, "--thread", "reader", "--sort", "Black hole");
  for (gsize i = 0; i < ts_test_json_length (on_one, ""); i++)
    running += ts_test_json_int (ts_test_json_item (on_one, "", i), "running_ns");
  g_assert_cmpint (running, ==, ts_test_json_int (stats, "capabilities.1.running_ns"));
  g_assert_cmpuint (ts_test_json_length (readers, ""), ==, 3);
  g_assert_cmpstr (ts_test_json_string (readers, "2.label"), ==, "reader-1");
}

static void
test_wrong_options (void)
{
  static const char *const cases[][3] = { { "--sort", "speed", "running_ns" },
                                          { "--limit", "-1", "whole number" },
                                          { "--group-by", "(", "--group-by" } };
  g_autoptr (TsTestLog) log = wakers_log ();
  g_autofree char *path = ts_test_log_save (log, "wakers.eventlog");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (TsTestRun) run = ts_test_cli ("threads", path, cases[i][0], cases[i][1]);

      g_assert_cmpint (run->status, ==, 2);
      ts_assert_contains (run->err, cases[i][2]);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  ts_test_add_for_corpus ("/threads/corpus", ".eventlog", test_corpus);
  g_test_add_func ("/threads/random", test_random);
  g_test_add_func ("/threads/checkpoints", test_checkpoints);
  g_test_add_func ("/threads/wakers", test_wakers);
  g_test_add_func ("/threads/workloads", test_workloads);
  g_test_add_func ("/threads/groups", test_groups);
  g_test_add_func ("/threads/filter", test_filter);
  g_test_add_func ("/threads/wrong-options", test_wrong_options);
  return g_test_run ();
}
