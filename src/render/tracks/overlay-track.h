/* Graphs laid over one another as curves, each on its own axis. The track's id lists its layers:
 * "overlay-heap+activity". */
#pragma once

#include "render/tracks/track-list.h"

/* NULL unless @id lists layers, each at most once. */
TsTrack *ts_overlay_track_make (TsTrackList *list, const char *id);

/* The ids of the layers of an overlay or of a graph. NULL for any other track. */
GStrv ts_overlay_layers_of (const TsTrack *track);

/* @layers holds their ids. */
char *ts_overlay_id (const GPtrArray *layers);
