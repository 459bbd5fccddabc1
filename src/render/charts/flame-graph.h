/* A flame graph with its root at the top. Building it costs only the boxes that are drawn. */
#pragma once

#include "profile/call-tree.h"
#include "profile/flame-layout.h"
#include "profile/flat.h"
#include "render/charts/chart.h"

#define TS_NARROWEST_FLAME_BOX 0.5

typedef struct
{
  const TsProfile *profile;
  const gint64 *baseline;     /* or NULL: see ts_flame_colour () */
  const TsSiteSearch *search; /* or NULL */
  const GArray *boxes;
  guint32 zoom;
  guint32 selected; /* or TS_ROOT_NODE */
  double scroll;
  TsBox area;
  const TsTheme *theme;
  TsFonts *fonts;
} TsFlameGraph;

double ts_flame_graph_row_height (const TsFonts *fonts);
void ts_flame_graph_build (const TsFlameGraph *graph, TsScene *scene);

/* The box at a point of the area, or NULL. */
const TsFlameBox *ts_flame_graph_find (const TsFlameGraph *graph, double x, double y);

/* Returns the name of @node on one line. */
char *ts_flame_node_name (const TsProfile *profile, guint32 node);

/* The name, the place in the source and the weights, on several lines. */
char *ts_flame_graph_describe (const TsFlameGraph *graph, guint32 node);

/* "519 samples (519 ms)", or "12.4 MB". */
char *ts_profile_describe_weight (const TsProfile *profile, gint64 weight);

/* Takes references. @baseline and @search may be NULL. */
TsChart *ts_flame_graph_to_chart (const TsCallTree *calls, GBytes *baseline,
                                  const TsSiteSearch *search, guint32 zoom);
