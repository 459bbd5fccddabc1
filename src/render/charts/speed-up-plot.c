#include "render/charts/speed-up-plot.h"

#include <glib/gi18n-lib.h>

#include "analysis/path/path-tables.h"
#include "render/canvas/dots.h"

#define GAP 4
#define REACH 10

typedef struct
{
  TsTable *prediction;
  TsTable *measured;
} Tables;

typedef struct
{
  const TsTable *prediction;
  const TsTable *measured;
  const TsChartArea *area;
  TsBox inner;
  double most_caps;
  double fewest_caps; /* the speed-up is over this many */
  double lowest;      /* the speed-up at the foot of the plot */
  double highest;
} Plot;

static double
cell_at (const Plot *plot, gsize row, guint column)
{
  return (double) MAX (ts_table_get (plot->prediction, row, column).integer, 1);
}

static TsCell
measured_at (const Plot *plot, gsize row, const char *key)
{
  int column = ts_table_find_column (plot->measured, key);

  return column >= 0 ? ts_table_get (plot->measured, row, (guint) column)
                     : (TsCell){ .text = { 0 } };
}

/* The speed-up of the run whose time is under @key. */
static double
measured_speed_up (const Plot *plot, gsize row, const char *key)
{
  return measured_at (plot, row, "speedup").real
         * (double) measured_at (plot, row, "elapsed_ns").integer
         / (double) measured_at (plot, row, key).integer;
}

static TsPoint
place (const Plot *plot, double n_caps, double speed_up)
{
  return (TsPoint){
    plot->inner.x + plot->inner.width * log2 (n_caps) / log2 (plot->most_caps),
    plot->inner.y
        + plot->inner.height
              * (1 - log2 (speed_up / plot->lowest) / log2 (plot->highest / plot->lowest))
  };
}

/* A prediction is shown for two doublings beyond what was measured. */
static void
choose_axes (Plot *plot)
{
  double most_measured = 2;

  plot->fewest_caps =
      plot->measured != NULL ? (double) measured_at (plot, 0, "capabilities").integer : 1;
  plot->lowest = plot->highest = 1;
  for (gsize row = 0; plot->measured != NULL && row < plot->measured->n_rows; row++)
    {
      most_measured =
          MAX (most_measured,
               exp2 (ceil (log2 ((double) measured_at (plot, row, "capabilities").integer))));
      plot->lowest = MIN (plot->lowest, measured_speed_up (plot, row, "slowest_ns") * 0.98);
      plot->highest = MAX (plot->highest, measured_speed_up (plot, row, "fastest_ns"));
    }
  plot->most_caps = most_measured;
  if (plot->prediction != NULL)
    plot->most_caps =
        MAX (most_measured, MIN (cell_at (plot, plot->prediction->n_rows - 1, TS_PREDICTION_CAPS),
                                 plot->measured != NULL ? 4 * most_measured : G_MAXDOUBLE));
  plot->highest = MAX (plot->highest, MAX (plot->most_caps / plot->fewest_caps, 2));
}

static void
build_grid (const Plot *plot, TsScene *scene)
{
  const TsColour *colours = plot->area->theme->of;
  double line = ts_fonts_height (plot->area->fonts);
  TsBox inner = plot->inner;
  double free_until = G_MAXDOUBLE;

  for (guint n = 1; n <= plot->most_caps; n *= 2)
    {
      g_autofree char *caps = g_strdup_printf ("%u", n);
      double width = ts_fonts_width (plot->area->fonts, caps);
      double x = place (plot, n, 1).x;

      ts_scene_fill (scene, (TsBox){ round (x), inner.y, 1, inner.height + GAP },
                     colours[TS_COLOUR_RULE]);
      ts_scene_label (scene, x - width / 2, inner.y + inner.height + GAP, width + 1,
                      colours[TS_COLOUR_FAINT_TEXT], caps);
    }
  for (int power = (int) ceil (log2 (plot->lowest)); exp2 (power) <= plot->highest; power++)
    {
      g_autofree char *times =
          g_strdup_printf (power < 0 ? "1/%.0f×" : "%.0f×", exp2 (ABS (power)));
      double width = ts_fonts_width (plot->area->fonts, times);
      double y = place (plot, 1, exp2 (power)).y;

      ts_scene_fill (scene, (TsBox){ inner.x, round (y), inner.width, 1 }, colours[TS_COLOUR_RULE]);
      if (y > free_until)
        continue;
      ts_scene_label (scene, inner.x - GAP - width, y - 0.6 * line, width + 1,
                      colours[TS_COLOUR_FAINT_TEXT], times);
      free_until = y - line;
    }
}

static void
build_bound (const Plot *plot, guint column, TsPen pen, TsScene *scene)
{
  g_autofree TsPoint *points = g_new (TsPoint, plot->prediction->n_rows);
  guint n_points = 0;
  double base = 0;

  for (gsize row = 0; row < plot->prediction->n_rows; row++)
    {
      double n_caps = cell_at (plot, row, TS_PREDICTION_CAPS);

      base = n_caps == plot->fewest_caps ? cell_at (plot, row, column) : base;
      if (base > 0 && n_caps <= plot->most_caps)
        points[n_points++] = place (plot, n_caps, base / cell_at (plot, row, column));
    }
  ts_scene_line (scene, points, n_points, pen);
}

