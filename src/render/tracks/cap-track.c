#include "render/tracks/cap-track.h"

#include <float.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/units.h"
#include "index/interruptions.h"
#include "render/canvas/part-colours.h"
#include "render/timeline/cap-words.h"
#include "render/timeline/run-labels.h"
#include "render/tracks/flush-marks.h"
#include "render/tracks/ticks.h"

#define FEW_CAPS 8
#define ALL_STACKED 0.999999
#define TRACE_HEIGHT 2
#define FAINT_RUNNING 0.03 /* less than this share cannot be seen among idling */
#define FAINT_SELECTED 0.5
#define LABELLED_SHARE 0.9 /* a cell with this much of one part bears its name */

typedef struct
{
  TsKindSet kinds;
  gboolean has_unknown;
  gboolean has_absences;
  gboolean has_flushes; /* as of the last build */
} CapData;

/* The strip for ticks is also the gap above the band. */
static TsBox
find_band (TsBox box, const TsView *view)
{
  double line = ts_fonts_height (view->fonts);
  double ticks = box.height < line + 2 ? 0
                 : view->labels_events && box.height >= 2 * line
                     ? line
                     : MIN (5, round ((box.height - line) / 2));

  return (TsBox){ box.x, box.y + ticks, box.width, box.height - ticks };
}

static inline void
fill_cell (const TsCells *cells, guint index, TsColour colour, TsColour *colours)
{
  guint end = cells->columns[index + 1];

  for (guint column = cells->columns[index]; column < end; column++)
    colours[column] = colour;
}

static double
sum_stacked (const TsLayers *layers, const double *shares)
{
  const double *parts = shares + layers->n_groups;

  return parts[TS_PART_GC_WORK] + parts[TS_PART_GC_WAIT] + parts[TS_PART_GC_SYNC]
         + parts[TS_PART_IDLE_WITH_WORK];
}

/* Each column gets its layers' colours, in proportion. Green mixed with orange or blue could not be
 * read. So in a band that is high enough, GC and waiting work are left out of the mixture, as
 * @is_apart says, and stacked over it. Returns whether any is left to stack. */
static gboolean
mix_colours (const TsCells *cells, gboolean is_apart, TsColour *colours)
{
  const TsLayers *layers = cells->layers;
  gboolean has_stack = FALSE;

  for (gsize i = 0; i < cells->n_cells; i++)
    {
      const double *shares = &cells->shares[i * layers->n_layers];
      double stacked = is_apart && cells->is_mixed[i] ? sum_stacked (layers, shares) : 0;
      double red = 0, green = 0, blue = 0, total = 0;

      for (guint layer = 0; layer < layers->n_layers; layer++)
        if (shares[layer] > 0
            && (stacked == 0 || stacked > ALL_STACKED || layer < layers->n_groups + TS_PART_GC_WORK
                || layer > layers->n_groups + TS_PART_IDLE_WITH_WORK))
          {
            red += shares[layer] * (layers->colours[layer] >> 16 & 0xff);
            green += shares[layer] * (layers->colours[layer] >> 8 & 0xff);
            blue += shares[layer] * (layers->colours[layer] & 0xff);
            total += shares[layer];
          }
      total = MAX (total, DBL_MIN);
      fill_cell (cells, i,
                 0xff000000 | (guint) (red / total + 0.5) << 16 | (guint) (green / total + 0.5) << 8
                     | (guint) (blue / total + 0.5),
                 colours);
      has_stack |= stacked > 0;
    }
  return has_stack;
}

/* A few boxes stay paths in an exported image. A colour of 0 leaves its column clear. */
static void
build_colours (const TsFrame *frame, const TsCells *cells, const TsColour *colours, TsBox box,
               TsScene *scene)
{
  const guint *columns = cells->columns;
  guint n_changes = 0;

  for (guint i = 1; i < cells->n_cells; i++)
    n_changes += colours[columns[i]] != colours[columns[i - 1]];
  if (n_changes >= TS_FEW_THIN_BOXES)
    memcpy (ts_scene_stripes (scene, box, frame->n_columns), colours,
            frame->n_columns * sizeof *colours);
  for (guint first = 0, i = 1; n_changes < TS_FEW_THIN_BOXES && i <= cells->n_cells; i++)
    if (i == cells->n_cells || colours[columns[i]] != colours[first])
      {
        if (colours[first] != 0)
          ts_scene_fill (scene, ts_frame_box (frame, first, columns[i], box), colours[first]);
        first = columns[i];
      }
}

