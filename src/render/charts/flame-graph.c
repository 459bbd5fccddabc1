#include "render/charts/flame-graph.h"

#include <glib/gi18n-lib.h>

#include "profile/flat.h"

#define PADDING 3
#define NARROWEST_LABEL 16
#define LONGEST_NAME 200
#define FADE 0.6 /* of the boxes above the zoom, whose widths mean nothing */

double
ts_flame_graph_row_height (const TsFonts *fonts)
{
  return ceil (ts_fonts_height (fonts)) + PADDING;
}

char *
ts_flame_node_name (const TsProfile *profile, guint32 node)
{
  return ts_text_to_line (ts_text (ts_stacks_site_of (profile->stacks, node)->name), LONGEST_NAME);
}

static TsColour
colour_of (const TsFlameGraph *graph, const TsFlameBox *box)
{
  const TsStacks *stacks = graph->profile->stacks;
  gboolean is_match = graph->search != NULL && graph->search->stacks == stacks
                      && graph->search->is_match[ts_stacks_node (stacks, box->node)->site];
  TsColour colour = is_match ? TS_FLAME_MATCH_COLOUR
                             : ts_flame_colour (graph->profile, graph->baseline, box->node);

  if (box->depth < ts_stacks_node (stacks, graph->zoom)->depth)
    return ts_colour_mix (colour, graph->theme->of[TS_COLOUR_BACKGROUND], FADE);
  return colour;
}

static void
outline (TsBox box, TsColour colour, TsScene *scene)
{
  double left = box.x + 1, right = MAX (left, box.x + box.width - 1);
  double top = box.y + 1, bottom = box.y + box.height - 1;
  TsPoint corners[] = {
    { left, top }, { right, top }, { right, bottom }, { left, bottom }, { left, top - 1 }
  };

  ts_scene_line (scene, corners, G_N_ELEMENTS (corners), (TsPen){ .colour = colour, .width = 3 });
}

static void
build_box (const TsFlameGraph *graph, const TsFlameBox *box, TsBox place, TsScene *scene)
{
  TsColour colour = colour_of (graph, box);

  ts_scene_fill (scene, place, colour);
  if (box->node == graph->selected && box->node != TS_ROOT_NODE)
    outline (place, graph->theme->of[TS_COLOUR_ACCENT], scene);
  if (place.width >= NARROWEST_LABEL)
    {
      g_autofree char *name = ts_flame_node_name (graph->profile, box->node);

      ts_scene_label (scene, place.x + PADDING + 1, place.y + 1, place.width - 2 * PADDING,
                      ts_colour_for_text_on (colour), name);
    }
}

void
ts_flame_graph_build (const TsFlameGraph *graph, TsScene *scene)
{
  double row_height = ts_flame_graph_row_height (graph->fonts);

  if (graph->boxes->len == 0)
    ts_scene_label (scene, 2 * PADDING, PADDING, graph->area.width,
                    graph->theme->of[TS_COLOUR_FAINT_TEXT], _ ("Nothing was sampled here"));
  for (guint i = 0; i < graph->boxes->len; i++)
    {
      const TsFlameBox *box = &g_array_index (graph->boxes, TsFlameBox, i);
      double width = round (box->x + box->width) - round (box->x);
      TsBox place = { round (box->x), box->depth * row_height - graph->scroll, MAX (1, width - 1),
                      row_height - 1 };

      if (place.y + row_height > 0 && place.y < graph->area.height)
        build_box (graph, box, place, scene);
    }
}

const TsFlameBox *
ts_flame_graph_find (const TsFlameGraph *graph, double x, double y)
{
  double depth = (y + graph->scroll) / ts_flame_graph_row_height (graph->fonts);

  return depth >= 0 ? ts_flame_find_box (graph->boxes, x, (guint32) depth) : NULL;
}

char *
ts_profile_describe_weight (const TsProfile *profile, gint64 weight)
{
  g_autofree char *amount =
      ts_cell_format (ts_cell_integer (weight), ts_weight_cell_unit (profile->unit));

  if (profile->unit == TS_WEIGHT_EVENTS)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s event", "%s events", weight), amount);
  if (profile->unit != TS_WEIGHT_SAMPLES)
    return g_steal_pointer (&amount);
  if (profile->interval == 0 || weight == 0)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s sample", "%s samples", weight),
                            amount);
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s sample (%s)", "%s samples (%s)", weight), amount,
      ts_format_duration (ts_weight_time (weight, profile->interval)).text);
}

static void
append_weight (GString *text, const char *title, const TsProfile *profile, gint64 weight)
{
  g_autofree char *amount = ts_profile_describe_weight (profile, weight);

  g_string_append_printf (
      text, "\n%s: %s, %s", title, amount,
      ts_format_share ((double) weight / (double) MAX (profile->total[TS_ROOT_NODE], 1)).text);
}

char *
ts_flame_graph_describe (const TsFlameGraph *graph, guint32 node)
{
  const TsProfile *profile = graph->profile;
  const TsSite *site = ts_stacks_site_of (profile->stacks, node);
  g_autofree char *name = ts_flame_node_name (profile, node);
  GString *text = g_string_new (name);

  if (*site->module != '\0' || *site->location != '\0')
    {
      g_autofree char *place = g_strstrip (g_strconcat (site->module, "  ", site->location, NULL));
      g_autofree char *line = ts_text_to_line (ts_text (place), LONGEST_NAME);

      g_string_append_printf (text, "\n%s", line);
    }
  append_weight (text, _ ("Total"), profile, profile->total[node]);
  append_weight (text, _ ("Self"), profile, profile->self[node]);
  if (graph->baseline != NULL)
    append_weight (text, _ ("Baseline"), profile, graph->baseline[node]);
  return g_string_free (text, FALSE);
}
