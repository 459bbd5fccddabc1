/* Sampled graphs, their axes and legends, and how rows share the timeline's height. */
#include "render/tracks/cap-track.h"
#include "render/tracks/row-layout.h"
#include "support/files.h"
#include "support/log.h"
#include "support/picture.h"
#include "support/run.h"

#define GUTTER 140
#define WIDTH 1000
#define LAPTOP_ROOM 290 /* what a screen of 1366x768 leaves for the rows */

static TsTestPicture *
picture_new (TsSnapshot *snapshot)
{
  TsTestPicture *self = ts_test_picture_new (snapshot, GUTTER, WIDTH);

  self->view.viewport.range.start = 0;
  return self;
}

/* The first frame tells the layout which rows collapse. */
static void
draw (TsTestPicture *self, double room)
{
  g_autoptr (TsFrame) frame = NULL;

  ts_row_layout_update (self->layout, self->tracks, self->view.fonts, room);
  ts_row_layout_prepare (self->layout, &self->view, NULL);
  ts_row_layout_update (self->layout, self->tracks, self->view.fonts, room);
  frame = ts_frame_new (&self->view);
  ts_scene_clear (self->scene);
  ts_row_layout_build (self->layout, frame, (TsBox){ 0, 0, GUTTER + WIDTH, self->layout->height },
                       0, self->scene);
  g_assert_false (ts_row_layout_is_outgrown (self->layout));
}

static const TsRow *
find_row (const TsTestPicture *self, const char *id)
{
  for (guint i = 0; i < self->layout->rows->len; i++)
    if (g_str_equal (ts_row_layout_at (self->layout, i)->track->id, id))
      return ts_row_layout_at (self->layout, i);
  g_assert_not_reached ();
}

static const TsLabel *
find_label (const TsTestPicture *self, const char *text)
{
  for (guint i = 0; i < self->scene->labels->len; i++)
    if (g_str_has_prefix (g_array_index (self->scene->labels, TsLabel, i).text, text))
      return &g_array_index (self->scene->labels, TsLabel, i);
  g_assert_not_reached ();
}

/* A run of a second. The heap's size is sampled from 200 ms to 800 ms, and changes by @change. */
static TsSnapshot *
load_heap (guint n_samples, gint64 change)
{
  g_autoptr (TsTestLog) log = ts_test_log_new ();

  ts_test_log_block (log, 0, 0);
  ts_test_log_event (log, TS_EVENT_RUN_THREAD, 0, 1);
  for (gint64 i = 0; i < n_samples; i++)
    ts_test_log_event (log, TS_EVENT_HEAP_SIZE, 200 * TS_MS + i * 600 * TS_MS / (n_samples - 1), 0,
                       TS_U64 (40000000 + i * change));
  ts_test_log_event (log, TS_EVENT_STOP_THREAD, TS_SECOND, 1, TS_STOP_FINISHED, 0);
  ts_test_log_end (log);
  return ts_test_log_load (log);
}

/* A dot is two boxes, and this takes the wider. */
static GArray *
list_dots (const TsTestPicture *self)
{
  GArray *dots = g_array_new (FALSE, FALSE, sizeof (TsPoint));

  for (guint i = 0; i < self->scene->shapes->len; i++)
    {
      const TsShape *shape = &g_array_index (self->scene->shapes, TsShape, i);
      TsPoint centre = { shape->box.x + shape->box.width / 2 - GUTTER, shape->box.y };

      if (shape->colour == self->theme.of[TS_COLOUR_HEAP_SIZE] && centre.x >= 0
          && shape->box.width > shape->box.height)
        g_array_append_val (dots, centre);
    }
  return dots;
}

static void
assert_lines_cover (const TsTestPicture *self, double left, double right)
{
  double least = G_MAXDOUBLE;
  double most = 0;

  for (guint i = 0; i < self->scene->points->len; i++)
    {
      double x = g_array_index (self->scene->points, TsPoint, i).x - GUTTER;

      least = x >= 0 ? MIN (least, x) : least;
      most = MAX (most, x);
    }
  g_assert_cmpfloat_with_epsilon (least, left, 4);
  g_assert_cmpfloat_with_epsilon (most, right, 4);
}

static void
test_dots_at_samples (void)
{
  g_autoptr (TsTestPicture) self = picture_new (load_heap (4, -10000000));
  g_autoptr (GArray) dots = NULL;
  double fall;

  draw (self, 600);
  dots = list_dots (self);
  g_assert_cmpuint (dots->len, ==, 4);
  fall = (g_array_index (dots, TsPoint, 3).y - g_array_index (dots, TsPoint, 0).y) / 3;
  g_assert_cmpfloat (fall, >, 5);
  for (guint i = 0; i < dots->len; i++)
    {
      g_assert_cmpfloat_with_epsilon (g_array_index (dots, TsPoint, i).x, 200 + 200 * i, 1);
      g_assert_cmpfloat_with_epsilon (g_array_index (dots, TsPoint, i).y,
                                      g_array_index (dots, TsPoint, 0).y + i * fall, 1);
    }
  assert_lines_cover (self, 200, 800);
}

static void
test_line_between_samples (void)
{
  g_autoptr (TsTestPicture) self = picture_new (load_heap (4, -10000000));
  g_autoptr (GArray) dots = NULL;

  self->view.viewport.range = (TsRange){ 250 * TS_MS, 260 * TS_MS };
  draw (self, 600);
  dots = list_dots (self);
  g_assert_cmpuint (dots->len, ==, 0);
  assert_lines_cover (self, 0, WIDTH);
}

