/* The renderer's colours, on the desktop's theme, and small helpers for any widget. */
#pragma once

#include <gtk/gtk.h>

#include "render/canvas/painter.h"
#include "render/charts/chart.h"

TsTheme ts_widget_read_theme (GtkWidget *widget, TsPalette palette);

/* What a chart is drawn with. */
typedef struct
{
  TsTheme theme;
  TsFonts *fonts;
  TsBox box; /* all of the widget */
} TsChartStyle;

/* The results belong to @widget, and are valid until GTK changes the widget's style. */
const TsChartStyle *ts_widget_get_chart_style (GtkWidget *widget);
TsChartArea ts_widget_get_chart_area (GtkWidget *widget);

/* For a draw handler: covers all of @widget with @scene, and adds the focus ring if it has one. */
void ts_widget_paint_scene (GtkWidget *widget, cairo_t *cr, const TsScene *scene);

void ts_widget_set_class (gpointer widget, const char *name, gboolean has_it);

/* Destroys all the children of @container. */
void ts_container_clear (gpointer container);
