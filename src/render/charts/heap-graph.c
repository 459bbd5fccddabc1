/* Draws a heap profile. A band is one thing that the profile measures, such as a closure type. A
 * layer is what is drawn: one of the largest bands, or all the others together.
 *
 * plot_new () first finds the top of every layer, in bytes, in every pixel column. A column that
 * contains censuses shows the fullest of them, and any other interpolates between its two
 * neighbours. Those tops then give the scene's band, the places where names fit, and the
 * tooltips. Shares and lines rescale them first. */
#include "render/charts/heap-graph.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "render/canvas/curve.h"
#include "render/canvas/pattern.h"
#include "render/canvas/time-axis.h"

#define MARK_HEIGHT 3
#define MARK_SPACING 4 /* closer census marks would merge into a line */
#define LONE_REACH 8   /* half the width of a log's only census */
#define AXIS_WIDTH 56  /* names keep this far from the left, where the axis is */
#define NAME_WIDTH 260
#define NAME_STEP 6
#define LETTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_'"
#define FADE 0.7
#define LINE_INK 0.2   /* a pale fill is too faint as a line */
#define N_DENSITIES 13 /* the densities at which textures can be told apart */

/* The graph at the resolution of the screen. */
typedef struct
{
  TsBox box;
  guint n_columns;
  guint n_layers;
  guint first_column; /* the columns that lie among the censuses */
  guint end_column;
  double *tops;   /* by column and then layer */
  double ceiling; /* the value at the top of the box: bytes, or 1 for shares and lines */
} Plot;

/* If the marked band has no layer of its own, it is taken out of "other" and drawn as an extra
 * layer just under that. */
static gboolean
has_extra_layer (const TsHeapGraph *graph)
{
  return graph->marked != TS_NO_BAND && graph->stack->heap->bands[graph->marked].n_samples > 0
         && ts_heap_stack_find (graph->stack, graph->marked) < 0;
}

guint
ts_heap_graph_n_layers (const TsHeapGraph *graph)
{
  return graph->stack->layers->n_layers + has_extra_layer (graph);
}

guint
ts_heap_graph_band (const TsHeapGraph *graph, guint layer)
{
  const TsHeapLayers *layers = graph->stack->layers;

  if (layer + 1 == layers->n_layers && has_extra_layer (graph))
    return graph->marked;
  return layers->bands[MIN (layer, layers->n_layers - 1)];
}

/* Colours of similar lightness would get the same grey, so without colour the layers cycle through
 * the densities instead. In black and white they also get slanting textures, which no other track
 * uses. */
TsColour
ts_heap_graph_fill (const TsTheme *theme, TsColour colour, guint layer)
{
  guint density = 2 + (10 + 5 * layer) % N_DENSITIES;

  if (theme->palette == TS_PALETTE_COLOUR)
    return colour;
  if (theme->palette == TS_PALETTE_GREY)
    return ts_pattern_grey (theme, TS_TEXTURE_DOTS, density);
  return ts_pattern_grey (theme, layer % 2 == 0 ? TS_TEXTURE_FALLING : TS_TEXTURE_RISING, density);
}

TsLegendEntry
ts_heap_graph_legend_entry (const TsHeapGraph *graph, guint layer)
{
  const TsTheme *theme = graph->view->theme;
  guint band = ts_heap_graph_band (graph, layer);
  int own = ts_heap_stack_find (graph->stack, band);
  gboolean is_line = graph->look.style == TS_HEAP_LINES;
  gboolean has_colour = theme->palette == TS_PALETTE_COLOUR;
  TsLegendEntry entry = { NULL, theme->of[TS_COLOUR_TEXT],
                          is_line ? TS_SWATCH_CURVE : TS_SWATCH_FILL };

  if (own < 0)
    {
      entry.title = graph->stack->heap->bands[band].name;
      return entry;
    }
  entry.title = ts_heap_layers_name (graph->stack->layers, own);
  if (!is_line)
    entry.colour = ts_heap_graph_fill (theme, graph->stack->colours[own], (guint) own);
  else if (has_colour)
    entry.colour = ts_colour_mix (graph->stack->colours[own], entry.colour, LINE_INK);
  else
    entry.style = (guint) own % TS_CURVE_STYLES;
  if (graph->marked != TS_NO_BAND && band != graph->marked)
    entry.colour = ts_colour_mix (entry.colour, theme->of[TS_COLOUR_BACKGROUND], FADE);
  return entry;
}

