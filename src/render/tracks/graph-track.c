#include "render/tracks/graph-track.h"

#include <glib/gi18n-lib.h>

#include "render/canvas/time-axis.h"
#include "render/timeline/legend.h"
#include "render/timeline/navigation.h"
#include "render/tracks/graph-dots.h"

#define MARGIN 6
#define LINES_WITH_HEADER 4
#define SURVEY_COLUMNS 200
#define FLAT 0.01 /* a series that varies by less than this share is flat */

/* The columns of @frame that a series is known in, as a range of their numbers. */
static TsRange
find_known_columns (const TsTrack *track, const TsFrame *frame, guint series)
{
  const TsGraph *graph = track->data;
  TsRange columns = { 0, frame->n_columns };
  TsTime first;
  TsTime last;

  if (!ts_graph_is_sampled (graph, frame->snapshot))
    return columns;
  first =
      ts_graph_find_samples_around (graph, &frame->view, track->cap, series, (TsRange){ 0 }).end;
  last = ts_graph_find_samples_around (graph, &frame->view, track->cap, series,
                                       (TsRange){ TS_TIME_MAX, TS_TIME_MAX })
             .start;
  if (first == TS_TIME_NONE)
    return (TsRange){ 0 };
  /* A rate is known from the start until its last sample, and a level from its first sample on. */
  while (!ts_graph_is_rate (graph) && columns.start < columns.end
         && frame->edges[columns.start + 1] <= first)
    columns.start++;
  while (columns.start < columns.end
         && frame->edges[columns.end - !ts_graph_is_rate (graph)] > last)
    columns.end--;
  return columns;
}

/* Whether every series is flat in @frame. If so, @highest has the value of each, or -1 for none. */
static gboolean
is_flat (const TsTrack *track, TsFrame *frame, double highest[TS_GRAPH_MAX_SERIES])
{
  const TsGraph *graph = track->data;
  g_autofree double *values = g_new0 (double, frame->n_columns * graph->n_series);

  if (ts_graph_sample (graph, frame, track->cap, values) == 0)
    return FALSE;
  for (guint series = 0; series < graph->n_series; series++)
    {
      TsRange columns = find_known_columns (track, frame, series);
      double lowest = G_MAXDOUBLE;

      highest[series] = -1;
      for (TsTime i = columns.start; i < columns.end; i++)
        {
          lowest = MIN (lowest, values[i * graph->n_series + series]);
          highest[series] = MAX (highest[series], values[i * graph->n_series + series]);
        }
      if (highest[series] > 0 && lowest < (1 - FLAT) * highest[series])
        return FALSE;
    }
  return TRUE;
}

/* Returns the line that stands for a flat graph, or NULL. The whole log must be flat as well as
 * the view, so that rows hold still during a pan. Compared runs keep rows of one height. */
static char *
describe_if_flat (TsTrack *track, TsFrame *frame)
{
  const TsGraph *graph = track->data;
  TsView view = frame->view;
  g_autoptr (TsFrame) whole = NULL;
  double highest[TS_GRAPH_MAX_SERIES];
  GString *text;

  view.viewport = (TsViewport){ ts_snapshot_whole_view (frame->snapshot), 0, SURVEY_COLUMNS, 1 };
  if (track->varies || track->height > 0 || view.scales != NULL || graph->is_up_to_caps
      || frame->snapshot->state == TS_TRACE_LOADING || !is_flat (track, frame, highest))
    return NULL;
  whole = ts_frame_new (&view);
  track->varies = !is_flat (track, whole, highest);
  if (track->varies)
    return NULL;
  text = g_string_new (NULL);
  for (guint series = graph->n_series; series-- > 0;)
    if (highest[series] >= 0)
      g_string_append_printf (text, "%s%s: %s", text->len > 0 ? " · " : "",
                              _ (graph->series[series].title),
                              ts_graph_format (graph, highest[series]).text);
  g_string_append (text, text->len == 0                                 ? _ ("No samples")
                         : ts_graph_is_sampled (graph, frame->snapshot) ? _ (" (in every sample)")
                                                                        : _ (" (throughout)"));
  return g_string_free (text, FALSE);
}

