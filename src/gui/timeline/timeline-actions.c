/* The timeline's commands, and the keys that give them. */
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/actions.h"
#include "index/markers.h"

#define BUTTON_ZOOM 2
#define KEY_ZOOM 1.25 /* W and S are held down */
#define KEY_PAN 0.08
#define CURSOR_STEPS 100 /* across the view */

TsTime
ts_timeline_focus_time (TsTimeline *self)
{
  TsRange range = self->navigation.range;
  TsTime cursor = ts_session_get_cursor (self->session);

  return ts_range_contains (range, cursor) ? cursor : range.start + ts_range_length (range) / 2;
}

void
ts_timeline_zoom (TsTimeline *self, double factor, TsTime anchor, gboolean is_continuous)
{
  ts_navigation_zoom (ts_timeline_begin_move (self, is_continuous), factor, anchor);
  ts_timeline_end_move (self);
}

static void
centre (TsTimeline *self, TsTime time)
{
  ts_session_reveal (self->session, (TsRange){ time, time });
}

static void
zoom_in (TsTimeline *self)
{
  ts_timeline_zoom (self, BUTTON_ZOOM, ts_timeline_focus_time (self), FALSE);
}

static void
zoom_out (TsTimeline *self)
{
  ts_timeline_zoom (self, 1.0 / BUTTON_ZOOM, ts_timeline_focus_time (self), FALSE);
}

static void
fit (TsTimeline *self)
{
  ts_session_reveal (self->session, self->navigation.extent);
}

static void
fit_selection (TsTimeline *self)
{
  ts_session_reveal (self->session, ts_session_get_selection (self->session));
}

static void
select_view (TsTimeline *self)
{
  ts_session_set_selection (self->session, self->navigation.range);
}

static void
select_none (TsTimeline *self)
{
  ts_session_set_selection (self->session, (TsRange){ 0 });
  ts_session_set_thread (self->session, 0);
  ts_session_set_item (self->session, NULL);
}

static void
go_start (TsTimeline *self)
{
  centre (self, 0);
}

static void
go_end (TsTimeline *self)
{
  centre (self, self->navigation.extent.end);
  ts_timeline_set_tail (self, TRUE);
}

static void
centre_cursor (TsTimeline *self)
{
  centre (self, ts_session_get_cursor (self->session));
}

static void
go_to_marker (TsTimeline *self, const TsEvent *marker)
{
  if (marker != NULL)
    ts_session_move_cursor (self->session, marker->time);
  else
    gtk_widget_error_bell (GTK_WIDGET (self));
}

static void
next_marker (TsTimeline *self)
{
  TsSession *session = self->session;

  go_to_marker (self, ts_marker_from (ts_session_get_snapshot (session),
                                      ts_session_get_cursor (session) + 1));
}

static void
previous_marker (TsTimeline *self)
{
  TsSession *session = self->session;
  TsTime cursor = ts_session_get_cursor (session);

  go_to_marker (self, ts_marker_before (ts_session_get_snapshot (session),
                                        cursor != TS_TIME_NONE ? cursor : TS_TIME_MAX));
}

static void
select_phase (TsTimeline *self)
{
  TsSession *session = self->session;

  ts_session_set_selection (
      session, ts_phase_at (ts_session_get_snapshot (session), ts_timeline_focus_time (self)));
}

static void
go_back (TsTimeline *self)
{
  self->last_move = 0;
  ts_timeline_set_tail (self, FALSE);
  ts_navigation_go_back (&self->navigation);
  ts_timeline_end_move (self);
}

static void
go_forward (TsTimeline *self)
{
  self->last_move = 0;
  ts_navigation_go_forward (&self->navigation);
  ts_timeline_end_move (self);
}

static void
set_labels (GSimpleAction *action, GVariant *state, gpointer data)
{
  TsTimeline *self = data;

  g_simple_action_set_state (action, state);
  self->labels_events = g_variant_get_boolean (state);
  ts_timeline_restyle (self);
}

static void
set_monochrome (GSimpleAction *action, GVariant *state, gpointer data)
{
  TsTimeline *self = data;

  g_simple_action_set_state (action, state);
  self->palette = g_variant_get_boolean (state) ? TS_PALETTE_BLACK_AND_WHITE : TS_PALETTE_COLOUR;
  ts_timeline_restyle (self);
}

static void
set_colour_by (GSimpleAction *action, GVariant *state, gpointer data)
{
  TsTimeline *self = data;

  for (guint by = 0; ts_colour_by_names[by] != NULL; by++)
    if (g_str_equal (ts_colour_by_names[by], g_variant_get_string (state, NULL)))
      self->colour_by = by;
  g_simple_action_set_state (action, g_variant_new_string (ts_colour_by_names[self->colour_by]));
  gtk_widget_queue_resize (GTK_WIDGET (self));
  ts_timeline_restyle (self);
  if (self->partner != NULL && self->partner->colour_by != self->colour_by)
    g_action_group_change_action_state (G_ACTION_GROUP (self->partner->actions), "colour-by",
                                        state);
}

