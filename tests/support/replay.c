#include "support/replay.h"

#include "support/files.h"
#include "support/random.h"

static void (*check_replay) (const TsTestReplay *replay);

int
ts_test_compare_times (gconstpointer a, gconstpointer b)
{
  return (*(const TsTime *) a > *(const TsTime *) b) - (*(const TsTime *) a < *(const TsTime *) b);
}

/* The whole run, then closer and closer. Edges often fall on an event, or 1 ns to either side. */
static void
choose_edges (TsTestReplay *self)
{
  for (guint view = 0; view < TS_TEST_VIEWS; view++)
    {
      guint width = MAX (self->records->len >> 3 * view, 1);
      guint first = ts_test_random_below (self->records->len - width + 1);
      TsTime start = ts_test_record_at (self->records, first)->time;
      TsTime end = ts_test_record_at (self->records, first + width - 1)->time;
      TsTime *edges = self->edges[view];

      for (guint i = 0; i <= TS_TEST_COLUMNS; i++)
        {
          TsTime near =
              ts_test_record_at (self->records, first + ts_test_random_below (width))->time
              + g_test_rand_int_range (-1, 2);

          edges[i] =
              i % 2 == 0 ? MAX (near, 0) : start + (TsTime) ts_test_random_below (end - start + 1);
        }
      if (view == 0)
        {
          edges[0] = 0;
          edges[1] = end + 1000;
        }
      qsort (edges, TS_TEST_COLUMNS + 1, sizeof *edges, ts_test_compare_times);
    }
}

void
ts_test_add_span (const TsTestReplay *self, guint64 sums[TS_TEST_VIEWS][TS_TEST_COLUMNS],
                  TsTime start, TsTime end)
{
  for (guint view = 0; view < TS_TEST_VIEWS; view++)
    {
      const TsTime *edges = self->edges[view];

      for (guint i = 0; i < TS_TEST_COLUMNS && edges[i] < end && start < edges[TS_TEST_COLUMNS];
           i++)
        if (edges[i + 1] > start)
          sums[view][i] += MIN (end, edges[i + 1]) - MAX (start, edges[i]);
    }
}

static void
check_log (GBytes *log)
{
  g_autoptr (TsSnapshot) snapshot =
      ts_test_load_bytes (g_bytes_get_data (log, NULL), g_bytes_get_size (log));
  g_autoptr (GArray) records = ts_test_walk (log, NULL);
  TsTestReplay self = { snapshot, records };

  g_assert_cmpuint (snapshot->n_events, ==, records->len);
  g_assert_cmpuint (snapshot->problems.length, ==, snapshot->state == TS_TRACE_TRUNCATED);
  if (records->len == 0)
    return;
  ts_test_sort_records (records);
  g_assert_cmpint (snapshot->span.start, ==, ts_test_record_at (records, 0)->time);
  g_assert_cmpint (snapshot->span.end, ==, ts_test_record_at (records, records->len - 1)->time);
  choose_edges (&self);
  check_replay (&self);
}

static void
test_corpus (gconstpointer path)
{
  g_autoptr (GBytes) log = ts_test_read_bytes (path);

  check_log (log);
}

static void
test_random (void)
{
  for (int i = 0; i < 150; i++)
    {
      g_autoptr (GBytes) log = ts_test_random_log (1 + ts_test_random_below (2 << i % 13));

      check_log (log);
    }
}

void
ts_test_add_replays (const char *prefix, void (*check) (const TsTestReplay *replay))
{
  g_autofree char *random = g_strconcat (prefix, "/random", NULL);
  g_autofree char *corpus = g_strconcat (prefix, "/corpus", NULL);

  check_replay = check;
  g_test_add_func (random, test_random);
  ts_test_add_for_corpus (corpus, ".eventlog", test_corpus);
}
