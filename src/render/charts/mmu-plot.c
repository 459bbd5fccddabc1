#include "render/charts/mmu-plot.h"

#include <glib/gi18n-lib.h>

#define GAP 4

static TsTime
window_at (const TsTable *curve, gsize row)
{
  return ts_table_get (curve, row, TS_MMU_WINDOW).integer;
}

static TsChartArea
area_of (const TsMmuPlot *plot)
{
  return (TsChartArea){ plot->theme, plot->fonts, plot->box };
}

static double
x_of (const TsMmuPlot *plot, TsBox inner, TsTime window)
{
  double least = log10 ((double) window_at (plot->curve, 0));
  double decades = log10 ((double) window_at (plot->curve, plot->curve->n_rows - 1)) - least;

  return inner.x + (decades > 0 ? inner.width * (log10 ((double) window) - least) / decades : 0);
}

static void
build_shares (const TsMmuPlot *plot, TsBox inner, TsScene *scene)
{
  for (int percent = 0; percent <= 100; percent += 50)
    {
      g_autofree char *label = g_strdup_printf ("%d%%", percent);
      double width = ts_fonts_width (plot->fonts, label);
      double y = round (inner.y + inner.height * (100 - percent) / 100);

      ts_scene_fill (scene, (TsBox){ inner.x, y, inner.width, 1 }, plot->theme->of[TS_COLOUR_RULE]);
      ts_scene_label (scene, inner.x - GAP - width, y - 0.6 * ts_fonts_height (plot->fonts),
                      width + 1, plot->theme->of[TS_COLOUR_FAINT_TEXT], label);
    }
}

static void
build_windows (const TsMmuPlot *plot, TsBox inner, TsScene *scene)
{
  double free_from = 0;

  /* The table begins at a power of ten, and has ten rows for each. */
  for (gsize row = 0; row < plot->curve->n_rows; row += 10)
    {
      TsTime window = window_at (plot->curve, row);
      TsFormatted label = row + 1 < plot->curve->n_rows ? ts_format_time_in (window, window, window)
                                                        : ts_format_duration (window);
      double width = ts_fonts_width (plot->fonts, label.text);
      double x = round (x_of (plot, inner, window));

      ts_scene_fill (scene, (TsBox){ x, inner.y, 1, inner.height + GAP },
                     plot->theme->of[TS_COLOUR_RULE]);
      if (x - width / 2 < free_from)
        continue;
      ts_scene_label (scene, x - width / 2, inner.y + inner.height + GAP, width + 1,
                      plot->theme->of[TS_COLOUR_FAINT_TEXT], label.text);
      free_from = x + width / 2 + GAP;
    }
}

static void
build_curve (const TsMmuPlot *plot, TsBox inner, guint column, TsPen pen, TsScene *scene)
{
  g_autofree TsPoint *points = g_new (TsPoint, plot->curve->n_rows);

  for (gsize row = 0; row < plot->curve->n_rows; row++)
    points[row] =
        (TsPoint){ x_of (plot, inner, window_at (plot->curve, row)),
                   inner.y + inner.height * (1 - ts_table_get (plot->curve, row, column).real) };
  ts_scene_line (scene, points, (guint) plot->curve->n_rows, pen);
}

void
ts_mmu_plot_build (const TsMmuPlot *plot, TsScene *scene)
{
  gboolean is_stark = plot->theme->palette == TS_PALETTE_BLACK_AND_WHITE;
  TsPen pauses = { plot->theme->of[is_stark ? TS_COLOUR_TEXT : TS_COLOUR_RUNNING], 2 };
  TsPen waits = { plot->theme->of[is_stark ? TS_COLOUR_TEXT : TS_COLOUR_GC_WORK], 2, GAP };
  TsChartArea area = area_of (plot);
  TsBox inner = ts_chart_inner_box (&area);

  ts_scene_fill (scene, plot->box, plot->theme->of[TS_COLOUR_BACKGROUND]);
  build_shares (plot, inner, scene);
  build_windows (plot, inner, scene);
  if (plot->marked < plot->curve->n_rows)
    ts_scene_fill (scene,
                   (TsBox){ x_of (plot, inner, window_at (plot->curve, plot->marked)) - 1, inner.y,
                            2, inner.height },
                   plot->theme->of[TS_COLOUR_ACCENT]);
  build_curve (plot, inner, TS_MMU_SHARE, pauses, scene);
  build_curve (plot, inner, TS_MMU_SHARE_WITH_WAITS, waits, scene);
  ts_chart_build_key (&area, ts_chart_build_key (&area, inner.x, _ ("Pauses"), pauses, scene),
                      _ ("With waits"), waits, scene);
}

gsize
ts_mmu_plot_find (const TsMmuPlot *plot, double x)
{
  TsChartArea area = area_of (plot);
  TsBox inner = ts_chart_inner_box (&area);
  gsize row = 0;

  while (row + 1 < plot->curve->n_rows
         && x_of (plot, inner, window_at (plot->curve, row))
                    + x_of (plot, inner, window_at (plot->curve, row + 1))
                < 2 * x)
    row++;
  return row;
}

char *
ts_mmu_describe (const TsTable *curve, gsize row)
{
  return g_strdup_printf (
      _ ("In any %s the collector left the program at least %s, or %s with waits"),
      ts_format_duration (window_at (curve, row)).text,
      ts_format_share (ts_table_get (curve, row, TS_MMU_SHARE).real).text,
      ts_format_share (ts_table_get (curve, row, TS_MMU_SHARE_WITH_WAITS).real).text);
}

static void
build_chart (gconstpointer curve, const TsChartArea *area, TsScene *scene)
{
  ts_mmu_plot_build (&(TsMmuPlot){ curve, area->theme, area->fonts, area->box, G_MAXSIZE }, scene);
}

TsChart *
ts_mmu_to_chart (const TsTable *curve)
{
  static const TsChartClass class = { .build = build_chart,
                                      .free_data = (GDestroyNotify) ts_table_unref };

  return ts_chart_new ((TsChart){
      .class = &class,
      .data = ts_table_ref (curve),
      .title = g_strdup (_ ("Minimum mutator utilisation")),
      .x_label = g_strdup (_ ("Length of the window (logarithmic)")),
      .y_label = g_strdup (_ ("Least share of a window left to the program")),
  });
}
