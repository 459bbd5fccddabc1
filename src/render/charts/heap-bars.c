#include "render/charts/heap-bars.h"

#include <glib/gi18n-lib.h>

#include "base/order.h"
#include "base/units.h"

#define GAP 6
#define NAME_SHARE 0.35 /* of the width, at most */
#define MOST_LINES 2    /* the height of a row */
#define WIDEST_SIZES "000.0 MB → 000.0 MB"

typedef struct
{
  guint layer;
  double before;
  double after;
} Row;

typedef struct
{
  Row rows[TS_MOST_LAYERS];
  guint n_rows;
  double top; /* below the heading */
  double row_height;
} Rows;

static int
compare_changes (const void *a, const void *b)
{
  const Row *first = a;
  const Row *second = b;

  return TS_COMPARE (fabs (second->after - second->before), fabs (first->after - first->before));
}

static Rows
list_rows (const TsHeapGraph *graph, TsBox box)
{
  TsCensusRange within = graph->stack->censuses;
  double line = ts_fonts_height (graph->view->fonts);
  Rows self = { .top = box.y + line + 2 };
  double room = MAX (0, box.y + box.height - self.top);

  for (guint i = 0; within.first < within.end && i < ts_heap_graph_n_layers (graph); i++)
    self.rows[self.n_rows++] = (Row){ i, ts_heap_graph_bytes_at (graph, within.first, i),
                                      ts_heap_graph_bytes_at (graph, within.end - 1, i) };
  qsort (self.rows, self.n_rows, sizeof (Row), compare_changes);
  self.n_rows = MIN (self.n_rows, (guint) (room / line));
  self.row_height = floor (CLAMP (room / MAX (self.n_rows, 1), line, MOST_LINES * line));
  return self;
}

static char *
describe_sizes (const Row *row)
{
  return g_strdup_printf ("%s → %s", ts_format_bytes (row->before).text,
                          ts_format_bytes (row->after).text);
}

static void
build_heading (const TsHeapGraph *graph, TsBox box, TsScene *scene)
{
  const TsHeapStack *stack = graph->stack;
  g_autofree char *text = g_strdup_printf (
      _ ("The census at %s (thin) and that at %s"),
      ts_format_duration (stack->heap->censuses[stack->censuses.first].time).text,
      ts_format_duration (stack->heap->censuses[stack->censuses.end - 1].time).text);

  ts_scene_label (scene, box.x, box.y, box.width, graph->view->theme->of[TS_COLOUR_FAINT_TEXT],
                  text);
}

void
ts_heap_bars_build (const TsHeapGraph *graph, TsBox box, TsScene *scene)
{
  const TsColour *colours = graph->view->theme->of;
  TsFonts *fonts = graph->view->fonts;
  Rows self = list_rows (graph, box);
  double name_width = 0;
  double most = 1;
  double bar_x, scale;

  if (self.n_rows == 0)
    return;
  build_heading (graph, box, scene);
  for (const Row *row = self.rows; row < self.rows + self.n_rows; row++)
    {
      most = MAX (most, MAX (row->before, row->after));
      name_width = MAX (
          name_width, ts_fonts_width (fonts, ts_heap_graph_legend_entry (graph, row->layer).title));
    }
  name_width = ceil (MIN (name_width + 1, NAME_SHARE * box.width));
  bar_x = box.x + name_width + GAP;
  scale = MAX (0, box.x + box.width - bar_x - GAP - ts_fonts_width (fonts, WIDEST_SIZES)) / most;
  for (guint i = 0; i < self.n_rows; i++)
    {
      const Row *row = &self.rows[i];
      TsLegendEntry entry = ts_heap_graph_legend_entry (graph, row->layer);
      g_autofree char *sizes = describe_sizes (row);
      double y = self.top + i * self.row_height;
      double text_y = y + (self.row_height - ts_fonts_height (fonts)) / 2;
      double end = bar_x + MAX (row->before, row->after) * scale + GAP;

      ts_scene_label (scene, box.x, text_y, name_width, colours[TS_COLOUR_TEXT],
                      ts_heap_name_within (entry.title, fonts, name_width));
      ts_scene_fill (scene, (TsBox){ bar_x, y + 1, ceil (row->before * scale), 3 },
                     colours[TS_COLOUR_FAINT_TEXT]);
      ts_scene_fill (scene, (TsBox){ bar_x, y + 5, ceil (row->after * scale), self.row_height - 8 },
                     entry.colour);
      ts_scene_label (scene, end, text_y, box.x + box.width - end, colours[TS_COLOUR_TEXT], sizes);
    }
}

guint
ts_heap_bars_hit (const TsHeapGraph *graph, TsBox box, double y, TsHit *hit)
{
  Rows self = list_rows (graph, box);
  double place = (y - self.top) / self.row_height;
  g_autofree char *sizes = NULL;
  const Row *row;

  if (place < 0 || place >= self.n_rows)
    return TS_NO_BAND;
  row = &self.rows[(guint) place];
  sizes = describe_sizes (row);
  ts_hit_say (hit, "%s", ts_heap_graph_legend_entry (graph, row->layer).title);
  ts_hit_say (hit, "%s", sizes);
  return ts_heap_graph_band (graph, row->layer);
}
