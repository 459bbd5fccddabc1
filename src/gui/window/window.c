#include <glib/gi18n-lib.h>

#include "analysis/run/process.h"
#include "base/units.h"
#include "gui/panels/panels.h"
#include "gui/source/source.h"
#include "gui/timeline/timeline.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/focus-order.h"
#include "gui/widgets/menus.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"
#include "gui/window/bars.h"
#include "gui/window/opening.h"
#include "gui/window/recent-list.h"
#include "gui/window/window-private.h"
#include "perf/perf.h"

G_DEFINE_FINAL_TYPE (TsWindow, ts_window, GTK_TYPE_APPLICATION_WINDOW)

static void
update_title (TsWindow *self)
{
  const char *path = ts_session_get_path (self->session);
  g_autofree char *name = path != NULL ? ts_path_display_name (path) : NULL;
  g_autofree char *title = name != NULL ? g_strdup_printf ("%s - ThreadScope", name) : NULL;

  gtk_header_bar_set_title (self->header_bar, title != NULL ? title : "ThreadScope");
}

static char *
describe_perf (const TsPerf *perf)
{
  return g_strdup_printf (ngettext ("perf recording · %u OS thread · %s",
                                    "perf recording · %u OS threads · %s", perf->n_threads),
                          perf->n_threads, ts_format_duration (ts_range_length (perf->span)).text);
}

static void
update_subtitle (TsWindow *self)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (self->session);
  gboolean is_alone = ts_snapshot_is_perf_alone (snapshot);
  g_autofree char *run = is_alone ? describe_perf (snapshot->perf) : ts_process_describe (snapshot);
  g_autofree char *perf =
      snapshot->perf != NULL && !is_alone ? ts_path_display_name (snapshot->perf->path) : NULL;
  g_autofree char *subtitle =
      perf != NULL ? g_strdup_printf (_ ("%s · with %s"), run, perf) : g_strdup (run);

  gtk_header_bar_set_subtitle (self->header_bar, subtitle);
}

/* A .prof file has no times to draw. Compared runs keep their places, which have their names. */
static gboolean
has_timeline (TsWindow *self)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (self->session);

  return snapshot == NULL || snapshot->file_kind != TS_FILE_PROF
         || gtk_widget_get_visible (self->first_bar);
}

static void
put_on_top (GtkPaned *paned, GtkWidget *wanted)
{
  g_autoptr (GtkWidget) upper = g_object_ref (gtk_paned_get_child1 (paned));
  g_autoptr (GtkWidget) lower = g_object_ref (gtk_paned_get_child2 (paned));

  if (upper == wanted)
    return;
  gtk_container_remove (GTK_CONTAINER (paned), upper);
  gtk_container_remove (GTK_CONTAINER (paned), lower);
  gtk_paned_pack1 (paned, lower, TRUE, FALSE);
  gtk_paned_pack2 (paned, upper, FALSE, FALSE);
}

/* Without a timeline, the panels take its room. The source then opens below them, so that what was
 * clicked stays under the pointer. */
static void
update_views (TsWindow *self)
{
  GtkWidget *source = gtk_paned_get_child2 (self->source_paned);
  GtkWidget *focus;

  put_on_top (self->views,
              has_timeline (self) ? GTK_WIDGET (self->source_paned) : GTK_WIDGET (self->panels));
  gtk_widget_set_visible (GTK_WIDGET (self->runs), has_timeline (self));
  gtk_widget_set_visible (GTK_WIDGET (self->source_paned),
                          has_timeline (self)
                              || (source != NULL && gtk_widget_get_visible (source)));
  focus = gtk_window_get_focus (GTK_WINDOW (self));
  if (!has_timeline (self) && (focus == NULL || !gtk_widget_is_visible (focus)))
    gtk_widget_grab_focus (GTK_WIDGET (self->panels));
}

