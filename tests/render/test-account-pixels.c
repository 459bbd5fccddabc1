/* The painted pixels of the capabilities' rows and of Activity, against `breakdown`, which is
 * itself tested against a naive replay. */
#include "analysis/run/breakdown.h"
#include "analysis/spans/spans.h"
#include "index/cursor.h"
#include "index/loader.h"
#include "render/canvas/painter.h"
#include "render/canvas/part-colours.h"
#include "render/timeline/layers.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/headline.h"
#include "support/files.h"

#define GUTTER 100
#define WIDTH 400 /* of the plot */
#define HEIGHT 64
#define BAND_TOP 5 /* above it are the ticks */

typedef struct
{
  TsSnapshot *snapshot;
  TsTheme theme;
  TsView view;
  TsTrackList *tracks;
  cairo_surface_t *image;
} Picture;

typedef struct
{
  double of[3];
} Mixture;

static void
picture_init (Picture *self, TsSnapshot *snapshot)
{
  ts_tracks_prepare (snapshot, NULL);
  *self =
      (Picture){ snapshot, ts_theme_for_paper (TS_PALETTE_COLOUR), .tracks = ts_track_list_new (),
                 .image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, GUTTER + WIDTH, HEIGHT) };
  self->view = (TsView){ { snapshot, TS_RANGE_ALL },
                         { snapshot->span, GUTTER, WIDTH, 1 },
                         &self->theme,
                         ts_fonts_new_for_paper (),
                         .cache = ts_track_cache_new (G_MAXSIZE) };
  ts_track_list_update (self->tracks, &self->view.scope);
}

static void
picture_clear (Picture *self)
{
  cairo_surface_destroy (self->image);
  ts_track_cache_free (self->view.cache);
  ts_track_list_free (self->tracks);
  ts_fonts_free (self->view.fonts);
  ts_snapshot_unref (self->snapshot);
}

/* Without text and the translucent lines, which are not data. */
static void
paint (Picture *self, TsTrack *track)
{
  g_autoptr (TsScene) scene = ts_scene_new ();

  g_ptr_array_unref (ts_track_cache_begin (self->view.cache, &self->view.scope, FALSE));
  do
    {
      g_autoptr (TsFrame) frame = ts_frame_new (&self->view);

      ts_scene_clear (scene);
      track->class->build (track, frame, (TsBox){ GUTTER, 0, WIDTH, HEIGHT }, scene);
    }
  while (ts_track_cache_fill (self->view.cache, NULL));
  g_array_set_size (scene->labels, 0);
  for (guint i = scene->shapes->len; i > 0; i--)
    {
      const TsShape *shape = &g_array_index (scene->shapes, TsShape, i - 1);

      if (shape->kind == TS_SHAPE_HATCH
          || (shape->kind == TS_SHAPE_FILL && shape->colour >> 24 != 0xff))
        g_array_remove_index (scene->shapes, i - 1);
    }
  ts_paint_image (scene, &self->theme, self->view.fonts, self->image,
                  (TsBox){ 0, 0, GUTTER + WIDTH, HEIGHT });
}

static void
mix_in (Mixture *mixture, TsColour colour, double share)
{
  for (int channel = 0; channel < 3; channel++)
    mixture->of[channel] += share * (colour >> 8 * channel & 0xff);
}

static Mixture
mean_colour (const Picture *self, TsBox box)
{
  const guint32 *pixels = (const guint32 *) cairo_image_surface_get_data (self->image);
  Mixture mean = { { 0 } };

  for (int y = (int) box.y; y < box.y + box.height; y++)
    for (int x = (int) box.x; x < box.x + box.width; x++)
      mix_in (&mean, pixels[y * (GUTTER + WIDTH) + GUTTER + x], 1 / (box.width * box.height));
  return mean;
}

static TsTimeBreakdown
break_down (const Picture *self, const TsFilter *filter, TsRange range)
{
  TsTimeBreakdown breakdown;

  g_assert_true (
      ts_time_breakdown_compute (&(TsScope){ self->snapshot, range, filter }, &breakdown, NULL));
  return breakdown;
}

