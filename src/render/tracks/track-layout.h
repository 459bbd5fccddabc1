/* What the user did to a list of tracks, as a value to store or to copy. */
#pragma once

#include "render/tracks/track-list.h"

/* The tracks in order, each with "id" (s) and perhaps "shown" (b), "pinned" (b), "height" (i) and
 * "thread-view" (b). In the thread view, an entry with only its "grouping" (s) comes first. */
#define TS_TRACK_LAYOUT_TYPE G_VARIANT_TYPE ("aa{sv}")

/* Floating. It includes what was loaded for tracks that have not appeared. */
GVariant *ts_track_list_save_layout (const TsTrackList *list);

/* Makes the user's own tracks. What it says of others applies now, or when they appear. */
void ts_track_list_load_layout (TsTrackList *list, GVariant *layout);

/* For the list itself, once new tracks have appeared. */
void ts_track_list_apply_pending (TsTrackList *list);
