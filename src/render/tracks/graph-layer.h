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

/* FALSE if @id names no layer. Each has only one id. */
gboolean ts_layer_parse (const char *id, TsLayer *layer);
char *ts_layer_id (const TsLayer *layer);

/* Translated. */
char *ts_layer_title (const TsLayer *layer);

/* Each graph that @snapshot has events for, followed by its series if it has several (TsLayer). */
GArray *ts_layers_list (const TsSnapshot *snapshot);

static inline gboolean
ts_layer_is_whole (const TsLayer *layer)
{
  return layer->n_series == layer->graph->n_series;
}
