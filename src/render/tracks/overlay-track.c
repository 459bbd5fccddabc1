#include "render/tracks/overlay-track.h"
#include "render/tracks/activity-track.h"

#include <glib/gi18n-lib.h>

#include "render/canvas/curve.h"
#include "render/tracks/graph-layer.h"

#define PREFIX "overlay-"
#define SWATCH_WIDTH 26
#define GAP 4

typedef struct
{
  char *title;
  TsColourId colour_id;
  guint style;
} Curve;

typedef struct
{
  TsLayer layer;
  char *title;
  Curve curves[TS_GRAPH_MAX_SERIES];
} Axis;

/* The colours that are strong enough for a thin line. Those that no graph uses in its own track
 * come first. */
static const TsColourId inks[] = {
  TS_COLOUR_TICK_MIGRATE, TS_COLOUR_TICK_PROMOTE, TS_COLOUR_TEXT,       TS_COLOUR_TICK_SPARK,
  TS_COLOUR_FOREIGN,      TS_COLOUR_ALLOCATION,   TS_COLOUR_SPARK_POOL, TS_COLOUR_RUNNABLE,
  TS_COLOUR_HEAP_LIVE,    TS_COLOUR_GC_WORK,      TS_COLOUR_RUNNING,    TS_COLOUR_ON_CPU,
};

static Axis *
axis_at (const GArray *axes, guint index)
{
  return &g_array_index (axes, Axis, index);
}

static TsColour
colour_of (const Curve *curve, const TsTheme *theme)
{
  double darkening = theme->palette == TS_PALETTE_COLOUR ? 0
                     : theme->palette == TS_PALETTE_GREY ? 0.3
                                                         : 1;

  return ts_colour_mix (theme->of[curve->colour_id], theme->of[TS_COLOUR_TEXT], darkening);
}

/* Draws the curves as far as they are known, and returns the value at the top of @plot. */
static double
build_curves (const Axis *axis, TsFrame *frame, TsBox plot, TsScene *scene)
{
  const TsLayer *layer = &axis->layer;
  guint stride = layer->graph->n_series;
  g_autofree double *values = g_new0 (double, frame->n_columns *stride);
  g_autofree double *shares = g_new (double, frame->n_columns);
  TsTime known_until = ts_graph_sample (layer->graph, frame, layer->cap, values);
  g_autofree char *id = ts_layer_id (layer);
  guint n_known = 0;
  double highest = 0;
  double ceiling;

  for (; n_known < frame->n_columns && frame->edges[n_known] < known_until; n_known++)
    for (guint i = 0; i < layer->n_series; i++)
      highest = MAX (highest, values[n_known * stride + layer->first_series + i]);
  ceiling = ts_shared_scales_ceiling (frame->view.scales, "curve", id,
                                      ts_graph_ceiling (layer->graph, frame, highest));
  ts_scene_hatch (scene,
                  ts_viewport_box (frame->viewport, (TsRange){ known_until, TS_TIME_MAX }, plot),
                  frame->colours[TS_COLOUR_UNKNOWN]);
  plot.width *= (double) n_known / frame->n_columns;
  for (guint i = 0; i < layer->n_series; i++)
    {
      for (guint column = 0; column < n_known; column++)
        shares[column] = values[column * stride + layer->first_series + i] / ceiling;
      ts_curve_build (shares, n_known, plot, colour_of (&axis->curves[i], frame->view.theme),
                      axis->curves[i].style, scene);
    }
  return ceiling;
}

static void
advance (TsBox *room, double width)
{
  room->x += width;
  room->width -= width;
}

/* Draws @text at the left of @room, and shrinks @room by its width. */
static void
say (const TsFrame *frame, TsBox *room, TsColourId colour_id, const char *text, TsScene *scene)
{
  double width = ts_fonts_width (frame->view.fonts, text) + 2 * GAP;

  ts_frame_label (frame, scene, *room, frame->colours[colour_id], text);
  advance (room, width);
}

/* Draws a layer's heading: the top of its scale, its name, and a sample of each curve, named if
 * there is room. */
