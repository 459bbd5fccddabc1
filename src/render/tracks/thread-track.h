/* The row of one thread, coloured by its state. Its id is "thread-" and the thread's. */
#pragma once

#include "analysis/threads/thread-history.h"
#include "render/tracks/track-list.h"

char *ts_thread_track_id (guint32 thread);
char *ts_thread_track_title (const TsThreads *threads, guint32 id);
TsTrack *ts_thread_track_make (TsTrackList *list, const char *id);

/* Updates the titles of the existing thread rows from their labels, and hides those that the filter
 * leaves out. */
void ts_thread_tracks_update (TsTrackList *list, const TsScope *scope);

/* For the row of a thread or of a group. The thread view hides those of the runtime's own threads,
 * unless the user shows them or a filter has chosen them. */
void ts_track_set_runtime (TsTrack *track, const TsScope *scope, gboolean is_runtime);

/* Returns the thread that @track shows, or 0 for a track of another kind. */
guint32 ts_track_get_thread (const TsTrack *track);

/* Returns the history from the view's cache, or NULL until it has been produced. */
const TsThreadHistory *ts_view_get_history (const TsView *view, guint32 thread);
