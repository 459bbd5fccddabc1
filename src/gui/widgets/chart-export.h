/* Saves or copies any histogram or plot as an image. */
#pragma once

#include <gtk/gtk.h>

#include "render/charts/chart.h"

/* Returns what a widget shows now, or NULL if it shows nothing. */
typedef TsChart *(*TsChartFunc) (gpointer data);

/* Gives @area, which is in a panel, a context menu, and lets ts_chart_export_find () find it. */
void ts_chart_export_attach (GtkWidget *area, TsChartFunc make_chart, gpointer data);

/* The chart on screen that is nearest to the focus of @window, or NULL. */
GtkWidget *ts_chart_export_find (GtkWindow *window);

void ts_chart_export_ask (GtkWidget *area);
void ts_chart_export_copy (GtkWidget *area);
