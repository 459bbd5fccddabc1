/* Every index against a naive replay of the file's records, by the rules of the format. */
#include "analysis/scope/scope.h"
#include "analysis/table/distribution.h"
#include "index/cursor.h"
#include "index/threads.h"
#include "support/files.h"
#include "support/random.h"
#include "support/replay.h"

static gboolean
names_thread (const TsTestRecord *record)
{
  return record->id <= 6 || record->id == 8 || record->id == 15 || record->id == 44;
}

static void
check_event (const TsEvent *event, const TsTestRecord *record)
{
  g_assert_nonnull (event);
  g_assert_cmpint (event->time, ==, record->time);
  g_assert_cmpuint (event->cap, ==, record->cap);
  if (names_thread (record))
    g_assert_cmpuint (event->thread, ==, ts_test_field (record, 0, 4));
  if (record->id == 2 && record->size >= 10)
    g_assert_cmpuint (event->info, ==, ts_test_field (record, 6, 4));
  if (record->id == 4 || record->id == 8)
    g_assert_cmpuint (event->other_cap, ==, ts_test_field (record, 4, 2));
  if (record->id == 44)
    g_assert_cmpmem (event->payload, event->size, record->payload + 4, record->size - 4);
  else if (!names_thread (record))
    g_assert_cmpmem (event->payload, event->size, record->payload, record->size);
  /* Mercury once used these two ids for other events. */
  if (record->id != 39 && record->id != 40)
    g_assert_cmpuint (event->kind == TS_EVENT_UNKNOWN ? event->info : event->kind, ==, record->id);
}