/* Stacks @n_stacked layers, from the @first on. */
static void
build_stacks (const TsFrame *frame, const TsCells *cells, guint first, guint n_stacked, TsBox box,
              TsScene *scene)
{
  float *shares =
      ts_scene_band (scene, box, frame->n_columns, cells->layers->colours + first, n_stacked);

  for (gsize i = 0; i < cells->n_cells; i++)
    for (guint column = cells->columns[i]; column < cells->columns[i + 1]; column++)
      for (guint layer = first; layer < first + n_stacked; layer++)
        *shares++ = (float) cells->shares[i * cells->layers->n_layers + layer];
}

/* The band keeps true shares. So a line above it marks what would be lost there: the selected
 * thread, and a brief run amid idling. */
static void
build_traces (const TsFrame *frame, const TsCells *cells, TsBox line, TsScene *scene)
{
  const TsLayers *layers = cells->layers;
  gboolean has_selected = layers->n_groups > 0 && frame->view.colour_by == TS_COLOUR_BY_STATE;
  g_autofree TsColour *colours = g_new0 (TsColour, frame->n_columns);

  for (guint i = 0; i < cells->n_cells; i++)
    {
      const double *shares = &cells->shares[(gsize) i * layers->n_layers];
      double running = ts_layers_sum_running (layers, shares);
      TsColour colour = 0;

      if (has_selected && shares[0] > 0 && shares[0] < FAINT_SELECTED)
        colour = layers->colours[0];
      else if (running > 0 && running < FAINT_RUNNING
               && shares[layers->n_groups + TS_PART_IDLE] > 1 - 2 * FAINT_RUNNING)
        colour = frame->colours[TS_COLOUR_RUNNING];
      fill_cell (cells, i, colour, colours);
    }
  build_colours (frame, cells, colours, line, scene);
}

/* Names the wide stretches of @part, if the whole name fits. */
static void
label_part (const TsFrame *frame, const TsCells *cells, TsTimePart part, TsBox box, TsScene *scene)
{
  gsize layer = cells->layers->n_groups + part;
  const char *title = cells->layers->titles[layer];
  double width = ts_fonts_width (frame->view.fonts, title) + 8;

  for (guint first = 0, end = 0; first < cells->n_cells; first = ++end)
    {
      TsBox stretch;

      while (end < cells->n_cells
             && cells->shares[end * cells->layers->n_layers + layer] >= LABELLED_SHARE)
        end++;
      stretch = ts_frame_box (frame, cells->columns[first], cells->columns[end], box);
      if (stretch.width >= width)
        ts_frame_label_fill (frame, scene, stretch, cells->layers->colours[layer], title);
    }
}

static void
label_busy (const TsFrame *frame, const TsCells *cells, const TsLane *lane, TsBox box,
            TsScene *scene)
{
  TsRange shown = ts_range_clamp (frame->viewport->range, frame->snapshot->span);
  double times[TS_MAX_LAYERS] = { 0 };

  if (ts_range_length (shown) <= 0 || !ts_snapshot_has (frame->snapshot, TS_EVENT_RUN_THREAD))
    return;
  ts_layers_add (cells->layers, lane, (TsTime[]){ shown.start, shown.end }, 1, times);
  ts_frame_label_gutter_end (frame, scene, box,
                             ts_format_share (ts_layers_sum_running (cells->layers, times)
                                              / (double) ts_range_length (shown))
                                 .text);
}