static void
add_census (const TsHeapGraph *graph, guint census, double weight, double *tops)
{
  guint last = graph->stack->layers->n_layers - 1;
  const gint64 *bytes = ts_heap_layers_tops (graph->stack->layers, census);

  for (guint layer = 0; layer < last; layer++)
    tops[layer] += weight * (double) bytes[layer];
  if (has_extra_layer (graph))
    {
      gint64 own = ts_heap_band_bytes_at (&graph->stack->heap->bands[graph->marked], census);

      tops[last] += weight * ((double) own + (last > 0 ? (double) bytes[last - 1] : 0));
    }
  tops[ts_heap_graph_n_layers (graph) - 1] += weight * (double) bytes[last];
}

/* Adds to @tops what the column of @range shows. Returns the census nearest to that, or -1. */
static int
read_column (const TsHeapGraph *graph, TsRange range, double *tops)
{
  const TsHeap *heap = graph->stack->heap;
  const TsViewport *viewport = &graph->view->viewport;
  TsCensusRange in_range = ts_heap_censuses_in (heap, range);
  const TsCensus *next = &heap->censuses[in_range.end];
  double share;

  if (heap->n_censuses == 1)
    {
      double distance =
          ts_viewport_x (viewport, heap->censuses->time) - ts_viewport_x (viewport, range.start);

      if (fabs (distance) <= LONE_REACH
          && ts_range_contains (viewport->range, heap->censuses->time))
        in_range = (TsCensusRange){ 0, 1 };
    }
  if (in_range.first < in_range.end)
    {
      guint census = ts_heap_stack_fullest (graph->stack, in_range);

      add_census (graph, census, 1, tops);
      return (int) census;
    }
  if (in_range.end == 0 || in_range.end == heap->n_censuses)
    return -1;
  share = ((double) (range.start - next[-1].time) + (double) ts_range_length (range) / 2)
          / (double) (next->time - next[-1].time);
  add_census (graph, in_range.end - 1, 1 - share, tops);
  add_census (graph, in_range.end, share, tops);
  return (int) in_range.end - (share < 0.5);
}

static void
scale_to_totals (Plot *plot)
{
  for (gsize column = plot->first_column; column < plot->end_column; column++)
    {
      double *tops = plot->tops + column * plot->n_layers;

      for (guint layer = 0; layer < plot->n_layers && tops[plot->n_layers - 1] > 0; layer++)
        tops[layer] /= tops[plot->n_layers - 1];
    }
}

/* Each layer then stands on the foot of the graph, and not on the one below. */
static void
scale_to_peaks (Plot *plot)
{
  gsize end = (gsize) plot->n_columns * plot->n_layers;

  for (guint layer = plot->n_layers; layer-- > 0;)
    {
      double peak = 1;

      for (gsize i = layer; i < end; i += plot->n_layers)
        {
          /* Without rounding, a level line could flicker between two rows of pixels. */
          plot->tops[i] = round (plot->tops[i] - (layer > 0 ? plot->tops[i - 1] : 0));
          peak = MAX (peak, plot->tops[i]);
        }
      for (gsize i = layer; i < end; i += plot->n_layers)
        plot->tops[i] /= peak;
    }
}

