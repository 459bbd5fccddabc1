#include "render/charts/waterfall.h"

#include <glib/gi18n-lib.h>

#include "analysis/path/path.h"
#include "render/timeline/legend.h"
#include "render/timeline/thread-colours.h"

#define GAP 6
#define ROW_GAP 3
#define LONGEST_NAME 60
#define DEEPEST_INDENT 6
#define LEAST_NAMED_LEG 32 /* as a fraction of the root */

typedef struct
{
  double start; /* this and the next are shares of the root */
  double end;
  char *text;
} Caption;

typedef struct
{
  char *name;
  char *figure;
  guint depth;
  float (*columns)[TS_N_SPENT]; /* TS_TREE_COLUMNS of them, or NULL */
  GArray *captions;
} Row;

static void
caption_clear (gpointer caption)
{
  g_free (((Caption *) caption)->text);
}

static void
row_clear (gpointer data)
{
  Row *row = data;

  g_free (row->name);
  g_free (row->figure);
  g_free (row->columns);
  g_array_unref (row->captions);
}

/* Takes the members of @row. */
static Row *
add_row (GArray *rows, Row row)
{
  row.captions = g_array_new (FALSE, FALSE, sizeof (Caption));
  g_array_set_clear_func (row.captions, caption_clear);
  return &g_array_index (g_array_append_val (rows, row), Row, rows->len - 1);
}

static void
add_caption (Row *row, TsRange root, TsRange range, char *text)
{
  double length = (double) MAX (ts_range_length (root), 1);

  range = ts_range_clamp (range, root);
  g_array_append_vals (row->captions,
                       &(Caption){ (double) (range.start - root.start) / length,
                                   (double) (range.end - root.start) / length, text },
                       1);
}

static void
add_spans (GArray *rows, const TsSpanTree *tree, const TsSpans *spans)
{
  for (guint i = 0; i < MIN (tree->nodes->len, TS_MAX_DRAWN_SPANS); i++)
    {
      const TsSpanNode *node = &g_array_index (tree->nodes, TsSpanNode, i);
      const TsSpan *span = ts_spans_at (spans, node->span);

      add_row (rows, (Row){ ts_text_to_line (ts_spans_name (spans, span), LONGEST_NAME),
                            g_strdup (ts_format_duration (ts_range_length (span->range)).text),
                            MIN (node->depth, DEEPEST_INDENT),
                            g_memdup2 (node->columns, TS_TREE_COLUMNS * sizeof *node->columns) });
    }
  if (tree->nodes->len > TS_MAX_DRAWN_SPANS)
    add_row (rows, (Row){ g_strdup (_ ("and more")), g_strdup (""), 1 });
}

static void
add_pauses (GArray *rows, const GArray *stops, const TsTime *edges)
{
  Row row = { .columns = g_malloc0_n (TS_TREE_COLUMNS, sizeof *row.columns) };
  guint hint = 0;
  TsTime first = ts_stops_sum_until (stops, edges[0], &hint);
  TsTime before = first;

  for (guint i = 0; i < TS_TREE_COLUMNS; i++)
    {
      TsTime until = ts_stops_sum_until (stops, edges[i + 1], &hint);

      row.columns[i][TS_SPENT_GC] =
          (float) (until - before) / (float) MAX (edges[i + 1] - edges[i], 1);
      before = until;
    }
  row.name = g_strdup (_ ("GC pauses"));
  row.figure = g_strdup (before > first ? ts_format_duration (before - first).text : _ ("none"));
  add_row (rows, row);
}

