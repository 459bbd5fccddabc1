/* What the parts of the timeline share. */
#pragma once

#include "gui/timeline/timeline.h"
#include "render/timeline/navigation.h"
#include "render/tracks/row-layout.h"

typedef enum
{
  TS_DRAG_NONE,
  TS_DRAG_CLICK, /* the button is down, and has not moved far enough to mean more */
  TS_DRAG_SELECT,
  TS_DRAG_PAN,
  TS_DRAG_OVERVIEW,
  TS_DRAG_MOVE_ROW,
  TS_DRAG_RESIZE_ROW,
} TsDrag;

/* From top to bottom. All but the headline span the plots, and the gutter lies to their left. */
typedef struct
{
  TsBox headline;
  TsBox overview;
  TsBox ruler;
  TsBox body;
} TsTimelineAreas;

struct _TsTimeline
{
  GtkEventBox parent_instance;

  TsSession *session;
  TsTrackList *tracks;
  TsRowLayout *row_layout;
  TsNavigation navigation;
  gint64 last_move;        /* on the monotonic clock: moves in quick succession are undone as one */
  TsTimeline *partner;     /* that moves with this one, or NULL */
  TsTime partner_offset;   /* what to add to a time to get the partner's */
  gboolean lacks_overview; /* the partner's serves for both */
  gboolean is_reloaded;    /* since it was linked */
  TsSharedScales *scales;  /* with the partner, or NULL */
  TsTime tail;             /* how much of a live log's end stays in view, or 0 */
  GtkAdjustment *scroll;
  GtkWidget *scrollbar;
  GSimpleActionGroup *actions;
  gboolean labels_events;
  TsPalette palette;
  TsColourBy colour_by;

  /* The image under the cursor and the selection. It is painted again only if stale. */
  TsTheme theme;
  TsFonts *fonts;
  TsScene *scene;
  cairo_surface_t *image;
  gboolean is_headline_stale;
  gboolean is_overview_stale;
  gboolean is_body_stale;

  TsTrackCache *cache;      /* NULL once disposed of */
  GTask *producing;         /* the task that is producing a batch, or NULL */
  gboolean has_new_entries; /* the next frame may add to the legend */

  TsBox item_line; /* where the outlined spark or span last lay within its plot */

  TsDrag drag;
  double press_x;
  double press_y;
  double press_scroll;
  TsTime anchor; /* the fixed end of a selection that is being made */
  TsRange press_range;
  double pointer_x; /* negative if the pointer is elsewhere */
  TsTrack *pointed_track;
  char *focused_track; /* its id, or NULL */
  char *dragged_track; /* its id */
  double press_height;
  GtkGesture *pinch;
  double pinch_scale;
  GtkWidget *menu;
  GtkWidget *go_to;
  GCancellable *seeking; /* the job that finds the span that was asked for there */
  GtkWidget *answer;     /* why a wait cannot be followed */
  GCancellable *following;
  TsTime followed_time; /* the moment that the job looks for a wait at */

  TsBookmarkStore *store;
  GVariant *layout;   /* of the tracks, as last shown */
  char *bookmark_id;  /* of the one last visited */
  TsRange menu_range; /* what the context menu would bookmark */
  GtkWidget *naming;
};

/* timeline-places.c. These need a snapshot. */
TsView ts_timeline_view (TsTimeline *self);
TsViewport ts_timeline_overview_viewport (TsTimeline *self);
TsTimelineAreas ts_timeline_areas (TsTimeline *self);
TsBox ts_timeline_plot (TsTimeline *self, const TsRow *row);
const TsRow *ts_timeline_row_at (TsTimeline *self, double y);
const TsRow *ts_timeline_row_of (TsTimeline *self, const TsTrack *track);
void ts_timeline_hit (TsTimeline *self, double x, double y, TsHit *hit);
int ts_timeline_scrollbar_width (TsTimeline *self);

/* timeline.c. Every change of the navigation lies between these two. */
TsNavigation *ts_timeline_begin_move (TsTimeline *self, gboolean is_continuous);
void ts_timeline_end_move (TsTimeline *self);

/* Like ts_timeline_end_move (), but the partner stays where it is. */
void ts_timeline_show_move (TsTimeline *self);

/* For a change of the tracks that is not the user's, and so is not saved. */
void ts_timeline_show_tracks (TsTimeline *self);

