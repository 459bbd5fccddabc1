#include "render/tracks/span-latency.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "render/timeline/layers.h"

#define PALEST 0.65 /* a lone slow span must still catch the eye */
#define ENOUGH_SPANS 40
#define TICK_HEIGHT 3
#define REACH_BINS 2 /* a lone cell is a small target */
#define MAX_COMPARED 4096
#define MAX_EXPONENT 18

/* The cells of one frame. Its bounds are logarithms of nanoseconds. */
typedef struct
{
  const TsSpanLengths *lengths;
  const TsViewport *viewport;
  TsBox box;
  guint deepest;
  double low;
  double high;
  guint n_bins;
} Grid;

typedef struct
{
  guint32 count;
  guint32 most; /* of one group */
  guint8 group;
} Cell;

guint
ts_span_latency_deepest (const TsSpanLengths *lengths, TsRange range)
{
  guint deepest = 0;

  while (deepest < TS_N_SPAN_DEPTHS - 1
         && ts_span_lengths_count_starts (lengths, range, deepest) < ENOUGH_SPANS)
    deepest++;
  return deepest;
}

/* The axis is that of the whole log, so it holds still, and has at least two powers of ten. */
static Grid
grid_of (const TsSpanLengths *lengths, const TsView *view, TsBox box)
{
  guint deepest = ts_span_latency_deepest (lengths, view->viewport.range);
  guint lowest = lengths->n_levels - 1;
  guint highest = 0;
  double low;
  double high;

  for (guint i = 0; i < lengths->series->len; i++)
    {
      const TsSpanSeries *series = &g_array_index (lengths->series, TsSpanSeries, i);

      if (series->depth > deepest || series->level == lengths->n_levels)
        continue;
      lowest = MIN (lowest, series->level);
      highest = MAX (highest, series->level);
    }
  low = floor (ts_span_lengths_exponent (lengths, MIN (lowest, highest)));
  high = MAX (ts_span_lengths_exponent (lengths, highest + 1), low + 1);
  low = MAX_EXPONENT - ts_shared_scales_ceiling (view->scales, "spans", "low", MAX_EXPONENT - low);
  high = ts_shared_scales_ceiling (view->scales, "spans", "high", high);
  return (Grid){
    lengths, &view->viewport, box, deepest, low, high, (guint) MAX (box.width / TS_BIN_WIDTH, 1)
  };
}

static double
y_of (const Grid *grid, double exponent)
{
  return round (grid->box.y
                + grid->box.height * (grid->high - exponent) / (grid->high - grid->low));
}

/* Unmatched messages have no length, and are ticks at the foot. */
static TsBox
box_of_level (const Grid *grid, guint level)
{
  TsBox box = grid->box;
  double top = y_of (grid, ts_span_lengths_exponent (grid->lengths, level + 1));
  double bottom = y_of (grid, ts_span_lengths_exponent (grid->lengths, level));

  if (level == grid->lengths->n_levels)
    return (TsBox){ box.x, box.y + box.height - TICK_HEIGHT, box.width, TICK_HEIGHT };
  return (TsBox){ box.x, MAX (top, box.y), box.width, MAX (bottom - MAX (top, box.y), 1) };
}

static TsTime
start_of_bin (const Grid *grid, guint bin)
{
  TsRange range = grid->viewport->range;

  return bin == grid->n_bins
             ? range.end
             : ts_viewport_time (grid->viewport,
                                 grid->box.x + grid->box.width * bin / grid->n_bins);
}

/* Returns the count of the fullest cell. */
static guint32
count_cells (const Grid *grid, Cell *cells)
{
  g_autofree TsTime *edges = g_new (TsTime, grid->n_bins + 1);
  guint32 fullest = 0;

  for (guint bin = 0; bin <= grid->n_bins; bin++)
    edges[bin] = start_of_bin (grid, bin);
  for (guint i = 0; i < grid->lengths->series->len; i++)
    {
      const TsSpanSeries *series = &g_array_index (grid->lengths->series, TsSpanSeries, i);
      guint32 before = ts_span_series_count_before (series, grid->viewport->range.start, 0);

      if (series->depth > grid->deepest)
        continue;
      for (guint bin = 0; bin < grid->n_bins && before < series->count; bin++)
        {
          Cell *cell = &cells[series->level * grid->n_bins + bin];
          guint32 count = ts_span_series_count_before (series, edges[bin + 1], before) - before;

          if (count > cell->most)
            *cell = (Cell){ cell->count, count, series->group };
          cell->count += count;
          before += count;
          fullest = MAX (fullest, cell->count);
        }
    }
  return fullest;
}