/* The selected thread's time is that which a filter for it calls running. */
static void
assert_shows_account (const Picture *self, const TsFilter *caps, const TsFilter *selected,
                      TsBox box, double tolerance)
{
  g_autofree TsTime *edges = ts_viewport_edges (&self->view.viewport);
  TsRange range = { edges[(int) box.x], edges[(int) (box.x + box.width)] };
  TsTimeBreakdown all = break_down (self, caps, range);
  Mixture seen = mean_colour (self, box);
  Mixture expected = { { 0 } };
  double own = 0;

  for (guint i = 0; selected != NULL && i < self->snapshot->n_caps; i++)
    if (ts_filter_has_cap (caps, self->snapshot->lanes[i].cap))
      own += (double) ts_scope_sum_account (&(TsScope){ self->snapshot, range, selected },
                                            &self->snapshot->lanes[i])
                 .ns[TS_PART_RUNNING]
             / (double) all.total;
  mix_in (&expected, self->theme.of[TS_COLOUR_SELECTED], own);
  mix_in (&expected, self->theme.of[TS_COLOUR_RUNNING], -own);
  for (guint part = 0; part < TS_N_PARTS; part++)
    mix_in (&expected, ts_time_part_colour (part, &self->theme),
            ts_time_breakdown_share (&all, all.ns[part]));
  for (int channel = 0; channel < 3; channel++)
    g_assert_cmpfloat_with_epsilon (seen.of[channel], expected.of[channel], tolerance);
}

static void
check_rows (Picture *self, const TsFilter *selected)
{
  for (guint i = 0; i < self->tracks->tracks->len; i++)
    {
      TsTrack *track = ts_track_list_at (self->tracks, i);
      g_autofree char *number = g_strdup_printf ("%u", track->cap);
      g_autoptr (TsFilter) cap = NULL;

      if (!ts_track_is_capability (track))
        continue;
      cap = ts_filter_new (self->snapshot, number, NULL, NULL, NULL);
      paint (self, track);
      for (int x = 0; x < WIDTH; x += TS_BIN_WIDTH)
        assert_shows_account (self, cap, selected,
                              (TsBox){ x, BAND_TOP, TS_BIN_WIDTH, HEIGHT - BAND_TOP }, 1.5);
    }
  /* Activity is smoothed, which moves a little across the edge of any part of it. */
  paint (self, ts_track_list_find (self->tracks, "activity"));
  assert_shows_account (self, NULL, selected, (TsBox){ 0, 0, WIDTH, HEIGHT }, 1.5);
  for (int x = 0; x < WIDTH; x += WIDTH / 4)
    assert_shows_account (self, NULL, selected, (TsBox){ x, 0, WIDTH / 4.0, HEIGHT }, 5);
}

/* The thread that runs next after @time. */
static guint32
find_runner (const TsSnapshot *snapshot, TsTime time)
{
  g_autoptr (TsCursor) cursor = ts_cursor_new (snapshot, (TsRange){ time, TS_TIME_MAX },
                                               TS_KINDS (TS_EVENT_STOP_THREAD), TS_TIES_RUN_LAST);
  const TsEvent *event = ts_cursor_next (cursor);

  return event != NULL ? event->thread : 1;
}

static void
test_three_zooms (gconstpointer name)
{
  Picture self;

  picture_init (&self, ts_test_corpus_load (name));
  for (TsTime zoom = 1; zoom <= 900; zoom *= 30)
    {
      TsRange span = self.snapshot->span;
      TsTime length = ts_range_length (span) / zoom;
      TsTime start =
          span.start
          + (TsTime) (g_test_rand_double () * (double) (ts_range_length (span) - length));
      g_autofree char *thread =
          g_strdup_printf ("%u", find_runner (self.snapshot, start + length / 2));
      g_autoptr (TsFilter) selected = ts_filter_new (self.snapshot, NULL, thread, NULL, NULL);

      self.view.viewport.range = (TsRange){ start, start + length };
      self.view.thread = 0;
      check_rows (&self, NULL);
      self.view.thread = g_ascii_strtoull (thread, NULL, 10);
      check_rows (&self, selected);
    }
  picture_clear (&self);
}