static void
test_dense_samples_are_a_line (void)
{
  g_autoptr (TsTestPicture) self = picture_new (load_heap (3000, 10000));
  g_autoptr (GArray) dots = NULL;

  draw (self, 600);
  dots = list_dots (self);
  g_assert_cmpuint (dots->len, ==, 0);
  g_assert_cmpuint (self->scene->points->len, <, WIDTH / 3);
  assert_lines_cover (self, 200, 800);
}

static void
test_axis_and_legend (void)
{
  g_autoptr (TsTestPicture) self = picture_new (load_heap (4, -10000000));
  g_autoptr (GArray) legend = NULL;

  draw (self, LAPTOP_ROOM);
  g_assert_cmpfloat (find_label (self, "40")->x, <, GUTTER);
  g_assert_cmpfloat (find_label (self, "Live data")->y, <,
                     find_row (self, "heap")->y + find_row (self, "heap")->height);
  g_assert_cmpint (find_label (self, "Activity")->style, ==, TS_TEXT_BOLD);
  legend = ts_track_list_legend (self->tracks, &self->theme);
  for (guint i = 0; i < legend->len; i++)
    g_assert_cmpint (g_array_index (legend, TsLegendEntry, i).is_in_header, ==,
                     g_array_index (legend, TsLegendEntry, i).swatch == TS_SWATCH_SAMPLES);
}

static void
test_flat_graph_collapses (void)
{
  g_autoptr (TsTestPicture) self = picture_new (load_heap (4, 0));

  draw (self, 600);
  g_assert_cmpfloat (find_row (self, "heap")->height, <, 1.5 * self->layout->line_height);
  ts_assert_contains (find_label (self, "Heap size: 40")->text, "in every sample");

  /* A height that the user has set brings the graph back. */
  find_row (self, "heap")->track->height = 80;
  draw (self, 600);
  g_assert_cmpfloat (find_row (self, "heap")->height, ==, 80);
  assert_lines_cover (self, 200, 800);
}

static void
test_capabilities_come_first (gconstpointer name)
{
  g_autoptr (TsTestPicture) self = picture_new (ts_test_corpus_load (name));

  for (guint i = 0; i < self->tracks->tracks->len; i++)
    if (ts_track_list_at (self->tracks, i)->cap == TS_NO_CAP)
      ts_track_list_at (self->tracks, i)->visibility = TS_TRACK_SHOWN;
  for (int room = LAPTOP_ROOM; room < 1000; room += 150)
    {
      draw (self, room);
      g_assert_cmpfloat (find_row (self, "activity")->height, >=, 4 * self->layout->line_height);
      for (guint i = 1; i < self->layout->rows->len; i++)
        {
          const TsRow *row = ts_row_layout_at (self->layout, i);

          g_assert_cmpfloat (row->height, <, find_row (self, "activity")->height);
          if (ts_track_is_capability (row->track))
            g_assert_cmpfloat (row->y + row->height, <=, room);
        }
    }
}

/* These pairs meet in a capability's band or in a thread's row. */
static void
test_neighbours_differ_in_lightness (void)
{
  static const TsColourId pairs[][2] = {
    { TS_COLOUR_RUNNING, TS_COLOUR_GC_WORK },  { TS_COLOUR_RUNNING, TS_COLOUR_GC_WAIT },
    { TS_COLOUR_RUNNING, TS_COLOUR_GC_SYNC },  { TS_COLOUR_RUNNING, TS_COLOUR_RUNNABLE },
    { TS_COLOUR_RUNNING, TS_COLOUR_IDLE },     { TS_COLOUR_GC_WORK, TS_COLOUR_GC_WAIT },
    { TS_COLOUR_GC_WORK, TS_COLOUR_GC_SYNC },  { TS_COLOUR_GC_WAIT, TS_COLOUR_RUNNABLE },
    { TS_COLOUR_GC_SYNC, TS_COLOUR_RUNNABLE }, { TS_COLOUR_RUNNABLE, TS_COLOUR_IDLE },
    { TS_COLOUR_GC_WAIT, TS_COLOUR_IDLE },     { TS_COLOUR_RUNNING, TS_COLOUR_BLOCKED_MVAR },
  };
  const TsTheme themes[] = { ts_theme_for_paper (TS_PALETTE_COLOUR),
                             ts_theme_new (TS_PALETTE_COLOUR, 0xffffffff, 0xff2d2d2d, 0xff15539e) };
  TsTheme grey = ts_theme_for_paper (TS_PALETTE_GREY);

  for (gsize i = 0; i < G_N_ELEMENTS (themes); i++)
    for (gsize k = 0; k < G_N_ELEMENTS (pairs); k++)
      g_assert_cmpint (abs ((int) (ts_theme_adapt (&grey, themes[i].of[pairs[k][0]]) & 0xff)
                            - (int) (ts_theme_adapt (&grey, themes[i].of[pairs[k][1]]) & 0xff)),
                       >=, 24);
}

int
main (int argc, char **argv)
{
  ts_test_init (&argc, &argv);
  g_test_add_func ("/graph-rows/dots-at-samples", test_dots_at_samples);
  g_test_add_func ("/graph-rows/line-between-samples", test_line_between_samples);
  g_test_add_func ("/graph-rows/dense-samples-are-a-line", test_dense_samples_are_a_line);
  g_test_add_func ("/graph-rows/axis-and-legend", test_axis_and_legend);
  g_test_add_func ("/graph-rows/flat-graph-collapses", test_flat_graph_collapses);
  g_test_add_data_func ("/graph-rows/capabilities-come-first/many", "ghc-9.0/caps64.eventlog",
                        test_capabilities_come_first);
  g_test_add_data_func ("/graph-rows/capabilities-come-first/heap-profile",
                        "ghc-9.0/heap-profile-type.eventlog", test_capabilities_come_first);
  g_test_add_func ("/graph-rows/neighbours-differ-in-lightness",
                   test_neighbours_differ_in_lightness);
  return g_test_run ();
}
