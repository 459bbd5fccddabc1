/* Draws a graph that is known only at samples: a dot at each, and a faint line between them. Where
 * samples are too close for dots, the line is solid and a tint covers their range. */
#pragma once

#include "render/tracks/graph.h"

/* The times of the last sample before @range and of the first after it, each TS_TIME_NONE if there
 * is none. */
TsRange ts_graph_find_samples_around (const TsGraph *graph, const TsView *view, guint cap,
                                      guint series, TsRange range);

/* Returns the value at the top of @box. */
double ts_graph_build_dots (const TsGraph *graph, guint cap, TsFrame *frame, TsBox box,
                            TsScene *scene);

TsLegendEntry ts_graph_dots_legend_entry (const TsGraph *graph, guint series, const TsTheme *theme);
