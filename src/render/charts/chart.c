#include "render/charts/chart.h"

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
