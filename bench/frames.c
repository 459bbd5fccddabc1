/* Times the building and painting of frames over a scripted zoom and pan: from the whole run down
 * to nanoseconds and back, at several places. Prints JSON. */
#include <stdio.h>

#include "analysis/table/distribution.h"
#include "render/canvas/painter.h"
#include "render/timeline/navigation.h"
#include "render/timeline/ruler.h"
#include "render/timeline/track-cache.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/headline.h"
#include "render/tracks/row-layout.h"
#include "support/shortcuts.h"

#define WIDTH 1920
#define HEIGHT 1080
#define PLACES 5
#define ZOOM 1.5

typedef struct
{
  TsView view;
  TsRowLayout *row_layout;
  TsScene *scene;
  cairo_surface_t *image;
  GArray *durations;
} Bench;

static void
time_frame (Bench *bench, TsRange range)
{
  gint64 began = g_get_monotonic_time ();
  TsViewport *viewport = &bench->view.viewport;
  double headline = ts_headline_height (&bench->view, WIDTH);
  double ruler = headline + ts_ruler_height (&bench->view);
  g_autoptr (GPtrArray) dropped = NULL;
  TsFrame *frame;
  TsTime took;

  viewport->range = range;
  dropped = ts_track_cache_begin (bench->view.cache, &bench->view.scope, FALSE);
  frame = ts_frame_new (&bench->view);
  ts_scene_clear (bench->scene);
  ts_headline_build (&bench->view, (TsRange){ 0 }, (TsBox){ 0, 0, WIDTH, headline }, bench->scene);
  ts_ruler_build (frame, (TsBox){ viewport->x, headline, viewport->width, ruler - headline },
                  bench->scene);
  ts_row_layout_build (bench->row_layout, frame, (TsBox){ 0, ruler, WIDTH, HEIGHT - ruler }, 0,
                       bench->scene);
  ts_paint_image (bench->scene, bench->view.theme, bench->view.fonts, bench->image,
                  (TsBox){ 0, 0, WIDTH, HEIGHT });
  ts_frame_free (frame);
  took = (g_get_monotonic_time () - began) * TS_US;
  g_array_append_val (bench->durations, took);
  /* The window leaves this to a worker. */
  ts_track_cache_fill (bench->view.cache, NULL);
}

static void
tour (Bench *bench, TsRange extent, TsTime place)
{
  TsNavigation navigation;

  ts_navigation_init (&navigation, extent);
  while (ts_range_length (navigation.range) > TS_NARROWEST_VIEW)
    {
      ts_navigation_zoom (&navigation, ZOOM, place);
      time_frame (bench, navigation.range);
    }
  while (!ts_range_equal (navigation.range, extent))
    {
      ts_navigation_zoom (&navigation, 1 / ZOOM, navigation.range.start);
      ts_navigation_pan (&navigation, -0.3);
      time_frame (bench, navigation.range);
    }
}

static guint
count_caps_in_view (const TsRowLayout *row_layout, double room)
{
  guint count = 0;

  for (guint i = 0; i < row_layout->rows->len; i++)
    {
      const TsRow *row = ts_row_layout_at (row_layout, i);

      count += ts_track_is_capability (row->track) && row->y + row->height <= room;
    }
  return count;
}

static void
report (GArray *durations, guint n_caps)
{
  TsDistribution frames = ts_distribution_of ((TsTime *) durations->data, durations->len);

  printf ("{\"frames\": %d, \"caps_in_view\": %u, \"p50_ms\": %.3f, \"p99_ms\": %.3f, "
          "\"max_ms\": %.3f}\n",
          (int) frames.count, n_caps, (double) frames.p50 / TS_MS, (double) frames.p99 / TS_MS,
          (double) frames.max / TS_MS);
}

static void
measure (const TsScope *scope, const char *extra_track)
{
  TsTheme theme = ts_theme_for_paper (TS_PALETTE_COLOUR);
  TsRange extent = ts_snapshot_whole_view (scope->snapshot);
  g_autoptr (TsFonts) fonts = ts_fonts_new_for_paper ();
  g_autoptr (TsTrackList) tracks = ts_track_list_new ();
  g_autoptr (TsRowLayout) row_layout = ts_row_layout_new ();
  g_autoptr (TsScene) scene = ts_scene_new ();
  g_autoptr (GArray) durations = g_array_new (FALSE, FALSE, sizeof (TsTime));
  g_autoptr (TsTrackCache) cache = ts_track_cache_new (TS_TRACK_CACHE_BUDGET);
  double gutter = ts_row_layout_gutter_width (fonts);
  Bench bench = { { *scope, { extent, gutter, WIDTH - gutter, 1 }, &theme, fonts },
                  row_layout,
                  scene,
                  cairo_image_surface_create (CAIRO_FORMAT_RGB24, WIDTH, HEIGHT),
                  durations };
  double room = HEIGHT - ts_headline_height (&bench.view, WIDTH) - ts_ruler_height (&bench.view);

  bench.view.cache = cache;
  if (extra_track != NULL)
    ts_track_list_obtain (tracks, extra_track);
  ts_track_list_update (tracks, scope);
  ts_row_layout_update (row_layout, tracks, fonts, room);
  for (int i = 0; i < PLACES; i++)
    tour (&bench, extent, extent.start + ts_range_length (extent) / (2 * PLACES) * (2 * i + 1));
  cairo_surface_destroy (bench.image);
  report (durations, count_caps_in_view (row_layout, room));
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSnapshot) snapshot = argc == 2 || argc == 3 ? ts_load (argv[1], NULL, &error) : NULL;

  if (snapshot == NULL)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Usage: bench-frames LOG [TRACK]");
      return 1;
    }
  ts_tracks_prepare (snapshot, NULL);
  measure (&(TsScope){ .snapshot = snapshot, .range = TS_RANGE_ALL }, argv[2]);
  return 0;
}
