/* The track of a graph: its axis, its legend and its tooltip. The track's data is a TsGraph. A
 * graph that is flat all through the log collapses to a line of text. */
#pragma once

#include "render/tracks/graph.h"

extern const TsTrackClass ts_graph_track;
extern const TsTrackClass ts_sampled_graph_track;

static inline gboolean
ts_track_is_graph (const TsTrack *track)
{
  return track->class == &ts_graph_track || track->class == &ts_sampled_graph_track;
}

/* The functions of a sampled graph's class, for one that has a tooltip of its own. */
void ts_graph_track_build (TsTrack *track, TsFrame *frame, TsBox box, TsScene *scene);
void ts_graph_track_list_dots (TsTrack *track, const TsTheme *theme, GArray *legend);
