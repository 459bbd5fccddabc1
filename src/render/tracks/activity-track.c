#include "render/tracks/activity-track.h"

#include <glib/gi18n-lib.h>

#include "render/timeline/cap-words.h"
#include "render/timeline/layers.h"
#include "render/tracks/pause-frames.h"

#define SAME_SHARE 1e-9
#define LINE_ALPHA 0.16
#define CLOSEST_LINES 5 /* in pixels */

static guint
width_of (const TsCells *cells, guint index)
{
  return cells->columns[index + 1] - cells->columns[index];
}

/* Only bins blend into each other. Single columns are at a sharp edge, which must stay one. */
static gsize
neighbour (const TsCells *cells, guint index, int step)
{
  guint other = index + step;

  return other < cells->n_cells && width_of (cells, other) == width_of (cells, index)
                 && width_of (cells, index) > 1
             ? other
             : index;
}

/* Each bin trades a part of its shares with its neighbours, and a column lies on the line between
 * two bins' middles. Neither step changes a layer's area. */
static void
fill_smoothly (const TsCells *cells, double scale, float *shares)
{
  gsize n_layers = cells->layers->n_layers;
  g_autofree float *blurred = g_new (float, cells->n_cells *n_layers);

  for (guint i = 0; i < cells->n_cells; i++)
    {
      const double *left = &cells->shares[neighbour (cells, i, -1) * n_layers];
      const double *right = &cells->shares[neighbour (cells, i, 1) * n_layers];

      for (gsize k = 0; k < n_layers; k++)
        blurred[i * n_layers + k] =
            (float) (scale * (left[k] + 2 * cells->shares[i * n_layers + k] + right[k]) / 4);
    }
  for (guint i = 0; i < cells->n_cells; i++)
    for (guint column = 0; column < width_of (cells, i); column++)
      {
        float offset = ((float) column + 0.5F) / (float) width_of (cells, i) - 0.5F;
        const float *other = &blurred[neighbour (cells, i, offset < 0 ? -1 : 1) * n_layers];
        const float *own = &blurred[i * n_layers];

        for (gsize k = 0; k < n_layers; k++)
          *shares++ = own[k] + fabsf (offset) * (other[k] - own[k]);
      }
}

static gboolean
is_change (const TsCells *cells, gsize index)
{
  gsize n_layers = cells->layers->n_layers;

  for (gsize k = index * n_layers; k < (index + 1) * n_layers; k++)
    if (fabs (cells->shares[k] - cells->shares[k - n_layers]) > SAME_SHARE)
      return TRUE;
  return FALSE;
}

/* Zoomed in, the stack is a few sharp steps. Boxes are cheaper to paint than a band. */
static gboolean
has_few_steps (const TsCells *cells)
{
  guint n_changes = 0;

  for (guint i = 0; i < cells->n_cells; i++)
    if ((cells->is_mixed[i] && width_of (cells, i) > 1)
        || (i > 0 && is_change (cells, i) && ++n_changes == TS_FEW_THIN_BOXES))
      return FALSE;
  return TRUE;
}

static void
build_step (const TsLayers *layers, const double *shares, double ceiling, TsBox box, TsScene *scene)
{
  double bottom = box.y + box.height;
  double total = 0;

  for (guint layer = 0; layer < layers->n_layers; layer++)
    {
      double top = round (box.y + box.height * (1 - (total += shares[layer]) / ceiling));

      ts_scene_fill (scene, (TsBox){ box.x, top, box.width, bottom - top }, layers->colours[layer]);
      bottom = top;
    }
}

void
ts_activity_build (TsFrame *frame, double ceiling, TsBox box, TsScene *scene)
{
  g_auto (TsCells) cells = ts_cells_of (frame, NULL);
  gboolean is_stepped = has_few_steps (&cells);

  if (!is_stepped)
    fill_smoothly (&cells, 1 / ceiling,
                   ts_scene_band (scene, box, frame->n_columns, cells.layers->colours,
                                  cells.layers->n_layers));
  for (gsize first = 0, i = 1; is_stepped && i <= cells.n_cells; i++)
    if (i == cells.n_cells || is_change (&cells, i))
      {
        build_step (cells.layers, &cells.shares[first * cells.layers->n_layers], ceiling,
                    ts_frame_box (frame, cells.columns[first], cells.columns[i], box), scene);
        first = i;
      }
  ts_cells_build_unknown (&cells, frame, box, scene);
}

/* A line for each capability, and its number where there is room. */
static void
build_axis (const TsFrame *frame, guint n_caps, TsBox box, TsScene *scene)
{
  double pitch = box.height / n_caps;
  guint lined = 1;
  guint named = 1;

  while (lined * pitch < CLOSEST_LINES)
    lined *= 2;
  while (named * pitch < 1.5 * frame->line_height)
    named *= 2;
  for (guint count = 0; count <= n_caps; count++)
    {
      double y = round (box.y + box.height - count * pitch);
      double top =
          CLAMP (y - frame->line_height / 2, box.y, box.y + box.height - frame->line_height);
      char number[8];

      if (count % lined == 0 && count > 0 && count < n_caps)
        ts_scene_fill (scene, (TsBox){ box.x, y, box.width, 1 },
                       ts_colour_with_alpha (frame->colours[TS_COLOUR_TEXT], LINE_ALPHA));
      g_snprintf (number, sizeof number, "%u", count);
      if (count == n_caps
          || (count % named == 0 && top >= box.y + frame->line_height - 2 && named <= n_caps))
        ts_frame_label_gutter_end (frame, scene,
                                   (TsBox){ box.x, top, box.width, frame->line_height }, number);
    }
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  static const char *const unit[] = { N_ ("capabilities"), N_ ("(HECs)") };
  double n_caps = ts_shared_scales_ceiling (
      frame->view.scales, track->id, "",
      MAX (ts_filter_count_caps (frame->view.scope.filter, frame->snapshot), 1));

  ts_activity_build (frame, n_caps, box, scene);
  if (box.height >= frame->line_height)
    build_axis (frame, (guint) n_caps, box, scene);
  for (guint i = 0; i < G_N_ELEMENTS (unit) && box.height >= 4 * frame->line_height; i++)
    ts_frame_label_gutter (
        frame, scene,
        (TsBox){ box.x, box.y + (i + 1) * frame->line_height, box.width, frame->line_height },
        TS_COLOUR_FAINT_TEXT, _ (unit[i]));
  ts_pause_frames_build_captions (frame, box, scene);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  TsLayers layers = ts_layers_of (view);
  TsRange bin = ts_viewport_times (&view->viewport, x - TS_BIN_WIDTH / 2.0, x + TS_BIN_WIDTH / 2.0);

  if (ts_pause_frames_hit (view, x, found))
    return;
  ts_cap_describe_shares (&layers, NULL, bin, found);
}

const TsTrackClass ts_activity_track = {
  { 4, 9, 24 }, build, hit, ts_cap_list_legend, .shares_scales = TRUE
};
