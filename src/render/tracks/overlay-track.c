#include "render/tracks/overlay-track.h"

#include <glib/gi18n-lib.h>

#include "render/canvas/curve.h"
#include "render/tracks/activity-track.h"
#include "render/tracks/graph-layer.h"
#include "render/tracks/graph-track.h"

#define PREFIX "overlay-"
#define MARGIN 6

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
  TS_COLOUR_TICK_MIGRATE, TS_COLOUR_TICK_PROMOTE, TS_COLOUR_TEXT,       TS_COLOUR_FOREIGN,
  TS_COLOUR_ALLOCATION,   TS_COLOUR_SPARK_POOL,   TS_COLOUR_SPARK_USED, TS_COLOUR_HEAP_LIVE,
  TS_COLOUR_HEAP_SIZE,    TS_COLOUR_ON_CPU,
};

static Axis *
axis_at (const GArray *axes, guint index)
{
  return &g_array_index (axes, Axis, index);
}

static TsColour
colour_of (const Curve *curve, const TsTheme *theme)
{
  return ts_theme_line_colour (theme, curve->colour_id);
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

/* Each layer has a scale of its own, so the gutter has a line for each: the layer's name, and the
 * value at the top of the plot. */
static void
build_scale (const Axis *axis, const TsFrame *frame, double ceiling, TsBox line, TsScene *scene)
{
  TsFormatted top = ts_graph_format (axis->layer.graph, ceiling);

  ts_scene_label (scene, MARGIN, line.y,
                  line.x - ts_fonts_width (frame->view.fonts, top.text) - 2.5 * MARGIN,
                  frame->colours[TS_COLOUR_FAINT_TEXT], axis->title);
  ts_frame_label_gutter_end (frame, scene, line, top.text);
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
  TsBox line = { box.x, box.y, box.width, frame->line_height };

  track->n_lines = axes->len + 2;
  for (guint i = 0; i < axes->len; i++)
    if (is_chosen (axis_at (axes, i), &frame->view))
      {
        double ceiling = build_curves (axis_at (axes, i), frame, box, scene);

        line.y += line.height;
        if (line.y + line.height <= box.y + box.height + 2)
          build_scale (axis_at (axes, i), frame, ceiling, line, scene);
      }
  ts_scene_fill (scene, (TsBox){ box.x - 1, box.y, 1, box.height }, frame->colours[TS_COLOUR_RULE]);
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
  { 3, 5, 9 },       build, hit, list_legend, (GDestroyNotify) g_array_unref, .shares_scales = TRUE,
  .has_header = TRUE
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

  /* These have one meaning each, so they are never lent or refused. */
  if (wanted == TS_COLOUR_RUNNING || wanted == TS_COLOUR_RUNNABLE || wanted == TS_COLOUR_GC_WORK
      || wanted == TS_COLOUR_GC_OLD || wanted == TS_COLOUR_GC_WAIT)
    return wanted;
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
  return ts_track_is_graph (track) || track->class == &ts_activity_track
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
