/* The heap graph on its own: with the phases above it, a time axis below it, and its legend beside
 * it. */
#pragma once

#include "render/charts/chart.h"
#include "render/charts/heap-graph.h"

typedef struct
{
  const TsHeapStack *stack;
  TsRange range; /* not empty */
  guint marked;  /* as in TsHeapGraph */
  TsHeapLook look;
} TsHeapPlot;

void ts_heap_plot_build (const TsHeapPlot *plot, const TsChartArea *area, TsScene *scene);

/* As ts_heap_graph_hit (), but the legend counts too. */
guint ts_heap_plot_hit (const TsHeapPlot *plot, const TsChartArea *area, double x, double y,
                        TsHit *hit);

/* The names in the legend, on one line. */
char *ts_heap_plot_describe (const TsHeapPlot *plot);

/* Takes a reference to the stack. */
TsChart *ts_heap_plot_to_chart (const TsHeapPlot *plot);
