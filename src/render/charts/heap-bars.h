/* Two censuses compared: a pair of bars for each layer, the largest change first. The censuses are
 * the first and the last of the stack's range. Rows that do not fit are left out. */
#pragma once

#include "render/charts/heap-graph.h"

/* These ignore the graph's box and its view's viewport. */
void ts_heap_bars_build (const TsHeapGraph *graph, TsBox box, TsScene *scene);
guint ts_heap_bars_hit (const TsHeapGraph *graph, TsBox box, double y, TsHit *hit);
