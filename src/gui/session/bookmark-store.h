/* Keeps the bookmarks and the track layout of a session's run. An edit shows at once, and a worker
 * saves it. Edits that could not be saved stay in force, and are tried again with the next.
 *
 * Signals:
 *   bookmarks-changed
 *   layout-restored    ts_bookmark_store_get_layout () has one that the tracks should take
 */
#pragma once

#include "gui/session/session.h"
#include "render/timeline/bookmarks.h"

#define TS_TYPE_BOOKMARK_STORE (ts_bookmark_store_get_type ())
G_DECLARE_FINAL_TYPE (TsBookmarkStore, ts_bookmark_store, TS, BOOKMARK_STORE, GObject)

TsBookmarkStore *ts_bookmark_store_new (TsSession *session);

/* An edit replaces the array, so one that a worker holds a reference to never changes. */
GArray *ts_bookmark_store_get_bookmarks (TsBookmarkStore *self);

/* Adds it, or replaces the one with its id. */
void ts_bookmark_store_put (TsBookmarkStore *self, const TsBookmark *bookmark);
void ts_bookmark_store_delete (TsBookmarkStore *self, const TsBookmark *bookmark);

/* Brings back the bookmark that was deleted last, and returns it. */
gboolean ts_bookmark_store_can_undelete (TsBookmarkStore *self);
const TsBookmark *ts_bookmark_store_undelete (TsBookmarkStore *self);

/* NULL if the user has never changed it. */
GVariant *ts_bookmark_store_get_layout (TsBookmarkStore *self);
void ts_bookmark_store_set_layout (TsBookmarkStore *self, GVariant *layout);

/* Fetches the bookmarks that other windows have saved. */
void ts_bookmark_store_refresh (TsBookmarkStore *self);
