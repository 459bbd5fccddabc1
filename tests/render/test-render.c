/* The parts of the timeline that need no display: navigation, the raster, graphs and tracks. */
#include "analysis/threads/thread-history.h"
#include "render/canvas/painter.h"
#include "render/canvas/time-axis.h"
#include "render/charts/heap-graph.h"
#include "render/timeline/navigation.h"
#include "render/timeline/ruler.h"
#include "render/tracks/graphs.h"
#include "render/tracks/row-layout.h"
#include "support/files.h"
#include "support/log.h"

#define WIDTH 700
#define HEIGHT 500
#define ALL_LABELLED (2 * TS_MS) /* in ffi-calls, the managers have their labels by then */

typedef struct
{
  TsSnapshot *snapshot;
  const TsThreads *threads;
  TsTheme theme;
  TsView view;
  TsTrackList *tracks;
} Picture;

static void
picture_init (Picture *picture, TsSnapshot *snapshot)
{
  ts_tracks_prepare (snapshot, NULL);
  ts_thread_counts_get (snapshot, NULL);
  *picture = (Picture){ snapshot, ts_threads_get (snapshot, NULL),
                        ts_theme_for_paper (TS_PALETTE_COLOUR), .tracks = ts_track_list_new () };
  picture->view = (TsView){ { .snapshot = snapshot, .range = TS_RANGE_ALL },
                            { ts_snapshot_whole_view (snapshot), 100, WIDTH - 100, 1 },
                            &picture->theme,
                            ts_fonts_new_for_paper (),
                            TRUE };
  ts_track_list_update (picture->tracks, &picture->view.scope);
}

static void
picture_clear (Picture *picture)
{
  ts_track_list_free (picture->tracks);
  ts_fonts_free (picture->view.fonts);
  ts_snapshot_unref (picture->snapshot);
}

static void
test_zoom_keeps_its_anchor (void)
{
  TsNavigation navigation;

  ts_navigation_init (&navigation, (TsRange){ 0, 1000000 });
  ts_navigation_zoom (&navigation, 4, 200000);
  g_assert_cmpint (navigation.range.start, ==, 150000);
  g_assert_cmpint (navigation.range.end, ==, 400000);
}

static void
test_moves_stay_inside (void)
{
  for (int i = 0; i < 100; i++)
    {
      TsRange extent = { 5, 5 + TS_NARROWEST_VIEW
                                + (G_GINT64_CONSTANT (1) << g_test_rand_int_range (0, 62)) };
      TsNavigation navigation;

      ts_navigation_init (&navigation, extent);
      for (int move = 0; move < 200; move++)
        {
          ts_navigation_zoom (&navigation, pow (2, g_test_rand_double_range (-9, 10)),
                              navigation.range.start + ts_range_length (navigation.range) / 3);
          ts_navigation_pan (&navigation, g_test_rand_double_range (-3, 3));
          g_assert_true (
              ts_range_equal (ts_range_clamp (navigation.range, extent), navigation.range));
          g_assert_cmpint (ts_range_length (navigation.range), >=, TS_NARROWEST_VIEW);
        }
    }
}

static void
test_back_and_forward (void)
{
  TsNavigation navigation;

  ts_navigation_init (&navigation, (TsRange){ 0, 1000 });
  g_assert_false (ts_navigation_can_go_back (&navigation));
  for (TsTime start = 100; start <= 200; start += 100)
    {
      ts_navigation_remember (&navigation);
      ts_navigation_show (&navigation, (TsRange){ start, start + 50 });
    }
  ts_navigation_remember (&navigation); /* a move that went nowhere */
  ts_navigation_go_back (&navigation);
  g_assert_cmpint (navigation.range.start, ==, 100);
  ts_navigation_go_back (&navigation);
  g_assert_cmpint (navigation.range.end, ==, 1000);
  g_assert_false (ts_navigation_can_go_back (&navigation));
  ts_navigation_go_forward (&navigation);
  ts_navigation_go_forward (&navigation);
  g_assert_cmpint (navigation.range.start, ==, 200);
  g_assert_false (ts_navigation_can_go_forward (&navigation));
}