void
ts_timeline_init_actions (TsTimeline *self)
{
  static const GActionEntry options[] = {
    { "labels", NULL, NULL, "false", set_labels },
    { "colour-by", NULL, "s", "'state'", set_colour_by },
    { "monochrome", NULL, NULL, "false", set_monochrome },
  };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), options, G_N_ELEMENTS (options),
                                   self);
  ts_action_add (self->actions, "zoom-in", NULL, G_CALLBACK (zoom_in), self);
  ts_action_add (self->actions, "zoom-out", NULL, G_CALLBACK (zoom_out), self);
  ts_action_add (self->actions, "fit", NULL, G_CALLBACK (fit), self);
  ts_action_add (self->actions, "fit-selection", NULL, G_CALLBACK (fit_selection), self);
  ts_action_add (self->actions, "select-view", NULL, G_CALLBACK (select_view), self);
  ts_action_add (self->actions, "select-none", NULL, G_CALLBACK (select_none), self);
  ts_action_add (self->actions, "go-start", NULL, G_CALLBACK (go_start), self);
  ts_action_add (self->actions, "go-end", NULL, G_CALLBACK (go_end), self);
  ts_action_add (self->actions, "centre-cursor", NULL, G_CALLBACK (centre_cursor), self);
  ts_action_add (self->actions, "next-marker", NULL, G_CALLBACK (next_marker), self);
  ts_action_add (self->actions, "previous-marker", NULL, G_CALLBACK (previous_marker), self);
  ts_action_add (self->actions, "select-phase", NULL, G_CALLBACK (select_phase), self);
  ts_action_add (self->actions, "go-to", NULL, G_CALLBACK (ts_timeline_ask_for_time), self);
  ts_action_add (self->actions, "back", NULL, G_CALLBACK (go_back), self);
  ts_action_add (self->actions, "forward", NULL, G_CALLBACK (go_forward), self);
}

void
ts_timeline_update_actions (TsTimeline *self)
{
  const TsNavigation *navigation = &self->navigation;
  gboolean has_thread = ts_session_get_thread (self->session) != 0;
  gboolean has_item = ts_session_get_item (self->session)->kind != TS_ITEM_NONE;
  gboolean has_selection = ts_range_length (ts_session_get_selection (self->session)) > 0;

  ts_action_enable (self->actions, "zoom-in",
                    ts_range_length (navigation->range) > TS_NARROWEST_VIEW);
  ts_action_enable (self->actions, "zoom-out",
                    !ts_range_equal (navigation->range, navigation->extent));
  ts_action_enable (self->actions, "fit-selection", has_selection);
  ts_action_enable (self->actions, "select-none", has_selection || has_thread || has_item);
  ts_action_enable (self->actions, "show-thread", has_thread);
  ts_action_enable (self->actions, "follow-wait", has_thread);
  ts_action_enable (self->actions, "centre-cursor",
                    ts_session_get_cursor (self->session) != TS_TIME_NONE);
  ts_action_enable (self->actions, "back", ts_navigation_can_go_back (navigation));
  ts_action_enable (self->actions, "forward", ts_navigation_can_go_forward (navigation));
}

static void
zoom_at_pointer (TsTimeline *self, double factor)
{
  TsViewport viewport = ts_timeline_view (self).viewport;
  TsTime anchor = self->pointer_x >= viewport.x ? ts_viewport_time (&viewport, self->pointer_x)
                                                : ts_timeline_focus_time (self);

  ts_timeline_zoom (self, factor, anchor, TRUE);
}

void
ts_timeline_pan (TsTimeline *self, double pages)
{
  ts_navigation_pan (ts_timeline_begin_move (self, TRUE), pages);
  ts_timeline_end_move (self);
}

void
ts_timeline_scroll_rows (TsTimeline *self, double steps)
{
  gtk_adjustment_set_value (self->scroll,
                            gtk_adjustment_get_value (self->scroll)
                                + steps * gtk_adjustment_get_step_increment (self->scroll));
}

/* The selection grows from the end that the cursor is not at. */
static void
move_cursor (TsTimeline *self, double direction, gboolean selects)
{
  TsRange selection = ts_session_get_selection (self->session);
  TsRange view = self->navigation.range;
  TsTime from = ts_timeline_focus_time (self);
  TsTime step = MAX (1, ts_range_length (view) / CURSOR_STEPS);
  TsTime to = CLAMP (direction > 0 ? from + step : from - step, self->navigation.extent.start,
                     self->navigation.extent.end - 1);
  TsTime anchor = ts_range_length (selection) == 0 ? from
                  : from == selection.start        ? selection.end
                                                   : selection.start;

  ts_session_set_cursor (self->session, to);
  if (selects)
    {
      ts_session_set_item (self->session, NULL);
      ts_session_set_selection (self->session, (TsRange){ MIN (anchor, to), MAX (anchor, to) });
    }
  if (!ts_range_contains (view, to))
    ts_timeline_pan (self, direction / 4);
}

