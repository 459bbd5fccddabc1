/* The timeline of a session: overview, ruler and tracks.
 *
 * Signals:
 *   tracks-changed   a track has appeared, or has been shown or hidden
 *   legend-changed     the colours have changed, or the track under the pointer
 */
#pragma once

#include <gtk/gtk.h>

#include "gui/session/bookmark-store.h"
#include "gui/session/session.h"
#include "render/tracks/track-list.h"

#define TS_TYPE_TIMELINE (ts_timeline_get_type ())
G_DECLARE_FINAL_TYPE (TsTimeline, ts_timeline, TS, TIMELINE, GtkEventBox)

GtkWidget *ts_timeline_new (TsSession *session);

TsSession *ts_timeline_get_session (TsTimeline *self);

/* From now on the two share their view, cursor and selection; a time of @self is @offset later in
 * @partner. It may be called again with another offset. Unlink them before destroying either. */
void ts_timeline_link (TsTimeline *self, TsTimeline *partner, TsTime offset);
void ts_timeline_unlink (TsTimeline *self);

/* For the window to insert as "timeline". Borrowed. */
GActionGroup *ts_timeline_get_actions (TsTimeline *self);

/* Activates one of those that take a track's id, such as "show-track". */
void ts_timeline_act_on_track (TsTimeline *self, const char *action, const char *id);

/* The window passes on the keys that the focused widget did not handle. */
gboolean ts_timeline_handle_key (TsTimeline *self, GdkEventKey *event);

/* Replaced when another log is opened. After changing a track, call ts_timeline_tracks_changed ().
 */
TsTrackList *ts_timeline_get_tracks (TsTimeline *self);
void ts_timeline_tracks_changed (TsTimeline *self);

/* Returns the store that holds the bookmarks and saves the track layout. */
TsBookmarkStore *ts_timeline_get_bookmark_store (TsTimeline *self);

/* Returns the bookmark that equals the selection or, without a selection, is at the cursor.
 * Otherwise NULL. */
const TsBookmark *ts_timeline_get_bookmark (TsTimeline *self);

/* Selects @range, puts the cursor at its start, and brings it into view if need be. */
void ts_timeline_visit (TsTimeline *self, TsRange range);
void ts_timeline_visit_bookmark (TsTimeline *self, const TsBookmark *bookmark);

/* The legend (TsLegendEntry) of every track that is shown; or of the one last pointed at, unless
 * that shows its own. */
GArray *ts_timeline_list_legend (TsTimeline *self, gboolean all);

/* The timeline's colours and fonts, for widgets that draw its legend. */
const TsTheme *ts_timeline_get_theme (TsTimeline *self);
TsFonts *ts_timeline_get_fonts (TsTimeline *self);

typedef struct
{
  GMenuModel *items;
  GActionMap *actions;  /* "item."; those that do not apply are missing */
  const TsTrack *track; /* borrowed, or NULL */
} TsTimelineMenu;

/* The context menu that the keyboard would get. The timeline has a log. */
TsTimelineMenu ts_timeline_menu_at_focus (TsTimeline *self);
void ts_timeline_menu_clear (TsTimelineMenu *menu);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsTimelineMenu, ts_timeline_menu_clear)

/* The key that activates @action, or 0. */
guint ts_timeline_key_of (const char *action);