/* The ink in a column is its share of the height, however the band is clipped into strips. */
static void
test_bands_show_true_shares (void)
{
  enum
  {
    COLUMNS = 50,
    ROWS = 9
  };
  const TsColour colours[] = { 0xffff0000, 0xff0000ff };
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, COLUMNS, ROWS);
  const guint8 *bytes = cairo_image_surface_get_data (image);
  TsTheme theme = ts_theme_for_paper (TS_PALETTE_COLOUR);
  g_autoptr (TsScene) scene = ts_scene_new ();
  float *shares = ts_scene_band (scene, (TsBox){ 0, 0, COLUMNS, ROWS }, COLUMNS, colours, 2);

  for (int i = 0; i < 2 * COLUMNS; i++)
    shares[i] = (float) g_test_rand_double_range (0, 0.5);
  ts_paint_image (scene, &theme, NULL, image, (TsBox){ 0, 0, COLUMNS, 4 });
  ts_paint_image (scene, &theme, NULL, image, (TsBox){ 0, 4, 19, 40 });
  ts_paint_image (scene, &theme, NULL, image, (TsBox){ 19, 4, COLUMNS, 40 });
  for (int i = 0; i < 2 * COLUMNS; i++)
    {
      double ink = 0;

      for (int y = 0; y < ROWS; y++)
        ink += (((const guint32 *) (bytes + y * cairo_image_surface_get_stride (image)))[i / 2]
                    >> (i % 2 == 0 ? 16 : 0)
                & 0xff)
               / 255.0;
      g_assert_cmpfloat_with_epsilon (ink, shares[i] * ROWS, 0.02);
    }
  cairo_surface_destroy (image);
}

/* With enough other texts in between to push the name out of the cache. */
static void
test_a_name_fits_each_width (void)
{
  const char *name = "aRatherLongNameForOneFunction";
  g_autoptr (TsFonts) fonts = ts_fonts_new_for_paper ();
  g_autofree char *narrow = ts_fonts_fit (fonts, name, 48);

  g_assert_true (g_str_has_suffix (narrow, "…"));
  for (int i = 0; i < 5000; i++)
    {
      g_autofree char *other = g_strdup_printf ("some other text, %d", i);
      g_autofree char *fitted = ts_fonts_fit (fonts, other, 48);
      g_autofree char *wide = ts_fonts_fit (fonts, name, 120);
      g_autofree char *again = ts_fonts_fit (fonts, name, 48);

      g_assert_true (g_str_has_prefix (fitted, "so"));
      g_assert_cmpuint (strlen (wide), >, strlen (narrow));
      g_assert_cmpstr (again, ==, narrow);
    }
}

static double
integrate (Picture *picture, const char *id, guint series)
{
  const TsGraph *graph = ts_track_list_find (picture->tracks, id)->data;
  g_autoptr (TsFrame) frame = ts_frame_new (&picture->view);
  g_autofree double *values = g_new0 (double, frame->n_columns * graph->n_series);
  double sum = 0;

  graph->sample (frame, TS_NO_CAP, values);
  for (guint i = 0; i < frame->n_columns; i++)
    sum += values[i * graph->n_series + series] * (double) ts_frame_column_length (frame, i)
           / TS_SECOND;
  return sum;
}

/* The figures are those of the run's +RTS -s. */
static void
test_rates_add_up (void)
{
  TsSnapshot *snapshot = ts_test_corpus_load ("ghc-9.0/sparks-overflow.eventlog");
  Picture picture;

  picture_init (&picture, snapshot);
  g_assert_cmpfloat_with_epsilon (integrate (&picture, "spark-creation", 2), 721206, 0.5);
  g_assert_cmpfloat_with_epsilon (integrate (&picture, "spark-conversion", 0), 178180, 0.5);
  g_assert_cmpfloat_with_epsilon (integrate (&picture, "spark-conversion", 1), 59654, 0.5);
  picture_clear (&picture);
}

