/* Hands the track layout to the bookmark store when the user has changed it, and only then. */
#include "gui/timeline/timeline-private.h"
#include "render/tracks/track-layout.h"

gboolean
ts_timeline_capture_layout (TsTimeline *self)
{
  g_autoptr (GVariant) old = self->layout;

  self->layout = g_variant_ref_sink (ts_track_list_save_layout (self->tracks));
  return old == NULL || !g_variant_equal (old, self->layout);
}

void
ts_timeline_tracks_changed (TsTimeline *self)
{
  if (ts_timeline_capture_layout (self))
    ts_bookmark_store_set_layout (self->store, self->layout);
  ts_timeline_show_tracks (self);
}

void
ts_timeline_restore_layout (TsTimeline *self)
{
  ts_track_list_load_layout (self->tracks, ts_bookmark_store_get_layout (self->store));
  ts_timeline_show_tracks (self);
}
