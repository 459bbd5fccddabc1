/* A heap profile over time, with straight lines between censuses. A column that covers
 * several censuses shows the fullest, so that no peak is lost. It costs columns times layers. */
#pragma once

#include "render/charts/heap-stack.h"
#include "render/timeline/track.h"

#define TS_NO_BAND (G_MAXUINT - 1)

typedef enum
{
  TS_HEAP_STACKED,
  TS_HEAP_SHARES,  /* stacked, and every census is as high as the graph */
  TS_HEAP_LINES,   /* a line for each layer, which reaches the top at its peak */
  TS_HEAP_CHANGES, /* only for a TsHeapPlot: see heap-bars.h */
} TsHeapStyle;

typedef struct
{
  TsHeapStyle style;
  double ceiling; /* the bytes at the top of a stacked graph, or 0 for as many as it needs */
} TsHeapLook;

typedef struct
{
  const TsHeapStack *stack;
  const TsView *view;
  TsBox box;    /* as wide as the view's viewport */
  guint marked; /* a band to highlight, even one of the "other"; or TS_NO_BAND */
  TsHeapLook look;
} TsHeapGraph;

void ts_heap_graph_build (const TsHeapGraph *graph, const TsFrame *frame, TsScene *scene);

/* Describes what is at that point, as of the nearest census. Returns the band, TS_OTHER_BANDS or
 * TS_NO_BAND. */
guint ts_heap_graph_hit (const TsHeapGraph *graph, double x, double y, TsHit *hit);

/* Layers are numbered from 0 at the bottom. */
guint ts_heap_graph_n_layers (const TsHeapGraph *graph);
guint ts_heap_graph_band (const TsHeapGraph *graph, guint layer);
double ts_heap_graph_bytes_at (const TsHeapGraph *graph, guint census, guint layer);
TsLegendEntry ts_heap_graph_legend_entry (const TsHeapGraph *graph, guint layer);

/* Shortens a band's @name to fit @width, by dropping its package and then its module. Returns a
 * pointer into @name. */
const char *ts_heap_name_within (const char *name, TsFonts *fonts, double width);

/* Returns the fill that @theme gives to a layer whose own colour is @colour. */
TsColour ts_heap_graph_fill (const TsTheme *theme, TsColour colour, guint layer);
