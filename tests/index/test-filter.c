/* Filters and thread sets, against the log's own events; and saved track layouts. */
#include "analysis/run/summary.h"
#include "base/number-list.h"
#include "index/cursor.h"
#include "index/thread-counts.h"
#include "render/tracks/row-layout.h"
#include "render/tracks/track-layout.h"
#include "support/files.h"

static void
test_number_lists (void)
{
  static const char *const same[] = { "0,2-4", " 0, 2 - 4 ", "0 2..4", "0;4–2,", "2,3,4,0" };
  static const char *const wrong[] = { "", "a", "1-", "-1", "1-2-3", "4294967296", "1.5", "\xff" };

  for (gsize i = 0; i < G_N_ELEMENTS (same); i++)
    {
      g_autoptr (GArray) list = ts_number_list_parse (same[i]);

      for (guint n = 0; n < 7; n++)
        g_assert_cmpint (ts_number_list_has (list, n), ==, n != 1 && n <= 4);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (wrong); i++)
    g_assert_null (ts_number_list_parse (wrong[i]));
}

/* Splits the threads at random in two: between them they must account for everything. */
static void
test_sets_add_up (gconstpointer path)
{
  g_autoptr (GBytes) bytes = ts_test_read_bytes (path);
  g_autoptr (TsSnapshot) snapshot =
      ts_test_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  const TsThreads *threads = ts_threads_get (snapshot, NULL);
  const TsCountSeries *all = &ts_thread_counts_get (snapshot, NULL)->all;
  TsThreadTimes expected = { 0 };
  g_autoptr (TsThreadSet) some = ts_thread_set_new ();
  g_autoptr (TsThreadSet) others = ts_thread_set_new ();
  g_autoptr (TsThreadSetIndex) a = NULL;
  g_autoptr (TsThreadSetIndex) b = NULL;
  TsRange range = { (TsTime) (g_test_rand_double_range (0, 0.5) * (double) snapshot->span.end),
                    snapshot->span.end };

  for (gsize i = 0; i < threads->table.length; i++)
    ts_thread_set_add (g_test_rand_bit () ? some : others, ts_array_at (&threads->table, i));
  a = ts_thread_set_index_new (threads, some, NULL);
  b = ts_thread_set_index_new (threads, others, NULL);
  for (guint state = 0; state < TS_N_THREAD_STATES; state++)
    expected.ns[ts_thread_state_is_blocked (state) ? TS_THREAD_MVAR : state] +=
        ts_count_series_sum (&a->counts, range).ns[state]
        + ts_count_series_sum (&b->counts, range).ns[state];
  for (guint state = 0; state < TS_N_THREAD_STATES; state++)
    g_assert_cmpuint (ts_count_series_sum (all, range).ns[state], ==, expected.ns[state]);
  for (guint i = 0; i < snapshot->n_caps; i++)
    g_assert_cmpint (ts_state_series_sum (&a->running[i], range).ns[TS_CAP_RUNNING]
                         + ts_state_series_sum (&b->running[i], range).ns[TS_CAP_RUNNING],
                     ==,
                     ts_state_series_sum (&snapshot->lanes[i].states, range).ns[TS_CAP_RUNNING]);
}

/* By the workloads' README, "allocator" runs for 0.25 s on capability 0. */
static void
test_summary_follows (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/gc-sync.eventlog");
  g_autoptr (TsFigures) figures = ts_figures_new ();
  g_autoptr (TsFilter) filter = NULL;
  g_autoptr (TsCursor) cursor = NULL;
  const TsTable *caps;
  gint64 n_events = 0;

  filter = ts_filter_new (snapshot, "0", " ALLOC ", NULL, NULL);
  g_assert_cmpuint (filter->threads->size, ==, 1);
  ts_summary_add (figures, &(TsScope){ snapshot, TS_RANGE_ALL, filter });
  caps = ts_figures_find (figures, "capabilities")->table;
  g_assert_cmpuint (caps->n_rows, ==, 1);
  g_assert_cmpfloat_with_epsilon (
      (double) ts_table_get (caps, 0, ts_table_find_column (caps, "running_ns")).integer
          / TS_SECOND,
      0.25, 0.005);
  cursor = ts_cursor_new (snapshot, TS_RANGE_ALL, TS_ALL_KINDS, TS_TIES_IN_FILE_ORDER);
  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    n_events += ts_filter_passes (filter, event);
  g_assert_cmpint (ts_figures_find (figures, "events")->value.integer, ==, n_events);
}

static void
test_wrong_filters (void)
{
  static const char *const cases[][3] = {
    { "7", NULL, "*no capability 7*" },
    { "x", NULL, "*not a list*" },
    { NULL, "99999", "*no thread 99999*" },
    { NULL, "nobody", "*matches “nobody”*" },
    { NULL, "(", "*(*" },
  };
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/gc-sync.eventlog");

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_null (ts_filter_new (snapshot, cases[i][0], cases[i][1], NULL, &error));
      g_assert_true (g_pattern_match_simple (cases[i][2], error->message));
    }
}

/* The layout is loaded before any track exists, as it is while a log loads. */
static void
test_layout_comes_back (void)
{
  g_autoptr (TsSnapshot) snapshot = ts_test_corpus_load ("ghc-9.0/healthy.eventlog");
  TsScope scope = { .snapshot = snapshot, .range = TS_RANGE_ALL };
  g_autoptr (TsTrackList) before = ts_track_list_new ();
  g_autoptr (TsTrackList) after = ts_track_list_new ();
  g_autoptr (TsFonts) fonts = ts_fonts_new_for_paper ();
  g_autoptr (TsRowLayout) row_layout = ts_row_layout_new ();
  g_autoptr (GVariant) layout = NULL;

  ts_track_list_update (before, &scope);
  ts_track_list_move (before, ts_track_list_find (before, "hec-1"),
                      ts_track_list_find (before, "activity"));
  ts_track_list_find (before, "heap")->is_pinned = TRUE;
  ts_track_list_find (before, "heap")->height = 77;
  ts_track_list_find (before, "activity")->visibility = TS_TRACK_HIDDEN;
  layout = g_variant_ref_sink (ts_track_list_save_layout (before));
  ts_track_list_load_layout (after, layout);
  ts_track_list_update (after, &scope);
  ts_row_layout_update (row_layout, after, fonts, 500);
  g_assert_cmpstr (ts_row_layout_at (row_layout, 0)->track->id, ==, "heap");
  g_assert_cmpstr (ts_row_layout_at (row_layout, 1)->track->id, ==, "hec-1");
  g_assert_cmpstr (ts_row_layout_at (row_layout, 2)->track->id, ==, "hec-0");
  g_assert_cmpfloat (row_layout->fixed_height, ==, 77);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/filter/number-lists", test_number_lists);
  ts_test_add_for_corpus ("/filter/sets-add-up", ".eventlog", test_sets_add_up);
  g_test_add_func ("/filter/summary-follows", test_summary_follows);
  g_test_add_func ("/filter/wrong", test_wrong_filters);
  g_test_add_func ("/layout/comes-back", test_layout_comes_back);
  return g_test_run ();
}
