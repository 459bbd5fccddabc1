/* The Spans track and the band of phases, on logs whose spans and markers are known. */
#include "render/timeline/layers.h"
#include "render/timeline/ruler.h"
#include "render/tracks/row-layout.h"
#include "render/tracks/span-index.h"
#include "support/files.h"
#include "support/log.h"
#include "support/picture.h"

#define GUTTER 140
#define WIDTH 1000 /* of the plot */
#define N_REQUESTS 20000
#define SLOW_REQUEST 12345

/* Lays the rows out as the window does: again after a frame that asked for another height. */
static void
settle (TsTestPicture *self, TsRange range, double room)
{
  self->view.viewport.range = range;
  for (int round = 0; round < 2; round++)
    {
      ts_row_layout_update (self->layout, self->tracks, self->view.fonts, room);
      ts_row_layout_prepare (self->layout, &self->view, NULL);
    }
  g_assert_false (ts_row_layout_is_outgrown (self->layout));
}

static const TsRow *
find_row (const TsTestPicture *self, const char *id)
{
  for (guint i = 0; i < self->layout->rows->len; i++)
    if (g_str_equal (ts_row_layout_at (self->layout, i)->track->id, id))
      return ts_row_layout_at (self->layout, i);
  g_error ("There is no row %s", id);
}

/* Builds that row alone, and returns its plot. */
static TsBox
build_row (TsTestPicture *self, const char *id)
{
  g_autoptr (TsFrame) frame = ts_frame_new (&self->view);
  const TsRow *row = find_row (self, id);
  TsBox plot = ts_row_layout_plot (self->layout, row, &self->view.viewport, 0);

  ts_scene_clear (self->scene);
  row->track->class->build (row->track, frame, plot, self->scene);
  return plot;
}

static const TsLabel *
find_label (const TsTestPicture *self, const char *text)
{
  for (guint i = 0; i < self->scene->labels->len; i++)
    if (g_str_equal (g_array_index (self->scene->labels, TsLabel, i).text, text))
      return &g_array_index (self->scene->labels, TsLabel, i);
  return NULL;
}

/* Returns the span at that time and height, or NULL. */
static const TsSpan *
point_at (TsTestPicture *self, const char *id, TsTime time, double y)
{
  const TsRow *row = find_row (self, id);
  g_auto (TsHit) hit = ts_hit_empty ();

  row->track->class->hit (row->track, &self->view,
                          ts_row_layout_plot (self->layout, row, &self->view.viewport, 0),
                          ts_viewport_x (&self->view.viewport, time), y, &hit);
  return hit.kind == TS_ITEM_SPAN ? ts_spans_at (ts_spans_get (&self->view.scope, NULL), hit.index)
                                  : NULL;
}

static TsTime
start_of (guint request)
{
  return (request + 1) * TS_MS;
}

static void
add_request (TsTestLog *log, guint request, TsTime length)
{
  g_autofree char *start = g_strdup_printf ("START request %u", request);
  g_autofree char *stop = g_strdup_printf ("STOP request %u", request);
  guint64 time = start_of (request);

  ts_test_log_event (log, TS_EVENT_MARKER, time - 1, start);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, time, start);
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, time + length / 4, "START parse");
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, time + length / 2, "STOP parse");
  ts_test_log_event (log, TS_EVENT_USER_MESSAGE, time + length, stop);
}

/* A request each millisecond, with a marker just before it and a "parse" in its second quarter.
 * They take 20 µs, but for one of 900 µs. The threads take turns. */
static TsSnapshot *
make_requests (guint n_threads)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  for (guint i = 0; i < N_REQUESTS; i++)
    {
      guint32 thread = 10 + i % n_threads;

      ts_test_log_event (log, TS_EVENT_RUN_THREAD, start_of (i) - 2, thread);
      add_request (log, i, (i == SLOW_REQUEST ? 900 : 20) * TS_US);
      ts_test_log_event (log, TS_EVENT_STOP_THREAD, start_of (i) + 950 * TS_US, thread,
                         TS_STOP_YIELD, 0);
    }
  ts_test_log_end (log);
  return ts_test_log_load (log);
}

static TsRange
around_slow_request (void)
{
  return (TsRange){ start_of (SLOW_REQUEST) - 100 * TS_US, start_of (SLOW_REQUEST) + 1100 * TS_US };
}

static void
test_nested_under_their_thread (void)
{
  TsTime parsing = start_of (SLOW_REQUEST) + 300 * TS_US;
  g_autoptr (TsTestPicture) self = NULL;
  const TsSpan *outer;
  const TsSpan *inner;

  self = ts_test_picture_new (make_requests (2), GUTTER, WIDTH);
  settle (self, around_slow_request (), 600);
  build_row (self, "spans");
  g_assert_cmpfloat (find_label (self, "Thread 10")->y, <, find_label (self, "Thread 11")->y);
  g_assert_cmpfloat_with_epsilon (find_label (self, "Thread 11")->y,
                                  find_label (self, "request 12345")->y, 4);
  outer = point_at (self, "spans", parsing, find_label (self, "request 12345")->y + 6);
  inner = point_at (self, "spans", parsing, find_label (self, "parse")->y + 6);
  g_assert_cmpint (ts_range_length (outer->range), ==, 900 * TS_US);
  g_assert_cmpint (ts_range_length (inner->range), ==, 225 * TS_US);
  g_assert_cmpfloat (find_label (self, "parse")->y, >, find_label (self, "request 12345")->y);

  /* A thread's own row takes its spans over. */
  ts_track_list_obtain (self->tracks, "thread-11");
  ts_track_list_update (self->tracks, &self->view.scope);
  settle (self, around_slow_request (), 600);
  build_row (self, "spans");
  g_assert_null (find_label (self, "Thread 11"));
  build_row (self, "thread-11");
  g_assert_true (point_at (self, "thread-11", parsing, find_label (self, "parse")->y + 6) == inner);
}

