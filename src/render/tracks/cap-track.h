/* The row of a capability: ticks, over a bar of the threads that ran, over a strip of GC. */
#pragma once

#include "render/tracks/track-list.h"

void ts_cap_tracks_register (TsTrackList *list, const TsScope *scope);
gboolean ts_track_is_capability (const TsTrack *track);
