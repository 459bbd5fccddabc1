/* Mouse, wheel, touchpad and tooltips on the timeline. */
#include "gui/timeline/timeline-private.h"
#include "render/timeline/ruler.h"

#define SNAP_REACH 5
#define WHEEL_ZOOM 1.4
#define WHEEL_PAN 0.1

static gboolean
is_empty (TsTimeline *self)
{
  return ts_session_get_snapshot (self->session) == NULL;
}

/* The time at @x, or that of a mark in the ruler or an item's edge close by. Alt turns this off. */
static TsTime
snapped_time (TsTimeline *self, double x, double y, GdkModifierType modifiers)
{
  TsView view = ts_timeline_view (self);
  TsTime mark = ts_ruler_snap (&view, x, SNAP_REACH);
  TsTime time = ts_viewport_time (&view.viewport, x);
  g_auto (TsHit) hit = ts_hit_empty ();
  double to_start;
  double to_end;

  if ((modifiers & GDK_MOD1_MASK) != 0)
    return time;
  if (mark != TS_TIME_NONE)
    return mark;
  ts_timeline_hit (self, x, y, &hit);
  to_start = fabs (ts_viewport_x (&view.viewport, hit.range.start) - x);
  to_end = fabs (ts_viewport_x (&view.viewport, hit.range.end) - x);
  if (hit.range.start == TS_TIME_NONE || MIN (to_start, to_end) > SNAP_REACH)
    return time;
  return to_start <= to_end ? hit.range.start : hit.range.end;
}

/* If @x is on one edge of the selection, returns the time of the other edge. */
static TsTime
opposite_edge (TsTimeline *self, double x)
{
  TsViewport viewport = ts_timeline_view (self).viewport;
  TsRange selection = ts_session_get_selection (self->session);

  if (ts_range_length (selection) == 0)
    return TS_TIME_NONE;
  if (fabs (ts_viewport_x (&viewport, selection.end) - x) <= SNAP_REACH)
    return selection.start;
  return fabs (ts_viewport_x (&viewport, selection.start) - x) <= SNAP_REACH ? selection.end
                                                                             : TS_TIME_NONE;
}

static void
select_from_anchor (TsTimeline *self, TsTime time)
{
  /* The panels describe a selection, so the details make way for them. */
  ts_session_set_item (self->session, NULL);
  ts_session_set_selection (self->session,
                            (TsRange){ MIN (self->anchor, time), MAX (self->anchor, time) });
}

void
ts_timeline_set_pointer_shape (TsTimeline *self, const char *name)
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_autoptr (GdkCursor) shape =
      name != NULL ? gdk_cursor_new_from_name (gtk_widget_get_display (widget), name) : NULL;

  gdk_window_set_cursor (gtk_widget_get_window (widget), shape);
}

static TsTime
time_at (TsTimeline *self, double x)
{
  TsViewport viewport = ts_timeline_view (self).viewport;

  return ts_viewport_time (&viewport, x);
}

static void
fit_item (TsTimeline *self, double x, double y)
{
  g_auto (TsHit) hit = ts_hit_empty ();

  ts_timeline_hit (self, x, y, &hit);
  if (ts_range_length (hit.range) > 0)
    {
      ts_session_set_selection (self->session, hit.range);
      ts_session_reveal (self->session, hit.range);
    }
  else
    ts_timeline_zoom (self, 8, time_at (self, x), FALSE);
}

static void
press_overview (TsTimeline *self, double x)
{
  TsViewport overview = ts_timeline_overview_viewport (self);
  TsNavigation *navigation = ts_timeline_begin_move (self, FALSE);
  TsTime time = ts_viewport_time (&overview, x);

  if (!ts_range_contains (navigation->range, time))
    ts_navigation_centre (navigation, time);
  self->anchor = time;
  self->drag = TS_DRAG_OVERVIEW;
  ts_timeline_end_move (self);
}

static void
press_plot (TsTimeline *self, const GdkEventButton *event)
{
  TsTime cursor = ts_session_get_cursor (self->session);
  TsTime time = snapped_time (self, event->x, event->y, event->state);
  TsTime edge = opposite_edge (self, event->x);
  gboolean extends = (event->state & GDK_SHIFT_MASK) != 0 && cursor != TS_TIME_NONE;

  self->anchor = extends ? cursor : edge != TS_TIME_NONE ? edge : time;
  self->drag = extends ? TS_DRAG_SELECT : TS_DRAG_CLICK;
  if (extends)
    select_from_anchor (self, time);
}

