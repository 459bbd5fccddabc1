/* Arranging the timeline's rows: actions that take a track's id, and drags in the gutter. */
#include "gui/timeline/timeline-private.h"

#include "gui/widgets/actions.h"

#define EDGE_REACH 3
#define RESIZE_STEP 1.4

void
ts_timeline_scroll_to (TsTimeline *self, const TsTrack *track)
{
  const TsRow *row = ts_timeline_row_of (self, track);

  if (row != NULL && row->y >= self->row_layout->fixed_height)
    gtk_adjustment_clamp_page (self->scroll, row->y - row->header - self->row_layout->fixed_height,
                               row->y + row->height);
}

void
ts_timeline_act_on_track (TsTimeline *self, const char *action, const char *id)
{
  g_action_group_activate_action (G_ACTION_GROUP (self->actions), action,
                                  g_variant_new_string (id));
}

static void
move_beside (TsTimeline *self, TsTrack *track, const TsRow *other)
{
  if (other != NULL && other->track->is_pinned == track->is_pinned)
    ts_track_list_move (self->tracks, track, other->track);
}

static void
resize (TsTrack *track, double height)
{
  track->height = (int) CLAMP (height, TS_LOWEST_ROW, TS_HIGHEST_ROW);
}

static void
change_row (TsTimeline *self, const char *action, const TsRow *row)
{
  if (g_str_equal (action, "raise-track") && row > ts_row_layout_at (self->row_layout, 0))
    move_beside (self, row->track, row - 1);
  else if (g_str_equal (action, "lower-track")
           && row < ts_row_layout_at (self->row_layout, self->row_layout->rows->len - 1))
    move_beside (self, row->track, row + 1);
  else if (g_str_equal (action, "grow-track"))
    resize (row->track, ceil (row->height * RESIZE_STEP));
  else if (g_str_equal (action, "shrink-track"))
    resize (row->track, row->height / RESIZE_STEP);
  else if (g_str_equal (action, "pin-track"))
    row->track->is_pinned = !row->track->is_pinned;
}

static void
on_row_action (TsTimeline *self, GVariant *id, GAction *action)
{
  TsTrack *track = ts_track_list_find (self->tracks, g_variant_get_string (id, NULL));
  const TsRow *row = ts_timeline_row_of (self, track);

  if (row == NULL)
    return;
  change_row (self, g_action_get_name (action), row);
  ts_timeline_tracks_changed (self);
  ts_timeline_scroll_to (self, track);
}

static void
show_track (TsTimeline *self, GVariant *id)
{
  TsScope scope = ts_session_get_scope (self->session);
  TsTrack *track = ts_track_list_obtain (self->tracks, g_variant_get_string (id, NULL));

  if (track == NULL)
    return;
  track->visibility = TS_TRACK_SHOWN;
  ts_track_list_update (self->tracks, &scope);
  ts_timeline_tracks_changed (self);
  ts_timeline_scroll_to (self, track);
}

/* Hiding a track that the user made removes it. */
static void
hide_track (TsTimeline *self, GVariant *id)
{
  TsTrack *track = ts_track_list_find (self->tracks, g_variant_get_string (id, NULL));

  if (track == NULL)
    return;
  track->visibility = TS_TRACK_HIDDEN;
  if (track->is_users_own)
    ts_track_list_remove (self->tracks, track);
  ts_timeline_tracks_changed (self);
}

static int
compare_ranks (gconstpointer a, gconstpointer b)
{
  guint64 first = (*(TsTrack *const *) a)->rank;
  guint64 second = (*(TsTrack *const *) b)->rank;

  return (first > second) - (first < second);
}

void
ts_timeline_reset_tracks (TsTimeline *self)
{
  g_ptr_array_set_size (self->tracks->pending, 0);
  for (guint i = self->tracks->tracks->len; i > 0; i--)
    {
      TsTrack *track = ts_track_list_at (self->tracks, i - 1);

      track->visibility = TS_TRACK_DEFAULT;
      track->is_pinned = FALSE;
      track->height = 0;
      if (track->is_users_own)
        ts_track_list_remove (self->tracks, track);
    }
  g_ptr_array_sort (self->tracks->tracks, compare_ranks);
}

static void
reset_tracks (TsTimeline *self)
{
  ts_timeline_reset_tracks (self);
  ts_timeline_tracks_changed (self);
}

