/* The context menu of the timeline. Its actions hold what it was opened on. */
#include "base/location.h"
#include "gui/timeline/overlays.h"
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/menus.h"
#include "index/markers.h"

typedef struct
{
  TsTimeline *timeline;
  char *track_id; /* NULL outside the rows; an id, since the track may be removed */
  TsHit hit;
  TsTime time;
  guint cap;
} Subject;

static void
subject_free (gpointer data)
{
  Subject *subject = data;

  ts_hit_clear (&subject->hit);
  g_free (subject->track_id);
  g_free (subject);
}

static void
select_item (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Subject *subject = data;

  ts_session_set_selection (subject->timeline->session, subject->hit.range);
}

static void
select_phase (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Subject *subject = data;
  TsSession *session = subject->timeline->session;

  ts_session_set_selection (session,
                            ts_phase_at (ts_session_get_snapshot (session), subject->time));
}

static void
fit_item (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Subject *subject = data;

  ts_session_reveal (subject->timeline->session, subject->hit.range);
}

static void
copy_details (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Subject *subject = data;

  gtk_clipboard_set_text (
      gtk_widget_get_clipboard (GTK_WIDGET (subject->timeline), GDK_SELECTION_CLIPBOARD),
      subject->hit.text->str, -1);
}

static void
show_source (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Subject *subject = data;
  g_autofree char *location = ts_location_dup (ts_text (subject->hit.text->str));

  ts_session_show_source (subject->timeline->session, location);
}

/* Passes the item on to the timeline's action of the same name, with the track as its parameter. */
static void
act_on_track (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Subject *subject = data;

  g_action_group_activate_action (G_ACTION_GROUP (subject->timeline->actions),
                                  g_action_get_name (G_ACTION (action)),
                                  g_variant_new_string (subject->track_id));
}

static void
filter_by (const Subject *subject, const char *action, guint32 number)
{
  g_action_group_activate_action (
      gtk_widget_get_action_group (GTK_WIDGET (subject->timeline), "win"), action,
      g_variant_new_printf ("%u", number));
}

static void
only_cap (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  filter_by (data, "filter-caps", ((Subject *) data)->cap);
}

static void
only_thread (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  filter_by (data, "filter-threads", ((Subject *) data)->hit.thread);
}

static void
add_row_actions (GActionMap *actions, Subject *subject, const TsTrack *track)
{
  const GActionEntry on_track[] = { { "hide-track", act_on_track },
                                    { "pin-track", act_on_track, NULL,
                                      track->is_pinned ? "true" : "false" } };

  g_action_map_add_action_entries (actions, on_track, G_N_ELEMENTS (on_track), subject);
  subject->cap = track->cap;
  if (track->cap != TS_NO_CAP)
    g_action_map_add_action_entries (actions, &(GActionEntry){ "only-cap", only_cap }, 1, subject);
  if (subject->hit.thread != 0)
    g_action_map_add_action_entries (actions, &(GActionEntry){ "only-thread", only_thread }, 1,
                                     subject);
}

static void
show_thread (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Subject *subject = data;

  ts_timeline_show_thread (subject->timeline, subject->hit.thread);
}

static void
follow_wait (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Subject *subject = data;

  ts_timeline_follow_wait (subject->timeline, subject->hit.thread, subject->time);
}

