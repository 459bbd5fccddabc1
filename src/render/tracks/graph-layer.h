/* What an overlay is made of. A layer is a graph, or one series of it, on an axis of its own. Its
 * id is such as "heap", "threads.blocked" or, for one capability, "allocation-0". */
#pragma once

#include "render/tracks/graph.h"

typedef struct
{
  const TsGraph *graph;
  guint cap; /* or TS_NO_CAP */
  guint first_series;
  guint n_series;
} TsLayer;

/* Returns FALSE if @id names no layer. A layer has only one valid id. */
gboolean ts_layer_parse (const char *id, TsLayer *layer);
char *ts_layer_id (const TsLayer *layer);

/* Translated. */
char *ts_layer_title (const TsLayer *layer);

/* Returns a TsLayer for each graph that @snapshot has events for, followed by one for each of its
 * series if it has several. */
GArray *ts_layers_list (const TsSnapshot *snapshot);

static inline gboolean
ts_layer_is_whole (const TsLayer *layer)
{
  return layer->n_series == layer->graph->n_series;
}
