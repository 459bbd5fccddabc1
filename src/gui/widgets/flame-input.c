/* The pointer and the keys in a flame graph. */
#include "gui/widgets/flame-view-private.h"

#define WHEEL_ROWS 3

static gboolean
on_query_tooltip (TsFlameView *self, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  g_autofree char *text = NULL;
  const TsFlameBox *box;
  TsFlameGraph graph;

  if (self->calls == NULL)
    return FALSE;
  graph = ts_flame_view_graph (self);
  box = ts_flame_graph_find (&graph, x, y);
  if (box == NULL && !from_keyboard)
    return FALSE;
  text = ts_flame_graph_describe (&graph, from_keyboard ? graph.selected : box->node);
  gtk_tooltip_set_text (tooltip, text);
  return TRUE;
}

static gboolean
on_press (TsFlameView *self, const GdkEventButton *event)
{
  const TsFlameBox *box;
  TsFlameGraph graph;

  if (self->calls == NULL || event->button != GDK_BUTTON_PRIMARY)
    return GDK_EVENT_PROPAGATE;
  gtk_widget_grab_focus (self->area);
  graph = ts_flame_view_graph (self);
  box = ts_flame_graph_find (&graph, event->x, event->y);
  if (event->type == GDK_2BUTTON_PRESS)
    ts_flame_view_zoom (self, graph.selected);
  else if (event->type == GDK_BUTTON_PRESS)
    ts_flame_view_select (self, box != NULL ? box->node : TS_ROOT_NODE);
  return GDK_EVENT_STOP;
}

static gboolean
on_scroll (TsFlameView *self, const GdkEventScroll *event)
{
  double rows = (event->direction == GDK_SCROLL_DOWN) - (event->direction == GDK_SCROLL_UP);

  if (event->direction == GDK_SCROLL_SMOOTH)
    rows = event->delta_y;
  gtk_adjustment_set_value (
      self->scroll, gtk_adjustment_get_value (self->scroll)
                        + rows * WHEEL_ROWS * gtk_adjustment_get_step_increment (self->scroll));
  return GDK_EVENT_STOP;
}

static const TsFlameBox *
box_at (TsFlameView *self, int place)
{
  return place >= 0 && place < (int) self->boxes->len
             ? &g_array_index (self->boxes, TsFlameBox, place)
             : NULL;
}

/* Returns the index of @node among the boxes, or -1. */
static int
find_place (TsFlameView *self, guint32 node)
{
  int place = (int) self->boxes->len - 1;

  while (place >= 0 && box_at (self, place)->node != node)
    place--;
  return place;
}

/* Returns the next box in the same row as the one at @place, or that box itself if there is
 * none. */
static guint32
find_neighbour (TsFlameView *self, int place, int direction)
{
  for (int other = place + direction; box_at (self, other) != NULL; other += direction)
    if (box_at (self, other)->depth == box_at (self, place)->depth)
      return box_at (self, other)->node;
  return box_at (self, place)->node;
}

static guint32
parent_of (TsFlameView *self, guint32 node)
{
  return ts_stacks_node (self->calls->profile->stacks, node)->parent;
}

static guint32
find_by_arrow (TsFlameView *self, guint key)
{
  guint32 node = self->selected.node;
  int place = find_place (self, node);
  const TsFlameBox *next = box_at (self, place + 1);

  if (place < 0)
    return self->zoom.node;
  if (key == GDK_KEY_Up)
    return parent_of (self, node);
  if (key == GDK_KEY_Down)
    return next != NULL && parent_of (self, next->node) == node ? next->node : node;
  return find_neighbour (self, place, key == GDK_KEY_Left ? -1 : 1);
}

static gboolean
on_key (TsFlameView *self, const GdkEventKey *event)
{
  guint key = event->keyval;

  if (self->calls == NULL || (event->state & gtk_accelerator_get_default_mod_mask ()) != 0)
    return GDK_EVENT_PROPAGATE;
  if (key == GDK_KEY_Up || key == GDK_KEY_Down || key == GDK_KEY_Left || key == GDK_KEY_Right)
    ts_flame_view_select (self, find_by_arrow (self, key));
  else if (key == GDK_KEY_Return || key == GDK_KEY_KP_Enter)
    ts_flame_view_zoom (self, self->selected.node);
  else if (key == GDK_KEY_BackSpace)
    ts_flame_view_zoom (self, parent_of (self, self->zoom.node));
  else if (key == GDK_KEY_Home || (key == GDK_KEY_Escape && self->zoom.node != TS_ROOT_NODE))
    ts_flame_view_zoom (self, TS_ROOT_NODE);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

void
ts_flame_input_connect (TsFlameView *self)
{
  gtk_widget_add_events (self->area,
                         GDK_BUTTON_PRESS_MASK | GDK_SCROLL_MASK | GDK_SMOOTH_SCROLL_MASK);
  g_signal_connect_swapped (self->area, "query-tooltip", G_CALLBACK (on_query_tooltip), self);
  g_signal_connect_swapped (self->area, "button-press-event", G_CALLBACK (on_press), self);
  g_signal_connect_swapped (self->area, "scroll-event", G_CALLBACK (on_scroll), self);
  g_signal_connect_swapped (self->area, "key-press-event", G_CALLBACK (on_key), self);
}