/* Takes @subject. An action that does not apply is missing, and so is its item. */
static GActionMap *
actions_for (Subject *subject)
{
  static const GActionEntry on_interval[] = { { "select", select_item }, { "zoom", fit_item } };
  static const GActionEntry with_markers[] = { { "select-phase", select_phase } };
  static const GActionEntry on_text[] = { { "copy", copy_details } };
  static const GActionEntry on_thread[] = { { "show-its-thread", show_thread },
                                            { "follow-its-wait", follow_wait } };
  GActionMap *actions = G_ACTION_MAP (g_simple_action_group_new ());

  if (ts_range_length (subject->hit.range) > 0)
    g_action_map_add_action_entries (actions, on_interval, G_N_ELEMENTS (on_interval), subject);
  if (subject->hit.thread != 0)
    g_action_map_add_action_entries (actions, on_thread, G_N_ELEMENTS (on_thread), subject);
  if (ts_snapshot_has (ts_session_get_snapshot (subject->timeline->session), TS_EVENT_MARKER))
    g_action_map_add_action_entries (actions, with_markers, G_N_ELEMENTS (with_markers), subject);
  if (subject->hit.text->len > 0)
    g_action_map_add_action_entries (actions, on_text, G_N_ELEMENTS (on_text), subject);
  if (ts_location_find (ts_text (subject->hit.text->str), NULL))
    g_action_map_add_action_entries (actions, &(GActionEntry){ "show-source", show_source }, 1,
                                     subject);
  if (subject->track_id != NULL)
    add_row_actions (actions, subject,
                     ts_track_list_find (subject->timeline->tracks, subject->track_id));
  g_object_set_data_full (G_OBJECT (actions), "subject", subject, subject_free);
  return actions;
}

static TsTimelineMenu
menu_at (TsTimeline *self, double x, double y)
{
  GMenuModel *shared = ts_menu_get ("timeline-menu");
  TsViewport viewport = ts_timeline_view (self).viewport;
  const TsRow *row = ts_timeline_row_at (self, y);
  Subject *subject = g_new (Subject, 1);
  GMenu *items = g_menu_new ();
  GActionMap *actions;

  *subject = (Subject){ self, row != NULL ? g_strdup (row->track->id) : NULL, ts_hit_empty () };
  ts_timeline_hit (self, x, y, &subject->hit);
  subject->time =
      x < viewport.x ? ts_timeline_focus_time (self) : ts_viewport_time (&viewport, x + 0.5);
  actions = actions_for (subject);
  ts_timeline_add_bookmark_items (self, actions, x, y);
  for (int i = 0; i < g_menu_model_get_n_items (shared); i++)
    {
      g_autoptr (GMenuItem) section = g_menu_item_new_from_model (shared, i);

      g_menu_append_item (items, section);
    }
  if (row != NULL)
    ts_overlays_extend_menu (self, row->track, items, actions);
  return (TsTimelineMenu){ G_MENU_MODEL (items), actions, row != NULL ? row->track : NULL };
}

static double
focus_x (TsTimeline *self)
{
  TsViewport viewport = ts_timeline_view (self).viewport;

  return MIN (ts_viewport_x (&viewport, ts_timeline_focus_time (self)),
              viewport.x + viewport.width - 1);
}

TsTimelineMenu
ts_timeline_menu_at_focus (TsTimeline *self)
{
  return menu_at (self, focus_x (self), ts_timeline_focus_y (self));
}

void
ts_timeline_menu_clear (TsTimelineMenu *menu)
{
  g_clear_object (&menu->items);
  g_clear_object (&menu->actions);
}

void
ts_timeline_show_menu (TsTimeline *self, const GdkEventButton *event)
{
  double x = event != NULL ? event->x : focus_x (self);
  double y = event != NULL ? event->y : ts_timeline_focus_y (self);
  g_auto (TsTimelineMenu) menu = menu_at (self, x, y);

  g_clear_pointer (&self->menu, gtk_widget_destroy);
  self->menu = gtk_menu_new_from_model (menu.items);
  gtk_widget_insert_action_group (self->menu, "item", G_ACTION_GROUP (menu.actions));
  gtk_menu_attach_to_widget (GTK_MENU (self->menu), GTK_WIDGET (self), NULL);
  gtk_menu_popup_at_rect (GTK_MENU (self->menu), gtk_widget_get_window (GTK_WIDGET (self)),
                          &(GdkRectangle){ (int) x, (int) y, 1, 1 }, GDK_GRAVITY_SOUTH_EAST,
                          GDK_GRAVITY_NORTH_WEST, (const GdkEvent *) event);
}