static void
add_path (GArray *rows, const TsPath *path, const TsThreads *threads, const TsTime *edges)
{
  g_autofree TsThreadTimes *times = g_new (TsThreadTimes, TS_TREE_COLUMNS);
  Row *row =
      add_row (rows, (Row){ g_strdup (_ ("Critical path")), g_strdup (""),
                            .columns = g_malloc0_n (TS_TREE_COLUMNS, sizeof *row->columns) });

  ts_path_columns (path, edges, TS_TREE_COLUMNS, times);
  for (guint i = 0; i < TS_TREE_COLUMNS; i++)
    for (guint part = 0; part < TS_N_THREAD_PARTS; part++)
      row->columns[i][ts_spent_of_part (part)] +=
          (float) times[i].ns[part] / (float) MAX (edges[i + 1] - edges[i], 1);
  for (guint leg = 0; leg < path->dependencies.legs->len; leg++)
    {
      guint32 number = g_array_index (path->dependencies.legs, TsPathLeg, leg).number;
      TsRange range = ts_path_leg_range (path, leg);

      if (number != 0 && ts_range_length (range) >= ts_range_length (path->range) / LEAST_NAMED_LEG)
        add_caption (row, path->range, range,
                     ts_threads_full_name (threads, ts_threads_at (threads, number)->id));
    }
}

static GArray *
list_legend (const GArray *rows, const TsTheme *theme)
{
  GArray *legend = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry));
  double seen[TS_N_SPENT] = { 0 };

  for (const Row *row = (const Row *) rows->data; row < (const Row *) rows->data + rows->len; row++)
    for (guint i = 0; row->columns != NULL && i < TS_TREE_COLUMNS * TS_N_SPENT; i++)
      seen[i % TS_N_SPENT] += row->columns[i / TS_N_SPENT][i % TS_N_SPENT];
  for (TsSpent spent = 0; spent < TS_N_SPENT; spent++)
    if (seen[spent] >= 1)
      ts_legend_add_entry (
          legend,
          (TsLegendEntry){ ts_spent_title (spent),
                           theme->of[ts_thread_state_colour (ts_spent_to_part (spent), FALSE)] });
  return legend;
}

/* Each pixel shows the mean of the columns under it. */
static void
build_bar (const Row *row, const TsChartArea *area, TsBox box, TsScene *scene)
{
  guint n_pixels = (guint) CLAMP (box.width * MAX (area->scale, 1), 1, TS_TREE_COLUMNS);
  TsColour colours[TS_N_SPENT];
  float *shares;

  for (TsSpent spent = 0; spent < TS_N_SPENT; spent++)
    colours[spent] = area->theme->of[ts_thread_state_colour (ts_spent_to_part (spent), FALSE)];
  shares = ts_scene_band (scene, box, n_pixels, colours, TS_N_SPENT);
  for (guint pixel = 0; pixel < n_pixels; pixel++, shares += TS_N_SPENT)
    {
      guint first = pixel * TS_TREE_COLUMNS / n_pixels;
      guint end = (pixel + 1) * TS_TREE_COLUMNS / n_pixels;

      for (TsSpent spent = 0; spent < TS_N_SPENT; spent++)
        {
          shares[spent] = 0;
          for (guint i = first; i < end; i++)
            shares[spent] += row->columns[i][spent] / (float) (end - first);
          shares[spent] = ts_share_at_least (shares[spent], ts_band_least_share (box.height));
        }
    }
}

/* Captions go under the bar, which has too many colours to carry text. */
static void
build_captions (const Row *row, const TsChartArea *area, TsBox box, TsScene *scene)
{
  for (guint i = 0; i < row->captions->len; i++)
    {
      const Caption *caption = &g_array_index (row->captions, Caption, i);
      double x = round (box.x + caption->start * box.width);
      double width = ts_fonts_width (area->fonts, caption->text);

      ts_scene_fill (scene, (TsBox){ x, box.y, 1, 2 * box.height },
                     area->theme->of[TS_COLOUR_TEXT]);
      if (width + GAP <= (caption->end - caption->start) * box.width)
        ts_scene_label (scene, x + ROW_GAP, box.y + box.height, width + 1,
                        area->theme->of[TS_COLOUR_FAINT_TEXT], caption->text);
    }
}

