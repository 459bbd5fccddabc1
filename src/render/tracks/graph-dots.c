#include "render/tracks/graph-dots.h"

#include <glib/gi18n-lib.h>

#include "render/canvas/dots.h"

#define BIN_WIDTH 3 /* in pixels, as is the next */
#define DOT_SPACING 10
#define TINT 0.22

/* The samples within one bin of columns. */
typedef struct
{
  double x;
  double value;
  double lowest;
  double highest;
  gboolean is_edge; /* not a sample, but where the line to one leaves the view */
} Point;

typedef struct
{
  const TsGraph *graph;
  TsFrame *frame;
  guint cap;
  guint series;
  const double *values; /* of all series */
} Series;

static const TsArray *
samples_of (const TsGraph *graph, const TsView *view, guint cap, guint series, guint index)
{
  const TsLane *lane = &view->scope.snapshot->lanes[index];

  return cap == TS_NO_CAP || cap == lane->cap ? graph->get_samples (view, lane, series) : NULL;
}

TsRange
ts_graph_find_samples_around (const TsGraph *graph, const TsView *view, guint cap, guint series,
                              TsRange range)
{
  TsRange around = { TS_TIME_NONE, TS_TIME_NONE };

  for (guint i = 0; i < ts_snapshot_n_lanes (view->scope.snapshot); i++)
    {
      const TsArray *samples = samples_of (graph, view, cap, series, i);
      gsize first = samples != NULL ? ts_array_count_before (samples, range.start, 0) : 0;
      gsize end = samples != NULL ? ts_array_count_before (samples, range.end, first) : 0;

      if (first > 0)
        around.start = MAX (around.start, ts_array_time_at (samples, first - 1));
      if (samples != NULL && end < samples->length
          && (around.end == TS_TIME_NONE || ts_array_time_at (samples, end) < around.end))
        around.end = ts_array_time_at (samples, end);
    }
  return around;
}

/* Returns the column of @time, which is in view and not before @column. */
static guint
find_column (const TsFrame *frame, guint column, TsTime time)
{
  while (column + 1 < frame->n_columns && frame->edges[column + 1] <= time)
    column++;
  return column;
}

/* Returns the first and the last column of each bin that has a sample, as a range. The range of
 * any other bin is empty. */
static TsRange *
find_sampled_columns (const Series *self, guint bin_width)
{
  const TsFrame *frame = self->frame;
  TsRange *bins = g_new0 (TsRange, frame->n_columns / bin_width + 1);

  for (guint i = 0; i < ts_snapshot_n_lanes (frame->snapshot); i++)
    {
      const TsArray *samples = samples_of (self->graph, &frame->view, self->cap, self->series, i);
      gsize next = samples != NULL ? ts_array_count_before (samples, frame->edges[0], 0) : 0;

      for (guint column = 0; samples != NULL && next < samples->length;)
        {
          TsTime time = ts_array_time_at (samples, next);
          guint first;
          guint end;
          TsRange *bin;

          if (time >= frame->edges[frame->n_columns])
            break;
          first = column = find_column (frame, column, time);
          end = MIN (column - column % bin_width + bin_width, frame->n_columns);
          next = MAX (ts_array_count_before (samples, frame->edges[end], next), next + 1);
          column = find_column (frame, column, ts_array_time_at (samples, next - 1));
          bin = &bins[column / bin_width];
          *bin = (TsRange){ bin->end > 0 ? MIN (bin->start, first) : first,
                            MAX (bin->end, column + 1) };
        }
    }
  return bins;
}

/* A level is the highest in @columns, and a rate is their mean. */
static Point
read_columns (const Series *self, TsRange columns, double x)
{
  Point point = { x, .lowest = G_MAXDOUBLE };

  for (TsTime column = columns.start; column < columns.end; column++)
    {
      double value = self->values[column * self->graph->n_series + self->series];

      point.value += value / (double) ts_range_length (columns);
      point.lowest = MIN (point.lowest, value);
      point.highest = MAX (point.highest, value);
    }
  if (!ts_graph_is_rate (self->graph))
    point.value = point.highest;
  return point;
}

/* A rate belongs to the interval that ends with the sample at @time. */
static double
read_sample (const Series *self, TsTime time)
{
  TsTime start = ts_graph_is_rate (self->graph) ? MAX (time - 1, 0) : time;
  g_autoptr (TsFrame) frame =
      ts_frame_new_for_range (&self->frame->view, (TsRange){ start, start + 1 });
  double values[TS_GRAPH_MAX_SERIES] = { 0 };

  ts_graph_sample (self->graph, frame, self->cap, values);
  return values[self->series];
}