static gboolean
is_in_gutter (TsTimeline *self, double x)
{
  return ts_session_get_snapshot (self->session) != NULL && x < ts_timeline_areas (self).body.x;
}

/* Returns the row whose lower edge is at @y. Very low rows cannot be resized, since they would be
 * all edge. */
static const TsRow *
row_above_edge (TsTimeline *self, double y)
{
  const TsRow *row = ts_timeline_row_at (self, y - EDGE_REACH);

  return row != NULL && row != ts_timeline_row_at (self, y + EDGE_REACH)
                 && (row->height > 3 * EDGE_REACH || row->track->height > 0)
             ? row
             : NULL;
}

static gboolean
on_press (TsTimeline *self, const GdkEventButton *event)
{
  const TsRow *edge;
  const TsRow *row;

  if (event->button != GDK_BUTTON_PRIMARY || !is_in_gutter (self, event->x))
    return GDK_EVENT_PROPAGATE;
  edge = row_above_edge (self, event->y);
  row = edge != NULL ? edge : ts_timeline_row_at (self, event->y);
  if (row == NULL)
    return GDK_EVENT_PROPAGATE;
  gtk_widget_grab_focus (GTK_WIDGET (self));
  g_free (self->dragged_track);
  self->dragged_track = g_strdup (row->track->id);
  self->drag = edge != NULL ? TS_DRAG_RESIZE_ROW : TS_DRAG_MOVE_ROW;
  self->press_y = event->y;
  self->press_height = row->height;
  if (event->type == GDK_2BUTTON_PRESS)
    {
      self->drag = TS_DRAG_NONE;
      row->track->height = 0;
      ts_timeline_tracks_changed (self);
    }
  return GDK_EVENT_STOP;
}

/* The dragged track moves only if it would then lie under the pointer. Otherwise rows of unequal
 * height would swap back and forth. */
static gboolean
drag_past (TsTimeline *self, TsTrack *track, double y)
{
  const TsRow *row = ts_timeline_row_of (self, track);
  const TsRow *other = ts_timeline_row_at (self, y);
  TsBox plot;

  if (row == NULL || other == NULL || other == row)
    return FALSE;
  plot = ts_timeline_plot (self, other);
  if (other < row ? y > plot.y + row->height : y < plot.y + plot.height - row->height)
    return FALSE;
  move_beside (self, track, other);
  return TRUE;
}

static gboolean
on_motion (TsTimeline *self, const GdkEventMotion *event)
{
  TsTrack *track =
      self->dragged_track != NULL ? ts_track_list_find (self->tracks, self->dragged_track) : NULL;

  if (self->drag == TS_DRAG_RESIZE_ROW && track != NULL)
    {
      resize (track, self->press_height + event->y - self->press_y);
      ts_timeline_tracks_changed (self);
    }
  else if (self->drag == TS_DRAG_MOVE_ROW && track != NULL)
    {
      ts_timeline_set_pointer_shape (self, "grabbing");
      if (drag_past (self, track, event->y))
        ts_timeline_tracks_changed (self);
    }
  else if (self->drag == TS_DRAG_NONE && is_in_gutter (self, event->x))
    ts_timeline_set_pointer_shape (self,
                                   row_above_edge (self, event->y) != NULL ? "row-resize" : NULL);
  return GDK_EVENT_PROPAGATE;
}

void
ts_timeline_init_rows (TsTimeline *self)
{
  ts_action_add (self->actions, "show-track", "s", G_CALLBACK (show_track), self);
  ts_action_add (self->actions, "hide-track", "s", G_CALLBACK (hide_track), self);
  ts_action_add (self->actions, "pin-track", "s", G_CALLBACK (on_row_action), self);
  ts_action_add (self->actions, "raise-track", "s", G_CALLBACK (on_row_action), self);
  ts_action_add (self->actions, "lower-track", "s", G_CALLBACK (on_row_action), self);
  ts_action_add (self->actions, "grow-track", "s", G_CALLBACK (on_row_action), self);
  ts_action_add (self->actions, "shrink-track", "s", G_CALLBACK (on_row_action), self);
  ts_action_add (self->actions, "reset-tracks", NULL, G_CALLBACK (reset_tracks), self);
  g_signal_connect (self, "button-press-event", G_CALLBACK (on_press), NULL);
  g_signal_connect (self, "motion-notify-event", G_CALLBACK (on_motion), NULL);
}