/* The time of each layer over the whole run, as `threads` or `spans` would add it up. */
static double
time_of_group (Picture *self, TsColourBy by, guint group, const char *name)
{
  double times[TS_MAX_LAYERS] = { 0 };
  TsRange span = self->snapshot->span;
  TsLayers layers;

  self->view.colour_by = by;
  paint (self, ts_track_list_find (self->tracks, "activity"));
  layers = ts_layers_of (&self->view);
  g_assert_cmpstr (layers.titles[group], ==, name);
  ts_layers_add (&layers, NULL, (TsTime[]){ span.start, span.end }, 1, times);
  return times[group];
}

static void
test_slow_stage_comes_first (void)
{
  g_autoptr (TsFilter) stage = NULL;
  Picture self;

  picture_init (&self, ts_test_case_load ("pipe1-N2.eventlog.xz"));
  stage = ts_filter_new (self.snapshot, NULL, "transform", NULL, NULL);
  g_assert_cmpfloat (time_of_group (&self, TS_COLOUR_BY_LABEL, 0, "transform-#"), ==,
                     (double) break_down (&self, stage, TS_RANGE_ALL).ns[TS_PART_RUNNING]);
  g_assert_cmpfloat (time_of_group (&self, TS_COLOUR_BY_LABEL, 0, "transform-#"), >,
                     2 * time_of_group (&self, TS_COLOUR_BY_LABEL, 1, "render"));
  g_clear_pointer (&stage, ts_filter_unref);
  picture_clear (&self);
}

/* No span of this log has another within it. */
static void
test_span_has_its_running_time (void)
{
  const TsSpans *spans;
  TsTime running = 0;
  Picture self;

  picture_init (&self,
                ts_load (TS_SOURCE_DIR "/tests/fixtures/search-engine.eventlog", NULL, NULL));
  spans = ts_spans_get (&self.view.scope, NULL);
  for (guint i = 0; i < spans->spans->len; i++)
    if (ts_text_has_prefix (ts_spans_name (spans, ts_spans_at (spans, i)), ts_text ("query")))
      running += ts_span_time (spans, ts_spans_at (spans, i), TS_SPAN_RUNNING);
  g_assert_cmpfloat (time_of_group (&self, TS_COLOUR_BY_SPAN, 0, "query #"), ==, (double) running);
  picture_clear (&self);
}

/* From 376 to 443 ms, one capability waits for the other to stop. */
static void
test_wait_for_gc_is_named (void)
{
  g_auto (TsHit) hit = ts_hit_empty ();
  g_autofree char *headline = NULL;
  TsTrack *track;
  Picture self;

  picture_init (&self, ts_test_corpus_load ("ghc-9.0/gc-sync.eventlog"));
  self.view.viewport.range = (TsRange){ 376 * TS_MS, 443 * TS_MS };
  track = ts_track_list_find (self.tracks, "hec-0");
  paint (&self, track);
  g_assert_cmpfloat_with_epsilon (mean_colour (&self, (TsBox){ 0, 30, WIDTH, 1 }).of[0],
                                  self.theme.of[TS_COLOUR_GC_SYNC] & 0xff, 1e-6);
  track->class->hit (track, &self.view, (TsBox){ GUTTER, 0, WIDTH, HEIGHT }, 200, 30, &hit);
  g_assert_true (g_str_has_prefix (hit.text->str, "Waiting for GC to start\n"));
  g_assert_cmpint (hit.kind, ==, TS_ITEM_PAUSE);
  headline = ts_headline_describe (&self.view, (TsRange){ 0 });
  g_assert_cmpstr (headline, ==, "Used 1.0 of 2 capabilities in the 67.0 ms shown");
  picture_clear (&self);
}

int
main (int argc, char **argv)
{
  static const char *const logs[] = { "gc-sync", "gc-heavy", "imbalance",      "mvar-contention",
                                      "killed",  "spans",    "sparks-overflow" };

  ts_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (logs); i++)
    {
      g_autofree char *path = g_strconcat ("/account-pixels/three-zooms/", logs[i], NULL);

      g_test_add_data_func_full (path, g_strdup_printf ("ghc-9.0/%s.eventlog", logs[i]),
                                 test_three_zooms, g_free);
    }
  g_test_add_func ("/account-pixels/slow-stage-comes-first", test_slow_stage_comes_first);
  g_test_add_func ("/account-pixels/span-has-its-running-time", test_span_has_its_running_time);
  g_test_add_func ("/account-pixels/wait-for-gc-is-named", test_wait_for_gc_is_named);
  return g_test_run ();
}
