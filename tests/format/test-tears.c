/* Records that GHC's timer tore, by writing a time sample into the middle of them. */
#include "index/loader.h"
#include "profile/heap.h"
#include "support/describe.h"
#include "support/files.h"
#include "support/log.h"
#include "support/run.h"

#define N_CENSUSES 5
#define N_BANDS 12
#define TORN_CENSUS 2

/* Found by a search of the log's bytes for the event that ends a census. */
#define REAL_CENSUSES 439

static guint64
band_bytes (guint census, guint band)
{
  return 8 * (1000 * census + 300 * band + 1);
}

static void
add_tick (TsTestLog *log, guint64 time)
{
  ts_test_log_event_as (log, TS_EVENT_TIME_SAMPLE, time, "v4814", 0, time / 100000, 1, 147);
}

/* As with +RTS -hc -p -l, with a census each @period. The block is open for so long that many
 * numbers pass for times. @torn is set to the bytes of TORN_CENSUS. */
static TsTestLog *
profiled_log (guint64 period, TsRange *torn)
{
  static const char *const layouts[] = { "v1814", "v18144", "v181444" };
  TsTestLog *log = ts_test_log_new ();

  ts_test_log_block (log, TS_NO_CAP, 1);
  for (guint census = 0; census < N_CENSUSES; census++)
    {
      guint64 time = (census + 1) * period;
      gsize start = log->bytes->len;

      ts_test_log_event (log, TS_EVENT_CENSUS_BEGIN, time, TS_U64 (0));
      for (guint band = 0; band < N_BANDS; band++)
        ts_test_log_event_as (log, TS_EVENT_CENSUS_STACK, ++time, layouts[band % 3], 0,
                              band_bytes (census, band), 1 + band % 3, band + 1, 2, 4);
      ts_test_log_event (log, TS_EVENT_CENSUS_END, ++time, TS_U64 (0));
      if (census == TORN_CENSUS)
        *torn = (TsRange){ (TsTime) start, log->bytes->len };
      for (guint n = g_test_rand_int_range (census == 0, 3); n > 0; n--)
        add_tick (log, ++time + 1000);
    }
  return log;
}

static void
check_censuses (const TsSnapshot *snapshot, guint64 period)
{
  const TsHeap *heap = ts_heap (snapshot, NULL);

  g_assert_cmpuint (heap->n_censuses, >=, N_CENSUSES - 1);
  g_assert_cmpuint (heap->n_bands, ==, N_BANDS);
  for (guint i = 0; i < heap->n_censuses; i++)
    {
      guint census = heap->censuses[i].time / period - 1;

      g_assert_cmpuint (census, ==, i + (i >= TORN_CENSUS && heap->n_censuses < N_CENSUSES));
      for (guint band = 0; band < N_BANDS; band++)
        g_assert_cmpint (ts_heap_band_bytes_at (&heap->bands[N_BANDS - 1 - band], i), ==,
                         band_bytes (census, band));
    }
}

static void
check_chunking (const TsTestLog *log, const TsSnapshot *whole)
{
  g_autoptr (TsLoader) loader = ts_loader_new ();
  g_autoptr (TsSnapshot) snapshot = NULL;
  g_autofree char *expected = ts_test_describe (whole);
  g_autofree char *actual = NULL;

  for (guint i = 0; i < log->bytes->len; i++)
    g_assert_true (ts_loader_push (loader, log->bytes->data + i, 1, NULL));
  g_assert_true (ts_loader_finish (loader, NULL, NULL));
  snapshot = ts_loader_snapshot (loader);
  actual = ts_test_describe (snapshot);
  ts_assert_same_lines (actual, expected);
}

static void
test_tear_at_every_byte (gconstpointer milliseconds)
{
  const guint64 period = GPOINTER_TO_UINT (milliseconds) * TS_MS;
  const TsKindSet written = TS_KINDS (TS_EVENT_CENSUS_BEGIN, TS_EVENT_CENSUS_STACK,
                                      TS_EVENT_CENSUS_END, TS_EVENT_TIME_SAMPLE);
  g_autoptr (TsTestLog) tick = ts_test_log_new_bare ();
  TsRange torn = { 0, 1 };

  add_tick (tick, (TORN_CENSUS + 1) * period + 5);
  for (gsize i = 0; i < (gsize) ts_range_length (torn); i++)
    {
      g_autoptr (TsTestLog) log = profiled_log (period, &torn);
      g_autoptr (TsSnapshot) snapshot = NULL;

      g_array_insert_vals ((GArray *) log->bytes, torn.start + i, tick->bytes->data,
                           tick->bytes->len);
      ts_test_log_end (log);
      snapshot = ts_test_log_load (log);
      g_test_message ("A tear %zu bytes into the census", i);
      check_censuses (snapshot, period);
      g_assert_cmpuint (snapshot->blocks.length, ==, 1);
      g_assert_cmpmem (&snapshot->kinds, sizeof written, &written, sizeof written);
      if (i % 7 == 0)
        check_chunking (log, snapshot);
    }
}

