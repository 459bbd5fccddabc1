/* Where the time went, against a naive replay and the workloads' README; and the HTML report. */
#include "analysis/gc/nonmoving.h"
#include "analysis/run/breakdown.h"
#include "index/interruptions.h"
#include "support/files.h"
#include "support/naive-threads.h"
#include "support/random.h"
#include "support/run.h"

static gboolean
is_within (const GArray *ranges, TsTime time)
{
  for (guint i = 0; i < ranges->len; i++)
    if (ts_range_contains (g_array_index (ranges, TsRange, i), time))
      return TRUE;
  return FALSE;
}

static guint
count_runnable (const TsSnapshot *snapshot, TsTime time)
{
  g_autoptr (GHashTable) threads = ts_naive_replay (snapshot);
  g_autoptr (GList) all = g_hash_table_get_values (threads);
  guint count = 0;

  for (GList *each = all; each != NULL; each = each->next)
    {
      const GArray *intervals = ((TsNaiveThread *) each->data)->intervals;

      for (guint i = 0; i < intervals->len; i++)
        count += g_array_index (intervals, TsNaiveInterval, i).state == TS_THREAD_RUNNABLE
                 && ts_range_contains (g_array_index (intervals, TsNaiveInterval, i).range, time);
    }
  return count;
}

/* The capability that has asked for a collection at @time, or that leads one; or TS_NO_CAP. */
static guint
find_leader (const TsSnapshot *snapshot, TsTime time, gboolean has_begun)
{
  for (guint i = 0; i < snapshot->n_caps; i++)
    for (gsize k = 0; k < snapshot->lanes[i].pauses.length; k++)
      {
        const TsPause *pause = ts_array_at (&snapshot->lanes[i].pauses, k);

        if (pause->requested != TS_TIME_NONE
            && ts_range_contains (
                has_begun ? pause->range : (TsRange){ pause->requested, pause->range.start }, time))
          return pause->cap;
      }
  return TS_NO_CAP;
}

static TsTimePart
part_in_gc (TsCapState state, gboolean leads, gboolean is_requested)
{
  if (state == TS_CAP_GC_WORKING || (leads && state != TS_CAP_GC_IDLE))
    return TS_PART_GC_WORK;
  return state == TS_CAP_GC_WAITING && is_requested ? TS_PART_GC_SYNC : TS_PART_GC_WAIT;
}

static void
classify (const TsSnapshot *snapshot, TsTime time, guint64 *counts)
{
  g_autoptr (GArray) syncs = ts_nonmoving_list_syncs (snapshot);
  guint leader = find_leader (snapshot, time, TRUE);
  gboolean is_requested = leader == TS_NO_CAP && !is_within (syncs, time)
                          && find_leader (snapshot, time, FALSE) != TS_NO_CAP;
  gint64 n_runnable = count_runnable (snapshot, time);

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      TsCapState state = ts_state_series_interval_at (&snapshot->lanes[i].states, time).state;

      if (ts_cap_state_is_gc (state))
        counts[snapshot->n_caps == 1
                   ? TS_PART_GC_WORK
                   : part_in_gc (state, leader == snapshot->lanes[i].cap, is_requested)]++;
      else if (state != TS_CAP_IDLE)
        counts[state == TS_CAP_RUNNING ? TS_PART_RUNNING : TS_PART_UNKNOWN]++;
      else if (is_within (ts_lane_get_absences (snapshot, &snapshot->lanes[i]), time))
        counts[TS_PART_DISABLED]++;
      else if (is_requested || leader != TS_NO_CAP || is_within (syncs, time))
        counts[is_requested ? TS_PART_GC_SYNC : TS_PART_GC_WAIT]++;
      else
        counts[n_runnable-- > 0 ? TS_PART_IDLE_WITH_WORK : TS_PART_IDLE]++;
    }
}

static TsTimeBreakdown
compute (const TsThreads *threads, TsRange range)
{
  TsTimeBreakdown breakdown;
  guint64 sum = 0;

  g_assert_true (ts_time_breakdown_compute (
      &(TsScope){ .snapshot = threads->snapshot, .range = range }, &breakdown, NULL));
  for (guint part = 0; part < TS_N_PARTS; part++)
    sum += breakdown.ns[part];
  g_assert_cmpuint (sum, ==, breakdown.total);
  return breakdown;
}