static gboolean
on_press (TsTimeline *self, const GdkEventButton *event)
{
  TsTimelineAreas areas;

  if (is_empty (self))
    return GDK_EVENT_PROPAGATE;
  areas = ts_timeline_areas (self);
  gtk_widget_grab_focus (GTK_WIDGET (self));
  self->drag = TS_DRAG_NONE;
  if (gdk_event_triggers_context_menu ((const GdkEvent *) event))
    ts_timeline_show_menu (self, event);
  else if (event->button == GDK_BUTTON_MIDDLE)
    {
      ts_timeline_begin_move (self, FALSE);
      self->drag = TS_DRAG_PAN;
      ts_timeline_set_pointer_shape (self, "grabbing");
    }
  else if (event->button != GDK_BUTTON_PRIMARY || event->x < areas.body.x
           || event->y < areas.overview.y)
    return GDK_EVENT_PROPAGATE;
  else if (ts_box_contains (areas.overview, event->x, event->y))
    press_overview (self, event->x);
  else if (event->type == GDK_2BUTTON_PRESS)
    fit_item (self, event->x, event->y);
  else if (event->type == GDK_BUTTON_PRESS)
    press_plot (self, event);
  self->press_x = event->x;
  self->press_y = event->y;
  self->press_range = self->navigation.range;
  self->press_scroll = gtk_adjustment_get_value (self->scroll);
  return GDK_EVENT_STOP;
}

static gboolean
on_release (TsTimeline *self, const GdkEventButton *event)
{
  if (self->drag == TS_DRAG_CLICK)
    {
      ts_session_set_selection (self->session, (TsRange){ 0 });
      ts_session_set_cursor (self->session,
                             snapped_time (self, self->press_x, self->press_y, event->state));
    }
  if (self->drag == TS_DRAG_CLICK || (self->drag == TS_DRAG_MOVE_ROW && event->y == self->press_y))
    {
      ts_timeline_focus_row (self, ts_timeline_row_at (self, self->press_y));
      ts_timeline_choose_item_at (self, self->drag == TS_DRAG_CLICK ? self->press_x : 0,
                                  self->press_y);
    }
  self->drag = TS_DRAG_NONE;
  ts_timeline_set_pointer_shape (self, NULL);
  return GDK_EVENT_PROPAGATE;
}

/* On a view of the whole run there is nothing to drag, so the drag marks out a new view. */
static void
drag_overview (TsTimeline *self, double x)
{
  TsViewport overview = ts_timeline_overview_viewport (self);
  TsTime time = ts_viewport_time (&overview, x);

  if (!ts_range_equal (self->press_range, overview.range))
    ts_navigation_centre (&self->navigation, self->press_range.start
                                                 + ts_range_length (self->press_range) / 2
                                                 + (time - self->anchor));
  else if (fabs (x - self->press_x) > SNAP_REACH)
    ts_navigation_show (&self->navigation,
                        (TsRange){ MIN (time, self->anchor), MAX (time, self->anchor) });
  ts_timeline_end_move (self);
}

static void
drag_view (TsTimeline *self, double x, double y)
{
  ts_navigation_show (&self->navigation, self->press_range);
  ts_navigation_pan (&self->navigation, (self->press_x - x) / ts_timeline_areas (self).body.width);
  gtk_adjustment_set_value (self->scroll, self->press_scroll + self->press_y - y);
  ts_timeline_end_move (self);
}

static void
hover (TsTimeline *self, double x, double y)
{
  const TsRow *row = ts_timeline_row_at (self, y);

  if (x >= ts_timeline_areas (self).body.x)
    ts_timeline_set_pointer_shape (self, y >= ts_timeline_areas (self).ruler.y
                                                 && opposite_edge (self, x) != TS_TIME_NONE
                                             ? "col-resize"
                                             : NULL);
  if (row != NULL && row->track != self->pointed_track)
    {
      self->pointed_track = row->track;
      g_signal_emit_by_name (self, "legend-changed");
    }
}

