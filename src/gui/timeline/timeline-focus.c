/* The row that has the keyboard's focus. Commands from the keyboard act where this row meets the
 * cursor, as those from the mouse act at the pointer. */
#include "gui/timeline/timeline-private.h"

/* How far down a row the keyboard points: a capability's bar of running threads is above its
 * middle. */
#define AIM 0.4

double
ts_timeline_focus_x (TsTimeline *self)
{
  TsViewport viewport = ts_timeline_view (self).viewport;

  return MIN (ts_viewport_x (&viewport, ts_timeline_focus_time (self)),
              viewport.x + viewport.width - 1);
}

double
ts_timeline_focus_y (TsTimeline *self)
{
  TsBox body = ts_timeline_areas (self).body;
  const TsRow *row = ts_timeline_row_of (
      self,
      self->focused_track != NULL ? ts_track_list_find (self->tracks, self->focused_track) : NULL);
  TsBox plot = row != NULL ? ts_timeline_plot (self, row) : body;
  double y = plot.y + AIM * MIN (plot.height, body.height);

  return row != NULL && ts_box_contains (body, body.x, y) && ts_timeline_row_at (self, y) == row
             ? y
             : body.y + MIN (body.height, self->row_layout->height) / 3;
}

const TsRow *
ts_timeline_focused_row (TsTimeline *self)
{
  return ts_timeline_row_at (self, ts_timeline_focus_y (self));
}

void
ts_timeline_focus_row (TsTimeline *self, const TsRow *row)
{
  AtkObject *accessible = gtk_widget_get_accessible (GTK_WIDGET (self));
  g_autoptr (AtkObject) child = NULL;

  if (row == NULL)
    return;
  g_free (self->focused_track);
  self->focused_track = g_strdup (row->track->id);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  child = atk_object_ref_accessible_child (accessible,
                                           (int) (row - ts_row_layout_at (self->row_layout, 0)));
  g_signal_emit_by_name (accessible, "active-descendant-changed", child);
}

void
ts_timeline_step_focus (TsTimeline *self, int step)
{
  const TsRow *row = ts_timeline_focused_row (self);
  gint64 index;

  if (row == NULL)
    return;
  index = row - ts_row_layout_at (self->row_layout, 0) + step;
  row = ts_row_layout_at (self->row_layout,
                          CLAMP (index, 0, (gint64) self->row_layout->rows->len - 1));
  gtk_widget_grab_focus (GTK_WIDGET (self));
  ts_timeline_focus_row (self, row);
  ts_timeline_scroll_to (self, row->track);
}
