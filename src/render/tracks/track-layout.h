/* The user's changes to a list of tracks (order, visibility, heights), as a value to store or to
 * copy. */
#pragma once

#include "render/tracks/track-list.h"

/* The tracks in order, each with "id" (s) and perhaps "shown" (b), "pinned" (b), "height" (i) and
 * "thread-view" (b). In the thread view, an entry with only its "grouping" (s) comes first. */
#define TS_TRACK_LAYOUT_TYPE G_VARIANT_TYPE ("aa{sv}")

/* Returns a floating reference. It includes what was loaded for tracks that have not appeared
 * yet. */
GVariant *ts_track_list_save_layout (const TsTrackList *list);

/* Creates the tracks that the user had made. The settings of any other track apply now, or when it
 * appears. */
void ts_track_list_load_layout (TsTrackList *list, GVariant *layout);

/* The list calls this when new tracks have appeared. */
void ts_track_list_apply_pending (TsTrackList *list);