static void
update_page (TsWindow *self)
{
  gboolean has_log = ts_session_get_path (self->session) != NULL
                     || ts_session_get_loading_path (self->session) != NULL;
  const TsSnapshot *snapshot = ts_session_get_snapshot (self->session);
  gboolean has_events =
      has_log
      && (snapshot == NULL
          || (ts_snapshot_has_eventlog (snapshot) && snapshot->file_kind == TS_FILE_EVENTLOG));

  gtk_stack_set_visible_child_name (self->pages, has_log ? "viewer" : "start");
  gtk_widget_set_visible (self->sidebar_button, has_log);
  gtk_widget_set_visible (self->zoom_buttons, has_log && has_timeline (self));
  gtk_widget_set_visible (self->search_button, has_events);
  gtk_widget_set_visible (self->view_switch, has_events);
  update_views (self);
}

static void
on_views_changed (TsWindow *self)
{
  if (!gtk_widget_in_destruction (GTK_WIDGET (self)))
    update_page (self);
}

static void
add_sidebar_page (TsWindow *self, GtkWidget *page, const char *name, const char *title)
{
  g_autoptr (GList) buttons = NULL;

  gtk_widget_show (page);
  gtk_stack_add_titled (self->sidebar_pages, page, name, title);

  /* The switcher would make each button wide enough for a header bar. */
  buttons = gtk_container_get_children (self->sidebar_switcher);
  g_object_set (g_list_last (buttons)->data, "width-request", -1, "hexpand", TRUE, NULL);
}

static void
show_findings (TsWindow *self)
{
  ts_session_set_selection (self->session, (TsRange){ 0 });
  gtk_widget_show (self->sidebar);
  gtk_stack_set_visible_child_name (self->sidebar_pages, "findings");
}

static void
add_views (TsWindow *self)
{
  GtkWidget *status_bar;

  self->timeline = TS_TIMELINE (ts_timeline_new (self->session));
  gtk_container_add (self->first_run, GTK_WIDGET (self->timeline));
  ts_source_attach (self->session, self->source_paned);
  self->view_switch = ts_view_switch_new (self->timeline);
  gtk_header_bar_pack_start (self->header_bar, self->view_switch);
  status_bar = ts_status_bar_new (self->timeline);
  gtk_widget_show (status_bar);
  gtk_box_pack_end (GTK_BOX (status_bar), ts_filter_button_new (self), FALSE, FALSE, 0);
  gtk_container_add (self->viewer, status_bar);
  gtk_container_add_with_properties (
      self->viewer, ts_search_bar_new (self, GTK_WIDGET (self->timeline)), "position", 0, NULL);
  self->findings = TS_FINDINGS_SIDEBAR (ts_findings_sidebar_new (self->timeline));
  add_sidebar_page (self, GTK_WIDGET (self->findings), "findings", _ ("Findings"));
  add_sidebar_page (self, ts_tracks_sidebar_new (self->timeline), "tracks", _ ("Tracks"));
  add_sidebar_page (self, ts_bookmarks_sidebar_new (self->timeline), "bookmarks", _ ("Bookmarks"));
  add_sidebar_page (self, ts_files_sidebar_new (self->session), "files", _ ("Files"));
  gtk_stack_set_visible_child_name (self->sidebar_pages, "tracks");
  self->panels = GTK_NOTEBOOK (ts_panels_new (self->session));
  self->details = ts_details_pane_attach (self->panels, self->session, G_ACTION_MAP (self));
  g_signal_connect_swapped (self->details, "show-findings", G_CALLBACK (show_findings), self);
  gtk_paned_pack2 (self->views, GTK_WIDGET (self->panels), FALSE, FALSE);
}

/* Until there is a log, the timeline's commands stay greyed out. */
static void
on_opened (TsWindow *self)
{
  gboolean is_in_list = GTK_IS_TREE_VIEW (gtk_window_get_focus (GTK_WINDOW (self)));

  update_title (self);
  update_page (self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "timeline",
                                  ts_timeline_get_actions (self->timeline));
  if (!is_in_list)
    gtk_widget_grab_focus (has_timeline (self) ? GTK_WIDGET (self->timeline)
                                               : GTK_WIDGET (self->panels));
}