static gboolean
on_motion (TsTimeline *self, const GdkEventMotion *event)
{
  if (is_empty (self) || event->window != gtk_widget_get_window (GTK_WIDGET (self)))
    return GDK_EVENT_PROPAGATE;
  self->pointer_x = event->x;
  if (self->drag == TS_DRAG_CLICK && fabs (event->x - self->press_x) > 3)
    self->drag = TS_DRAG_SELECT;
  if (self->drag == TS_DRAG_SELECT)
    select_from_anchor (self, snapped_time (self, event->x, event->y, event->state));
  else if (self->drag == TS_DRAG_PAN)
    drag_view (self, event->x, event->y);
  else if (self->drag == TS_DRAG_OVERVIEW)
    drag_overview (self, event->x);
  else if (self->drag == TS_DRAG_NONE)
    hover (self, event->x, event->y);
  return GDK_EVENT_PROPAGATE;
}

static gboolean
on_leave (TsTimeline *self)
{
  self->pointer_x = -1;
  return GDK_EVENT_PROPAGATE;
}

static gboolean
on_scroll (TsTimeline *self, const GdkEventScroll *event)
{
  double dx = (event->direction == GDK_SCROLL_RIGHT) - (event->direction == GDK_SCROLL_LEFT);
  double dy = (event->direction == GDK_SCROLL_DOWN) - (event->direction == GDK_SCROLL_UP);

  if (is_empty (self))
    return GDK_EVENT_PROPAGATE;
  if (event->direction == GDK_SCROLL_SMOOTH)
    gdk_event_get_scroll_deltas ((const GdkEvent *) event, &dx, &dy);
  if ((event->state & GDK_CONTROL_MASK) != 0)
    {
      ts_timeline_zoom (self, pow (WHEEL_ZOOM, -dy), time_at (self, event->x), TRUE);
      return GDK_EVENT_STOP;
    }
  /* With no rows to scroll through, the wheel moves through time. */
  if ((event->state & GDK_SHIFT_MASK) != 0 || !gtk_widget_get_child_visible (self->scrollbar))
    dx += dy;
  else
    ts_timeline_scroll_rows (self, dy);
  if (dx != 0)
    ts_timeline_pan (self, dx * WHEEL_PAN);
  return GDK_EVENT_STOP;
}

static void
on_pinch_begin (TsTimeline *self)
{
  self->pinch_scale = 1;
  self->drag = TS_DRAG_NONE;
}

static void
on_pinch (TsTimeline *self, double scale)
{
  double x;
  double y;

  if (!is_empty (self) && scale > 0 && gtk_gesture_get_bounding_box_center (self->pinch, &x, &y))
    {
      ts_timeline_zoom (self, scale / self->pinch_scale, time_at (self, x), TRUE);
      self->pinch_scale = scale;
    }
}

static gboolean
on_query_tooltip (TsTimeline *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  g_auto (TsHit) hit = ts_hit_empty ();
  g_autofree char *title = NULL;
  g_autofree char *markup = NULL;
  gsize title_length;

  /* Show no tooltip just because the window opened under a pointer that has not moved. */
  if (is_empty (self) || by_keyboard || self->pointer_x < 0 || self->drag != TS_DRAG_NONE)
    return FALSE;
  ts_timeline_hit (self, x, y, &hit);
  title_length = strcspn (hit.text->str, "\n");
  title = g_strndup (hit.text->str, title_length);
  markup = g_markup_printf_escaped ("<b>%s</b>%s", title, hit.text->str + title_length);
  gtk_tooltip_set_markup (tooltip, markup);
  return hit.text->len > 0;
}

void
ts_timeline_init_pointer (TsTimeline *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->pointer_x = -1;
  gtk_widget_add_events (widget, GDK_POINTER_MOTION_MASK | GDK_SCROLL_MASK | GDK_SMOOTH_SCROLL_MASK
                                     | GDK_TOUCHPAD_GESTURE_MASK);
  gtk_widget_set_has_tooltip (widget, TRUE);
  g_signal_connect (self, "button-press-event", G_CALLBACK (on_press), NULL);
  g_signal_connect (self, "button-release-event", G_CALLBACK (on_release), NULL);
  g_signal_connect (self, "motion-notify-event", G_CALLBACK (on_motion), NULL);
  g_signal_connect (self, "leave-notify-event", G_CALLBACK (on_leave), NULL);
  g_signal_connect (self, "scroll-event", G_CALLBACK (on_scroll), NULL);
  g_signal_connect (self, "query-tooltip", G_CALLBACK (on_query_tooltip), NULL);
  self->pinch = gtk_gesture_zoom_new (widget);
  g_signal_connect_swapped (self->pinch, "begin", G_CALLBACK (on_pinch_begin), self);
  g_signal_connect_swapped (self->pinch, "scale-changed", G_CALLBACK (on_pinch), self);
}
