/* The nonmoving collector's phases, and the live data that its censuses count. */
#pragma once

#include "render/tracks/track-list.h"

void ts_nonmoving_tracks_register (TsTrackList *list, const TsScope *scope);
