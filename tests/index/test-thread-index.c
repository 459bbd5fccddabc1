/* The table of threads, and how many are in each state, against a naive replay. */
#include "index/cursor.h"
#include "index/threads.h"
#include "support/files.h"
#include "support/log.h"
#include "support/replay.h"

static TsThreadState
state_for_status (guint status)
{
  /* By status: runnable, other, finished, C, MVar, black hole, I/O, delay, STM, throwTo. */
  static const char by_status[] = "orrrofcmbiidsioocctomi";
  static const char letters[] = "rofcmbidst";
  static const TsThreadState states[] = { TS_THREAD_RUNNABLE, TS_THREAD_BLOCKED_OTHER,
                                          TS_THREAD_FINISHED, TS_THREAD_FOREIGN,
                                          TS_THREAD_MVAR,     TS_THREAD_BLACK_HOLE,
                                          TS_THREAD_IO,       TS_THREAD_DELAY,
                                          TS_THREAD_STM,      TS_THREAD_THROW_TO };

  return states[strchr (letters, status < strlen (by_status) ? by_status[status] : 'o') - letters];
}

static TsThreadState
thread_state_after (TsThreadState state, const TsEvent *event)
{
  gboolean is_new = state == TS_THREAD_UNSEEN;

  if (event->kind == 1)
    return TS_THREAD_RUNNING;
  if (event->kind == 2)
    return state_for_status (event->status);
  if ((event->kind == 0 || event->kind == 15) && (is_new || state == TS_THREAD_FINISHED))
    return TS_THREAD_RUNNABLE;
  if ((event->kind == 3 || event->kind == 8) && (is_new || ts_thread_state_is_blocked (state)))
    return TS_THREAD_RUNNABLE;
  return state;
}

/* The events that name threads, lane by lane in their order. On a tie, a run waits for the other
 * lanes, where the same thread may be stopping. */
static GArray *
merge_thread_events (const TsSnapshot *snapshot)
{
  g_autoptr (GPtrArray) cursors = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_cursor_free);
  guint n_lanes = ts_snapshot_n_lanes (snapshot);
  g_autofree const TsEvent **heads = g_new (const TsEvent *, n_lanes);
  GArray *merged = g_array_new (FALSE, FALSE, sizeof (TsEvent));

  for (guint i = 0; i < n_lanes; i++)
    {
      const TsLane *lane = &snapshot->lanes[i];

      g_ptr_array_add (cursors, ts_cursor_new_for_lanes (&lane, 1, TS_RANGE_ALL, TS_THREAD_KINDS,
                                                         TS_TIES_IN_FILE_ORDER));
      heads[i] = ts_cursor_next (cursors->pdata[i]);
    }
  for (;;)
    {
      guint best = n_lanes;

      for (guint i = 0; i < n_lanes; i++)
        if (heads[i] != NULL
            && (best == n_lanes || heads[i]->time < heads[best]->time
                || (heads[i]->time == heads[best]->time && heads[best]->kind == 1
                    && heads[i]->kind != 1)))
          best = i;
      if (best == n_lanes)
        return merged;
      g_array_append_vals (merged, heads[best], 1);
      heads[best] = ts_cursor_next (cursors->pdata[best]);
    }
}

static void
check_thread (const TsThread *actual, const TsThread *expected)
{
  g_assert_nonnull (actual);
  g_assert_cmpint (actual->first_time, ==, expected->first_time);
  g_assert_cmpint (actual->last_time, ==, expected->last_time);
  g_assert_cmpint (actual->state, ==, expected->state);
  g_assert_cmpint (actual->is_spark_thread, ==, expected->is_spark_thread);
  g_assert_cmpmem (actual->label, actual->label_length, expected->label, expected->label_length);
}

static void
check_threads (const TsTestReplay *self)
{
  guint64 sums[TS_THREAD_UNSEEN + 1][TS_TEST_VIEWS][TS_TEST_COLUMNS] = { 0 };
  g_autoptr (TsThreads) threads = ts_threads_new (self->snapshot, NULL);
  g_autoptr (GArray) events = merge_thread_events (self->snapshot);
  g_autoptr (GHashTable) table = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  GHashTableIter iter;
  TsThread *thread;

  for (guint i = 0; i < events->len; i++)
    {
      const TsEvent *event = &g_array_index (events, TsEvent, i);

      thread = g_hash_table_lookup (table, GUINT_TO_POINTER (event->thread));
      if (thread == NULL)
        {
          thread = g_new (TsThread, 1);
          *thread = (TsThread){ event->time, event->time, .id = event->thread,
                                .state = TS_THREAD_UNSEEN };
          g_hash_table_insert (table, GUINT_TO_POINTER (event->thread), thread);
        }
      ts_test_add_span (self, sums[thread->state], thread->last_time, event->time);
      thread->state = thread_state_after (thread->state, event);
      thread->last_time = event->time;
      thread->is_spark_thread |= event->kind == 15;
      if (event->kind == 44)
        {
          thread->label = (const char *) event->payload;
          thread->label_length = event->size;
          thread->is_spark_thread |=
              event->size == 15 && memcmp (event->payload, "spark evaluator", 15) == 0;
        }
    }
  g_assert_cmpuint (threads->table.length, ==, g_hash_table_size (table));
  g_hash_table_iter_init (&iter, table);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &thread))
    {
      check_thread (ts_threads_find (threads, thread->id), thread);
      ts_test_add_span (self, sums[thread->state], thread->last_time, TS_TIME_MAX);
    }

  for (guint view = 0; view < TS_TEST_VIEWS; view++)
    {
      const TsTime *edges = self->edges[view];
      TsThreadTimes columns[TS_TEST_COLUMNS];

      ts_count_series_columns (threads->counts, edges, TS_TEST_COLUMNS, columns);
      for (guint i = 0; i < TS_TEST_COLUMNS; i++)
        {
          TsThreadTimes sum =
              ts_count_series_sum (threads->counts, (TsRange){ edges[i], edges[i + 1] });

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
  g_autoptr (TsThreads) threads = NULL;

  ts_test_log_event (log, 44, 20, 1, "new\nname");
  ts_test_log_event (log, 44, 10, 1, "old");
  ts_test_log_event (log, 44, 30, 2, "");
  snapshot = ts_test_log_load (log);
  threads = ts_threads_new (snapshot, NULL);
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
  g_assert_null (ts_threads_new (snapshot, cancellable));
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