/* A tear just before a length makes it 167, the id of a time sample. The ticks that follow are
 * such that a record begins 167 bytes on. */
static void
test_length_that_fits (void)
{
  for (guint id = TS_EVENT_CENSUS_STACK; id <= TS_EVENT_CENSUS_LABEL; id++)
    {
      g_autoptr (TsTestLog) log = ts_test_log_new ();
      g_autoptr (TsSnapshot) snapshot = NULL;
      gsize start;

      ts_test_log_block (log, TS_NO_CAP, 1);
      ts_test_log_event (log, TS_EVENT_CENSUS_BEGIN, TS_SECOND, TS_U64 (0));
      ts_test_log_put (log, "28", id, TS_U64 (TS_SECOND));
      start = log->bytes->len + 2;
      add_tick (log, TS_SECOND);
      ts_test_log_put (log, "2181444", 22, 0, TS_U64 (640), 3, 1, 2, 3);
      for (guint i = 0; i < 5; i++)
        add_tick (log, TS_SECOND);
      g_assert_cmpuint (log->bytes->len - 29, ==, start + TS_EVENT_TIME_SAMPLE);
      ts_test_log_event (log, TS_EVENT_CENSUS_END, TS_SECOND, TS_U64 (0));
      ts_test_log_end (log);
      snapshot = ts_test_log_load (log);
      g_assert_cmpuint (snapshot->problems.length, ==, 1);
      g_assert_cmpuint (ts_heap (snapshot, NULL)->n_censuses, ==, 0);
    }
}

/* Of the largest band. */
static void
check_peak (const char *path, gint64 low, gint64 high)
{
  g_autoptr (TsSnapshot) snapshot = ts_load (path, NULL, NULL);
  const TsHeap *heap = ts_heap (snapshot, NULL);
  gint64 peak = 0;

  for (guint i = 0; i < heap->n_bands; i++)
    peak = MAX (
        peak, ts_heap_band_figures (&heap->bands[i], (TsCensusRange){ 0, heap->n_censuses }).peak);
  g_assert_cmpint (peak, >=, low);
  g_assert_cmpint (peak, <=, high);
}

/* It has two tears, and the last census comes after both. */
static void
test_real_ghc (void)
{
  g_autofree char *path = ts_test_case_path ("spliced-real-ghc.eventlog.xz");
  g_autoptr (TsSnapshot) snapshot = ts_load (path, NULL, NULL);

  check_peak (path, 138500, 139499);
  g_assert_cmpuint (snapshot->problems.length, ==, 2);
  g_assert_cmpuint (ts_heap (snapshot, NULL)->n_censuses, ==, REAL_CENSUSES - 2);
}

/* Census k has k kB. The second is torn, and a cut must not bring it back as an empty heap. */
static void
test_torn_census (void)
{
  g_autofree char *path = ts_test_case_path ("spliced-census.eventlog");
  g_autofree char *cut = ts_test_scratch_path ("cut.eventlog");
  const char *const both[] = { path, cut };

  g_free (ts_test_cli_output ("cut", path, "-o", cut));
  for (gsize k = 0; k < G_N_ELEMENTS (both); k++)
    {
      g_autoptr (TsSnapshot) snapshot = ts_load (both[k], NULL, NULL);
      const TsHeap *heap = ts_heap (snapshot, NULL);

      check_peak (both[k], 9000, 9000);
      g_assert_cmpuint (heap->n_censuses, ==, 8);
      for (guint i = 0; i < heap->n_censuses; i++)
        g_assert_cmpint (heap->censuses[i].bytes, ==, 1000 * (i == 0 ? 1 : i + 2));
    }
}

static void
test_torn_time (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_case_load ("spliced-time.eventlog");

  g_assert_cmpint (snapshot->span.end, ==, 30 * TS_MS);
  g_assert_cmpuint (snapshot->problems.length, ==, 1);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_data_func ("/tears/at-every-byte/short", GUINT_TO_POINTER (240),
                        test_tear_at_every_byte);
  g_test_add_data_func ("/tears/at-every-byte/long", GUINT_TO_POINTER (10000),
                        test_tear_at_every_byte);
  g_test_add_func ("/tears/length-that-fits", test_length_that_fits);
  g_test_add_func ("/tears/real-ghc", test_real_ghc);
  g_test_add_func ("/tears/torn-census", test_torn_census);
  g_test_add_func ("/tears/torn-time", test_torn_time);
  return g_test_run ();
}
