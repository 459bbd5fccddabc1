/* A histogram as bars over a logarithmic axis of durations. */
#pragma once

#include "analysis/table/histogram.h"
#include "render/charts/chart.h"

#define TS_NO_BIN G_MAXUINT

typedef struct
{
  const TsHistogram *histogram;
  const TsTheme *theme;
  TsFonts *fonts;
  TsBox box; /* axes included */
  TsColourId colour_id;
  gboolean weighs_time; /* a bar is as high as its total time, not its count */
  guint marked;         /* a bin, or TS_NO_BIN */
} TsBars;

void ts_bars_build (const TsBars *bars, TsScene *scene);

/* The bin at @x, or TS_NO_BIN if there is none or it is empty. */
guint ts_bars_find (const TsBars *bars, double x);

/* Describes @bin on one line: its bounds, count, total and longest instance. */
char *ts_bars_describe (const TsHistogram *histogram, guint bin);

/* A copy of what @bars shows, without its mark. */
TsChart *ts_bars_to_chart (const TsBars *bars, const char *title, const char *subtitle);
