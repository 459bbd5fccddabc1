/* The track of sparks and their graphs, and how calm the arrows and ticks are. */
#include "render/tracks/row-layout.h"
#include "render/tracks/spark-graphs.h"
#include "render/tracks/ticks.h"
#include "support/files.h"
#include "support/log.h"
#include "support/picture.h"
#include "support/run.h"

#define GUTTER 100
#define WIDTH 1000
#define PLOT ((TsBox){ GUTTER, 0, WIDTH, 48 })

static TsTestPicture *
picture_new (TsSnapshot *snapshot, TsPalette palette)
{
  TsTestPicture *self = ts_test_picture_new (snapshot, GUTTER, WIDTH);

  self->theme = ts_theme_for_paper (palette);
  return self;
}

static TsTrack *
build_sparks (TsTestPicture *self)
{
  g_autoptr (TsFrame) frame = ts_frame_new (&self->view);
  TsTrack *track = ts_track_list_find (self->tracks, "sparks");

  ts_scene_clear (self->scene);
  track->class->build (track, frame, PLOT, self->scene);
  return track;
}

static guint
count_labels (const TsScene *scene, const char *text)
{
  guint count = 0;

  for (guint i = 0; i < scene->labels->len; i++)
    count += g_str_equal (g_array_index (scene->labels, TsLabel, i).text, text);
  return count;
}

/* Returns how many sparks a series of @graph adds up to, and in how many columns they are. */
static double
integrate (TsTestPicture *self, const TsGraph *graph, guint series, guint *n_columns)
{
  g_autoptr (TsFrame) frame = ts_frame_new (&self->view);
  g_autofree double *values = g_new0 (double, (gsize) frame->n_columns * graph->n_series);
  double sum = 0;

  *n_columns = 0;
  ts_graph_sample (graph, frame, TS_NO_CAP, values);
  for (guint i = 0; i < frame->n_columns; i++)
    {
      double rate = values[i * graph->n_series + series];

      sum += rate * (double) ts_frame_column_length (frame, i) / TS_SECOND;
      *n_columns += rate > 0;
    }
  return sum;
}

static void
test_one_long_spark (void)
{
  g_autoptr (TsTestPicture) self =
      picture_new (ts_test_case_load ("static-N2.eventlog"), TS_PALETTE_COLOUR);
  TsTrack *track = build_sparks (self);
  g_auto (TsHit) hit = ts_hit_empty ();
  const TsPoint *arrow = (const TsPoint *) self->scene->points->data;
  guint n_columns;

  g_assert_true (ts_track_is_shown (track));
  g_assert_cmpuint (count_labels (self->scene, "538 ms"), ==, 1);
  g_assert_cmpuint (self->scene->lines->len, ==, 1);
  g_assert_cmpfloat (arrow[0].y, <, PLOT.height / 2);
  g_assert_cmpfloat (arrow[1].y, >, PLOT.height / 2);

  track->class->hit (track, &self->view, PLOT, GUTTER + 500, 10, &hit);
  g_assert_cmpstr (hit.text->str, ==, "");
  track->class->hit (track, &self->view, PLOT, GUTTER + 500, 36, &hit);
  g_assert_cmpint (hit.kind, ==, TS_ITEM_SPARK);
  g_assert_true (ts_range_equal (hit.range, (TsRange){ 45841883, 583625811 }));
  g_assert_cmpuint (hit.thread, ==, 6);
  g_assert_cmpuint (hit.cap, ==, 1);
  ts_assert_contains (hit.text->str, "stolen from HEC 0");

  g_assert_cmpfloat_with_epsilon (integrate (self, &ts_spark_creation_graph, 0, &n_columns), 2,
                                  1e-6);
  g_assert_cmpuint (n_columns, ==, 1);
}

static void
test_exact_graphs (void)
{
  g_autoptr (TsTestPicture) self =
      picture_new (ts_test_case_load ("chunk-N2.eventlog"), TS_PALETTE_COLOUR);
  g_autoptr (TsFrame) frame = NULL;
  double pool[WIDTH] = { 0 };
  guint n_columns;

  self->view.viewport.range = (TsRange){ 400 * TS_MS, 440 * TS_MS };
  frame = ts_frame_new (&self->view);
  ts_graph_sample (&ts_spark_pool_graph, frame, TS_NO_CAP, pool);
  g_assert_false (ts_graph_is_sampled (&ts_spark_pool_graph, self->snapshot));
  g_assert_cmpfloat (pool[0], ==, 5);
  g_assert_cmpfloat (pool[WIDTH - 1], ==, 1);
  g_assert_cmpfloat (integrate (self, &ts_spark_creation_graph, 0, &n_columns), ==, 0);
  g_assert_cmpfloat_with_epsilon (integrate (self, &ts_spark_conversion_graph, 0, &n_columns), 4,
                                  1e-6);
}

static void
test_without_events (void)
{
  g_autoptr (TsTestPicture) sampled =
      picture_new (ts_test_corpus_load ("ghc-9.0/sparks-gcd.eventlog"), TS_PALETTE_COLOUR);
  g_autoptr (TsTestPicture) none =
      picture_new (ts_test_corpus_load ("ghc-9.0/gc-heavy.eventlog"), TS_PALETTE_COLOUR);

  g_assert_null (ts_track_list_find (sampled->tracks, "sparks"));
  g_assert_true (ts_graph_is_sampled (&ts_spark_pool_graph, sampled->snapshot));
  for (guint i = 0; i < none->tracks->tracks->len; i++)
    if (g_str_has_prefix (ts_track_list_at (none->tracks, i)->id, "spark"))
      g_assert_false (ts_track_is_shown (ts_track_list_at (none->tracks, i)));
  g_assert_false (ts_snapshot_has_sparks (none->snapshot));
}