static void
build_axis (const Grid *grid, const TsFrame *frame, TsScene *scene)
{
  TsBox box = grid->box;
  /* A label at either end is pushed inwards, by up to half a line. */
  int step = (int) ceil (1.3 * frame->line_height * (grid->high - grid->low) / box.height);

  for (int exponent = (int) MIN (grid->high, MAX_EXPONENT); exponent >= grid->low; exponent -= step)
    {
      TsTime length = (TsTime) pow (10, exponent);
      double y = MIN (y_of (grid, exponent), box.y + box.height - 1);
      double top =
          CLAMP (y - frame->line_height / 2, box.y, box.y + box.height - frame->line_height);

      ts_scene_fill (scene, (TsBox){ box.x - 3, y, box.width + 3, 1 },
                     frame->colours[TS_COLOUR_GRID]);
      ts_frame_label_gutter_end (frame, scene, (TsBox){ box.x, top, box.width, frame->line_height },
                                 ts_format_time_in (length, length, length).text);
    }
}

static void
build_level (const Grid *grid, const TsFrame *frame, const TsColour *colours, const Cell *cells,
             guint level, guint32 fullest, TsScene *scene)
{
  TsColour *stripes = NULL;

  for (guint bin = 0; bin < grid->n_bins; bin++)
    {
      const Cell *cell = &cells[level * grid->n_bins + bin];
      double strength;
      TsColour colour;

      if (cell->count == 0)
        continue;
      strength = fullest > 1 ? PALEST + (1 - PALEST) * log (cell->count) / log (fullest) : 1;
      colour = level == grid->lengths->n_levels
                   ? frame->colours[TS_COLOUR_LOST]
                   : ts_theme_adapt (frame->view.theme,
                                     ts_colour_mix (frame->colours[TS_COLOUR_BACKGROUND],
                                                    colours[cell->group], strength));
      if (stripes == NULL)
        stripes = ts_scene_stripes (scene, box_of_level (grid, level), grid->n_bins);
      stripes[bin] = colour;
    }
}

void
ts_span_latency_build (const TsSpanIndex *index, const TsFrame *frame, const TsColour *colours,
                       TsBox box, TsScene *scene)
{
  Grid grid = grid_of (index->lengths, &frame->view, box);
  g_autofree Cell *cells = g_new0 (Cell, (gsize) (index->lengths->n_levels + 1) * grid.n_bins);
  guint32 fullest = count_cells (&grid, cells);

  if (box.height >= frame->line_height)
    build_axis (&grid, frame, scene);
  for (guint level = 0; level <= index->lengths->n_levels; level++)
    build_level (&grid, frame, colours, cells, level, fullest, scene);
}

/* Returns the number of spans in the cell, and sets @longest to one of them. */
static guint32
search_cell (const TsSpanIndex *index, const Grid *grid, guint level, TsRange bin, guint32 *longest)
{
  TsTime best = -1;
  guint32 count = 0;

  for (guint i = 0; i < index->lengths->series->len; i++)
    {
      const TsSpanSeries *series = &g_array_index (index->lengths->series, TsSpanSeries, i);
      guint32 first;
      guint32 end;

      if (series->level != level || series->depth > grid->deepest)
        continue;
      first = ts_span_series_count_before (series, bin.start, 0);
      end = ts_span_series_count_before (series, bin.end, first);
      count += end - first;
      for (guint32 k = first; k < end && k - first < MAX_COMPARED; k++)
        {
          TsTime length = ts_range_length (ts_spans_at (index->spans, series->spans[k])->range);

          if (length > best)
            *longest = series->spans[k];
          best = MAX (best, length);
        }
    }
  return count;
}

static double
distance_from (double start, double size, double point)
{
  return MAX (MAX (start - point, point + 1 - (start + size)), 0);
}

void
ts_span_latency_hit (const TsSpanIndex *index, const TsView *view, TsBox box, double x, double y,
                     TsHit *hit)
{
  Grid grid = grid_of (index->lengths, view, box);
  double pitch = box.width / grid.n_bins;
  guint middle = (guint) CLAMP ((x - box.x) / pitch, 0, grid.n_bins - 1);
  double nearest = REACH_BINS * pitch;
  guint32 count = 0;
  guint32 span = 0;

  for (guint level = 0; level <= index->lengths->n_levels; level++)
    for (guint bin = MAX (middle, REACH_BINS) - REACH_BINS;
         bin < MIN (middle + REACH_BINS + 1, grid.n_bins); bin++)
      {
        TsBox row = box_of_level (&grid, level);
        TsRange range = { start_of_bin (&grid, bin), start_of_bin (&grid, bin + 1) };
        double distance = hypot (distance_from (box.x + bin * pitch, pitch, x),
                                 distance_from (row.y, row.height, y));
        guint32 found = distance <= nearest ? search_cell (index, &grid, level, range, &span) : 0;

        if (found == 0)
          continue;
        nearest = distance;
        count = found;
      }
  if (count > 0)
    ts_span_index_describe (index, view, span, hit);
  if (count > 1)
    ts_hit_say (hit, _ ("One of %s spans of about this length that start here"),
                ts_format_count (count).text);
}