/* Draws the legend under the title if there is room, and returns whether there was. */
static gboolean
build_gutter_legend (const GArray *legend, const TsFrame *frame, TsBox box, TsScene *scene)
{
  double pitch = frame->line_height - 1;
  double room = box.x - 3 * MARGIN - ts_fonts_width (frame->view.fonts, "0");

  if (box.height < (legend->len + 1) * pitch)
    return FALSE;
  for (guint i = 0; i < legend->len; i++)
    if (ts_legend_entry_width (&g_array_index (legend, TsLegendEntry, i), frame->view.fonts) > room)
      return FALSE;
  for (guint i = 0; i < legend->len; i++)
    ts_legend_build_entry (&g_array_index (legend, TsLegendEntry, legend->len - 1 - i),
                           frame->view.fonts, frame->colours[TS_COLOUR_FAINT_TEXT],
                           (TsBox){ MARGIN, box.y + (i + 1) * pitch, room }, scene);
  return TRUE;
}

/* Draws the legend, and returns what is left of @box for the plot. A line at the top is given up
 * if the legend does not fit in the gutter, or if the title leaves no room for the axis. */
static TsBox
build_legend (TsTrack *track, const TsFrame *frame, TsBox box, TsScene *scene)
{
  const TsGraph *graph = track->data;
  g_autoptr (GArray) legend = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry));
  TsBox header = { box.x + 2, box.y, box.width - 2, frame->line_height };
  double widest_value = ts_fonts_width (frame->view.fonts, ts_graph_format (graph, 800e6).text);
  gboolean is_crowded =
      ts_fonts_width (frame->view.fonts, track->title) + widest_value + 2 * MARGIN > box.x;

  /* This must not depend on the height, or the row would grow and shrink by turns. */
  track->n_lines = is_crowded || graph->n_series > 2 ? LINES_WITH_HEADER : 0;
  if (graph->n_series > 1)
    track->class->list_legend (track, frame->view.theme, legend);
  track->shows_legend =
      legend->len == 0 || (!is_crowded && build_gutter_legend (legend, frame, box, scene));
  if ((track->shows_legend && !is_crowded) || box.height < 2 * frame->line_height)
    return box;
  track->shows_legend = ts_legend_build (legend, frame->view.fonts,
                                         frame->colours[TS_COLOUR_FAINT_TEXT], header, scene)
                        <= header.height;
  return (TsBox){ box.x, box.y + header.height, box.width, box.height - header.height };
}

static void
build_companion (const TsGraph *graph, TsFrame *frame, double top_of_row, TsBox box, TsScene *scene)
{
  double ceiling = ts_graph_build_dots (graph, TS_NO_CAP, frame, box, scene);
  g_autofree char *top =
      g_strdup_printf (_ ("%s: 0 to %s"), _ (graph->title), ts_graph_format (graph, ceiling).text);
  double width = ts_fonts_width (frame->view.fonts, top) + 2 * MARGIN;

  if (ceiling > graph->least_ceiling && width < box.width / 4)
    ts_frame_label (frame, scene,
                    (TsBox){ box.x + box.width - width, top_of_row, width, frame->line_height },
                    frame->colours[TS_COLOUR_FAINT_TEXT], top);
}

void
ts_graph_track_build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  const TsGraph *graph = track->data;
  g_autofree char *summary = describe_if_flat (track, frame);
  double top_of_row = box.y;
  double ceiling;

  track->is_collapsed = track->shows_legend = summary != NULL;
  if (summary != NULL)
    {
      ts_frame_label (frame, scene, box, frame->colours[TS_COLOUR_FAINT_TEXT], summary);
      return;
    }
  box = build_legend (track, frame, box, scene);
  if (ts_graph_is_sampled (graph, frame->snapshot))
    {
      /* A dot at either end of the axis stays within the row. */
      TsBox inner = { box.x, box.y + 2, box.width, MAX (box.height - 4, 1) };

      ts_scene_fill (scene, (TsBox){ box.x, inner.y + inner.height - 1, box.width, 1 },
                     frame->colours[TS_COLOUR_GRID]);
      if (graph->companion != NULL)
        build_companion (graph->companion, frame, top_of_row, inner, scene);
      ceiling = ts_graph_build_dots (graph, track->cap, frame, inner, scene);
    }
  else
    ceiling = ts_graph_build (graph, track->cap, frame, box, scene);
  ts_track_build_axis (frame, box, ts_graph_format (graph, ceiling).text, scene);
}

