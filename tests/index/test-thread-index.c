/* The table of threads, and how many are in each state, against a naive replay. */
#include "index/thread-counts.h"
#include "support/files.h"
#include "support/log.h"
#include "support/naive-threads.h"
#include "support/replay.h"

static void
check_thread (const TsThread *actual, const TsNaiveThread *expected)
{
  const GArray *intervals = expected->intervals;
  const TsNaiveInterval *last = &g_array_index (intervals, TsNaiveInterval, intervals->len - 1);

  g_assert_nonnull (actual);
  g_assert_cmpint (actual->first_time, ==,
                   g_array_index (intervals, TsNaiveInterval, 0).range.start);
  g_assert_cmpint (actual->last_time, ==, last->range.start);
  g_assert_cmpint (actual->state, ==, last->state);
  g_assert_cmpint (actual->role == TS_THREAD_ROLE_SPARKS, ==, expected->runs_sparks);
  g_assert_cmpmem (actual->label, actual->label_length, expected->label.bytes,
                   expected->label.length);
}

static void
check_threads (const TsTestReplay *self)
{
  guint64 sums[TS_THREAD_UNSEEN + 1][TS_TEST_VIEWS][TS_TEST_COLUMNS] = { 0 };
  const TsThreadCounts *counts = ts_thread_counts_get (self->snapshot, NULL);
  const TsThreads *threads = ts_threads_peek (self->snapshot);
  g_autoptr (GHashTable) table = ts_naive_replay (self->snapshot);
  GHashTableIter iter;
  TsNaiveThread *thread;

  g_assert_cmpuint (threads->table.length, ==, g_hash_table_size (table));
  g_hash_table_iter_init (&iter, table);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &thread))
    {
      check_thread (ts_threads_find (threads, thread->id), thread);
      for (guint i = 0; i < thread->intervals->len; i++)
        {
          TsNaiveInterval each = g_array_index (thread->intervals, TsNaiveInterval, i);

          ts_test_add_span (
              self, sums[ts_thread_state_is_blocked (each.state) ? TS_THREAD_MVAR : each.state],
              each.range.start, each.range.end);
        }
    }

  for (guint view = 0; view < TS_TEST_VIEWS; view++)
    {
      const TsTime *edges = self->edges[view];
      TsThreadTimes columns[TS_TEST_COLUMNS];

      ts_count_series_columns (&counts->all, edges, TS_TEST_COLUMNS, columns);
      for (guint i = 0; i < TS_TEST_COLUMNS; i++)
        {
          TsThreadTimes sum =
              ts_count_series_sum (&counts->all, (TsRange){ edges[i], edges[i + 1] });

          for (guint each = 0; each < TS_N_THREAD_STATES; each++)
            {
              g_assert_cmpuint (columns[i].ns[each], ==, sums[each][view][i]);
              g_assert_cmpuint (sum.ns[each], ==, sums[each][view][i]);
            }
        }
    }
}

static void
test_names (void)
{
  static const struct
  {
    guint32 id;
    const char *brief;
    const char *full;
  } names[] = { { 1, "new␊name", "new␊name (thread 1)" },
                { 2, "2", "thread 2" },
                { 3, "3", "thread 3" } };
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  const TsThreads *threads = NULL;

  ts_test_log_event (log, 44, 20, 1, "new\nname");
  ts_test_log_event (log, 44, 10, 1, "old");
  ts_test_log_event (log, 44, 30, 2, "");
  snapshot = ts_test_log_load (log);
  threads = ts_threads_get (snapshot, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *brief = ts_threads_short_name (threads, names[i].id);
      g_autofree char *full = ts_threads_full_name (threads, names[i].id);

      g_assert_cmpstr (brief, ==, names[i].brief);
      g_assert_cmpstr (full, ==, names[i].full);
    }
}

static void
test_cancelled (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;

  ts_test_log_run (log, 1, 10, 20, TS_STOP_YIELD);
  snapshot = ts_test_log_load (log);
  g_cancellable_cancel (cancellable);
  g_assert_null (ts_threads_get (snapshot, cancellable));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/thread-index/names", test_names);
  g_test_add_func ("/thread-index/cancelled", test_cancelled);
  ts_test_add_replays ("/thread-index/replay", check_threads);
  return g_test_run ();
}