static Plot
plot_new (const TsHeapGraph *graph, const TsTime *edges)
{
  Plot plot = { graph->box, ts_viewport_n_columns (&graph->view->viewport),
                ts_heap_graph_n_layers (graph) };

  plot.box.height = MAX (1, plot.box.height - MARK_HEIGHT);
  plot.tops = g_new0 (double, (gsize) plot.n_columns *plot.n_layers);
  for (gsize column = 0; column < plot.n_columns; column++)
    {
      double *tops = plot.tops + column * plot.n_layers;

      if (read_column (graph, (TsRange){ edges[column], edges[column + 1] }, tops) < 0)
        continue;
      if (plot.end_column == 0)
        plot.first_column = column;
      plot.end_column = column + 1;
      plot.ceiling = MAX (plot.ceiling, tops[plot.n_layers - 1]);
    }
  if (graph->look.style == TS_HEAP_SHARES)
    scale_to_totals (&plot);
  else if (graph->look.style == TS_HEAP_LINES)
    scale_to_peaks (&plot);
  if (graph->look.style != TS_HEAP_STACKED)
    plot.ceiling = 1;
  else if (graph->look.ceiling > 0)
    plot.ceiling = graph->look.ceiling;
  else
    plot.ceiling = ts_shared_scales_ceiling (graph->view->scales, "heap-profile", "",
                                             ts_axis_round_up (plot.ceiling));
  return plot;
}

/* @x is from the plot's left. */
static guint
column_at (const Plot *plot, double x)
{
  return (guint) CLAMP (x / plot->box.width * plot->n_columns, 0, plot->n_columns - 1);
}

/* The share of the plot's height that lies under @layer. */
static double
foot_of (const Plot *plot, gsize column, guint layer)
{
  return layer > 0 ? MIN (1, plot->tops[column * plot->n_layers + layer - 1] / plot->ceiling) : 0;
}

static void
build_layers (const TsHeapGraph *graph, const Plot *plot, TsScene *scene)
{
  TsColour colours[TS_MOST_LAYERS];
  float *shares;

  for (guint layer = 0; layer < plot->n_layers; layer++)
    colours[layer] = ts_heap_graph_legend_entry (graph, layer).colour;
  shares = ts_scene_band (scene, plot->box, plot->n_columns, colours, plot->n_layers);
  for (guint column = 0; column < plot->n_columns; column++)
    for (guint layer = 0; layer < plot->n_layers; layer++)
      *shares++ = (float) (foot_of (plot, column, layer + 1) - foot_of (plot, column, layer));
}

static void
build_line (const TsHeapGraph *graph, const Plot *plot, guint layer, TsScene *scene)
{
  TsLegendEntry entry = ts_heap_graph_legend_entry (graph, layer);
  guint n = plot->end_column - plot->first_column;
  double column_width = plot->box.width / plot->n_columns;
  g_autofree double *shares = g_new (double, n);
  TsBox box = plot->box;

  box.x += column_width * plot->first_column;
  box.width = column_width * n;
  for (gsize i = 0; i < n; i++)
    shares[i] = plot->tops[(plot->first_column + i) * plot->n_layers + layer];
  ts_curve_build (shares, n, box, entry.colour, entry.style, scene);
}

/* The largest bands are drawn over the smaller, and the marked one over all. */
static void
build_lines (const TsHeapGraph *graph, const Plot *plot, TsScene *scene)
{
  for (guint layer = plot->n_layers; layer-- > 0;)
    if (ts_heap_graph_band (graph, layer) != graph->marked)
      build_line (graph, plot, layer, scene);
  for (guint layer = 0; layer < plot->n_layers; layer++)
    if (ts_heap_graph_band (graph, layer) == graph->marked)
      build_line (graph, plot, layer, scene);
}

/* Returns the tallest box at @x, of that @width, that fits within @layer. The search stops once the
 * box is lower than @least. */