/* A level comes from its last sample, and a rate is the mean between two. */
static void
describe_sample (const TsGraph *graph, guint cap, const TsView *view, guint series, TsRange pixel,
                 double value, TsHit *found)
{
  const char *title = _ (graph->series[series].title);
  TsRange around =
      ts_graph_find_samples_around (graph, view, cap, series, (TsRange){ pixel.end, pixel.end });

  if (graph->series[series].is_discrete && around.start < pixel.start)
    return;
  if (around.start == TS_TIME_NONE)
    ts_hit_say (found, _ ("%s: not sampled yet"), title);
  else if (around.start >= pixel.start)
    ts_hit_say (found, "%s: %s", title, ts_graph_format (graph, value).text);
  else if (around.end == TS_TIME_NONE)
    ts_hit_say (found, _ ("%s: not sampled after %s"), title,
                ts_format_instant (around.start).text);
  else if (ts_graph_is_rate (graph))
    ts_hit_say (found, _ ("%s: %s, the mean of %s"), title, ts_graph_format (graph, value).text,
                ts_format_duration (ts_range_length (around)).text);
  else
    ts_hit_say (found, _ ("%s: %s, sampled %s earlier"), title, ts_graph_format (graph, value).text,
                ts_format_duration (pixel.start - around.start).text);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  const TsGraph *graph = track->data;
  TsRange pixel = ts_viewport_times (&view->viewport, x, x + 1);
  g_autoptr (TsFrame) frame = ts_frame_new_for_range (view, pixel);
  double values[TS_GRAPH_MAX_SERIES] = { 0 };
  TsTime known_until = ts_graph_sample (graph, frame, track->cap, values);

  ts_graph_say_when (found, track->title, pixel);
  for (guint series = graph->n_series; series-- > 0;)
    if (ts_graph_is_sampled (graph, frame->snapshot))
      describe_sample (graph, track->cap, view, series, pixel, values[series], found);
    else
      ts_hit_say (found, "%s: %s", _ (graph->series[series].title),
                  ts_graph_format (graph, values[series]).text);
  if (graph->companion != NULL)
    {
      double count = 0;

      ts_graph_sample (graph->companion, frame, TS_NO_CAP, &count);
      if (count > 0)
        describe_sample (graph->companion, TS_NO_CAP, view, 0, pixel, count, found);
    }
  ts_graph_say_if_incomplete (found, pixel, known_until);
}

static void
list_fills (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  const TsGraph *graph = track->data;

  for (guint series = 0; series < graph->n_series; series++)
    ts_legend_add (legend, graph->series[series].title, theme->of[graph->series[series].colour_id],
                   TS_SWATCH_FILL);
}

void
ts_graph_track_list_dots (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  const TsGraph *graph = track->data;

  for (guint series = 0; series < graph->n_series; series++)
    ts_legend_add_entry (legend, ts_graph_dots_legend_entry (graph, series, theme));
  if (graph->companion != NULL)
    ts_legend_add_entry (legend, ts_graph_dots_legend_entry (graph->companion, 0, theme));
}

const TsTrackClass ts_graph_track = {
  { 2.3, 3.4, 5.5 }, ts_graph_track_build, hit, list_fills, .shares_scales = TRUE
};

const TsTrackClass ts_sampled_graph_track = {
  { 3.1, 3.6, 5.5 }, ts_graph_track_build, hit, ts_graph_track_list_dots, .shares_scales = TRUE
};