/* GTK places a window of shortcuts before it has set them out in columns. */
static void
centre_on (GtkWindow *window, GtkWindow *parent)
{
  GtkRequisition size;
  GdkRectangle area;

  gtk_widget_get_preferred_size (GTK_WIDGET (window), NULL, &size);
  gdk_window_get_frame_extents (gtk_widget_get_window (GTK_WIDGET (parent)), &area);
  gtk_window_move (window, area.x + (area.width - size.width) / 2,
                   area.y + MAX (0, area.height - size.height) / 2);
}

/* Built on demand: it has more widgets than the rest of the window. All windows then share it
 * for good, because destroying it leaves a screen reader with labels whose parents are freed. */
static void
on_shortcuts (TsWindow *self)
{
  static GtkWindow *shortcuts;

  if (shortcuts == NULL)
    {
      g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("shortcuts.ui"));

      shortcuts = GTK_WINDOW (gtk_builder_get_object (builder, "shortcuts"));
      g_signal_connect (shortcuts, "delete-event", G_CALLBACK (gtk_widget_hide_on_delete), NULL);
    }
  gtk_window_set_transient_for (shortcuts, GTK_WINDOW (self));
  gtk_widget_show (GTK_WIDGET (shortcuts));
  centre_on (shortcuts, GTK_WINDOW (self));
}

/* Tabs, lists of buttons and menus have no bindings for the arrows: they rely on the window's. */
static gboolean
moves_focus (TsWindow *self, guint key)
{
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self));

  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    return focus != GTK_WIDGET (self->timeline)
           && (focus == NULL || !gtk_widget_is_ancestor (focus, GTK_WIDGET (self->timeline)));
  return (key == GDK_KEY_Left || key == GDK_KEY_Right)
         && (GTK_IS_NOTEBOOK (focus) || GTK_IS_RADIO_BUTTON (focus));
}

/* These are not accelerators, since those would take the keys from a text entry. */
static const struct
{
  guint key;
  const char *action;
  const char *shifted_action;
} plain_keys[] = {
  { GDK_KEY_question, "show-help-overlay" },
  { GDK_KEY_slash, "find" },
  { GDK_KEY_KP_Divide, "find" },
  { GDK_KEY_Escape, "close-details" },
  { GDK_KEY_comma, "previous-item" },
  { GDK_KEY_period, "next-item" },
  { GDK_KEY_BackSpace, "details-back", "details-forward" },
};

static gboolean
handle_plain_key (TsWindow *self, const GdkEventKey *event)
{
  GdkModifierType modifiers = event->state & gtk_accelerator_get_default_mod_mask ();

  for (gsize i = 0; (modifiers & ~GDK_SHIFT_MASK) == 0 && i < G_N_ELEMENTS (plain_keys); i++)
    if (plain_keys[i].key == event->keyval)
      {
        const char *action = modifiers != 0 && plain_keys[i].shifted_action != NULL
                                 ? plain_keys[i].shifted_action
                                 : plain_keys[i].action;

        if (!g_action_group_get_action_enabled (G_ACTION_GROUP (self), action))
          return FALSE;
        g_action_group_activate_action (G_ACTION_GROUP (self), action, NULL);
        return TRUE;
      }
  return FALSE;
}

/* A key goes to the accelerators first, then to the focused widget, and then to the timeline. */
static gboolean
ts_window_key_press_event (GtkWidget *widget, GdkEventKey *event)
{
  TsWindow *self = TS_WINDOW (widget);

  if (event->keyval == GDK_KEY_Escape && ts_session_get_loading_path (self->session) != NULL
      && !GTK_IS_SEARCH_ENTRY (gtk_window_get_focus (GTK_WINDOW (self))))
    {
      ts_session_cancel (self->session);
      return GDK_EVENT_STOP;
    }
  if (ts_session_get_snapshot (self->session) == NULL || gtk_grab_get_current () != NULL
      || moves_focus (self, event->keyval))
    return GTK_WIDGET_CLASS (ts_window_parent_class)->key_press_event (widget, event)
           || (gtk_grab_get_current () == NULL && handle_plain_key (self, event));
  /* The timeline would take Esc to clear the selection, which comes after closing the details. */
  if (TS_IS_TIMELINE (gtk_window_get_focus (GTK_WINDOW (self))) && handle_plain_key (self, event))
    return GDK_EVENT_STOP;
  return gtk_window_activate_key (GTK_WINDOW (self), event)
         || gtk_window_propagate_key_event (GTK_WINDOW (self), event)
         || handle_plain_key (self, event) || ts_timeline_handle_key (self->timeline, event)
         || gtk_bindings_activate_event (G_OBJECT (self), event);
}