/* Each of 64 capabilities is in a stolen spark for a quarter of every microsecond. */
static void
test_dense (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();
  g_autoptr (TsTestPicture) self = NULL;
  const TsTrack *track;

  for (guint cap = 0; cap < 64; cap++)
    {
      ts_test_log_block (log, cap, 0);
      ts_test_log_event (log, TS_EVENT_RUN_THREAD, 0, cap + 1);
      for (TsTime time = 0; time < WIDTH * TS_US; time += TS_US)
        {
          ts_test_log_event (log, TS_EVENT_SPARK_STEAL, time + 100, (cap + 1) % 64);
          ts_test_log_event (log, TS_EVENT_SPARK_FIZZLE, time + 350);
        }
      ts_test_log_event (log, TS_EVENT_STOP_THREAD, WIDTH * TS_US, cap + 1, TS_STOP_FINISHED, 0);
    }
  ts_test_log_end (log);
  self = picture_new (ts_test_log_load (log), TS_PALETTE_GREY);
  self->view.viewport.range = (TsRange){ 0, WIDTH * TS_US };
  track = build_sparks (self);
  g_assert_cmpfloat (track->class->heights.natural, <=, 4);
  g_assert_cmpuint (self->scene->lines->len, ==, 0);
  g_assert_cmpuint (self->scene->shares->len, >=, 2 * WIDTH);
  for (guint i = 0; i < self->scene->shares->len; i++)
    g_assert_cmpfloat_with_epsilon (g_array_index (self->scene->shares, float, i),
                                    i % 2 == 0 ? 0.25 : 0, 1e-4);
}

/* In one second, HEC 0 wakes a thread on HEC 1 every 5 ms, of which four times it is thread 3. HEC
 * 1 creates one thread. */
static TsTestPicture *
picture_of_wake_ups (void)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 0, 1);
  for (guint i = 0; i < 200; i++)
    ts_test_log_event (log, TS_EVENT_WAKE_THREAD, (i * 5 + 1) * TS_MS, i % 50 == 0 ? 3 : 2, 1);
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, TS_SECOND, 1, TS_STOP_FINISHED, 0);
  ts_test_log_block (log, 1, 0);
  ts_test_log_event (log, TS_EVENT_CREATE_THREAD, 10 * TS_MS, 4);
  ts_test_log_end (log);
  return picture_new (ts_test_log_load (log), TS_PALETTE_COLOUR);
}

static guint
count_arrows (TsTestPicture *self)
{
  g_autoptr (TsRowLayout) layout = ts_row_layout_new ();
  g_autoptr (TsFrame) frame = ts_frame_new (&self->view);
  guint count = 0;

  ts_row_layout_update (layout, self->tracks, self->view.fonts, 0);
  ts_scene_clear (self->scene);
  ts_row_layout_build (layout, frame, (TsBox){ 0, 0, GUTTER + WIDTH, layout->height }, 0,
                       self->scene);
  for (guint i = 0; i < self->scene->lines->len; i++)
    count += g_array_index (self->scene->lines, TsLine, i).pen.has_arrowhead;
  return count;
}

static void
test_arrows (void)
{
  g_autoptr (TsTestPicture) self = picture_of_wake_ups ();

  g_assert_cmpuint (count_arrows (self), ==, 0);
  self->view.thread = 3;
  g_assert_cmpuint (count_arrows (self), ==, 4);
  self->view.thread = 0;
  self->view.viewport.range = (TsRange){ 0, 200 * TS_MS };
  g_assert_cmpuint (count_arrows (self), ==, 0);
  self->view.viewport.range = (TsRange){ 0, 50 * TS_MS };
  g_assert_cmpuint (count_arrows (self), ==, 10);
}

static guint
count_ticks (TsTestPicture *self, guint cap)
{
  g_autoptr (TsFrame) frame = ts_frame_new (&self->view);

  ts_scene_clear (self->scene);
  ts_ticks_build (frame, &self->snapshot->lanes[cap], PLOT, self->scene);
  return self->scene->shapes->len;
}

static void
test_ticks (void)
{
  g_autoptr (TsTestPicture) self = picture_of_wake_ups ();

  g_assert_cmpuint (count_ticks (self, 0), ==, 0);
  g_assert_cmpuint (count_ticks (self, 1), ==, 0);
  self->view.viewport.range = (TsRange){ 0, 200 * TS_MS };
  g_assert_cmpuint (count_ticks (self, 0), ==, 40);
  g_assert_cmpuint (count_ticks (self, 1), ==, 1);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/spark-track/one-long-spark", test_one_long_spark);
  g_test_add_func ("/spark-track/exact-graphs", test_exact_graphs);
  g_test_add_func ("/spark-track/without-events", test_without_events);
  g_test_add_func ("/spark-track/dense", test_dense);
  g_test_add_func ("/spark-track/arrows", test_arrows);
  g_test_add_func ("/spark-track/ticks", test_ticks);
  return g_test_run ();
}