static TsBox
room_in_layer (const Plot *plot, guint layer, double x, double width, double least)
{
  guint last = column_at (plot, x + width);
  double low = 0;
  double high = 1;

  for (guint i = column_at (plot, x); i <= last && (high - low) * plot->box.height >= least; i++)
    {
      low = MAX (low, foot_of (plot, i, layer));
      high = MIN (high, foot_of (plot, i, layer + 1));
    }
  return (TsBox){ plot->box.x + x, plot->box.y + (1 - high) * plot->box.height, width,
                  (high - low) * plot->box.height };
}

const char *
ts_heap_name_within (const char *name, TsFonts *fonts, double width)
{
  const char *colon = name + strspn (name, LETTERS "-.");

  if (*colon != ':' || !g_ascii_isupper (colon[1]) || ts_fonts_width (fonts, name) <= width)
    return name;
  name = colon + 1;
  if (ts_fonts_width (fonts, name) <= width)
    return name;
  for (const char *dot;
       g_ascii_isupper (*name) && *(dot = name + strspn (name, LETTERS)) == '.' && dot[1] != '\0';)
    name = dot + 1;
  return name;
}

/* Draws a layer's name where the layer is thickest: whole if possible, or else shortened. */
static void
build_name (const Plot *plot, const TsFrame *frame, guint layer, TsLegendEntry entry,
            TsScene *scene)
{
  double whole = MIN (ts_fonts_width (frame->view.fonts, entry.title), NAME_WIDTH) + 8;
  double least = frame->line_height - 2;
  TsBox best = { 0 };

  for (int part = 1; best.height < least && (part == 1 || whole / part > AXIS_WIDTH); part++)
    for (int x = AXIS_WIDTH; x + whole / part <= plot->box.width; x += NAME_STEP)
      {
        TsBox room = room_in_layer (plot, layer, x, whole / part, MAX (best.height, least));

        if (room.height >= MAX (best.height + 0.5, least))
          best = room;
      }
  ts_frame_label_fill (frame, scene, best, entry.colour,
                       ts_heap_name_within (entry.title, frame->view.fonts, best.width - 6));
}

static void
build_marks (const TsHeap *heap, const Plot *plot, const TsFrame *frame, TsScene *scene)
{
  TsCensusRange in_range = ts_heap_censuses_in (heap, frame->viewport->range);

  if (in_range.end - in_range.first > plot->box.width / MARK_SPACING)
    return;
  for (guint i = in_range.first; i < in_range.end; i++)
    {
      double x = floor (ts_viewport_x (frame->viewport, heap->censuses[i].time));

      ts_scene_fill (scene, (TsBox){ x, plot->box.y + plot->box.height, 1, MARK_HEIGHT },
                     frame->colours[TS_COLOUR_FAINT_TEXT]);
    }
}

/* Returns how many values the axis shows: one at the top and, if there is room, one half way up. */
static guint
count_levels (const Plot *plot, const TsFrame *frame)
{
  return plot->box.height >= 4 * frame->line_height ? 2 : 1;
}

static TsBox
level_line (const Plot *plot, guint level)
{
  return (TsBox){ plot->box.x, round (plot->box.y + plot->box.height * level / 2), plot->box.width,
                  1 };
}

void
ts_heap_graph_build (const TsHeapGraph *graph, const TsFrame *frame, TsScene *scene)
{
  gboolean has_lines = graph->look.style == TS_HEAP_LINES;
  gboolean has_bytes = graph->look.style == TS_HEAP_STACKED;
  Plot plot;

  if (graph->stack->layers->n_layers == 0)
    return;
  plot = plot_new (graph, frame->edges);
  for (guint level = 0; level < count_levels (&plot, frame); level++)
    ts_scene_fill (scene, level_line (&plot, level), frame->colours[TS_COLOUR_GRID]);
  (has_lines ? build_lines : build_layers) (graph, &plot, scene);
  build_marks (graph->stack->heap, &plot, frame, scene);
  for (guint layer = 0; layer < plot.n_layers && !has_lines; layer++)
    build_name (&plot, frame, layer, ts_heap_graph_legend_entry (graph, layer), scene);
  for (guint level = 0; (plot.ceiling > 1 || !has_bytes) && level < count_levels (&plot, frame);
       level++)
    ts_track_label_axis (
        frame, level_line (&plot, level),
        (has_bytes ? ts_format_bytes : ts_format_share) (plot.ceiling / (level + 1)).text, scene);
  g_free (plot.tops);
}

