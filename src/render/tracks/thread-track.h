/* The row of one thread, coloured by its state. Its id is "thread-" and the thread's. */
#pragma once

#include "analysis/threads/thread-history.h"
#include "render/tracks/track-list.h"

char *ts_thread_track_id (guint32 thread);
TsTrack *ts_thread_track_make (TsTrackList *list, const char *id);

/* Gives the rows that there are their labels, and has them follow the filter. */
void ts_thread_tracks_update (TsTrackList *list, const TsScope *scope);

/* 0 for a track of another kind. */
guint32 ts_track_get_thread (const TsTrack *track);

/* From the view's stock; NULL until it is there. */
const TsThreadHistory *ts_view_get_history (const TsView *view, guint32 thread);
