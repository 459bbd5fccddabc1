/* What the stacked graph promises: neighbours that differ in grey, and no lost peak. */
#include "render/charts/heap-stack.h"
#include "support/files.h"
#include "support/log.h"

#define N_CENSUSES 77
#define N_BANDS 60

static TsSnapshot *
load_random_heap (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  for (guint64 i = 1; i <= N_CENSUSES; i++)
    {
      ts_test_log_event (log, TS_EVENT_CENSUS_BEGIN, i * TS_MS, i);
      for (guint band = 0; band < N_BANDS; band++)
        {
          g_autofree char *name = g_strdup_printf ("band-%u", band);

          ts_test_log_event (log, TS_EVENT_CENSUS_LABEL, i * TS_MS, 0,
                             TS_U64 (g_test_rand_int_range (1, 1000000)), name);
        }
      ts_test_log_event (log, TS_EVENT_CENSUS_END, i * TS_MS, i);
    }
  ts_test_log_end (log);
  return ts_test_log_load (log);
}

static TsHeapStack *
stack_of (const TsSnapshot *snapshot, TsRange range, guint max_bands)
{
  g_autoptr (TsHeapBands) bands = ts_heap_bands_new (snapshot, NULL, NULL);

  return ts_heap_stack_new (bands, range, max_bands, TS_RANK_BY_SIZE);
}

static void
test_greys (void)
{
  g_autoptr (TsSnapshot) snapshot = load_random_heap ();
  TsTheme grey = ts_theme_for_paper (TS_PALETTE_GREY);

  for (guint n = 1; n <= TS_MOST_BANDS; n++)
    {
      g_autoptr (TsHeapStack) stack =
          stack_of (snapshot, (TsRange){ n * TS_MS, (n + 2) * TS_MS }, n);

      g_assert_cmpuint (stack->layers->n_layers, ==, n + 1);
      for (guint layer = 0; layer < n; layer++)
        g_assert_cmpint (abs ((int) (ts_theme_adapt (&grey, stack->colours[layer]) & 0xff)
                              - (int) (ts_theme_adapt (&grey, stack->colours[layer + 1]) & 0xff)),
                         >=, 45);
    }
}

static void
test_fullest (void)
{
  g_autoptr (TsSnapshot) snapshot = load_random_heap ();
  g_autoptr (TsHeapStack) stack = stack_of (snapshot, TS_RANGE_ALL, 3);
  const TsCensus *censuses = stack->heap->censuses;

  g_assert_cmpuint (stack->heap->n_censuses, ==, N_CENSUSES);
  for (guint first = 0; first < N_CENSUSES; first++)
    {
      gint64 most = 0;

      for (guint end = first + 1; end <= N_CENSUSES; end++)
        {
          most = MAX (most, censuses[end - 1].bytes);
          g_assert_cmpint (
              censuses[ts_heap_stack_fullest (stack, (TsCensusRange){ first, end })].bytes, ==,
              most);
        }
    }
}

static void
test_no_bands (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autoptr (TsHeapStack) stack = NULL;

  ts_test_log_event (log, TS_EVENT_CENSUS_BEGIN, TS_MS, TS_U64 (1));
  ts_test_log_event (log, TS_EVENT_CENSUS_END, TS_MS, TS_U64 (1));
  ts_test_log_end (log);
  snapshot = ts_test_log_load (log);
  stack = stack_of (snapshot, TS_RANGE_ALL, 3);
  g_assert_cmpuint (stack->layers->n_layers, ==, 0);
  g_assert_cmpuint (stack->in_range, ==, 0);
  g_assert_nonnull (ts_heap_layers_tops (stack->layers, 0));
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/heap-stack/greys", test_greys);
  g_test_add_func ("/heap-stack/fullest", test_fullest);
  g_test_add_func ("/heap-stack/no-bands", test_no_bands);
  return g_test_run ();
}
