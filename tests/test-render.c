/* The parts of the timeline that need no display: navigation, the raster, graphs and tracks. */
#include "render/graphs.h"
#include "render/navigation.h"
#include "render/painter.h"
#include "render/ruler.h"
#include "render/sheet.h"
#include "support/files.h"

#define WIDTH 700
#define HEIGHT 500

typedef struct
{
  TsSnapshot *snapshot;
  TsThreads *threads;
  TsTheme theme;
  TsView view;
  TsTrackList *tracks;
} Picture;

static void
picture_init (Picture *picture, TsSnapshot *snapshot)
{
  *picture = (Picture){ snapshot, ts_threads_new (snapshot, NULL),
                        ts_theme_for_paper (TS_PALETTE_COLOUR), .tracks = ts_track_list_new () };
  picture->view =
      (TsView){ { .snapshot = snapshot, .threads = picture->threads, .range = TS_RANGE_ALL },
                { ts_snapshot_extent (snapshot), 100, WIDTH - 100, 1 },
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
  ts_threads_unref (picture->threads);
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

  if (snapshot == NULL)
    return;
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

  if (snapshot == NULL)
    return;
  picture_init (&picture, snapshot);
  track = ts_track_list_find (picture.tracks, "hec-1");
  track->class->hit (track, &picture.view, (TsBox){ 100, 0, WIDTH - 100, 60 }, 150, 30, &hit);
  g_assert_true (g_str_has_prefix (hit.text->str, "Running spinner (thread "));
  g_assert_cmpint (ts_range_length (hit.range), >, 100 * TS_MS);
  picture_clear (&picture);
}

static void
draw_and_point (Picture *picture, const TsSheet *sheet, cairo_surface_t *image)
{
  g_autoptr (TsFrame) frame = ts_frame_new (&picture->view);
  g_autoptr (TsScene) scene = ts_scene_new ();
  TsBox all = { 0, 0, WIDTH, HEIGHT };

  ts_sheet_build (sheet, frame, all, g_test_rand_int_range (0, 40), scene);
  ts_ruler_build (frame, (TsBox){ 100, 0, WIDTH - 100, ts_ruler_height (&picture->view) }, scene);
  for (guint i = 0; i < scene->shares->len; i++)
    g_assert_true (g_array_index (scene->shares, float, i) >= 0
                   && g_array_index (scene->shares, float, i) <= 1.0001);
  for (guint i = 0; i < scene->labels->len; i++)
    g_assert_true (g_utf8_validate (g_array_index (scene->labels, TsLabel, i).text, -1, NULL));
  ts_paint_image (scene, &picture->theme, picture->view.fonts, image, all);
  for (guint i = 0; i < sheet->rows->len; i++)
    {
      const TsRow *row = ts_sheet_row (sheet, i);
      TsBox plot = ts_sheet_plot (sheet, row, &picture->view.viewport, 0);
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
  g_autoptr (TsSheet) sheet = ts_sheet_new ();
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  TsNavigation navigation;
  Picture picture;

  picture_init (&picture,
                ts_test_load_bytes (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes)));
  ts_sheet_lay_out (sheet, picture.tracks, picture.view.fonts, HEIGHT);
  g_assert_cmpfloat (sheet->height, <=, HEIGHT);
  ts_navigation_init (&navigation, picture.view.viewport.range);
  do
    {
      picture.view.viewport.range = navigation.range;
      draw_and_point (&picture, sheet, image);
      ts_navigation_zoom (
          &navigation, 12,
          ts_viewport_time (&picture.view.viewport, g_test_rand_int_range (100, WIDTH)));
    }
  while (!ts_range_equal (navigation.range, picture.view.viewport.range));
  cairo_surface_destroy (image);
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
  g_test_add_func ("/render/rates-add-up", test_rates_add_up);
  g_test_add_func ("/render/tooltip-names-the-thread", test_tooltip_names_the_thread);
  ts_test_add_for_corpus ("/render/every-zoom", ".eventlog", test_every_zoom);
  return g_test_run ();
}