static void
build_heading (const Axis *axis, const TsFrame *frame, const char *top, TsBox room, TsScene *scene)
{
  double needed = 0;
  gboolean names_curves;

  say (frame, &room, TS_COLOUR_FAINT_TEXT, top, scene);
  say (frame, &room, TS_COLOUR_TEXT, axis->title, scene);
  for (guint i = 0; i < axis->layer.n_series; i++)
    needed += SWATCH_WIDTH + ts_fonts_width (frame->view.fonts, axis->curves[i].title) + 4 * GAP;
  names_curves = axis->layer.n_series > 1 && needed <= room.width;
  for (guint i = 0; i < axis->layer.n_series && room.width >= SWATCH_WIDTH + GAP; i++)
    {
      ts_curve_build_swatch ((TsBox){ room.x, room.y, SWATCH_WIDTH, room.height },
                             colour_of (&axis->curves[i], frame->view.theme), axis->curves[i].style,
                             scene);
      advance (&room, SWATCH_WIDTH);
      if (names_curves)
        say (frame, &room, TS_COLOUR_FAINT_TEXT, axis->curves[i].title, scene);
      advance (&room, 2 * GAP);
    }
}

/* Draws a vertical line at the left of @box, with marks at the top and half way down. */
static void
build_axis (const Axis *axis, const TsFrame *frame, double ceiling, TsBox box, TsScene *scene)
{
  double line = frame->line_height;
  double middle = round (box.y + (line + box.height) / 2);
  TsColour colour = frame->colours[TS_COLOUR_FAINT_TEXT];

  build_heading (axis, frame, ts_graph_format (axis->layer.graph, ceiling).text,
                 (TsBox){ box.x + GAP, box.y, box.width - GAP, line }, scene);
  if (box.height >= 3.5 * line)
    {
      ts_track_label_axis (frame, (TsBox){ box.x + GAP, round (middle - line / 2), 0, line },
                           ts_graph_format (axis->layer.graph, ceiling / 2).text, scene);
      ts_scene_fill (scene, (TsBox){ box.x, middle, GAP, 1 }, colour);
    }
  ts_scene_fill (scene, (TsBox){ box.x, box.y + line, GAP, 1 }, colour);
  ts_scene_fill (scene, (TsBox){ box.x, box.y, 1, box.height }, colour);
}

static gboolean
is_chosen (const Axis *axis, const TsView *view)
{
  return ts_filter_has_cap (view->scope.filter, axis->layer.cap);
}

static void
build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene)
{
  const GArray *axes = track->data;
  g_autofree double *ceilings = g_new0 (double, axes->len);
  double heading = box.height >= 2 * frame->line_height ? frame->line_height : 0;
  TsBox plot = { box.x, box.y + heading, box.width, box.height - heading };
  double pitch = floor (box.width / axes->len);

  for (guint i = 0; i < axes->len; i++)
    if (is_chosen (axis_at (axes, i), &frame->view))
      ceilings[i] = build_curves (axis_at (axes, i), frame, plot, scene);
  for (guint i = 0; heading > 0 && i < axes->len; i++)
    if (is_chosen (axis_at (axes, i), &frame->view))
      build_axis (axis_at (axes, i), frame, ceilings[i],
                  (TsBox){ box.x + i * pitch, box.y, pitch, box.height }, scene);
}

static void
hit (TsTrack *track, const TsView *view, TsBox box, double x, double y, TsHit *found)
{
  const GArray *axes = track->data;
  TsRange pixel = ts_viewport_times (&view->viewport, x, x + 1);
  g_autoptr (TsFrame) frame = ts_frame_new_for_range (view, pixel);
  TsTime known_until = TS_TIME_MAX;

  ts_graph_say_when (found, track->title, pixel);
  for (guint i = 0; i < axes->len; i++)
    {
      const Axis *axis = axis_at (axes, i);
      const TsLayer *layer = &axis->layer;
      double values[TS_GRAPH_MAX_SERIES] = { 0 };
      TsTime known = ts_graph_sample (layer->graph, frame, layer->cap, values);

      known_until = MIN (known_until, known);
      for (guint k = 0; is_chosen (axis, view) && k < layer->n_series; k++)
        ts_hit_say (found, "%s: %s", axis->curves[k].title,
                    ts_graph_format (layer->graph, values[layer->first_series + k]).text);
    }
  ts_graph_say_if_incomplete (found, pixel, known_until);
}

