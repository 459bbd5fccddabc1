/* The graphs that any log may have: activity, thread states, heap, allocation and sparks. */
#pragma once

#include "render/tracks/graph.h"
#include "render/tracks/track-list.h"

typedef struct
{
  const TsGraph *graph;
  TsTrackPlace place;
  TsKind needs;
  const char *cap_title; /* NULL if there is only the total */
  const char *cap_group;
  gboolean is_hidden;                                   /* until the user asks for it */
  gboolean (*is_recorded) (const TsSnapshot *snapshot); /* if not NULL, in place of needs */
} TsGraphSpec;

/* Every graph except perf's counters. The last row's graph is NULL. */
extern const TsGraphSpec ts_graph_specs[];

/* Returns a TsGraphSpec for each graph that @snapshot has the data for, and then for each of its
 * perf counters. Tracks, overlays and their menus all come from this list. */
GArray *ts_graphs_list (const TsSnapshot *snapshot);

extern const TsGraph ts_activity_graph;

void ts_graphs_register (TsTrackList *list, const TsScope *scope);