static void
test_tooltip_names_the_thread (void)
{
  TsSnapshot *snapshot = ts_test_corpus_load ("ghc-9.0/gc-sync.eventlog");
  g_auto (TsHit) hit = ts_hit_empty ();
  Picture picture;
  TsTrack *track;

  picture_init (&picture, snapshot);
  track = ts_track_list_find (picture.tracks, "hec-1");
  track->class->hit (track, &picture.view, (TsBox){ 100, 0, WIDTH - 100, 60 }, 150, 30, &hit);
  g_assert_true (g_str_has_prefix (hit.text->str, "Running spinner (thread "));
  g_assert_cmpint (ts_range_length (hit.range), >, 100 * TS_MS);
  picture_clear (&picture);
}

static TsTime
parse (const char *text)
{
  TsTime time;

  g_assert_true (ts_time_parse (text, &time, NULL));
  return time;
}

static void
test_axis_labels (void)
{
  static const char *const cases[][3] = {
    { "0s", "1.5s", "0.0 s|0.5 s|1.0 s" },
    { "0s", "9min", "0 s|200 s|400 s" },
    { "0s", "15min", "0 s|5 min|10 min" },
    { "50min", "2h", "1 h|1 h 30 min" },
    { "0s", "7d", "0 s|2 d|4 d|6 d" },
    { "1d", "2d 6h", "1 d|1 d 12 h|2 d" },
    { "3d 2h 3min", "3d 2h 4min 30s", "+3 min|+3 min 30 s|+4 min" },
    { "3d 1ms", "3d 4ms", "+1 ms|+2 ms|+3 ms" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      TsRange range = { parse (cases[i][0]), parse (cases[i][1]) };
      TsTimeAxis axis = ts_time_axis (range, 0.21);
      g_autoptr (GString) labels = g_string_new (NULL);

      for (TsTime time = range.start - range.start % axis.step; time < range.end; time += axis.step)
        if (time >= range.start)
          g_string_append_printf (labels, "|%s", ts_time_axis_label (&axis, time).text);
      g_assert_cmpstr (labels->str + 1, ==, cases[i][2]);
    }
  g_assert_cmpstr (ts_format_moment (parse ("672735s"), TS_TIME_MAX, parse ("672s")).text, ==,
                   "7 d 18 h 52 min");
}

/* Typed into Go To, the base and a label add up to the time of the tick. */
static void
test_axis_labels_are_exact (void)
{
  for (int i = 0; i < 2000; i++)
    {
      TsTime start = (TsTime) exp2 (g_test_rand_double_range (0, 60));
      TsRange range = { start, start + 20 + (TsTime) exp2 (g_test_rand_double_range (0, 60)) };
      TsTimeAxis axis = ts_time_axis (range, g_test_rand_double_range (0.02, 1.2));
      TsTime tick = start - start % axis.step + axis.step;

      g_assert_cmpint (axis.step % axis.minor, ==, 0);
      g_assert_cmpint (parse (ts_format_moment (axis.base, axis.base, axis.grain).text)
                           + parse (ts_time_axis_label (&axis, tick).text),
                       ==, tick);
    }
}

/* In a view of a month, the whole run is a sliver of one column. */
static void
test_brief_runs_leave_a_trace (void)
{
  TsSnapshot *snapshot = ts_test_corpus_load ("ghc-9.0/single.eventlog");
  g_autoptr (TsScene) scene = ts_scene_new ();
  g_autoptr (TsFrame) frame = NULL;
  Picture picture;
  TsTrack *track;

  picture_init (&picture, snapshot);
  picture.view.viewport.range = (TsRange){ 0, parse ("30d") };
  track = ts_track_list_find (picture.tracks, "hec-0");
  frame = ts_frame_new (&picture.view);
  track->class->build (track, frame, (TsBox){ 100, 0, WIDTH - 100, 60 }, scene);
  g_assert_true (ts_scene_shows (scene, picture.theme.of[TS_COLOUR_RUNNING]));
  picture_clear (&picture);
}

/* The seconds of foreign calls by the threads that are, or are not, the runtime's managers. */
static double
sum_foreign_calls (const TsThreads *threads, gboolean of_managers)
{
  TsTime sum = 0;

  for (gsize i = 0; i < threads->table.length; i++)
    {
      const TsThread *thread = ts_array_at (&threads->table, i);
      g_autofree char *name = ts_threads_short_name (threads, thread->id);
      TsThreadHistory *history;
      TsThreadTimes times;

      if ((strstr (name, "Manager") != NULL) != of_managers)
        continue;
      g_assert_true (ts_thread_histories_new (threads, &thread->id, 1, &history, NULL));
      ts_thread_history_columns (history, (TsTime[]){ ALL_LABELLED, threads->snapshot->span.end },
                                 1, &times);
      sum += (TsTime) times.ns[TS_THREAD_FOREIGN];
      ts_thread_history_unref (history);
    }
  return (double) sum / TS_SECOND;
}

static void
test_idle_managers_are_left_out (void)
{
  TsSnapshot *snapshot = ts_test_corpus_load ("ghc-9.0/ffi-calls.eventlog");
  Picture picture;

  picture_init (&picture, snapshot);
  picture.view.viewport.range.start = ALL_LABELLED;
  g_assert_cmpfloat (sum_foreign_calls (picture.threads, TRUE), >, 0.1);
  g_assert_cmpfloat (sum_foreign_calls (picture.threads, FALSE), >, 0.1);
  g_assert_cmpfloat_with_epsilon (integrate (&picture, "threads", 2),
                                  sum_foreign_calls (picture.threads, FALSE), 1e-6);
  picture_clear (&picture);
}

static void
test_heap_ends_with_the_run (void)
{
  TsSnapshot *snapshot = ts_test_corpus_load ("ghc-9.0/spans.eventlog");
  Picture picture;

  picture_init (&picture, snapshot);
  picture.view.viewport.range = (TsRange){ 600 * TS_MS, 620 * TS_MS };
  g_assert_cmpfloat (integrate (&picture, "heap", 1), >, 0);
  picture.view.viewport.range = (TsRange){ 625 * TS_MS, snapshot->span.end };
  g_assert_cmpfloat (integrate (&picture, "activity", 0), ==, 0);
  g_assert_cmpfloat (integrate (&picture, "heap", 1), ==, 0);
  picture_clear (&picture);
}

static void
test_band_names_keep_their_ends (void)
{
  const char *name = "containers-0.6.4.1:Data.Map.Internal.Bin";
  g_autoptr (TsFonts) fonts = ts_fonts_new_for_paper ();

  g_assert_cmpstr (ts_heap_name_within (name, fonts, 1000), ==, name);
  g_assert_cmpstr (ts_heap_name_within (name, fonts, ts_fonts_width (fonts, name) - 1), ==,
                   "Data.Map.Internal.Bin");
  g_assert_cmpstr (ts_heap_name_within (name, fonts, 30), ==, "Bin");
  g_assert_cmpstr (ts_heap_name_within ("ghc-prim:GHC.Types.:", fonts, 30), ==, ":");
  g_assert_cmpstr (ts_heap_name_within (": in Main.go", fonts, 30), ==, ": in Main.go");
}

static void
draw_and_point (Picture *picture, const TsRowLayout *row_layout, cairo_surface_t *image)
{
  g_autoptr (TsFrame) frame = ts_frame_new (&picture->view);
  g_autoptr (TsScene) scene = ts_scene_new ();
  TsBox all = { 0, 0, WIDTH, HEIGHT };

  ts_row_layout_build (row_layout, frame, all, g_test_rand_int_range (0, 40), scene);
  ts_ruler_build (frame, (TsBox){ 100, 0, WIDTH - 100, ts_ruler_height (&picture->view) }, scene);
  for (guint i = 0; i < scene->shares->len; i++)
    g_assert_true (g_array_index (scene->shares, float, i) >= 0
                   && g_array_index (scene->shares, float, i) <= 1.0001);
  for (guint i = 0; i < scene->labels->len; i++)
    g_assert_true (g_utf8_validate (g_array_index (scene->labels, TsLabel, i).text, -1, NULL));
  ts_paint_image (scene, &picture->theme, picture->view.fonts, image, all);
  for (guint i = 0; i < row_layout->rows->len; i++)
    {
      const TsRow *row = ts_row_layout_at (row_layout, i);
      TsBox plot = ts_row_layout_plot (row_layout, row, &picture->view.viewport, 0);
      g_auto (TsHit) hit = ts_hit_empty ();

      row->track->class->hit (row->track, &picture->view, plot, g_test_rand_int_range (100, WIDTH),
                              plot.y + g_test_rand_double () * plot.height, &hit);
      g_assert_true (g_utf8_validate (hit.text->str, -1, NULL));
    }
}

static void
test_every_zoom (gconstpointer path)
{
  g_autoptr (GBytes) bytes = ts_test_read_bytes (path);
  g_autoptr (TsRowLayout) row_layout = ts_row_layout_new ();
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  TsNavigation navigation;
  Picture picture;

  picture_init (&picture,
                ts_test_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)));
  ts_row_layout_update (row_layout, picture.tracks, picture.view.fonts, HEIGHT);
  g_assert_cmpfloat (row_layout->height, <=, HEIGHT);
  ts_navigation_init (&navigation, picture.view.viewport.range);
  do
    {
      picture.view.viewport.range = navigation.range;
      draw_and_point (&picture, row_layout, image);
      ts_navigation_zoom (
          &navigation, 12,
          ts_viewport_time (&picture.view.viewport, g_test_rand_int_range (100, WIDTH)));
    }
  while (!ts_range_equal (navigation.range, picture.view.viewport.range));
  cairo_surface_destroy (image);
  picture_clear (&picture);
}

