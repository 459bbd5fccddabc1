/* A histogram or a plot that has been taken out of its widget, to be drawn at another size and in
 * other colours. It owns all that it draws and never changes, so any thread may use it. */
#pragma once

#include "render/canvas/fonts.h"
#include "render/canvas/scene.h"

typedef struct
{
  const TsTheme *theme;
  TsFonts *fonts;
  TsBox box; /* axes and legend included */
  int scale;
} TsChartArea;

typedef struct
{
  void (*build) (gconstpointer data, const TsChartArea *area, TsScene *scene);
  /* Optional: the height that suits the area's width. */
  double (*measure) (gconstpointer data, const TsChartArea *area);
  GDestroyNotify free_data;
  /* Optional: the row of its table whose dot is at @point, or -1. */
  int (*find_row) (gconstpointer data, const TsChartArea *area, TsPoint point);
} TsChartClass;

/* Its texts are translated, and its own. */
typedef struct
{
  const TsChartClass *class;
  gpointer data;
  char *title;
  char *subtitle; /* or NULL */
  char *x_label;
  char *y_label;
} TsChart;

/* Takes the members of @chart. */
TsChart *ts_chart_new (TsChart chart);
TsChart *ts_chart_ref (const TsChart *chart);
void ts_chart_unref (TsChart *chart);

/* For plots of lines: what is left of the area inside a line of keys and the labels of the axes. */
TsBox ts_chart_inner_box (const TsChartArea *area);

/* Adds an entry to that line of keys. Returns the x at which the next can begin. */
double ts_chart_build_key (const TsChartArea *area, double x, const char *title, TsPen pen,
                           TsScene *scene);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsChart, ts_chart_unref)
