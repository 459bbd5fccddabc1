#include "render/charts/heap-plot.h"

#include <glib/gi18n-lib.h>

#include "render/canvas/time-axis.h"
#include "render/charts/heap-bars.h"
#include "render/timeline/legend.h"
#include "render/timeline/phase-band.h"

#define MARGIN 6
#define TICK 3
#define LEGEND_SHARE 0.5 /* of the width, at most */
#define LINES_BETWEEN_TIMES 6

typedef struct
{
  TsView view;
  TsHeapGraph graph;
  TsBox whole;
  TsBox phases;
  TsBox first_entry; /* the legend runs down from here, and on in more columns */
  guint n_legend_rows;
  guint n_entries;
  guint entry_layers[TS_MOST_LAYERS];
} Layout;

/* The legend begins with the top layer, and leaves out those with nothing in the range. */
static void
list_legend (Layout *layout, const TsHeapPlot *plot, const TsTheme *theme)
{
  const TsHeapStack *stack = plot->stack;

  *layout =
      (Layout){ .view = { .scope.snapshot = stack->bands->snapshot, .theme = theme },
                .graph = { stack, &layout->view, .marked = plot->marked, .look = plot->look } };
  for (guint layer = ts_heap_graph_n_layers (&layout->graph); layer-- > 0;)
    {
      int own = ts_heap_stack_find (stack, ts_heap_graph_band (&layout->graph, layer));

      if (own < 0 || (stack->in_range >> own & 1) != 0)
        layout->entry_layers[layout->n_entries++] = layer;
    }
}

static TsLegendEntry
entry_at (const Layout *layout, guint entry)
{
  return ts_heap_graph_legend_entry (&layout->graph, layout->entry_layers[entry]);
}

static TsBox
entry_box (const Layout *layout, guint entry)
{
  guint column = entry / layout->n_legend_rows;
  TsBox box = layout->first_entry;

  box.x += box.width * column;
  box.y += box.height * (entry % layout->n_legend_rows);
  return box;
}

static void
lay_out (Layout *layout, const TsHeapPlot *plot, const TsChartArea *area)
{
  TsBox box = { area->box.x + MARGIN, area->box.y + MARGIN, area->box.width - 2 * MARGIN,
                area->box.height - MARGIN };
  double line = ts_fonts_height (area->fonts);
  double widest = 0;
  double n_columns;

  list_legend (layout, plot, area->theme);
  layout->view.fonts = area->fonts;
  layout->whole = box;
  for (guint i = 0; i < layout->n_entries; i++)
    widest = MAX (widest, ts_fonts_width (area->fonts, entry_at (layout, i).title));
  layout->n_legend_rows = (guint) MAX (1, box.height / line);
  n_columns = MAX (1, ceil ((double) layout->n_entries / layout->n_legend_rows));
  widest = floor (MIN (widest + line + 2 * MARGIN, box.width * LEGEND_SHARE / n_columns));
  box.width = MAX (1, box.width - widest * n_columns);
  box.height = MAX (1, box.height - line - TICK);
  layout->first_entry = (TsBox){ box.x + box.width + MARGIN, box.y, widest, line };
  layout->phases = (TsBox){ box.x, box.y, box.width, ts_phase_band_height (&layout->view) };
  box.y += layout->phases.height;
  box.height = MAX (1, box.height - layout->phases.height);
  layout->graph.box = box;
  layout->view.viewport = (TsViewport){ plot->range, box.x, box.width, area->scale };
}

static void
build_legend (const Layout *layout, TsScene *scene)
{
  const TsView *view = &layout->view;
  g_autoptr (GArray) one = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry));

  g_array_set_size (one, 1);
  for (guint i = 0; i < layout->n_entries; i++)
    {
      TsBox box = entry_box (layout, i);
      TsLegendEntry entry = entry_at (layout, i);

      if (ts_heap_graph_band (&layout->graph, layout->entry_layers[i]) == layout->graph.marked)
        ts_scene_fill (scene, box, ts_colour_with_alpha (view->theme->of[TS_COLOUR_ACCENT], 0.25));
      box.width -= MARGIN;
      entry.title = ts_heap_name_within (entry.title, view->fonts, box.width - box.height - 2);
      g_array_index (one, TsLegendEntry, 0) = entry;
      ts_legend_build (one, view->fonts, view->theme->of[TS_COLOUR_TEXT], box, scene);
    }
}

/* No gutter could hold a base for offsets, so the times are whole, and as far apart as they need
 * to be. */
