#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "gui/session/search.h"
#include "gui/tasks/job.h"
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/widget-theme.h"
#include "render/tracks/headline.h"
#include "render/tracks/path-track.h"
#include "render/tracks/track-layout.h"

#define ONE_MOVE_US 600000

G_DEFINE_FINAL_TYPE (TsTimeline, ts_timeline, GTK_TYPE_EVENT_BOX)

static void
redraw_body (TsTimeline *self)
{
  self->is_body_stale = TRUE;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
redraw_all (TsTimeline *self)
{
  self->is_overview_stale = TRUE;
  redraw_body (self);
}

TsNavigation *
ts_timeline_begin_move (TsTimeline *self, gboolean is_continuous)
{
  gint64 now = g_get_monotonic_time ();

  ts_timeline_set_tail (self, FALSE);
  if (!is_continuous || now - self->last_move > ONE_MOVE_US)
    ts_navigation_remember (&self->navigation);
  self->last_move = is_continuous ? now : 0;
  return &self->navigation;
}

void
ts_timeline_end_move (TsTimeline *self)
{
  ts_timeline_show_move (self);
  ts_timeline_move_partner (self);
}

/* Tells assistive software what the headline and the ruler say. */
static void
describe (TsTimeline *self)
{
  TsRange range = self->navigation.range;
  g_autoptr (GString) text = g_string_new (NULL);

  if (ts_session_get_snapshot (self->session) != NULL
      && ts_timeline_areas (self).headline.height > 0)
    {
      TsView view = ts_timeline_view (self);
      g_autofree char *headline =
          ts_headline_describe (&view, ts_session_get_selection (self->session));

      g_string_printf (text, "%s. ", headline);
    }
  g_string_append_printf (text, _ ("From %s to %s"), ts_format_time (range.start).text,
                          ts_format_time (range.end).text);
  atk_object_set_description (gtk_widget_get_accessible (GTK_WIDGET (self)), text->str);
}

void
ts_timeline_show_move (TsTimeline *self)
{
  describe (self);
  ts_timeline_update_actions (self);
  redraw_body (self);
}

static void
lay_out_rows (TsTimeline *self)
{
  double room = ts_timeline_areas (self).body.height;

  ts_row_layout_update (self->row_layout, self->tracks, ts_timeline_get_fonts (self), room);
  gtk_adjustment_configure (self->scroll, gtk_adjustment_get_value (self->scroll), 0,
                            MAX (self->row_layout->height, room), 3 * self->row_layout->line_height,
                            0.9 * room, room);
}

/* Returns whether the track layout has changed. */
static gboolean
capture_layout (TsTimeline *self)
{
  g_autoptr (GVariant) old = self->layout;

  self->layout = g_variant_ref_sink (ts_track_list_save_layout (self->tracks));
  return old == NULL || !g_variant_equal (old, self->layout);
}

void
ts_timeline_show_tracks (TsTimeline *self)
{
  ts_timeline_hide_extra_tracks (self);
  capture_layout (self);
  if (!g_ptr_array_find (self->tracks->tracks, self->pointed_track, NULL)
      || !ts_track_is_shown (self->pointed_track))
    self->pointed_track = NULL;
  lay_out_rows (self);
  gtk_widget_queue_resize (GTK_WIDGET (self));
  redraw_all (self);
  g_signal_emit_by_name (self, "tracks-changed");
  g_signal_emit_by_name (self, "legend-changed");
}

/* The bookmark store gets the track layout when the user has changed it, and only then. */
void
ts_timeline_tracks_changed (TsTimeline *self)
{
  if (self->partner != NULL)
    ts_timeline_share_tracks (self);
  else if (capture_layout (self))
    ts_bookmark_store_set_layout (self->store, self->layout);
  ts_timeline_show_tracks (self);
}

void
ts_timeline_restore_layout (TsTimeline *self)
{
  GVariant *layout = ts_bookmark_store_get_layout (self->store);

  if (self->partner != NULL || layout == NULL)
    return;
  ts_track_list_load_layout (self->tracks, layout);
  ts_timeline_show_tracks (self);
}

void
ts_timeline_restyle (TsTimeline *self)
{
  self->theme = ts_widget_read_theme (GTK_WIDGET (self), self->palette);
  redraw_all (self);
  g_signal_emit_by_name (self, "legend-changed");
}

static void
on_opened (TsTimeline *self)
{
  g_autoptr (TsTrackList) old = g_steal_pointer (&self->tracks);

  self->tracks = ts_track_list_new ();
  self->is_reloaded = self->partner != NULL;
  self->pointed_track = NULL;
  self->drag = TS_DRAG_NONE;
  ts_timeline_stop_following (self);
  ts_navigation_init (&self->navigation, ts_timeline_extent (self));
  ts_timeline_set_tail (self, TRUE);
  ts_track_cache_forget (self->cache);
  gtk_adjustment_set_value (self->scroll, 0);
  ts_timeline_show_tracks (self);
}

static void
show_newest (TsTimeline *self)
{
  ts_navigation_set_extent (&self->navigation, ts_timeline_extent (self));
  ts_timeline_move_tail (self);
  ts_timeline_end_move (self);
  redraw_all (self);
}

static void
on_watch_changed (TsTimeline *self)
{
  if (ts_session_get_snapshot (self->session) != NULL)
    show_newest (self);
}

static void
on_snapshot_changed (TsTimeline *self)
{
  TsScope scope = ts_session_get_scope (self->session);

  show_newest (self);
  if (ts_track_list_update (self->tracks, &scope))
    ts_timeline_show_tracks (self);
  /* The first marker makes the ruler taller. */
  gtk_widget_queue_resize (GTK_WIDGET (self));
  g_signal_emit_by_name (self, "legend-changed");
}

static void
on_filter_changed (TsTimeline *self)
{
  TsScope scope = ts_session_get_scope (self->session);

  ts_track_list_update (self->tracks, &scope);
  ts_timeline_show_tracks (self);
}

static void
on_marks_changed (TsTimeline *self)
{
  const TsTrack *path = ts_track_list_find (ts_timeline_get_tracks (self), TS_PATH_TRACK);

  self->is_headline_stale = TRUE;
  if (path != NULL && ts_track_is_shown (path))
    redraw_body (self);
  ts_timeline_update_actions (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_item_changed (TsTimeline *self)
{
  ts_timeline_update_actions (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_thread_changed (TsTimeline *self)
{
  ts_timeline_stop_following (self);
  ts_timeline_update_actions (self);
  redraw_all (self);
}

static void
on_reveal (TsTimeline *self, gint64 start, gint64 end)
{
  TsNavigation *navigation = ts_timeline_begin_move (self, FALSE);

  if (end > start)
    ts_navigation_fit (navigation, (TsRange){ start, end });
  else
    ts_navigation_centre (navigation, start);
  ts_timeline_end_move (self);
}

static void
on_show_cursor (TsTimeline *self)
{
  TsTime cursor = ts_session_get_cursor (self->session);

  if (!ts_range_contains (self->navigation.range, cursor))
    on_reveal (self, cursor, cursor);
}

void
ts_timeline_pop_up (TsTimeline *self, GtkWidget **slot, gpointer popover, TsBox place)
{
  g_clear_pointer (slot, gtk_widget_destroy);
  *slot = popover;
  g_signal_connect (popover, "destroy", G_CALLBACK (gtk_widget_destroyed), slot);
  gtk_popover_set_relative_to (popover, GTK_WIDGET (self));
  gtk_popover_set_pointing_to (popover, &(GdkRectangle){ (int) place.x, (int) place.y,
                                                         (int) place.width, (int) place.height });
  gtk_widget_show (popover);
}

static gboolean
draw (GtkWidget *widget, cairo_t *cr)
{
  TsTimeline *self = TS_TIMELINE (widget);

  if (ts_session_get_snapshot (self->session) == NULL)
    return GDK_EVENT_PROPAGATE;
  ts_timeline_draw (self, cr);
  gtk_container_propagate_draw (GTK_CONTAINER (self), self->scrollbar, cr);
  return GDK_EVENT_PROPAGATE;
}

/* Linked timelines ask for what their rows need, so that the one with more rows gets more room. */
static void
get_preferred_height (GtkWidget *widget, int *least, int *natural)
{
  TsTimeline *self = TS_TIMELINE (widget);
  g_autoptr (TsRowLayout) rows = NULL;

  GTK_WIDGET_CLASS (ts_timeline_parent_class)->get_preferred_height (widget, least, natural);
  if (self->partner == NULL || ts_session_get_snapshot (self->session) == NULL)
    return;
  rows = ts_row_layout_new ();
  ts_row_layout_update (rows, self->tracks, ts_timeline_get_fonts (self), 1);
  *natural = MAX (*least, (int) ceil (ts_timeline_areas (self).body.y + rows->height));
}

/* This resizes the scroll bar, so ask for it with gtk_widget_queue_resize (). After a mere
 * gtk_widget_queue_allocate () the window could stop laying out its other widgets. */
static void
size_allocate (GtkWidget *widget, GtkAllocation *allocation)
{
  TsTimeline *self = TS_TIMELINE (widget);
  TsBox body;
  int least;

  GTK_WIDGET_CLASS (ts_timeline_parent_class)->size_allocate (widget, allocation);
  if (ts_session_get_snapshot (self->session) == NULL)
    return;
  lay_out_rows (self);
  gtk_widget_set_child_visible (self->scrollbar, self->row_layout->height
                                                     > gtk_adjustment_get_page_size (self->scroll));
  body = ts_timeline_areas (self).body;
  gtk_widget_get_preferred_height (self->scrollbar, &least, NULL);
  if (gtk_widget_get_child_visible (self->scrollbar))
    gtk_widget_size_allocate (self->scrollbar,
                              &(GtkAllocation){ (int) (body.x + body.width), (int) body.y,
                                                ts_timeline_scrollbar_width (self),
                                                MAX ((int) body.height, least) });
  self->is_overview_stale = self->is_body_stale = TRUE;
}

static void
style_updated (GtkWidget *widget)
{
  TsTimeline *self = TS_TIMELINE (widget);

  GTK_WIDGET_CLASS (ts_timeline_parent_class)->style_updated (widget);
  g_clear_pointer (&self->fonts, ts_fonts_free);
  gtk_widget_queue_resize (widget);
  ts_timeline_restyle (self);
}

static gboolean
key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  return ts_timeline_handle_key (TS_TIMELINE (widget), event)
         || GTK_WIDGET_CLASS (ts_timeline_parent_class)->key_press_event (widget, event);
}

static gboolean
popup_menu (GtkWidget *widget)
{
  TsTimeline *self = TS_TIMELINE (widget);

  if (ts_session_get_snapshot (self->session) != NULL)
    ts_timeline_show_menu (self, NULL);
  return TRUE;
}

static void
dispose (GObject *object)
{
  TsTimeline *self = TS_TIMELINE (object);

  g_signal_handlers_disconnect_by_data (self->session, self);
  g_signal_handlers_disconnect_by_data (ts_search_of (self->session), self);
  ts_timeline_close_cache (self);
  ts_timeline_stop_following (self);
  g_signal_handlers_disconnect_by_data (self->store, self);
  g_clear_object (&self->pinch);
  g_clear_pointer (&self->naming, gtk_widget_destroy);
  g_clear_pointer (&self->menu, gtk_widget_destroy);
  ts_job_stop (&self->seeking);
  g_clear_pointer (&self->go_to, gtk_widget_destroy);
  G_OBJECT_CLASS (ts_timeline_parent_class)->dispose (object);
}

static void
finalize (GObject *object)
{
  TsTimeline *self = TS_TIMELINE (object);

  g_clear_pointer (&self->image, cairo_surface_destroy);
  g_clear_pointer (&self->fonts, ts_fonts_free);
  g_free (self->dragged_track);
  g_free (self->focused_track);
  ts_scene_free (self->scene);
  ts_row_layout_free (self->row_layout);
  ts_track_list_free (self->tracks);
  g_object_unref (self->actions);
  g_object_unref (self->scroll);
  g_object_unref (self->store);
  g_clear_pointer (&self->layout, g_variant_unref);
  g_free (self->bookmark_id);
  g_object_unref (self->session);
  G_OBJECT_CLASS (ts_timeline_parent_class)->finalize (object);
}

static void
ts_timeline_class_init (TsTimelineClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = dispose;
  G_OBJECT_CLASS (class)->finalize = finalize;
  widget_class->draw = draw;
  widget_class->get_preferred_height = get_preferred_height;
  widget_class->size_allocate = size_allocate;
  widget_class->style_updated = style_updated;
  widget_class->key_press_event = key_press_event;
  widget_class->popup_menu = popup_menu;
  gtk_widget_class_set_accessible_type (widget_class, ts_timeline_accessible_get_type ());
  gtk_widget_class_set_css_name (widget_class, "timeline");
  g_signal_new ("tracks-changed", TS_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("legend-changed", TS_TYPE_TIMELINE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
ts_timeline_init (TsTimeline *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->tracks = ts_track_list_new ();
  self->row_layout = ts_row_layout_new ();
  self->cache = ts_track_cache_new (TS_TRACK_CACHE_BUDGET);
  self->scene = ts_scene_new ();
  self->theme = ts_theme_for_paper (TS_PALETTE_COLOUR);
  self->scroll = g_object_ref_sink (gtk_adjustment_new (0, 0, 0, 0, 0, 0));
  g_signal_connect_object (self->scroll, "value-changed", G_CALLBACK (redraw_body), self,
                           G_CONNECT_SWAPPED);
  self->scrollbar = gtk_scrollbar_new (GTK_ORIENTATION_VERTICAL, self->scroll);
  gtk_container_add (GTK_CONTAINER (self), self->scrollbar);
  gtk_widget_set_child_visible (self->scrollbar, FALSE);

  gtk_widget_set_can_focus (widget, TRUE);
  gtk_widget_set_size_request (widget, 320, 140);
  gtk_widget_set_hexpand (widget, TRUE);
  gtk_widget_set_vexpand (widget, TRUE);
  atk_object_set_name (gtk_widget_get_accessible (widget), _ ("Timeline"));
  ts_timeline_init_actions (self);
  ts_timeline_init_threads (self);
  ts_timeline_init_items (self);
  ts_timeline_init_rows (self);
  ts_timeline_init_tail (self);
  ts_timeline_init_pointer (self);
  gtk_widget_show_all (widget);
}

GtkWidget *
ts_timeline_new (TsSession *session)
{
  TsTimeline *self = g_object_new (TS_TYPE_TIMELINE, NULL);

  self->session = g_object_ref (session);
  self->store = ts_bookmark_store_new (session);
  g_signal_connect_swapped (self->store, "layout-restored", G_CALLBACK (ts_timeline_restore_layout),
                            self);
  ts_timeline_init_bookmarks (self);
  g_signal_connect_swapped (session, "opened", G_CALLBACK (on_opened), self);
  g_signal_connect_swapped (session, "snapshot-changed", G_CALLBACK (on_snapshot_changed), self);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (on_marks_changed), self);
  g_signal_connect_swapped (session, "cursor-changed", G_CALLBACK (on_marks_changed), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (on_filter_changed), self);
  g_signal_connect_swapped (ts_search_of (session), "changed", G_CALLBACK (redraw_all), self);
  g_signal_connect_swapped (session, "thread-changed", G_CALLBACK (on_thread_changed), self);
  g_signal_connect_swapped (session, "scope-changed", G_CALLBACK (describe), self);
  g_signal_connect_swapped (session, "item-changed", G_CALLBACK (on_item_changed), self);
  g_signal_connect_swapped (session, "show-item", G_CALLBACK (ts_timeline_show_item), self);
  g_signal_connect_swapped (session, "show-cursor", G_CALLBACK (on_show_cursor), self);
  g_signal_connect_swapped (session, "watch-changed", G_CALLBACK (on_watch_changed), self);
  g_signal_connect_swapped (session, "reveal", G_CALLBACK (on_reveal), self);
  if (ts_session_get_snapshot (session) != NULL)
    {
      on_opened (self);
      on_snapshot_changed (self);
    }
  return GTK_WIDGET (self);
}

TsSession *
ts_timeline_get_session (TsTimeline *self)
{
  return self->session;
}

GActionGroup *
ts_timeline_get_actions (TsTimeline *self)
{
  return G_ACTION_GROUP (self->actions);
}

TsTrackList *
ts_timeline_get_tracks (TsTimeline *self)
{
  return self->tracks;
}

const TsTheme *
ts_timeline_get_theme (TsTimeline *self)
{
  return &self->theme;
}

GArray *
ts_timeline_list_legend (TsTimeline *self, gboolean all)
{
  GArray *legend;

  if (all)
    return ts_track_list_legend (self->tracks, &self->theme);
  legend = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry));
  if (self->pointed_track != NULL && !self->pointed_track->shows_legend)
    self->pointed_track->class->list_legend (self->pointed_track, &self->theme, legend);
  return legend;
}