/* Each swept value has a line of its own. A bar runs from the slowest run to the fastest. */
static void
build_measured (const Plot *plot, double key_x, TsScene *scene)
{
  static const TsColourId inks[] = { TS_COLOUR_TEXT, TS_COLOUR_GC_WORK, TS_COLOUR_FOREIGN,
                                     TS_COLOUR_HEAP_LIVE, TS_COLOUR_ALLOCATION };
  TsPoint before = { 0 };
  TsPen pen = { 0 };
  guint n_lines = 0;

  for (gsize row = 0; row < plot->measured->n_rows; row++)
    {
      TsText value = measured_at (plot, row, "value").text;
      double n_caps = (double) measured_at (plot, row, "capabilities").integer;
      TsPoint point = place (plot, n_caps, measured_at (plot, row, "speedup").real);

      if (row == 0 || !ts_text_equal (value, measured_at (plot, row - 1, "value").text))
        {
          g_autofree char *title =
              value.length > 0 ? ts_text_to_line (value, 20) : g_strdup (_ ("Measured"));

          pen = ts_dots_pen (
              ts_theme_line_colour (plot->area->theme, inks[n_lines % G_N_ELEMENTS (inks)]),
              n_lines);
          pen.width = 2;
          key_x = ts_chart_build_key (plot->area, key_x, title, pen, scene);
          n_lines++;
        }
      else
        ts_scene_line (scene, (TsPoint[]){ before, point }, 2, pen);
      ts_scene_line (
          scene,
          (TsPoint[]){ place (plot, n_caps, measured_speed_up (plot, row, "slowest_ns")),
                       place (plot, n_caps, measured_speed_up (plot, row, "fastest_ns")) },
          2, (TsPen){ pen.colour, 2 });
      ts_dots_build_dot (point, pen.colour, scene);
      before = point;
    }
}

static void
build (gconstpointer data, const TsChartArea *area, TsScene *scene)
{
  const Tables *tables = data;
  gboolean is_stark = area->theme->palette == TS_PALETTE_BLACK_AND_WHITE;
  TsColour ink = area->theme->of[is_stark ? TS_COLOUR_TEXT : TS_COLOUR_RUNNING];
  TsPen ideal = { area->theme->of[TS_COLOUR_FAINT_TEXT], 1 };
  TsPen best = { ink, 2 };
  TsPen worst = { ink, 2, GAP };
  Plot plot = { tables->prediction, tables->measured, area, ts_chart_inner_box (area) };
  double x;

  choose_axes (&plot);
  ts_scene_fill (scene, area->box, area->theme->of[TS_COLOUR_BACKGROUND]);
  build_grid (&plot, scene);
  ts_scene_line (scene,
                 (TsPoint[]){ place (&plot, plot.fewest_caps, 1),
                              place (&plot, plot.most_caps, plot.most_caps / plot.fewest_caps) },
                 2, ideal);
  x = ts_chart_build_key (area, plot.inner.x, _ ("Ideal"), ideal, scene);
  if (plot.prediction != NULL)
    {
      build_bound (&plot, TS_PREDICTION_BEST, best, scene);
      build_bound (&plot, TS_PREDICTION_WORST, worst, scene);
      x = ts_chart_build_key (area, x, _ ("At best"), best, scene);
      x = ts_chart_build_key (area, x, _ ("At worst"), worst, scene);
    }
  if (plot.measured != NULL)
    build_measured (&plot, x, scene);
}

static int
find_row (gconstpointer data, const TsChartArea *area, TsPoint point)
{
  const Tables *tables = data;
  Plot plot = { tables->prediction, tables->measured, area, ts_chart_inner_box (area) };

  choose_axes (&plot);
  for (gsize row = 0; plot.measured != NULL && row < plot.measured->n_rows; row++)
    {
      TsPoint dot = place (&plot, (double) measured_at (&plot, row, "capabilities").integer,
                           measured_at (&plot, row, "speedup").real);

      if (hypot (dot.x - point.x, dot.y - point.y) <= REACH)
        return (int) row;
    }
  return -1;
}

static void
tables_free (gpointer tables)
{
  g_clear_pointer (&((Tables *) tables)->prediction, ts_table_unref);
  g_clear_pointer (&((Tables *) tables)->measured, ts_table_unref);
  g_free (tables);
}

TsChart *
ts_speed_up_chart_new (const TsTable *prediction, const TsTable *measured)
{
  static const TsChartClass class = { .build = build,
                                      .free_data = tables_free,
                                      .find_row = find_row };
  Tables tables = { prediction != NULL ? ts_table_ref (prediction) : NULL,
                    measured != NULL ? ts_table_ref (measured) : NULL };

  return ts_chart_new ((TsChart){
      .class = &class,
      .data = g_memdup2 (&tables, sizeof tables),
      .title = g_strdup (measured != NULL ? _ ("Measured speed-up")
                                          : _ ("Speed-up that the critical path allows")),
      .x_label = g_strdup (_ ("Capabilities")),
      .y_label = g_strdup (measured != NULL ? _ ("Speed-up") : _ ("Speed-up over one capability")),
  });
}