/* Applies the saved layout, unless the timeline has a partner. */
void ts_timeline_restore_layout (TsTimeline *self);

/* Draws again, and tells the legend. */
void ts_timeline_restyle (TsTimeline *self);

/* Shows @popover in place of the one in @slot, which is NULL again once that is destroyed. */
void ts_timeline_pop_up (TsTimeline *self, GtkWidget **slot, gpointer popover, TsBox place);

/* timeline-focus.c. Until the user has chosen a row, or while that is out of view, another row
 * stands in. */
double ts_timeline_focus_x (TsTimeline *self);
double ts_timeline_focus_y (TsTimeline *self);
const TsRow *ts_timeline_focused_row (TsTimeline *self);
void ts_timeline_focus_row (TsTimeline *self, const TsRow *row);
void ts_timeline_step_focus (TsTimeline *self, int step);

/* timeline-link.c. The extent covers the partner's run too. */
TsRange ts_timeline_extent (TsTimeline *self);
void ts_timeline_move_partner (TsTimeline *self);

/* While it has a partner: hides the tracks that a comparison starts without, and gives the partner
 * the user's choices. */
void ts_timeline_hide_extra_tracks (TsTimeline *self);
void ts_timeline_share_tracks (TsTimeline *self);

/* timeline-bookmarks.c */
void ts_timeline_init_bookmarks (TsTimeline *self);
void ts_timeline_add_bookmark_items (TsTimeline *self, GActionMap *items, double x, double y);

/* timeline-draw.c */
void ts_timeline_draw (TsTimeline *self, cairo_t *cr);

/* timeline-pointer.c */
void ts_timeline_init_pointer (TsTimeline *self);

void ts_timeline_set_pointer_shape (TsTimeline *self, const char *name);

/* timeline-rows.c */
void ts_timeline_init_rows (TsTimeline *self);
void ts_timeline_scroll_to (TsTimeline *self, const TsTrack *track);

/* Gives the tracks their default layout, and neither shows nor saves it. */
void ts_timeline_reset_tracks (TsTimeline *self);

/* timeline-tail.c */
void ts_timeline_init_tail (TsTimeline *self);
void ts_timeline_set_tail (TsTimeline *self, gboolean is_wanted);
void ts_timeline_move_tail (TsTimeline *self);

/* timeline-actions.c */
void ts_timeline_init_actions (TsTimeline *self);
void ts_timeline_update_actions (TsTimeline *self);
void ts_timeline_zoom (TsTimeline *self, double factor, TsTime anchor, gboolean is_continuous);
void ts_timeline_pan (TsTimeline *self, double pages);
void ts_timeline_scroll_rows (TsTimeline *self, double steps);

/* The cursor if it is in view, or else the middle. */
TsTime ts_timeline_focus_time (TsTimeline *self);

/* timeline-menu.c. Without @event, it is about the cursor on the focused row. */
void ts_timeline_show_menu (TsTimeline *self, const GdkEventButton *event);

/* timeline-cache.c. The rows are built between the first two calls. */
void ts_timeline_begin_cache_frame (TsTimeline *self);
void ts_timeline_fill_cache (TsTimeline *self);
void ts_timeline_close_cache (TsTimeline *self);

/* timeline-threads.c */
void ts_timeline_init_threads (TsTimeline *self);
void ts_timeline_select_thread_at (TsTimeline *self, double x, double y);
void ts_timeline_show_thread (TsTimeline *self, guint32 thread);

/* Goes to the thread that @thread waited for at @time, or else last before it. */
void ts_timeline_follow_wait (TsTimeline *self, guint32 thread, TsTime time);
void ts_timeline_stop_following (TsTimeline *self);

/* timeline-items.c */
void ts_timeline_init_items (TsTimeline *self);

/* Opens the details of what is at that point, or closes them, and selects its thread. */
void ts_timeline_choose_item_at (TsTimeline *self, double x, double y);

/* These are about the session's item. */
void ts_timeline_show_item (TsTimeline *self);
void ts_timeline_draw_item (TsTimeline *self, cairo_t *cr, const TsView *view,
                            const TsTimelineAreas *areas);

/* timeline-go-to.c */
void ts_timeline_ask_for_time (TsTimeline *self);

/* timeline-accessible.c */
GType ts_timeline_accessible_get_type (void);
