#include "render/charts/flame-graph.h"

#include <glib/gi18n-lib.h>

#include "profile/flat.h"

#define PADDING 3
#define MOST_CHART_ROWS 60 /* unless the user chooses a height */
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
    colour = ts_colour_mix (colour, graph->theme->of[TS_COLOUR_BACKGROUND], FADE);
  return ts_theme_adapt (graph->theme, colour);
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

  /* Names would be unreadable on a pattern, so in black and white a box is only a frame. */
  if (graph->theme->palette == TS_PALETTE_BLACK_AND_WHITE)
    {
      ts_scene_fill (scene, (TsBox){ place.x, place.y, place.width + 2, place.height + 2 },
                     graph->theme->of[TS_COLOUR_TEXT]);
      place = (TsBox){ place.x + 1, place.y + 1, place.width, place.height };
      colour = graph->theme->of[TS_COLOUR_BACKGROUND];
    }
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
    ts_scene_label (scene, graph->area.x + 2 * PADDING, graph->area.y + PADDING, graph->area.width,
                    graph->theme->of[TS_COLOUR_FAINT_TEXT], _ ("Nothing was sampled here"));
  for (guint i = 0; i < graph->boxes->len; i++)
    {
      const TsFlameBox *box = &g_array_index (graph->boxes, TsFlameBox, i);
      double width = round (box->x + box->width) - round (box->x);
      double y = box->depth * row_height - graph->scroll;
      TsBox place = { graph->area.x + round (box->x), graph->area.y + y, MAX (1, width - 1),
                      row_height - 1 };

      if (y + row_height > 0 && y < graph->area.height)
        build_box (graph, box, place, scene);
    }
}

const TsFlameBox *
ts_flame_graph_find (const TsFlameGraph *graph, double x, double y)
{
  double depth = (y - graph->area.y + graph->scroll) / ts_flame_graph_row_height (graph->fonts);

  return depth >= 0 ? ts_flame_find_box (graph->boxes, x - graph->area.x, (guint32) depth) : NULL;
}

char *
ts_profile_describe_weight (const TsProfile *profile, gint64 weight)
{
  g_autofree char *amount =
      ts_cell_format (ts_cell_integer (weight), ts_weight_cell_unit (profile->unit));

  if (profile->unit == TS_WEIGHT_ENTRIES)
    return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%s entry", "%s entries", weight),
                            amount);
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

typedef struct
{
  TsCallTree *calls;
  GBytes *baseline;
  TsSiteSearch *search;
  guint32 zoom;
} ChartData;

static void
chart_data_free (gpointer data)
{
  ChartData *own = data;

  ts_call_tree_unref (own->calls);
  g_clear_pointer (&own->baseline, g_bytes_unref);
  g_clear_pointer (&own->search, ts_site_search_unref);
  g_free (own);
}

static GArray *
lay_out_chart (const ChartData *own, const TsChartArea *area)
{
  return ts_flame_layout (own->calls->profile, &own->calls->tree, own->zoom,
                          area->box.width - 4 * PADDING, TS_NARROWEST_FLAME_BOX);
}

static double
axis_height (const TsChartArea *area)
{
  return ts_fonts_height (area->fonts) + 3 * PADDING;
}

static double
measure_chart (gconstpointer data, const TsChartArea *area)
{
  g_autoptr (GArray) boxes = lay_out_chart (data, area);

  return CLAMP (ts_flame_count_rows (boxes), 1, MOST_CHART_ROWS)
             * ts_flame_graph_row_height (area->fonts)
         + axis_height (area);
}

static void
build_axis (const TsChartArea *area, TsBox line, TsScene *scene)
{
  ts_scene_fill (scene, line, area->theme->of[TS_COLOUR_RULE]);
  for (int percent = 0; percent <= 100; percent += 25)
    {
      g_autofree char *label = g_strdup_printf ("%d%%", percent);
      double width = ts_fonts_width (area->fonts, label);
      double x = line.x + round ((line.width - 1) * percent / 100);

      ts_scene_fill (scene, (TsBox){ x, line.y, 1, PADDING + 1 }, area->theme->of[TS_COLOUR_RULE]);
      ts_scene_label (scene, CLAMP (x - width / 2, line.x, line.x + line.width - width),
                      line.y + PADDING + 1, width + 1, area->theme->of[TS_COLOUR_FAINT_TEXT],
                      label);
    }
}

/* If the stacks are too deep, the last row says so. */
static void
build_chart (gconstpointer data, const TsChartArea *area, TsScene *scene)
{
  const ChartData *own = data;
  g_autoptr (GArray) boxes = lay_out_chart (own, area);
  double row_height = ts_flame_graph_row_height (area->fonts);
  TsBox plot = { area->box.x + 2 * PADDING, area->box.y, area->box.width - 4 * PADDING,
                 area->box.height - axis_height (area) };
  guint n_rows = ts_flame_count_rows (boxes);
  guint n_fitting = (guint) MAX (1, plot.height / row_height);
  guint n_drawn = n_rows > n_fitting ? n_fitting - 1 : n_rows;
  g_autofree char *note = g_strdup_printf (_ ("%s deeper levels are not shown"),
                                           ts_format_count (n_rows - n_drawn).text);

  ts_flame_graph_build (
      &(TsFlameGraph){
          .profile = own->calls->profile,
          .baseline = own->baseline != NULL ? g_bytes_get_data (own->baseline, NULL) : NULL,
          .search = own->search,
          .boxes = boxes,
          .zoom = own->zoom,
          .selected = TS_ROOT_NODE,
          .area = { plot.x, plot.y, plot.width, n_drawn * row_height },
          .theme = area->theme,
          .fonts = area->fonts,
      },
      scene);
  if (n_drawn < n_rows)
    ts_scene_label (scene, plot.x, plot.y + n_drawn * row_height + 1, plot.width,
                    area->theme->of[TS_COLOUR_FAINT_TEXT], note);
  build_axis (area, (TsBox){ plot.x, plot.y + plot.height + PADDING, plot.width, 1 }, scene);
}

TsChart *
ts_flame_graph_to_chart (const TsCallTree *calls, GBytes *baseline, const TsSiteSearch *search,
                         guint32 zoom)
{
  static const TsChartClass class = { build_chart, measure_chart, chart_data_free };
  g_autofree char *weight =
      ts_profile_describe_weight (calls->profile, calls->profile->total[zoom]);
  ChartData data = { ts_call_tree_ref (calls), baseline != NULL ? g_bytes_ref (baseline) : NULL,
                     search != NULL ? ts_site_search_ref (search) : NULL, zoom };

  return ts_chart_new ((TsChart){
      .class = &class,
      .data = g_memdup2 (&data, sizeof data),
      .title = g_strdup (_ ("Flame graph")),
      .subtitle = g_strdup (
          baseline != NULL
              ? _ ("Widths are those of the later run. Red has grown, and blue has shrunk.")
              : NULL),
      .x_label = g_strdup_printf (_ ("Share of %s"), weight),
      .y_label = g_strdup (_ ("Call stack, from the root down")),
  });
}