static void
list_legend (TsTrack *track, const TsTheme *theme, GArray *legend)
{
  const GArray *axes = track->data;

  for (guint i = 0; i < axes->len; i++)
    for (guint k = 0; k < axis_at (axes, i)->layer.n_series; k++)
      {
        const Curve *curve = &axis_at (axes, i)->curves[k];

        ts_legend_add_entry (legend, (TsLegendEntry){ curve->title, colour_of (curve, theme),
                                                      TS_SWATCH_CURVE, curve->style });
      }
}

static const TsTrackClass overlay_track = {
  { 4, 6, 10 }, build, hit, list_legend, (GDestroyNotify) g_array_unref, .shares_scales = TRUE
};

static void
clear_axis (gpointer data)
{
  Axis *axis = data;

  g_free (axis->title);
  for (guint i = 0; i < axis->layer.n_series; i++)
    g_free (axis->curves[i].title);
}

/* A series keeps the colour of its own track, if that is strong and still free. */
static TsColourId
take_ink (TsColourId wanted, guint uses[TS_N_COLOURS])
{
  TsColourId best = inks[0];

  for (gsize i = 0; i < G_N_ELEMENTS (inks); i++)
    if (uses[inks[i]] < uses[best] || (uses[inks[i]] == uses[best] && inks[i] == wanted))
      best = inks[i];
  uses[best]++;
  return best;
}

/* NULL if a layer is unknown or repeated. */
static GArray *
parse_axes (const char *list)
{
  g_auto (GStrv) ids = g_strsplit (list, "+", -1);
  g_autoptr (GArray) axes = g_array_new (FALSE, FALSE, sizeof (Axis));
  guint uses[TS_N_COLOURS] = { 0 };
  guint n_curves = 0;

  g_array_set_clear_func (axes, clear_axis);
  for (char **id = ids; *id != NULL; id++)
    {
      Axis axis = { 0 };

      if (!ts_layer_parse (*id, &axis.layer) || g_strv_contains ((const char **) id + 1, *id))
        return NULL;
      axis.title = ts_layer_title (&axis.layer);
      for (guint i = 0; i < axis.layer.n_series; i++)
        {
          TsLayer one = { axis.layer.graph, axis.layer.cap, axis.layer.first_series + i, 1 };

          axis.curves[i] =
              (Curve){ ts_layer_title (&one),
                       take_ink (one.graph->series[one.first_series].colour_id, uses), n_curves++ };
        }
      g_array_append_val (axes, axis);
    }
  return axes->len > 0 ? g_steal_pointer (&axes) : NULL;
}

TsTrack *
ts_overlay_track_make (TsTrackList *list, const char *id)
{
  GArray *axes = g_str_has_prefix (id, PREFIX) ? parse_axes (id + strlen (PREFIX)) : NULL;
  GString *title;
  TsTrack *track;

  if (axes == NULL)
    return NULL;
  title = g_string_new (axis_at (axes, 0)->title);
  for (guint i = 1; i < axes->len; i++)
    g_string_append_printf (title, " + %s", axis_at (axes, i)->title);
  track = ts_track_list_register (list, (TsTrackSpec){ &overlay_track, id, N_ ("Overlay"), NULL,
                                                       TS_PLACE_ACTIVITY, TS_NO_CAP, TRUE });
  ts_track_list_rename (list, track, g_string_free (title, FALSE));
  track->data = axes;
  return track;
}

GStrv
ts_overlay_layers_of (const TsTrack *track)
{
  if (track->class == &overlay_track)
    return g_strsplit (track->id + strlen (PREFIX), "+", -1);
  return track->class == &ts_graph_track || track->class == &ts_activity_track
             ? g_strdupv ((char *[]){ track->id, NULL })
             : NULL;
}

char *
ts_overlay_id (const GPtrArray *layers)
{
  GString *id = g_string_new (PREFIX);

  for (guint i = 0; i < layers->len; i++)
    g_string_append_printf (id, "%s%s", i > 0 ? "+" : "", (const char *) layers->pdata[i]);
  return g_string_free (id, FALSE);
}
