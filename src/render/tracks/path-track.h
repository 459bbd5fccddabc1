/* The critical path of the selection, or else of the whole run: its threads, coloured by state. */
#pragma once

#include "analysis/path/path.h"
#include "render/tracks/track-list.h"

#define TS_PATH_TRACK "critical-path"

void ts_path_track_register (TsTrackList *list, const TsScope *scope);

/* Makes the thread of that @leg the item of @found, if it has one. */
void ts_path_describe_leg (const TsView *view, const TsPath *path, guint leg, TsHit *found);
