/* A chart of the page as JSON, which data/web/chart.js draws. A chart has rows over one range of
 * time. A row has layers with names and colours, and then sheets, censuses or items. */
#pragma once

#include "export/json.h"
#include "render/canvas/theme.h"

enum
{
  TS_PAGE_LIGHT,
  TS_PAGE_DARK,
  TS_N_PAGE_THEMES
};

typedef struct
{
  TsJson *json;
  /*< private >*/
  TsOutput *output;
  GHashTable *numbers; /* of the texts, from 1 */
  GPtrArray *texts;
} TsChartData;

TsTheme ts_page_theme (guint which);

/* Leaves the chart's object open. The @note goes under the chart. */
TsChartData *ts_chart_data_new (TsRange range, const char *note);
void ts_chart_data_free (TsChartData *chart);

/* Closes the object, and appends it to the page unless it exceeds @budget bytes. */
gboolean ts_chart_data_finish (TsChartData *chart, GString *out, gsize budget);

/* These are members of the object that is open. */
void ts_chart_data_add_integer (TsChartData *chart, const char *key, gint64 value);
void ts_chart_data_add_real (TsChartData *chart, const char *key, double value);
void ts_chart_data_add_range (TsChartData *chart, TsRange range);

/* Opens a row's object, and in it the array of its layers. */
void ts_chart_data_begin_row (TsChartData *chart, const char *title, const char *style,
                              const char *unit, guint height);

/* These are elements of the array that is open. */
void ts_chart_data_add_layer (TsChartData *chart, const char *title, TsColour light, TsColour dark);

/* Every @stride-th of the @values, in whole @steps. -N stands for N more of the same. */
void ts_chart_data_add_series (TsChartData *chart, const double *values, guint count, guint stride,
                               double step);

/* A box with a @label and a tooltip of several @lines. Each distinct line is stored once. */
void ts_chart_data_add_item (TsChartData *chart, TsRange range, guint lane, int layer,
                             const char *label, const char *lines);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsChartData, ts_chart_data_free)