/* A random nanosecond must be classified as the replay does, and must join up with the rest. */
static void
test_replay (gconstpointer path)
{
  g_autoptr (GBytes) log = ts_test_read_bytes (path);
  g_autoptr (TsSnapshot) snapshot =
      ts_test_load_bytes (g_bytes_get_data (log, NULL), g_bytes_get_size (log));
  const TsThreads *threads = ts_threads_get (snapshot, NULL);
  TsTimeBreakdown whole = compute (threads, TS_RANGE_ALL);
  TsTime length = ts_range_length (snapshot->span);

  g_assert_cmpuint (whole.total, ==, (guint64) length * snapshot->n_caps);
  for (guint i = 0; i < 6 && length > 0; i++)
    {
      TsTime time = snapshot->span.start + (TsTime) ts_test_random_below (length);
      TsTimeBreakdown before = compute (threads, (TsRange){ 0, time });
      TsTimeBreakdown after = compute (threads, (TsRange){ time + 1, TS_TIME_MAX });
      guint64 counts[TS_N_PARTS] = { 0 };

      classify (snapshot, time, counts);
      for (guint part = 0; part < TS_N_PARTS; part++)
        g_assert_cmpuint (whole.ns[part] - before.ns[part] - after.ns[part], ==, counts[part]);
    }
}

static void
test_nonsense (void)
{
  for (guint i = 0; i < 20; i++)
    {
      g_autoptr (GBytes) log = ts_test_random_log (500);
      g_autoptr (TsSnapshot) snapshot =
          ts_test_load_bytes (g_bytes_get_data (log, NULL), g_bytes_get_size (log) - i * 50);
      const TsThreads *threads = ts_threads_get (snapshot, NULL);
      guint64 unknown = 0;

      for (guint k = 0; k < snapshot->n_caps; k++)
        unknown +=
            ts_state_series_sum (&snapshot->lanes[k].states, snapshot->span).ns[TS_CAP_UNKNOWN];
      g_assert_cmpuint (compute (threads, TS_RANGE_ALL).ns[TS_PART_UNKNOWN], ==, unknown);
    }
}

static TsTestJson *
breakdown_of (const char *name)
{
  g_autofree char *path = ts_test_corpus_path (name);

  return ts_test_cli_json ("breakdown", path);
}

static void
test_workloads (void)
{
  g_autoptr (TsTestJson) sync = NULL;
  g_autoptr (TsTestJson) heavy = NULL;
  g_autoptr (TsTestJson) imbalance = NULL;
  g_autoptr (TsTestJson) flushed = NULL;

  sync = breakdown_of ("ghc-9.0/gc-sync.eventlog");
  heavy = breakdown_of ("ghc-9.0/gc-heavy.eventlog");
  imbalance = breakdown_of ("ghc-9.0/imbalance.eventlog");
  flushed = breakdown_of ("ghc-9.6/flushed.eventlog");
  /* One capability of two waits for 76% of the run. */
  g_assert_cmpstr (ts_test_json_string (sync, "parts.3.id"), ==, "gc_sync");
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (sync, "parts.3.share"), 0.38, 0.01);
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (heavy, "parts.0.share"), 0.14, 0.01);
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (heavy, "parts.1.share")
                                      + ts_test_json_double (heavy, "parts.2.share"),
                                  0.80, 0.03);
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (imbalance, "parts.0.share"), 0.61, 0.01);
  g_assert_cmpfloat_with_epsilon (ts_test_json_double (imbalance, "parts.5.share"), 0.38, 0.03);
  g_assert_cmpint (ts_test_json_int (flushed, "flushing_ns"), >, 0);
  g_assert_cmpint (ts_test_json_int (flushed, "flushing_ns"), <, 100 * TS_MS);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  ts_test_add_for_corpus ("/breakdown/replay", ".eventlog", test_replay);
  g_test_add_func ("/breakdown/nonsense", test_nonsense);
  g_test_add_func ("/breakdown/workloads", test_workloads);
  return g_test_run ();
}