static void
build_times (const Layout *layout, TsScene *scene)
{
  const TsView *view = &layout->view;
  TsRange range = view->viewport.range;
  TsBox box = layout->graph.box;
  TsTimeAxis axis =
      ts_time_axis (range, LINES_BETWEEN_TIMES * ts_fonts_height (view->fonts) / box.width);
  double y = box.y + box.height;
  double free_from = box.x;

  ts_scene_fill (scene, (TsBox){ box.x, y, box.width, 1 }, view->theme->of[TS_COLOUR_RULE]);
  for (TsTime time = range.start + (axis.step - range.start % axis.step) % axis.step;
       time < range.end; time += axis.step)
    {
      TsFormatted label = ts_format_moment (time, range.end, axis.resolution);
      double x = floor (ts_viewport_x (&view->viewport, time));
      double width = ts_fonts_width (view->fonts, label.text);

      if (x < free_from || x + TICK + width > box.x + box.width)
        continue;
      ts_scene_fill (scene, (TsBox){ x, y, 1, 2 * TICK }, view->theme->of[TS_COLOUR_UNKNOWN]);
      ts_scene_label (scene, x + TICK, y + TICK - 1, width + 1,
                      view->theme->of[TS_COLOUR_FAINT_TEXT], label.text);
      free_from = x + width + 2 * MARGIN;
    }
}

void
ts_heap_plot_build (const TsHeapPlot *plot, const TsChartArea *area, TsScene *scene)
{
  g_autoptr (TsFrame) frame = NULL;
  Layout layout;

  lay_out (&layout, plot, area);
  if (plot->look.style == TS_HEAP_CHANGES)
    {
      ts_heap_bars_build (&layout.graph, layout.whole, scene);
      return;
    }
  frame = ts_frame_new (&layout.view);
  ts_heap_graph_build (&layout.graph, frame, scene);
  if (layout.phases.height > 0)
    ts_phase_band_build (frame, layout.phases, scene);
  ts_phase_band_build_lines (frame, layout.graph.box, scene);
  build_times (&layout, scene);
  build_legend (&layout, scene);
}

guint
ts_heap_plot_hit (const TsHeapPlot *plot, const TsChartArea *area, double x, double y, TsHit *hit)
{
  Layout layout;

  lay_out (&layout, plot, area);
  if (plot->look.style == TS_HEAP_CHANGES)
    return ts_heap_bars_hit (&layout.graph, layout.whole, y, hit);
  if (ts_box_contains (layout.phases, x, y))
    ts_phase_band_hit (&layout.view, x, hit);
  if (ts_box_contains (layout.graph.box, x, y))
    return ts_heap_graph_hit (&layout.graph, x, y, hit);
  for (guint i = 0; i < layout.n_entries; i++)
    if (ts_box_contains (entry_box (&layout, i), x, y))
      {
        ts_hit_say (hit, "%s", entry_at (&layout, i).title);
        return ts_heap_graph_band (&layout.graph, layout.entry_layers[i]);
      }
  return TS_NO_BAND;
}

char *
ts_heap_plot_describe (const TsHeapPlot *plot)
{
  TsTheme theme = ts_theme_for_paper (TS_PALETTE_COLOUR);
  GString *names = g_string_new (NULL);
  Layout layout;

  list_legend (&layout, plot, &theme);
  for (guint i = 0; i < layout.n_entries; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", entry_at (&layout, i).title);
  return g_string_free (names, FALSE);
}

static void
build_chart (gconstpointer plot, const TsChartArea *area, TsScene *scene)
{
  ts_heap_plot_build (plot, area, scene);
}

static void
chart_data_free (gpointer plot)
{
  ts_heap_stack_unref ((TsHeapStack *) ((TsHeapPlot *) plot)->stack);
  g_free (plot);
}

TsChart *
ts_heap_plot_to_chart (const TsHeapPlot *plot)
{
  static const TsChartClass class = { .build = build_chart, .free_data = chart_data_free };
  static const char *const y_labels[] = {
    [TS_HEAP_STACKED] = N_ ("Live data"),
    [TS_HEAP_SHARES] = N_ ("Share of live data"),
    [TS_HEAP_LINES] = N_ ("Share of the band’s peak"),
    [TS_HEAP_CHANGES] = N_ ("Band"),
  };
  TsHeapPlot copy = { ts_heap_stack_ref (plot->stack), plot->range, plot->marked, plot->look };

  return ts_chart_new ((TsChart){
      .class = &class,
      .data = g_memdup2 (&copy, sizeof copy),
      .title = g_strdup_printf (_ ("Live heap by %s"),
                                ts_breakdown_describe (plot->stack->heap->breakdown)),
      .x_label = g_strdup (plot->look.style == TS_HEAP_CHANGES ? _ ("Live data") : _ ("Time")),
      .y_label = g_strdup (_ (y_labels[plot->look.style])),
  });
}
