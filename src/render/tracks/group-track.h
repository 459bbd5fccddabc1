/* The row of a group of threads: how many are in each state. "group-" and a regular expression is
 * the id for all whose labels match. */
#pragma once

#include "analysis/threads/thread-groups.h"
#include "render/tracks/track-list.h"

/* For one of the groups that @rule gives; @name is NULL for the rest. */
char *ts_group_track_id (const char *rule, const char *name);
TsTrack *ts_group_track_make (TsTrackList *list, const char *id);
void ts_group_tracks_update (TsTrackList *list, const TsScope *scope);
