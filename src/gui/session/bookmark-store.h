/* Keeps the bookmarks and the track layout of a session's run. An edit shows at once, and a worker
 * saves it. Edits that could not be saved stay in force, and are tried again with the next.
 *
 * Signals:
 *   bookmarks-changed
 *   layout-restored    ts_keeper_get_layout () has one that the tracks should take
 *   failed (const char *title, const char *cause)
 */
#pragma once

#include "gui/session/session.h"
#include "render/timeline/bookmarks.h"

#define TS_TYPE_KEEPER (ts_keeper_get_type ())
G_DECLARE_FINAL_TYPE (TsKeeper, ts_keeper, TS, KEEPER, GObject)

TsKeeper *ts_keeper_new (TsSession *session);

/* An edit replaces the array, so one that a worker holds a reference to never changes. */
GArray *ts_keeper_get_bookmarks (TsKeeper *self);

/* Adds it, or replaces the one with its id. */
void ts_keeper_put_bookmark (TsKeeper *self, const TsBookmark *bookmark);
void ts_keeper_delete_bookmark (TsKeeper *self, const TsBookmark *bookmark);

/* Brings back the bookmark that was deleted last, and returns it. */
gboolean ts_keeper_can_undelete (TsKeeper *self);
const TsBookmark *ts_keeper_undelete (TsKeeper *self);

/* NULL if the user has never changed it. */
GVariant *ts_keeper_get_layout (TsKeeper *self);
void ts_keeper_set_layout (TsKeeper *self, GVariant *layout);

/* Fetches the bookmarks that other windows have saved. */
void ts_keeper_refresh (TsKeeper *self);