static void
test_latency_leads_to_the_outlier (void)
{
  g_autoptr (TsTestPicture) self = NULL;
  TsBox plot;

  self = ts_test_picture_new (make_requests (2), GUTTER, WIDTH);
  settle (self, self->snapshot->span, 600);
  plot = build_row (self, "spans");
  g_assert_cmpfloat (find_label (self, "1 ms")->y, <, find_label (self, "100 µs")->y);
  g_assert_cmpuint (self->scene->shapes->len, <, 20);
  g_assert_cmpint (point_at (self, "spans", start_of (SLOW_REQUEST), plot.y + 1)->range.start, ==,
                   start_of (SLOW_REQUEST));
  g_assert_null (point_at (self, "spans", start_of (SLOW_REQUEST / 2), plot.y + 1));
}

static void
test_height_follows_need (void)
{
  g_autoptr (TsTestPicture) self = NULL;
  double line;

  self = ts_test_picture_new (make_requests (50), GUTTER, WIDTH);
  line = ts_fonts_height (self->view.fonts);
  for (int room = 200; room < 1200; room += 200)
    {
      settle (self, (TsRange){ 0, 41 * TS_MS - 1 }, room);
      build_row (self, "spans");
      g_assert_true (room > 200 || find_label (self, "34 more threads") != NULL);
      g_assert_cmpfloat (find_row (self, "spans")->height, <=,
                         find_row (self, "activity")->height + find_row (self, "hec-0")->height);
      settle (self, (TsRange){ start_of (7), start_of (7) + 20 * TS_US }, room);
      g_assert_cmpfloat (find_row (self, "spans")->height, <=, 4.5 * line);
    }
}

/* "request #" runs three times as long as "parse". */
static void
test_colours_are_those_of_colour_by (void)
{
  g_autoptr (TsTestPicture) self = NULL;
  TsLayers layers;

  self = ts_test_picture_new (make_requests (2), GUTTER, WIDTH);
  self->view.colour_by = TS_COLOUR_BY_SPAN;
  settle (self, (TsRange){ start_of (7), start_of (7) + 4 * TS_US }, 600);
  layers = ts_layers_of (&self->view);
  g_assert_cmpuint (layers.n_groups, ==, 2);
  g_assert_cmpstr (layers.titles[0], ==, "request #");
  build_row (self, "spans");
  g_assert_true (ts_scene_shows (self->scene, layers.colours[0]));
  g_assert_false (ts_scene_shows (self->scene, layers.colours[1]));
  settle (self, around_slow_request (), 600);
  build_row (self, "spans");
  g_assert_true (ts_scene_shows (self->scene, layers.colours[0]));
  g_assert_true (ts_scene_shows (self->scene, layers.colours[1]));
}

static void
build_ruler (TsTestPicture *self, TsRange range)
{
  g_autoptr (TsFrame) frame = NULL;

  self->view.viewport.range = range;
  frame = ts_frame_new (&self->view);
  ts_scene_clear (self->scene);
  ts_ruler_build (frame, (TsBox){ GUTTER, 0, WIDTH, ts_ruler_height (&self->view) }, self->scene);
}

static TsHit
point_at_band (const TsTestPicture *self, TsTime time)
{
  TsHit hit = ts_hit_empty ();

  ts_ruler_hit (&self->view, ts_viewport_x (&self->view.viewport, time),
                ts_ruler_height (&self->view) - 5, &hit);
  return hit;
}

static void
test_phases_at_any_zoom (void)
{
  TsTime marker = start_of (7) - 1;
  g_autoptr (TsTestPicture) self = NULL;
  TsHit hit;

  self = ts_test_picture_new (make_requests (2), GUTTER, WIDTH);
  build_ruler (self, self->snapshot->span);
  g_assert_nonnull (find_label (self, "20,000 phases"));
  g_assert_cmpuint (self->scene->shapes->len, <, 200);

  build_ruler (self, (TsRange){ marker + 500 * TS_US, marker + 501 * TS_US });
  g_assert_cmpfloat (find_label (self, "START request 7")->x, <, GUTTER + 10);

  build_ruler (self, (TsRange){ marker - TS_MS, marker + 2 * TS_MS });
  hit = point_at_band (self, marker + TS_MS / 2);
  g_assert_cmpint (hit.kind, ==, TS_ITEM_PHASE);
  g_assert_true (ts_range_equal (hit.range, (TsRange){ marker, marker + TS_MS }));
  ts_hit_clear (&hit);
  hit = point_at_band (self, marker + TS_US);
  g_assert_cmpint (hit.kind, ==, TS_ITEM_MARKER);
  g_assert_true (ts_range_equal (hit.range, (TsRange){ marker, marker }));
  ts_hit_clear (&hit);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/span-track/nested-under-their-thread", test_nested_under_their_thread);
  g_test_add_func ("/span-track/latency-leads-to-the-outlier", test_latency_leads_to_the_outlier);
  g_test_add_func ("/span-track/height-follows-need", test_height_follows_need);
  g_test_add_func ("/span-track/colours-are-those-of-colour-by",
                   test_colours_are_those_of_colour_by);
  g_test_add_func ("/span-track/phases-at-any-zoom", test_phases_at_any_zoom);
  return g_test_run ();
}
