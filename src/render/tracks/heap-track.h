/* The heap profile's stacked graph on the timeline, with the largest bands of the whole run. */
#pragma once

#include "render/tracks/track-list.h"

void ts_heap_track_register (TsTrackList *list, const TsScope *scope);