static void
check_range (const TsTestReplay *self, TsRange range)
{
  g_autoptr (TsCursor) all =
      ts_cursor_new (self->snapshot, range, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  g_autoptr (TsCursor) some =
      ts_cursor_new (self->snapshot, range, TS_KINDS (2, 58), TS_TIES_IN_FILE_ORDER);
  g_autoptr (GHashTable) threads = g_hash_table_new (NULL, NULL);
  guint64 count = 0;

  for (guint i = 0; i < self->records->len; i++)
    {
      const TsTestRecord *record = ts_test_record_at (self->records, i);

      if (record->time < range.start || record->time >= range.end)
        continue;
      count++;
      check_event (ts_cursor_next (all), record);
      if (record->id == 2 || record->id == 58)
        check_event (ts_cursor_next (some), record);
      if (names_thread (record) && ts_test_field (record, 0, 4) != G_MAXUINT32)
        g_hash_table_add (threads, GUINT_TO_POINTER (ts_test_field (record, 0, 4)));
    }
  g_assert_null (ts_cursor_next (all));
  g_assert_null (ts_cursor_next (some));
  g_assert_cmpuint (ts_scope_count_events (&(TsScope){ self->snapshot, range }), ==, count);
  g_assert_cmpuint (ts_count_threads (self->snapshot, range).n_named, ==,
                    g_hash_table_size (threads));
}

static TsCapState
cap_state_after (TsCapState state, guint id, gboolean has_phases)
{
  gboolean in_gc = state != TS_CAP_IDLE && state != TS_CAP_RUNNING && state != TS_CAP_UNKNOWN;

  if (id == 1)
    return TS_CAP_RUNNING;
  if (id == 9)
    return has_phases ? TS_CAP_GC_WAITING : TS_CAP_GC_WORKING;
  if (id == 7 || id == (in_gc ? 10 : 2) || (id == 10 && state == TS_CAP_UNKNOWN))
    return TS_CAP_IDLE;
  if (in_gc && id >= 20 && id <= 22)
    return (TsCapState[]){ TS_CAP_GC_IDLE, TS_CAP_GC_WORKING, TS_CAP_GC_DONE }[id - 20];
  return state;
}

static void
check_span (const TsStateSeries *series, TsTime start, TsTime end, TsCapState state)
{
  const TsTime probes[] = { start, start + (end - start) / 2, end - 1 };

  for (gsize i = 0; i < G_N_ELEMENTS (probes) && start < end; i++)
    {
      TsStateInterval span = ts_state_series_interval_at (series, probes[i]);

      g_assert_cmpint (span.state, ==, state);
      g_assert_cmpint (span.range.start, ==, start);
      g_assert_cmpint (span.range.end, ==, end);
    }
}

/* A capability that first ends a run or a collection was not idle before. */
static TsCapState
first_state (const TsTestReplay *self, const TsLane *lane)
{
  for (guint i = 0; i < self->records->len; i++)
    {
      const TsTestRecord *record = ts_test_record_at (self->records, i);

      if (record->cap == lane->cap && (record->id == 1 || record->id == 9))
        break;
      if (record->cap == lane->cap && (record->id == 2 || record->id == 10))
        return TS_CAP_UNKNOWN;
    }
  return TS_CAP_IDLE;
}

static void
check_cap_states (const TsTestReplay *self, const TsLane *lane)
{
  guint64 sums[TS_N_CAP_STATES][TS_TEST_VIEWS][TS_TEST_COLUMNS] = { 0 };
  gboolean has_phases = ts_header_find (self->snapshot->header, 21) != NULL;
  TsTime known =
      self->snapshot->state == TS_TRACE_COMPLETE ? TS_TIME_MAX : lane->states.known_until;
  TsCapState state = first_state (self, lane);
  TsTime since = 0;

  for (guint i = 0; i < self->records->len; i++)
    {
      const TsTestRecord *record = ts_test_record_at (self->records, i);
      TsCapState next = cap_state_after (state, record->id, has_phases);

      if (record->cap != lane->cap || (next == state && record->id != 1))
        continue;
      ts_test_add_span (self, sums[state], since, record->time);
      check_span (&lane->states, since, record->time, state);
      state = next;
      since = record->time;
    }
  g_assert_cmpint (known, >=, since);
  check_span (&lane->states, since, known, state);
  ts_test_add_span (self, sums[state], since, known);
  ts_test_add_span (self, sums[TS_CAP_UNKNOWN], known, TS_TIME_MAX);

  for (guint view = 0; view < TS_TEST_VIEWS; view++)
    {
      const TsTime *edges = self->edges[view];
      TsCapTimes columns[TS_TEST_COLUMNS];

      ts_state_series_columns (&lane->states, edges, TS_TEST_COLUMNS, columns);
      for (guint i = 0; i < TS_TEST_COLUMNS; i++)
        {
          TsCapTimes sum = ts_state_series_sum (&lane->states, (TsRange){ edges[i], edges[i + 1] });

          for (guint each = 0; each < TS_N_CAP_STATES; each++)
            {
              g_assert_cmpint (columns[i].ns[each], ==, sums[each][view][i]);
              g_assert_cmpint (sum.ns[each], ==, sums[each][view][i]);
            }
        }
    }
}

static void
check_gauge (const TsTestReplay *self, guint cap, guint id, const TsGauge *gauge)
{
  gsize n_samples = 0;

  for (guint i = 0; i < self->records->len; i++)
    {
      const TsTestRecord *record = ts_test_record_at (self->records, i);
      const TsSample *sample;

      if (record->cap != cap || record->id != id)
        continue;
      g_assert_cmpuint (n_samples, <, gauge->samples.length);
      sample = ts_array_at (&gauge->samples, n_samples++);
      g_assert_cmpint (sample->time, ==, record->time);
      g_assert_cmpuint (sample->value, ==, ts_test_field (record, 4, 8));
    }
  g_assert_cmpuint (n_samples, ==, gauge->samples.length);
}

static void
check_index (const TsTestReplay *self)
{
  for (guint view = 0; view < TS_TEST_VIEWS; view++)
    check_range (self, (TsRange){ self->edges[view][0], self->edges[view][TS_TEST_COLUMNS] });
  for (guint i = 0; i < self->snapshot->n_caps; i++)
    {
      const TsLane *lane = &self->snapshot->lanes[i];

      check_cap_states (self, lane);
      check_gauge (self, lane->cap, 50, &lane->memory[TS_MEMORY_HELD]);
      check_gauge (self, lane->cap, 51, &lane->memory[TS_MEMORY_LIVE]);
    }
}

static void
test_gauge_peaks (void)
{
  g_autoptr (TsArena) arena = ts_arena_new ();
  TsGauge gauge = ts_gauge_empty ();

  for (gsize length = 1; length <= 70000; length++)
    {
      ts_gauge_append (&gauge, arena,
                       (TsSample){ (TsTime) length, ts_test_random_below (G_MAXUINT64) });
      if (length < 600 || length % 128 == 0)
        {
          gsize end = g_test_rand_bit () ? length : ts_test_random_below (length + 1);
          gsize first = length % 3 == 0 ? 0 : ts_test_random_below (end + 1);
          guint64 peak = 0;

          for (gsize i = first; i < end; i++)
            peak = MAX (peak, ((const TsSample *) ts_array_at (&gauge.samples, i))->value);
          g_assert_cmpuint (ts_gauge_peak (&gauge, first, end), ==, peak);
        }
    }
}

/* By nearest rank: the least value that this share of the values does not exceed. */
static TsTime
percentile (const TsTime *sorted, gsize n, gsize percent)
{
  gsize count = 1;

  while (count * 100 < n * percent)
    count++;
  return sorted[count - 1];
}

static void
test_percentiles (void)
{
  TsTime values[400];

  g_assert_cmpint (ts_distribution_of (values, 0).p50, ==, TS_NULL);
  for (gsize n = 1; n <= G_N_ELEMENTS (values); n++)
    {
      TsDistribution actual;
      TsTime total = 0;

      for (gsize i = 0; i < n; i++)
        total += values[i] = (TsTime) ts_test_random_below (TS_U64 (1) << n % 40);
      actual = ts_distribution_of (values, n);
      qsort (values, n, sizeof *values, ts_test_compare_times);
      g_assert_cmpint (actual.total, ==, total);
      g_assert_cmpint (actual.mean, ==, total / (TsTime) n);
      g_assert_cmpint (actual.p50, ==, percentile (values, n, 50));
      g_assert_cmpint (actual.p90, ==, percentile (values, n, 90));
      g_assert_cmpint (actual.p99, ==, percentile (values, n, 99));
      g_assert_cmpint (actual.max, ==, values[n - 1]);
    }
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/index/gauge-peaks", test_gauge_peaks);
  g_test_add_func ("/index/percentiles", test_percentiles);
  ts_test_add_replays ("/index/replay", check_index);
  return g_test_run ();
}
