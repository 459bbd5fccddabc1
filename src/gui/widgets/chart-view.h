/* Shows a TsChart that needs no input of its own, and offers to save it. */
#pragma once

#include <gtk/gtk.h>

#include "render/charts/chart.h"

#define TS_TYPE_CHART_VIEW (ts_chart_view_get_type ())
G_DECLARE_FINAL_TYPE (TsChartView, ts_chart_view, TS, CHART_VIEW, GtkDrawingArea)

/* Takes @chart, which may be NULL. */
void ts_chart_view_take (TsChartView *self, TsChart *chart);

/* See TsChartClass.find_row. */
int ts_chart_view_find_row (TsChartView *self, double x, double y);