static const struct
{
  guint key;
  const char *action;
  void (*move) (TsTimeline *self, double amount);
  double amount;
} keys[] = {
  { GDK_KEY_plus, "zoom-in" },
  { GDK_KEY_equal, "zoom-in" },
  { GDK_KEY_KP_Add, "zoom-in" },
  { GDK_KEY_minus, "zoom-out" },
  { GDK_KEY_KP_Subtract, "zoom-out" },
  { GDK_KEY_0, "fit" },
  { GDK_KEY_KP_0, "fit" },
  { GDK_KEY_f, "fit-selection" },
  { GDK_KEY_c, "centre-cursor" },
  { GDK_KEY_t, "thread-view" },
  { GDK_KEY_r, "show-thread" },
  { GDK_KEY_y, "follow-wait" },
  { GDK_KEY_j, "next-thread" },
  { GDK_KEY_k, "previous-thread" },
  { GDK_KEY_bracketleft, "previous-marker" },
  { GDK_KEY_bracketright, "next-marker" },
  { GDK_KEY_p, "select-phase" },
  { GDK_KEY_Home, "go-start" },
  { GDK_KEY_End, "go-end" },
  { GDK_KEY_Escape, "select-none" },
  { GDK_KEY_b, "add-bookmark" },
  { GDK_KEY_m, "add-bookmark" },
  { GDK_KEY_i, "details" },
  { GDK_KEY_F2, "rename-bookmark" },
  { GDK_KEY_Delete, "delete-bookmark" },
  { GDK_KEY_braceleft, "previous-bookmark" },
  { GDK_KEY_braceright, "next-bookmark" },
  { GDK_KEY_w, NULL, zoom_at_pointer, KEY_ZOOM },
  { GDK_KEY_s, NULL, zoom_at_pointer, 1 / KEY_ZOOM },
  { GDK_KEY_a, NULL, ts_timeline_pan, -KEY_PAN },
  { GDK_KEY_d, NULL, ts_timeline_pan, KEY_PAN },
  { GDK_KEY_Left, NULL, ts_timeline_pan, -0.5 },
  { GDK_KEY_Right, NULL, ts_timeline_pan, 0.5 },
  { GDK_KEY_Up, NULL, ts_timeline_scroll_rows, -1 },
  { GDK_KEY_Down, NULL, ts_timeline_scroll_rows, 1 },
  { GDK_KEY_Page_Up, NULL, ts_timeline_scroll_rows, -5 },
  { GDK_KEY_Page_Down, NULL, ts_timeline_scroll_rows, 5 },
};

guint
ts_timeline_key_of (const char *action)
{
  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    if (g_strcmp0 (keys[i].action, action) == 0)
      return keys[i].key;
  return 0;
}

gboolean
ts_timeline_handle_key (TsTimeline *self, GdkEventKey *event)
{
  GdkModifierType modifiers = event->state & gtk_accelerator_get_default_mod_mask ();
  guint key = gdk_keyval_to_lower (event->keyval);

  if (ts_session_get_snapshot (self->session) == NULL)
    return FALSE;
  if ((key == GDK_KEY_Left || key == GDK_KEY_Right)
      && (modifiers == GDK_SHIFT_MASK || modifiers == GDK_CONTROL_MASK))
    {
      move_cursor (self, key == GDK_KEY_Left ? -1 : 1, modifiers == GDK_SHIFT_MASK);
      return TRUE;
    }
  if ((key == GDK_KEY_Up || key == GDK_KEY_Down) && modifiers == GDK_CONTROL_MASK)
    {
      ts_timeline_step_focus (self, key == GDK_KEY_Up ? -1 : 1);
      return TRUE;
    }
  if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && modifiers == 0
      && gtk_widget_has_focus (GTK_WIDGET (self)))
    key = GDK_KEY_i;
  if (key == GDK_KEY_Escape)
    self->drag = TS_DRAG_NONE;
  for (gsize i = 0; (modifiers & ~GDK_SHIFT_MASK) == 0 && i < G_N_ELEMENTS (keys); i++)
    if (keys[i].key == key)
      {
        if (keys[i].move != NULL)
          keys[i].move (self, keys[i].amount);
        else if (g_action_group_get_action_enabled (G_ACTION_GROUP (self->actions), keys[i].action))
          g_action_group_activate_action (G_ACTION_GROUP (self->actions), keys[i].action, NULL);
        return TRUE;
      }
  return FALSE;
}