static void
build_lane (CapData *data, TsFrame *frame, const TsLane *lane, TsBox box, TsScene *scene)
{
  g_auto (TsCells) cells = ts_cells_of (frame, lane);
  g_autofree TsColour *colours = g_new0 (TsColour, frame->n_columns);
  TsBox band = find_band (box, &frame->view);
  gboolean has_stack = mix_colours (&cells, band.height >= frame->line_height, colours);

  /* A mixture of greys would pass for a third one, so without colour all layers are stacked. */
  if (frame->view.theme->palette != TS_PALETTE_COLOUR)
    build_stacks (frame, &cells, 0, cells.layers->n_layers, band, scene);
  else
    build_colours (frame, &cells, colours, band, scene);
  if (frame->view.theme->palette == TS_PALETTE_COLOUR && has_stack)
    build_stacks (frame, &cells, cells.layers->n_groups + TS_PART_GC_WORK,
                  TS_PART_IDLE_WITH_WORK - TS_PART_GC_WORK + 1, band, scene);
  ts_cells_build_unknown (&cells, frame, band, scene);
  if (band.height >= frame->line_height - 2)
    {
      label_busy (frame, &cells, lane, (TsBox){ box.x, box.y - 1, box.width, box.height }, scene);
      ts_run_labels_build (frame, lane, colours, band, scene);
      for (guint part = TS_PART_GC_WORK; part <= TS_PART_IDLE_WITH_WORK; part++)
        label_part (frame, &cells, part, band, scene);
    }
  if (band.y > box.y)
    {
      box.height = band.y - box.y;
      build_traces (frame, &cells,
                    (TsBox){ box.x, band.y - TRACE_HEIGHT - 1, box.width, TRACE_HEIGHT }, scene);
      data->has_flushes = ts_flush_marks_build (frame, lane, box, scene);
      ts_ticks_build (frame, lane, box, scene);
    }
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  const TsLane *lane = ts_snapshot_find_lane (frame->snapshot, track->cap);

  if (lane != NULL)
    build_lane (track->data, frame, lane, box, scene);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  const TsLane *lane = ts_snapshot_find_lane (view->scope.snapshot, track->cap);
  TsRange pixel = ts_viewport_times (&view->viewport, x, x + 1);
  TsLayers layers = ts_layers_of (view);
  TsBox band = find_band (box, view);
  TsPartInterval interval;

  if (lane == NULL || (band.y > box.y && y < band.y + 2 && ts_ticks_hit (view, lane, x, found)))
    return;
  interval = ts_layers_find_interval (&layers, lane, pixel.start + ts_range_length (pixel) / 2);
  if (ts_viewport_box (&view->viewport, interval.range, box).width >= 1)
    ts_cap_describe_interval (view, lane, interval, found);
  else
    ts_cap_describe_shares (
        &layers, lane,
        ts_viewport_times (&view->viewport, x - TS_BIN_WIDTH / 2.0, x + TS_BIN_WIDTH / 2.0), found);
  ts_flush_marks_hit (view, lane, x, found);
}

static void
list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  const CapData *data = track->data;

  ts_cap_list_legend (track, theme, legend);
  if (data->has_unknown)
    ts_legend_add_entry (legend, (TsLegendEntry){ ts_time_part_title (TS_PART_UNKNOWN),
                                                  theme->of[TS_COLOUR_UNKNOWN], TS_SWATCH_HATCH });
  if (data->has_absences)
    ts_legend_add_entry (legend, (TsLegendEntry){ ts_time_part_title (TS_PART_DISABLED),
                                                  ts_time_part_colour (TS_PART_DISABLED, theme) });
  if (data->has_flushes)
    ts_legend_add (legend, N_ ("Log flushed"), theme->of[TS_COLOUR_TEXT], TS_SWATCH_FILL);
  ts_ticks_list_legend (&data->kinds, theme, legend);
}

/* With many capabilities, rows may shrink below a line of text, and then only some are named. With
 * few, that would save little room. */
static const TsTrackClass one_of_many = { { 0.3, 1.8, 2.6 }, build, hit, list_legend, g_free };
static const TsTrackClass one_of_few = { { 1.3, 2.2, 3.2 }, build, hit, list_legend, g_free };

gboolean
ts_track_is_capability (const TsTrack *track)
{
  return track->class->build == build;
}

void
ts_cap_tracks_register (TsTrackList *list, const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  gboolean is_shown = ts_kind_set_meets (
      snapshot->kinds, TS_KINDS (TS_EVENT_RUN_THREAD, TS_EVENT_GC_START, TS_EVENT_USER_MESSAGE));
  const TsTrackClass *class = snapshot->n_caps <= FEW_CAPS ? &one_of_few : &one_of_many;

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsLane *lane = &snapshot->lanes[i];
      TsTrack *track = ts_track_list_register (
          list, (TsTrackSpec){ class, "hec", N_ ("HEC %u"), N_ ("Capabilities"), TS_PLACE_CAPS,
                               lane->cap, is_shown });
      CapData *data;

      if (track->data == NULL)
        track->data = g_new0 (CapData, 1);
      track->class = class; /* more capabilities may have appeared since it was registered */
      track->is_set_aside = list->grouping != NULL;
      data = track->data;
      data->kinds = snapshot->kinds;
      data->has_unknown = snapshot->state != TS_TRACE_COMPLETE || snapshot->problems.length > 0;
      data->has_absences = ts_lane_get_absences (snapshot, lane)->len > 0;
    }
}
