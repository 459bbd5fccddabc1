#include "render/charts/chart.h"

#include <math.h>

#define GAP 4

TsChart *
ts_chart_new (TsChart chart)
{
  return g_atomic_rc_box_dup (sizeof chart, &chart);
}

TsChart *
ts_chart_ref (const TsChart *chart)
{
  return g_atomic_rc_box_acquire ((gpointer) chart);
}

static void
chart_clear (gpointer data)
{
  TsChart *chart = data;

  chart->class->free_data (chart->data);
  g_free (chart->title);
  g_free (chart->subtitle);
  g_free (chart->x_label);
  g_free (chart->y_label);
}

void
ts_chart_unref (TsChart *chart)
{
  g_atomic_rc_box_release_full (chart, chart_clear);
}

TsBox
ts_chart_inner_box (const TsChartArea *area)
{
  double line = ts_fonts_height (area->fonts);
  double margin = ceil (ts_fonts_width (area->fonts, "100%")) + 3 * GAP;

  return (TsBox){ area->box.x + margin, area->box.y + line + 2 * GAP,
                  MAX (1, area->box.width - 1.7 * margin),
                  MAX (1, area->box.height - 2 * line - 4 * GAP) };
}

double
ts_chart_build_key (const TsChartArea *area, double x, const char *title, TsPen pen, TsScene *scene)
{
  double y = area->box.y + (GAP + ts_fonts_height (area->fonts)) / 2;

  ts_scene_line (scene, (TsPoint[]){ { x, y }, { x + 5 * GAP, y } }, 2, pen);
  x += 6 * GAP;
  ts_scene_label (scene, x, area->box.y + GAP / 2.0, area->box.x + area->box.width - x,
                  area->theme->of[TS_COLOUR_TEXT], title);
  return x + ts_fonts_width (area->fonts, title) + 3 * GAP;
}
