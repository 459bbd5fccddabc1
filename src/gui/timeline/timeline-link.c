/* Two timelines that move as one. Each keeps its own clock, and no view begins before zero. While
 * they are linked they show the same tracks, in a layout that is never saved. */
#include "gui/timeline/timeline-private.h"

#include "render/tracks/track-layout.h"

static TsRange
shift (TsRange range, TsTime offset)
{
  return (TsRange){ range.start + offset, range.end + offset };
}

static gboolean
has_partner (TsTimeline *self)
{
  return self->partner != NULL && ts_session_get_snapshot (self->session) != NULL
         && ts_session_get_snapshot (self->partner->session) != NULL;
}

TsRange
ts_timeline_extent (TsTimeline *self)
{
  TsRange own = ts_snapshot_whole_view (ts_session_get_newest (self->session));
  TsRange other;

  if (!has_partner (self))
    return own;
  other = shift (ts_snapshot_whole_view (ts_session_get_snapshot (self->partner->session)),
                 -self->partner_offset);
  return (TsRange){ MAX (MIN (own.start, other.start), MAX (0, -self->partner_offset)),
                    MAX (own.end, other.end) };
}

void
ts_timeline_move_partner (TsTimeline *self)
{
  TsNavigation moved = self->navigation;

  if (!has_partner (self))
    return;
  moved.extent = shift (moved.extent, self->partner_offset);
  moved.range = shift (moved.range, self->partner_offset);
  for (guint i = 0; i < moved.n_history; i++)
    moved.history[i] = shift (moved.history[i], self->partner_offset);
  self->partner->is_overview_stale |=
      !ts_range_equal (moved.extent, self->partner->navigation.extent);
  self->partner->navigation = moved;
  ts_timeline_show_move (self->partner);
}

static void
share_marks (TsTimeline *self)
{
  TsTime cursor = ts_session_get_cursor (self->session);
  TsRange selection = shift (ts_session_get_selection (self->session), self->partner_offset);
  TsSession *other;

  if (!has_partner (self))
    return;
  other = self->partner->session;
  g_signal_handlers_block_by_func (other, share_marks, self->partner);
  ts_session_set_cursor (other,
                         cursor != TS_TIME_NONE ? MAX (cursor + self->partner_offset, 0) : cursor);
  if (ts_range_length (selection) > 0)
    selection = (TsRange){ MAX (selection.start, 0), MAX (selection.end, 1) };
  ts_session_set_selection (other, selection);
  g_signal_handlers_unblock_by_func (other, share_marks, self->partner);
}

static void
refit (TsTimeline *self)
{
  if (ts_session_get_snapshot (self->session) == NULL)
    return;
  ts_navigation_set_extent (&self->navigation, ts_timeline_extent (self));
  gtk_widget_queue_resize (GTK_WIDGET (self));
  ts_timeline_end_move (self);
}

void
ts_timeline_hide_extra_tracks (TsTimeline *self)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (self->session);

  /* Without scheduler events, Activity and the capabilities have little or nothing to show. */
  if (self->partner == NULL || snapshot == NULL || !ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD))
    return;
  for (guint i = 0; i < self->tracks->tracks->len; i++)
    {
      TsTrack *track = ts_track_list_at (self->tracks, i);
      const TsTrack *twin = ts_track_list_find (self->partner->tracks, track->id);

      /* A run that is loaded again gets the tracks that the user had shown in both. */
      if (track->visibility == TS_TRACK_DEFAULT && !track->is_in_thread_view
          && track->rank >> 32 > TS_PLACE_CAPS)
        track->visibility = twin != NULL && twin->visibility == TS_TRACK_SHOWN && self->is_reloaded
                                ? TS_TRACK_SHOWN
                                : TS_TRACK_HIDDEN;
    }
}

void
ts_timeline_share_tracks (TsTimeline *self)
{
  for (guint i = 0; i < self->tracks->tracks->len; i++)
    {
      const TsTrack *track = ts_track_list_at (self->tracks, i);
      TsTrack *twin = ts_track_list_find (self->partner->tracks, track->id);

      if (twin != NULL && !track->is_in_thread_view && !track->is_users_own)
        twin->visibility = track->visibility;
    }
  if (has_partner (self))
    ts_timeline_show_tracks (self->partner);
}

static void
reset_layout (TsTimeline *self)
{
  g_autoptr (GVariant) empty =
      g_variant_ref_sink (g_variant_new_array (G_VARIANT_TYPE_VARDICT, NULL, 0));

  self->is_reloaded = FALSE;
  if (ts_session_get_snapshot (self->session) == NULL)
    return;
  ts_track_list_load_layout (self->tracks, empty);
  ts_timeline_reset_tracks (self);
  ts_timeline_show_tracks (self);
}

static void
set_partner (TsTimeline *self, TsTimeline *partner, TsTime offset)
{
  g_signal_handlers_disconnect_by_func (self->session, share_marks, self);
  g_clear_pointer (&self->scales, ts_shared_scales_free);
  self->is_body_stale = self->has_new_entries = TRUE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
  self->partner = partner;
  self->partner_offset = offset;
  if (partner == NULL)
    return;
  g_signal_connect_swapped (self->session, "cursor-changed", G_CALLBACK (share_marks), self);
  g_signal_connect_swapped (self->session, "selection-changed", G_CALLBACK (share_marks), self);
}

void
ts_timeline_link (TsTimeline *self, TsTimeline *partner, TsTime offset)
{
  gboolean is_new = self->partner == NULL;

  set_partner (self, partner, offset);
  set_partner (partner, self, -offset);
  if (is_new)
    {
      reset_layout (self);
      partner->lacks_overview = TRUE;
      reset_layout (partner);
    }
  g_action_group_change_action_state (G_ACTION_GROUP (partner->actions), "colour-by",
                                      g_variant_new_string (ts_colour_by_names[self->colour_by]));
  ts_shared_scales_new_pair (&self->scales, &partner->scales);
  refit (self);
  share_marks (self);
}

void
ts_timeline_unlink (TsTimeline *self)
{
  if (self->partner == NULL)
    return;
  set_partner (self->partner, NULL, 0);
  set_partner (self, NULL, 0);
  reset_layout (self);
  if (ts_session_get_snapshot (self->session) != NULL)
    ts_timeline_restore_layout (self);
  refit (self);
}
