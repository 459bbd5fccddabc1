/* The graphs that any log may have: activity, thread states, heap, allocation and sparks. */
#pragma once

#include "render/graph.h"
#include "render/track-list.h"

extern const TsGraph ts_activity_graph;

void ts_graphs_offer (TsTrackList *list, const TsScope *scope);
