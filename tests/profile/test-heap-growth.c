/* Steady growth: on shapes whose slope is known, and on a service with known leaks. */
#include "profile/heap-growth.h"
#include "support/files.h"
#include "support/log.h"

#define N_SECONDS 100

static void
add_sample (TsTestLog *log, guint64 second, const char *band, gint64 bytes)
{
  ts_test_log_event_as (log, TS_EVENT_CENSUS_LABEL, second * TS_SECOND, "v18s", 0, bytes, band);
}

static void
test_shapes (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (GArray) growers = NULL;
  const TsHeap *heap;

  for (gint64 s = 1; s <= N_SECONDS; s++)
    {
      gint64 noise = g_test_rand_int_range (0, 100000);

      ts_test_log_event_as (log, TS_EVENT_CENSUS_BEGIN, s * TS_SECOND, "8", s);
      add_sample (log, s, "noisy", 20000 * s + noise + (s % 25 == 0 ? 50000000 : 0));
      add_sample (log, s, "after start-up", s < 10 ? 0 : 90000000 + 100000 * s);
      add_sample (log, s, "freed at exit", s < N_SECONDS ? 1000 * s : 0);
      add_sample (log, s, "cache", 1000000 * MIN (s, 60));
      add_sample (log, s, "step", s < 50 ? 1000 : 9000000);
      add_sample (log, s, "sawtooth", 1000000 * (s % 30));
      add_sample (log, s, "noise", 100 * noise);
      add_sample (log, s, "tiny", 8 * s);
      ts_test_log_event_as (log, TS_EVENT_CENSUS_END, s * TS_SECOND, "8", s);
    }
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  heap = ts_heap (snapshot, NULL);
  growers = ts_heap_list_growers (heap, (TsCensusRange){ 0, N_SECONDS });
  g_assert_cmpuint (growers->len, ==, 3);
  g_assert_cmpfloat_with_epsilon (g_array_index (growers, TsGrower, 0).bytes_per_minute, 6e6, 1);
  g_assert_cmpfloat_with_epsilon (g_array_index (growers, TsGrower, 1).bytes_per_minute, 1.2e6,
                                  1e5);
  g_assert_cmpfloat_with_epsilon (g_array_index (growers, TsGrower, 2).bytes_per_minute, 6e4, 1);
}

static GArray *
list_growers (const TsSnapshot *snapshot)
{
  const TsHeap *heap = ts_heap (snapshot, NULL);

  return ts_heap_list_growers (heap, ts_heap_censuses_in (heap, TS_RANGE_ALL));
}

static void
test_service (void)
{
  g_autoptr (TsSnapshot) healthy = ts_test_case_load ("service/healthy-hT.eventlog.xz");
  g_autoptr (TsSnapshot) threads = ts_test_case_load ("service/threads-hT.eventlog.xz");
  g_autoptr (GArray) none = list_growers (healthy);
  g_autoptr (GArray) growers = list_growers (threads);

  g_assert_cmpuint (none->len, ==, 0);
  g_assert_cmpstr (g_array_index (growers, TsGrower, 0).band->name, ==, "STACK");
  g_assert_cmpstr (g_array_index (growers, TsGrower, 1).band->name, ==, "TREC_CHUNK");
}

static void
test_thunk_in_step (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_case_load ("service/leak-hi.eventlog.xz");
  g_autoptr (GArray) growers = list_growers (snapshot);
  const TsHeap *heap = ts_heap (snapshot, NULL);
  TsCensusRange all = { 0, heap->n_censuses };
  const TsHeapBand *thunk =
      ts_heap_find_thunk_in_step (heap, g_array_index (growers, TsGrower, 0).band, all);

  g_assert_nonnull (thunk);
  g_assert_cmpstr (thunk->name, ==, "thunk Int in recordOrder");
  g_assert_null (ts_heap_find_thunk_in_step (heap, thunk, all));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/heap-growth/shapes", test_shapes);
  g_test_add_func ("/heap-growth/service", test_service);
  g_test_add_func ("/heap-growth/thunk-in-step", test_thunk_in_step);
  return g_test_run ();
}