static void
add_samples (const Series *self, TsBox box, GArray *points)
{
  const TsFrame *frame = self->frame;
  double pitch = box.width / frame->n_columns;
  guint bin_width = (guint) MAX (1, round (BIN_WIDTH / pitch));
  g_autofree TsRange *bins = find_sampled_columns (self, bin_width);
  TsTime done = 0;

  for (guint i = 0; i * bin_width < frame->n_columns; i++)
    {
      TsRange columns = bins[i];
      Point point;

      if (columns.end == 0)
        continue;
      /* After a gap, the column of a sample mixes two intervals, and the one before it does not. */
      if (ts_graph_is_rate (self->graph))
        columns = columns.start - done > bin_width && ts_range_length (columns) == 1
                      ? (TsRange){ columns.start - 1, columns.start }
                      : (TsRange){ done, columns.end };
      point = read_columns (self, columns, box.x + ((double) bins[i].end - 0.5) * pitch);
      g_array_append_val (points, point);
      done = bins[i].end;
    }
}

/* Where the line from @from to @to crosses @x. */
static Point
cross_edge (const Series *self, Point from, Point to, double x)
{
  double share = ts_graph_is_rate (self->graph) ? 1 : (x - from.x) / (to.x - from.x);
  double value = from.value + share * (to.value - from.value);

  return (Point){ x, value, value, value, TRUE };
}

static Point
point_outside (const Series *self, TsTime time, TsBox box)
{
  TsRange view = self->frame->viewport->range;

  return (Point){ box.x
                      + box.width * (double) (time - view.start) / (double) ts_range_length (view),
                  read_sample (self, time) };
}

static GArray *
list_points (const Series *self, TsBox box)
{
  GArray *points = g_array_new (FALSE, FALSE, sizeof (Point));
  TsRange around = ts_graph_find_samples_around (self->graph, &self->frame->view, self->cap,
                                                 self->series, self->frame->viewport->range);
  gboolean has_before = around.start != TS_TIME_NONE;
  gboolean has_after = around.end != TS_TIME_NONE;
  Point before = has_before ? point_outside (self, around.start, box) : (Point){ 0 };
  Point after = has_after ? point_outside (self, around.end, box) : (Point){ 0 };
  Point first = after;
  Point last = before;

  add_samples (self, box, points);
  if (self->graph->series[self->series].is_discrete)
    return points;
  if (points->len > 0)
    {
      first = g_array_index (points, Point, 0);
      last = g_array_index (points, Point, points->len - 1);
    }
  else if (!has_before || !has_after)
    return points;
  before = has_before ? cross_edge (self, before, first, box.x) : before;
  after = has_after ? cross_edge (self, last, after, box.x + box.width) : after;
  g_array_prepend_vals (points, &before, has_before);
  return g_array_append_vals (points, &after, has_after);
}

typedef struct
{
  const GArray *points;
  TsBox box;
  double ceiling;
  TsLegendEntry look;
  const TsTheme *theme;
} Plot;

static const Point *
point_at (const Plot *plot, guint index)
{
  return &g_array_index (plot->points, Point, index);
}

static double
y_of (const Plot *plot, double value)
{
  return floor (plot->box.y + (plot->box.height - 1) * (1 - CLAMP (value / plot->ceiling, 0, 1)))
         + 0.5;
}

/* Whether the point at @index is too near the one before it for both to be dots. */
static gboolean
is_close (const Plot *plot, guint index)
{
  return index > 0 && index < plot->points->len && !point_at (plot, index)->is_edge
         && !point_at (plot, index - 1)->is_edge
         && point_at (plot, index)->x - point_at (plot, index - 1)->x < DOT_SPACING;
}

static TsPoint
place_of (const Plot *plot, guint index)
{
  return (TsPoint){ point_at (plot, index)->x, y_of (plot, point_at (plot, index)->value) };
}

/* Cairo is slow to stroke a line of many points, and at this size steps look the same. */
static void
build_steps (const GArray *line, TsColour colour, TsScene *scene)
{
  for (guint i = 1; i < line->len; i++)
    {
      TsPoint from = g_array_index (line, TsPoint, i - 1);
      TsPoint to = g_array_index (line, TsPoint, i);

      ts_scene_fill (scene, (TsBox){ from.x, from.y - 0.5, to.x - from.x, 1 }, colour);
      ts_scene_fill (scene, (TsBox){ to.x - 0.5, MIN (from.y, to.y), 1, fabs (to.y - from.y) },
                     colour);
    }
}