double
ts_heap_graph_bytes_at (const TsHeapGraph *graph, guint census, guint layer)
{
  double tops[TS_MOST_LAYERS + 1] = { 0 };

  add_census (graph, census, 1, tops + 1);
  return tops[layer + 1] - tops[layer];
}

static void
describe_layer (const TsHeapGraph *graph, guint census, guint layer, TsHit *hit)
{
  const TsHeap *heap = graph->stack->heap;
  guint band = ts_heap_graph_band (graph, layer);
  double bytes = ts_heap_graph_bytes_at (graph, census, layer);

  ts_hit_say (hit, "%s", ts_heap_graph_legend_entry (graph, layer).title);
  ts_hit_say (hit, _ ("%s, %s of %s"), ts_format_bytes (bytes).text,
              ts_format_share (bytes / (double) MAX (heap->censuses[census].bytes, 1)).text,
              ts_format_bytes ((double) heap->censuses[census].bytes).text);
  if (band != TS_OTHER_BANDS && *heap->bands[band].location != '\0')
    ts_hit_say (hit, "%s", heap->bands[band].location);
}

/* The layer at that @height, from 0 to 1, or the number of layers if there is none. */
static guint
find_layer (const TsHeapGraph *graph, const Plot *plot, gsize column, double height)
{
  const double *tops = plot->tops + column * plot->n_layers;
  guint found = 0;

  if (graph->look.style != TS_HEAP_LINES)
    while (found < plot->n_layers && tops[found] <= height * plot->ceiling)
      found++;
  else
    for (guint layer = 1; layer < plot->n_layers; layer++)
      if (fabs (tops[layer] - height) < fabs (tops[found] - height))
        found = layer;
  return found;
}

guint
ts_heap_graph_hit (const TsHeapGraph *graph, double x, double y, TsHit *hit)
{
  g_autofree TsTime *edges = ts_viewport_edges (&graph->view->viewport);
  const TsCensus *censuses = graph->stack->heap->censuses;
  double tops[TS_MOST_LAYERS] = { 0 };
  guint layer;
  guint column;
  int census;
  Plot plot;

  if (graph->stack->layers->n_layers == 0)
    return TS_NO_BAND;
  plot = plot_new (graph, edges);
  column = column_at (&plot, x - plot.box.x);
  layer = find_layer (graph, &plot, column, MAX (0, 1 - (y - plot.box.y) / plot.box.height));
  g_clear_pointer (&plot.tops, g_free);
  census = read_column (graph, (TsRange){ edges[column], edges[column + 1] }, tops);
  if (census < 0)
    return TS_NO_BAND;
  /* Between two censuses, the nearer one may lack the band that is pointed at. Describe the other
   * one then. */
  if (layer < plot.n_layers && tops[layer] > (layer > 0 ? tops[layer - 1] : 0)
      && ts_heap_graph_bytes_at (graph, census, layer) <= 0)
    census += censuses[census].time < edges[column] ? 1 : -1;
  if (layer < plot.n_layers)
    describe_layer (graph, census, layer, hit);
  else
    ts_hit_say (hit, _ ("All bands: %s"), ts_format_bytes ((double) censuses[census].bytes).text);
  hit->range = (TsRange){ censuses[census].time, censuses[census].time };
  ts_hit_say (hit, _ ("Census at %s"), ts_format_instant (hit->range.start).text);
  return layer < plot.n_layers ? ts_heap_graph_band (graph, layer) : TS_NO_BAND;
}
