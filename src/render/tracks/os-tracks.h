/* What the kernel did with a recording's threads: a row for each of them, and for each CPU. */
#pragma once

#include "render/tracks/track-list.h"

void ts_os_tracks_register (TsTrackList *list, const TsScope *scope);