/* Joins the points from @first to just before @end, which are too close for dots. */
static void
build_close_points (const Plot *plot, guint first, guint end, TsScene *scene)
{
  g_autoptr (GArray) line = g_array_new (FALSE, FALSE, sizeof (TsPoint));
  TsColour tint = ts_colour_mix (plot->theme->of[TS_COLOUR_BACKGROUND], plot->look.colour, TINT);

  for (guint i = first; i < end; i++)
    {
      const Point *point = point_at (plot, i);
      TsPoint place = place_of (plot, i);
      double top = y_of (plot, point->highest);
      double left = i > first ? point[-1].x : point->x - 1;

      /* A level stretch needs only its ends. */
      if (line->len >= 2 && g_array_index (line, TsPoint, line->len - 1).y == place.y
          && g_array_index (line, TsPoint, line->len - 2).y == place.y)
        g_array_set_size (line, line->len - 1);
      g_array_append_val (line, place);
      if (plot->theme->palette != TS_PALETTE_BLACK_AND_WHITE)
        ts_scene_fill (
            scene, (TsBox){ left, top, point->x - left, y_of (plot, point->lowest) - top }, tint);
    }
  if (line->len > TS_FEW_THIN_BOXES && plot->look.style == 0)
    build_steps (line, plot->look.colour, scene);
  else
    ts_scene_line (scene, (TsPoint *) line->data, line->len,
                   ts_dots_pen (plot->look.colour, plot->look.style));
}

/* Capabilities take their samples a moment apart, so a narrow cluster of points gets one dot. */
static void
build_points (const Plot *plot, gboolean is_rate, TsScene *scene)
{
  gboolean had_dot = FALSE;

  for (guint first = 0, end = 1; first < plot->points->len; first = end++)
    {
      gboolean has_dot;

      while (is_close (plot, end))
        end++;
      has_dot = !point_at (plot, first)->is_edge
                && point_at (plot, end - 1)->x - point_at (plot, first)->x < DOT_SPACING;
      if (first > 0)
        ts_dots_build_link ((TsLink){ place_of (plot, first - 1), place_of (plot, first), had_dot,
                                      has_dot, is_rate },
                            ts_dots_pen (plot->look.colour, plot->look.style), plot->theme, scene);
      if (end - first > 1)
        build_close_points (plot, first, end, scene);
      if (has_dot)
        ts_dots_build_dot (place_of (plot, first), plot->look.colour, scene);
      had_dot = has_dot && end - first == 1;
    }
}

double
ts_graph_build_dots (const TsGraph *graph, guint cap, TsFrame *frame, TsBox box, TsScene *scene)
{
  g_autofree double *values = g_new0 (double, frame->n_columns * graph->n_series);
  TsRange unknown = { ts_graph_sample (graph, frame, cap, values), TS_TIME_MAX };
  GArray *points[TS_GRAPH_MAX_SERIES];
  double highest = graph->least_ceiling;
  double ceiling;

  for (guint series = 0; series < graph->n_series; series++)
    {
      points[series] = list_points (&(Series){ graph, frame, cap, series, values }, box);
      for (guint i = 0; i < points[series]->len; i++)
        highest = MAX (highest, g_array_index (points[series], Point, i).value);
    }
  ceiling = ts_graph_shared_ceiling (graph, cap, frame, highest);
  ts_scene_hatch (scene, ts_viewport_box (frame->viewport, unknown, box),
                  frame->colours[TS_COLOUR_UNKNOWN]);
  for (guint series = graph->n_series; series-- > 0;)
    {
      Plot plot = { points[series], box, ceiling,
                    ts_graph_dots_legend_entry (graph, series, frame->view.theme),
                    frame->view.theme };

      if (!graph->series[series].is_discrete)
        build_points (&plot, ts_graph_is_rate (graph), scene);
      else
        for (guint i = 0; i < plot.points->len; i++)
          ts_dots_build_dot (place_of (&plot, i), plot.look.colour, scene);
      g_array_unref (points[series]);
    }
  return ceiling;
}

/* Without colour, the lines differ in their dashes. */
TsLegendEntry
ts_graph_dots_legend_entry (const TsGraph *graph, guint series, const TsTheme *theme)
{
  return (TsLegendEntry){ _ (graph->series[series].title),
                          ts_theme_line_colour (theme, graph->series[series].colour_id),
                          TS_SWATCH_SAMPLES,
                          theme->palette == TS_PALETTE_COLOUR ? 0 : graph->first_dashes + series };
}