static void
test_greys_differ (void)
{
  static const TsColourId colour_ids[] = {
    TS_COLOUR_SELECTED,  TS_COLOUR_RUNNING,   TS_COLOUR_GC_WORK,   TS_COLOUR_GC_SYNC,
    TS_COLOUR_GC_WAIT,   TS_COLOUR_RUNNABLE,  TS_COLOUR_FOREIGN,   TS_COLOUR_BLOCKED,
    TS_COLOUR_HEAP_LIVE, TS_COLOUR_HEAP_SIZE, TS_COLOUR_ALLOCATION
  };
  TsTheme theme = ts_theme_for_paper (TS_PALETTE_GREY);

  for (gsize i = 0; i < G_N_ELEMENTS (colour_ids); i++)
    for (gsize j = 0; j < i; j++)
      g_assert_cmpint (
          abs ((int) (theme.of[colour_ids[i]] & 0xff) - (int) (theme.of[colour_ids[j]] & 0xff)), >=,
          20);
}

static void
test_two_runs_agree (void)
{
  TsSharedScales *first;
  TsSharedScales *second;

  ts_shared_scales_new_pair (&first, &second);
  for (int round = 0; round < 2; round++)
    {
      g_assert_cmpfloat (ts_shared_scales_ceiling (first, "heap", "", 10), ==,
                         round == 0 ? 10 : 100);
      g_assert_cmphex (ts_shared_scales_colour (first, "band", "a", 0xff0000ff), ==, 0xff0000ff);
      g_assert_cmpint (ts_shared_scales_end_frame (first), ==, round == 0);
      g_assert_cmpfloat (ts_shared_scales_ceiling (second, "heap", "", 100), ==, 100);
      g_assert_cmphex (ts_shared_scales_colour (second, "band", "a", 0xffff0000), ==, 0xff0000ff);
      g_assert_cmphex (ts_shared_scales_colour (second, "band", "b", 0xff0000ff), ==, 0);
      g_assert_cmpint (ts_shared_scales_end_frame (second), ==, round == 0);
    }
  g_assert_true (ts_shared_scales_is_taken (second, 0xff0000ff));
  g_assert_true (ts_shared_scales_end_frame (second)); /* its graph has been hidden */
  g_assert_cmpfloat (ts_shared_scales_ceiling (first, "heap", "", 10), ==, 10);
  ts_shared_scales_free (first);
  ts_shared_scales_free (second);
}