static double
measure_legend (const GArray *rows, const TsChartArea *area, TsScene *scene)
{
  g_autoptr (GArray) legend = list_legend (rows, area->theme);

  return ts_legend_build (legend, area->fonts, area->theme->of[TS_COLOUR_TEXT],
                          (TsBox){ area->box.x + GAP, area->box.y + 2, area->box.width - 2 * GAP,
                                   area->box.height },
                          scene)
         + GAP;
}

static double
measure (gconstpointer rows, const TsChartArea *area)
{
  return measure_legend (rows, area, NULL)
         + (((const GArray *) rows)->len + 1) * (ts_fonts_height (area->fonts) + ROW_GAP);
}

static void
build (gconstpointer data, const TsChartArea *area, TsScene *scene)
{
  const GArray *rows = data;
  double line = ts_fonts_height (area->fonts);
  double figures = ts_fonts_width (area->fonts, "88.8 ms") + 2 * GAP;
  double names = 0;
  TsBox bar;

  for (guint i = 0; i < rows->len; i++)
    names = MAX (names, (g_array_index (rows, Row, i).depth + 2) * GAP
                            + ts_fonts_width (area->fonts, g_array_index (rows, Row, i).name));
  names = ceil (MIN (names, area->box.width / 3));
  ts_scene_fill (scene, area->box, area->theme->of[TS_COLOUR_BACKGROUND]);
  bar = (TsBox){ area->box.x + names + ceil (figures),
                 area->box.y + measure_legend (rows, area, scene),
                 floor (MAX (area->box.width - names - figures - GAP, 1)), line };
  for (guint i = 0; i < rows->len; i++)
    {
      const Row *row = &g_array_index (rows, Row, i);
      double indent = (row->depth + 1) * GAP;
      double width = ts_fonts_width (area->fonts, row->figure);

      ts_scene_label (scene, area->box.x + indent, bar.y, names - indent,
                      area->theme->of[TS_COLOUR_TEXT], row->name);
      ts_scene_label (scene, bar.x - GAP - width, bar.y, width + 1,
                      area->theme->of[TS_COLOUR_FAINT_TEXT], row->figure);
      if (row->columns != NULL)
        build_bar (row, area, bar, scene);
      build_captions (row, area, bar, scene);
      bar.y += line + ROW_GAP;
    }
}

TsChart *
ts_waterfall_new (const TsSnapshot *snapshot, const TsSpanTree *tree, const TsSpans *spans,
                  GCancellable *cancellable)
{
  static const TsChartClass class = { build, measure, (GDestroyNotify) g_array_unref };
  const TsSpan *root = ts_spans_at (spans, g_array_index (tree->nodes, TsSpanNode, 0).span);
  g_autoptr (TsPath) path =
      ts_path_new (&(TsScope){ snapshot, root->range }, root->stop_thread, cancellable);
  TsTime edges[TS_TREE_COLUMNS + 1];
  GArray *rows;

  if (path == NULL)
    return NULL;
  for (guint i = 0; i <= TS_TREE_COLUMNS; i++)
    edges[i] =
        root->range.start + (TsTime) ((double) ts_range_length (root->range) * i / TS_TREE_COLUMNS);
  rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_array_set_clear_func (rows, row_clear);
  add_spans (rows, tree, spans);
  add_pauses (rows, ts_stops_of (ts_stops_get (snapshot), root->cap), edges);
  if (root->thread != 0)
    add_path (rows, path, ts_threads_peek (snapshot), edges);
  return ts_chart_new ((TsChart){
      .class = &class,
      .data = rows,
      .title = g_strdup_printf (_ ("Waterfall of “%s”"), g_array_index (rows, Row, 0).name),
      .x_label =
          g_strdup_printf (_ ("Time, from %s to %s"), ts_format_time (root->range.start).text,
                           ts_format_time (root->range.end).text),
      .y_label = g_strdup (_ ("Spans")),
  });
}
