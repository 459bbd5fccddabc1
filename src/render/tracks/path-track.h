/* The critical path of the selection, or else of the whole run: its threads, coloured by state. */
#pragma once

#include "render/tracks/track-list.h"

#define TS_PATH_TRACK "critical-path"

void ts_path_track_register (TsTrackList *list, const TsScope *scope);