/* Views may hold the session for longer, so it is stopped before they are destroyed. */
static void
ts_window_dispose (GObject *object)
{
  TsWindow *self = TS_WINDOW (object);

  ts_session_stop (self->session);
  self->details = NULL;
  G_OBJECT_CLASS (ts_window_parent_class)->dispose (object);
}

static void
ts_window_finalize (GObject *object)
{
  TsWindow *self = TS_WINDOW (object);

  g_clear_pointer (&self->withheld_actions, g_ptr_array_unref);
  g_free (self->comparing);
  g_free (self->state);
  g_object_unref (self->session);
  G_OBJECT_CLASS (ts_window_parent_class)->finalize (object);
}

static void
ts_window_class_init (TsWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ts_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = ts_window_finalize;
  widget_class->key_press_event = ts_window_key_press_event;

  g_type_ensure (TS_TYPE_NOTICES);
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("window.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsWindow, header_bar);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, sidebar_button);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, zoom_buttons);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, search_button);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, menu_button);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, notices);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, viewer);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, sidebar_switcher);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, sidebar_pages);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, views);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, source_paned);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, runs);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, first_run);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, first_bar);
  gtk_widget_class_bind_template_child (widget_class, TsWindow, first_heading);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_grab_focus);
  gtk_widget_class_bind_template_callback (widget_class, ts_recent_list_fill);
}

static void
ts_window_init (TsWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ts_focus_in_order (self->views);
  ts_focus_in_order (gtk_widget_get_parent (self->sidebar));
  gtk_menu_button_set_menu_model (self->menu_button, ts_menu_get ("menu"));

  ts_action_add (self, "close", NULL, G_CALLBACK (gtk_window_close), self);
  ts_action_add (self, "show-help-overlay", NULL, G_CALLBACK (on_shortcuts), self);
  ts_action_add_property (self, "sidebar", self->sidebar, "visible");
  ts_action_add_property (self, "menu", self->menu_button, "active");
}

GtkWidget *
ts_window_new (GtkApplication *application, TsSession *session)
{
  TsWindow *self = g_object_new (TS_TYPE_WINDOW, "application", application, NULL);

  self->session = g_object_ref (session);
  ts_session_listen (session, "opened", G_CALLBACK (on_opened), self);
  ts_session_listen (session, "snapshot-changed", G_CALLBACK (update_subtitle), self);
  ts_session_listen (session, "loading-changed", G_CALLBACK (update_page), self);
  ts_notices_follow (self->notices, session);
  ts_opening_attach (self);
  gtk_container_add (GTK_CONTAINER (self->notices), ts_live_bar_new (session));
  gtk_container_add (GTK_CONTAINER (self->notices), ts_perf_bar_new (self));
  add_views (self);
  g_signal_connect_swapped (self->first_bar, "notify::visible", G_CALLBACK (on_views_changed),
                            self);
  g_signal_connect (self, "action-state-changed::source", G_CALLBACK (on_views_changed), NULL);
  /* Coming back to a window shows what other windows have bookmarked meanwhile. */
  g_signal_connect_object (self, "notify::is-active", G_CALLBACK (ts_bookmark_store_refresh),
                           ts_timeline_get_bookmark_store (self->timeline), G_CONNECT_SWAPPED);
  ts_window_init_state (self);
  ts_window_init_export_actions (self);
  ts_window_init_comparing (self);
  ts_window_init_record_actions (self);
  ts_window_init_palette (self);
  ts_window_init_log_actions (self);
  update_title (self);
  update_page (self);
  return GTK_WIDGET (self);
}

TsSession *
ts_window_get_session (TsWindow *self)
{
  return self->session;
}
