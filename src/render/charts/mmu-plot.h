/* The curves of analysis/gc/mmu.h over a logarithmic axis of windows. */
#pragma once

#include "analysis/gc/mmu.h"
#include "render/charts/chart.h"

typedef struct
{
  const TsTable *curve; /* it has at least one row */
  const TsTheme *theme;
  TsFonts *fonts;
  TsBox box;    /* axes and legend included */
  gsize marked; /* a row; any other number marks none */
} TsMmuPlot;

void ts_mmu_plot_build (const TsMmuPlot *plot, TsScene *scene);

/* The row nearest to @x. */
gsize ts_mmu_plot_find (const TsMmuPlot *plot, double x);

/* What a row says, on one line. */
char *ts_mmu_describe (const TsTable *curve, gsize row);

/* Takes a reference to @curve, which has at least one row. */
TsChart *ts_mmu_to_chart (const TsTable *curve);
