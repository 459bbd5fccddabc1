/* The program's spans as nested, labelled boxes. */
#pragma once

#include "render/tracks/track-list.h"

void ts_span_track_register (TsTrackList *list, const TsScope *scope);
