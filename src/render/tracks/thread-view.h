/* The thread view: rows for threads and their groups take the place of the capabilities. After
 * either call, update the list. */
#pragma once

#include "analysis/threads/thread-groups.h"
#include "render/tracks/track-list.h"

#define TS_THREAD_VIEW_GROUPINGS "anlm" /* the letters that a rule may begin with */

/* Enters the view, or with a NULL @rule leaves it. Rows that the user pinned outlast it. */
void ts_thread_view_set_rule (TsTrackList *list, const char *rule);

/* Enters the view, with a row for each of @groups. A group of one gets its thread's row. */
void ts_thread_view_fill (TsTrackList *list, const TsThreadGroups *groups);