/* Eight spans within one another, and a marker at the very end. */
static void
test_lanes_and_last_marker_are_named (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsRowLayout) row_layout = ts_row_layout_new ();
  g_autoptr (TsScene) scene = ts_scene_new ();
  g_autoptr (TsTrackCache) cache = ts_track_cache_new (G_MAXSIZE);
  g_autofree char *path = NULL;
  g_autoptr (GBytes) bytes = NULL;
  TsFrame *frame;
  guint n_named = 0;
  Picture picture;

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 1000, 1);
  for (int i = 0; i < 16; i++)
    ts_test_log_event (log, TS_EVENT_USER_MESSAGE, (i < 8 ? 2000 : TS_MS) + i,
                       i < 8 ? "START job" : "STOP job");
  ts_test_log_event (log, TS_EVENT_MARKER, TS_MS + 20, "job");
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, TS_MS + 30, "bye");
  ts_test_log_end (log);
  path = ts_test_log_save (log, "lanes.eventlog");
  bytes = ts_test_read_bytes (path);
  picture_init (&picture,
                ts_test_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)));
  picture.view.cache = cache;
  ts_row_layout_update (row_layout, picture.tracks, picture.view.fonts, 1);
  ts_row_layout_prepare (row_layout, &picture.view, NULL);
  g_assert_true (ts_row_layout_is_outgrown (row_layout));
  ts_row_layout_update (row_layout, picture.tracks, picture.view.fonts, 1);
  g_assert_false (ts_row_layout_is_outgrown (row_layout));
  g_assert_cmpstr (ts_row_layout_at (row_layout, 1)->track->id, ==, "hec-0");
  g_assert_cmpfloat (ts_row_layout_at (row_layout, 1)->height, >=, row_layout->line_height);
  frame = ts_frame_new (&picture.view);
  ts_row_layout_build (row_layout, frame, (TsBox){ 0, 0, WIDTH, HEIGHT }, 0, scene);
  ts_ruler_build (frame, (TsBox){ 100, 0, WIDTH - 100, ts_ruler_height (&picture.view) }, scene);
  for (guint i = 0; i < scene->labels->len; i++)
    n_named += g_str_has_prefix (g_array_index (scene->labels, TsLabel, i).text, "job");
  g_assert_cmpuint (n_named, ==, 8 + 1 + 1); /* the spans, their legend and the marker */
  ts_frame_free (frame);
  g_clear_pointer (&cache, ts_track_cache_free);
  picture_clear (&picture);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/navigation/zoom-keeps-its-anchor", test_zoom_keeps_its_anchor);
  g_test_add_func ("/navigation/moves-stay-inside", test_moves_stay_inside);
  g_test_add_func ("/navigation/back-and-forward", test_back_and_forward);
  g_test_add_func ("/render/bands-show-true-shares", test_bands_show_true_shares);
  g_test_add_func ("/render/a-name-fits-each-width", test_a_name_fits_each_width);
  g_test_add_func ("/render/greys-differ", test_greys_differ);
  g_test_add_func ("/render/two-runs-agree", test_two_runs_agree);
  g_test_add_func ("/render/lanes-and-last-marker-are-named", test_lanes_and_last_marker_are_named);
  g_test_add_func ("/render/rates-add-up", test_rates_add_up);
  g_test_add_func ("/render/tooltip-names-the-thread", test_tooltip_names_the_thread);
  g_test_add_func ("/render/axis-labels", test_axis_labels);
  g_test_add_func ("/render/axis-labels-are-exact", test_axis_labels_are_exact);
  g_test_add_func ("/render/brief-runs-leave-a-trace", test_brief_runs_leave_a_trace);
  g_test_add_func ("/render/idle-managers-are-left-out", test_idle_managers_are_left_out);
  g_test_add_func ("/render/heap-ends-with-the-run", test_heap_ends_with_the_run);
  g_test_add_func ("/render/band-names-keep-their-ends", test_band_names_keep_their_ends);
  ts_test_add_for_corpus ("/render/every-zoom", ".eventlog", test_every_zoom);
  return g_test_run ();
}
