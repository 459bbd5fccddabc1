/* The context menu of the timeline. Its actions hold what it was opened on. */
#include "base/location.h"
#include "gui/timeline/overlays.h"
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/actions.h"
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
select_item (Subject *subject)
{
  ts_session_set_selection (subject->timeline->session, subject->hit.range);
}

static void
select_phase (Subject *subject)
{
  TsSession *session = subject->timeline->session;

  ts_session_set_selection (session,
                            ts_phase_at (ts_session_get_snapshot (session), subject->time));
}

static void
fit_item (Subject *subject)
{
  ts_session_reveal (subject->timeline->session, subject->hit.range);
}

static void
copy_details (Subject *subject)
{
  gtk_clipboard_set_text (
      gtk_widget_get_clipboard (GTK_WIDGET (subject->timeline), GDK_SELECTION_CLIPBOARD),
      subject->hit.text->str, -1);
}

static void
show_source (Subject *subject)
{
  g_autofree char *location = ts_location_dup (ts_text (subject->hit.text->str));

  ts_session_show_source (subject->timeline->session, location);
}

static void
hide_track (Subject *subject)
{
  ts_timeline_act_on_track (subject->timeline, "hide-track", subject->track_id);
}

static void
pin_track (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const Subject *subject = data;

  ts_timeline_act_on_track (subject->timeline, "pin-track", subject->track_id);
}

static void
filter_by (const Subject *subject, const char *action, guint32 number)
{
  g_action_group_activate_action (
      gtk_widget_get_action_group (GTK_WIDGET (subject->timeline), "win"), action,
      g_variant_new_printf ("%u", number));
}

static void
only_cap (Subject *subject)
{
  filter_by (subject, "filter-caps", subject->cap);
}

static void
only_thread (Subject *subject)
{
  filter_by (subject, "filter-threads", subject->hit.thread);
}

static void
show_thread (Subject *subject)
{
  ts_timeline_show_thread (subject->timeline, subject->hit.thread);
}

static void
follow_wait (Subject *subject)
{
  ts_timeline_follow_wait (subject->timeline, subject->hit.thread, subject->time);
}

/* Takes @subject. An action that does not apply is missing, and so is its item. */
static GActionMap *
actions_for (Subject *subject, const TsTrack *track)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (subject->timeline->session);
  const TsHit *hit = &subject->hit;
  const struct
  {
    const char *name;
    void (*activate) (Subject *subject);
    gboolean applies;
  } items[] = {
    { "select", select_item, ts_range_length (hit->range) > 0 },
    { "zoom", fit_item, ts_range_length (hit->range) > 0 },
    { "show-its-thread", show_thread, hit->thread != 0 },
    { "follow-its-wait", follow_wait, hit->thread != 0 },
    { "select-phase", select_phase, ts_snapshot_has_phases (snapshot) },
    { "copy", copy_details, hit->text->len > 0 },
    { "show-source", show_source, ts_location_find (ts_text (hit->text->str), NULL) },
    { "hide-track", hide_track, track != NULL },
    { "only-cap", only_cap, track != NULL && track->cap != TS_NO_CAP },
    { "only-thread", only_thread, track != NULL && hit->thread != 0 },
  };
  GActionMap *actions = G_ACTION_MAP (g_simple_action_group_new ());

  for (gsize i = 0; i < G_N_ELEMENTS (items); i++)
    if (items[i].applies)
      ts_action_add (actions, items[i].name, NULL, G_CALLBACK (items[i].activate), subject);
  if (track != NULL)
    g_action_map_add_action_entries (
        actions,
        &(GActionEntry){ "pin-track", pin_track, NULL, track->is_pinned ? "true" : "false" }, 1,
        subject);
  g_object_set_data_full (G_OBJECT (actions), "subject", subject, subject_free);
  return actions;
}

static TsTimelineMenu
menu_at (TsTimeline *self, double x, double y)
{
  GMenuModel *shared = ts_menu_get ("timeline-menu");
  TsViewport viewport = ts_timeline_view (self).viewport;
  const TsRow *row = ts_timeline_row_at (self, y);
  const TsTrack *track = row != NULL ? row->track : NULL;
  Subject *subject = g_new (Subject, 1);
  GMenu *items = g_menu_new ();
  GActionMap *actions;

  *subject = (Subject){ self, track != NULL ? g_strdup (track->id) : NULL, ts_hit_empty () };
  ts_timeline_hit (self, x, y, &subject->hit);
  subject->time =
      x < viewport.x ? ts_timeline_focus_time (self) : ts_viewport_time (&viewport, x + 0.5);
  subject->cap = track != NULL ? track->cap : TS_NO_CAP;
  actions = actions_for (subject, track);
  ts_timeline_add_bookmark_items (self, actions, x, y);
  for (int i = 0; i < g_menu_model_get_n_items (shared); i++)
    {
      g_autoptr (GMenuItem) section = g_menu_item_new_from_model (shared, i);

      g_menu_append_item (items, section);
    }
  if (track != NULL)
    ts_overlays_extend_menu (self, track, items, actions);
  return (TsTimelineMenu){ G_MENU_MODEL (items), actions, track };
}

TsTimelineMenu
ts_timeline_menu_at_focus (TsTimeline *self)
{
  return menu_at (self, ts_timeline_focus_x (self), ts_timeline_focus_y (self));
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
  double x = event != NULL ? event->x : ts_timeline_focus_x (self);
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
