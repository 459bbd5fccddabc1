#include "gui/sidebar/pages.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "gui/tasks/release.h"
#include "gui/widgets/list-view.h"
#include "gui/widgets/resources.h"
#include "index/marker-list.h"
#include "index/markers.h"

#define MAX_MARKER_TEXT 200

struct _TsBookmarksSidebar
{
  GtkBox parent_instance;

  GtkStack *bookmarks_stack;
  GtkStack *markers_stack;
  GtkLabel *markers_heading;
  TsListView *bookmarks;
  TsListView *markers;

  TsTimeline *timeline;
  TsSession *session;
  TsBookmarkStore *store;
};

G_DEFINE_FINAL_TYPE (TsBookmarksSidebar, ts_bookmarks_sidebar, GTK_TYPE_BOX)

static void
fetch_bookmarks (gpointer bookmarks, guint64 first, guint n_rows, GPtrArray *cells)
{
  for (guint i = 0; i < n_rows; i++)
    {
      const TsBookmark *bookmark = ts_bookmarks_at (bookmarks, first + i);
      TsTime length = ts_range_length (bookmark->range);

      g_ptr_array_add (cells, g_strdup (ts_format_duration (bookmark->range.start).text));
      g_ptr_array_add (cells, length > 0 ? g_strdup_printf ("%s (%s)", bookmark->name,
                                                            ts_format_duration (length).text)
                                         : g_strdup (bookmark->name));
    }
}

static void
fetch_markers (gpointer snapshot, guint64 first, guint n_rows, GPtrArray *cells)
{
  g_autofree const TsEvent **markers = g_new (const TsEvent *, n_rows);

  ts_markers_read (snapshot, first, n_rows, markers);
  for (guint i = 0; i < n_rows; i++)
    {
      g_ptr_array_add (cells, g_strdup (ts_format_duration (markers[i]->time).text));
      g_ptr_array_add (cells,
                       ts_text_to_line (ts_event_payload_text (markers[i]), MAX_MARKER_TEXT));
    }
}

static TsTime
marker_time (TsBookmarksSidebar *self, guint64 row)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (self->session);
  const TsEvent *marker;

  if (row >= ts_markers_count (snapshot))
    return TS_TIME_NONE;
  ts_markers_read (snapshot, row, 1, &marker);
  return marker->time;
}

/* Each list selects what the cursor or the selection is on. */
static void
follow_timeline (TsBookmarksSidebar *self)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (self->session);
  TsTime cursor = ts_session_get_cursor (self->session);
  const TsBookmark *bookmark;
  guint64 row;

  if (snapshot == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  bookmark = ts_timeline_get_bookmark (self->timeline);
  ts_list_view_show_row (
      self->bookmarks,
      bookmark != NULL ? (
          guint64) (bookmark - ts_bookmarks_at (ts_bookmark_store_get_bookmarks (self->store), 0))
                       : TS_NO_ROW);
  if (cursor != TS_TIME_NONE
      && marker_time (self, ts_list_view_get_focused_row (self->markers)) == cursor)
    return;
  row = ts_markers_count_before (snapshot, cursor);
  ts_list_view_show_row (
      self->markers, cursor != TS_TIME_NONE && marker_time (self, row) == cursor ? row : TS_NO_ROW);
}

static void
list_bookmarks (TsBookmarksSidebar *self)
{
  GArray *bookmarks = ts_bookmark_store_get_bookmarks (self->store);

  ts_list_view_set_rows (self->bookmarks,
                         (TsListRows){ bookmarks->len, fetch_bookmarks, g_array_ref (bookmarks),
                                       (GDestroyNotify) g_array_unref });
  gtk_stack_set_visible_child_name (self->bookmarks_stack, bookmarks->len > 0 ? "list" : "empty");
  follow_timeline (self);
}

static void
list_markers (TsBookmarksSidebar *self)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (self->session);
  guint64 count = snapshot != NULL && gtk_widget_get_mapped (GTK_WIDGET (self))
                      ? ts_markers_count (snapshot)
                      : 0;
  g_autofree char *heading =
      g_strdup_printf (_ ("Markers (%s)"), ts_format_count ((gint64) count).text);

  ts_list_view_set_rows (self->markers,
                         count > 0 ? (TsListRows){ count, fetch_markers, ts_snapshot_ref (snapshot),
                                                   ts_release_snapshot }
                                   : (TsListRows){ 0 });
  if (!g_str_equal (heading, gtk_label_get_text (self->markers_heading)))
    gtk_label_set_text (self->markers_heading, heading);
  gtk_stack_set_visible_child_name (self->markers_stack, count > 0 ? "list" : "empty");
  follow_timeline (self);
}

static void
on_bookmark_focused (TsBookmarksSidebar *self, guint64 row)
{
  ts_timeline_visit_bookmark (self->timeline,
                              ts_bookmarks_at (ts_bookmark_store_get_bookmarks (self->store), row));
}

static void
on_bookmark_activated (TsBookmarksSidebar *self, guint64 row)
{
  on_bookmark_focused (self, row);
  ts_session_reveal (self->session,
                     ts_bookmarks_at (ts_bookmark_store_get_bookmarks (self->store), row)->range);
}

static void
add_menu_item (GtkMenu *menu, const char *label, const char *action)
{
  GtkWidget *item = gtk_menu_item_new_with_mnemonic (label);

  gtk_actionable_set_action_name (GTK_ACTIONABLE (item), action);
  gtk_menu_shell_append (GTK_MENU_SHELL (menu), item);
}

static void
on_menu_shown (TsBookmarksSidebar *self, GObject *menu)
{
  on_bookmark_focused (self, GPOINTER_TO_SIZE (g_object_get_data (menu, "row")));
}

/* The palette makes the menu too, and that must not move the cursor. */
static void
on_bookmark_menu (TsBookmarksSidebar *self, GtkMenu *menu, guint64 row)
{
  g_object_set_data (G_OBJECT (menu), "row", GSIZE_TO_POINTER (row));
  g_signal_connect_swapped (menu, "show", G_CALLBACK (on_menu_shown), self);
  add_menu_item (menu, _ ("_Rename…"), "timeline.rename-bookmark");
  add_menu_item (menu, _ ("_Delete"), "timeline.delete-bookmark");
}

static void
on_marker_focused (TsBookmarksSidebar *self, guint64 row)
{
  TsTime time = marker_time (self, row);

  ts_timeline_visit (self->timeline, (TsRange){ time, time });
}

/* A marker usually begins a phase, which lasts until the next. */
static void
on_marker_activated (TsBookmarksSidebar *self, guint64 row)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (self->session);
  TsTime start = marker_time (self, row);
  TsRange phase = ts_phase_at (snapshot, start);

  ts_session_set_cursor (self->session, start);
  ts_session_set_selection (self->session, phase);
  ts_session_reveal (self->session, phase);
}

static void
ts_bookmarks_sidebar_class_init (TsBookmarksSidebarClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("bookmarks-sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsBookmarksSidebar, bookmarks_stack);
  gtk_widget_class_bind_template_child (widget_class, TsBookmarksSidebar, markers_stack);
  gtk_widget_class_bind_template_child (widget_class, TsBookmarksSidebar, markers_heading);
}

static TsListView *
add_list (GtkStack *stack, const char *name, const char *text_title)
{
  const TsListColumn columns[] = { { _ ("Time"), .is_number = TRUE }, { text_title } };
  TsListView *list = TS_LIST_VIEW (ts_list_view_new (name));

  ts_list_view_set_columns (list, columns, G_N_ELEMENTS (columns));
  gtk_stack_add_named (stack, GTK_WIDGET (list), "list");
  return list;
}

static void
ts_bookmarks_sidebar_init (TsBookmarksSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->bookmarks = add_list (self->bookmarks_stack, _ ("List of bookmarks"), _ ("Name"));
  self->markers = add_list (self->markers_stack, _ ("List of markers"), _ ("Text"));
  g_object_connect (self->bookmarks, "swapped-signal::row-focused", on_bookmark_focused, self,
                    "swapped-signal::row-activated", on_bookmark_activated, self,
                    "swapped-signal::populate-menu", on_bookmark_menu, self, NULL);
  g_object_connect (self->markers, "swapped-signal::row-focused", on_marker_focused, self,
                    "swapped-signal::row-activated", on_marker_activated, self, NULL);
}

GtkWidget *
ts_bookmarks_sidebar_new (TsTimeline *timeline)
{
  TsBookmarksSidebar *self = g_object_new (TS_TYPE_BOOKMARKS_SIDEBAR, NULL);

  self->timeline = timeline;
  self->session = ts_timeline_get_session (timeline);
  self->store = ts_timeline_get_bookmark_store (timeline);
  g_signal_connect_object (self->store, "bookmarks-changed", G_CALLBACK (list_bookmarks), self,
                           G_CONNECT_SWAPPED);
  ts_session_listen (self->session, "snapshot-changed", G_CALLBACK (list_markers), self);
  ts_session_listen (self->session, "cursor-changed", G_CALLBACK (follow_timeline), self);
  ts_session_listen (self->session, "selection-changed", G_CALLBACK (follow_timeline), self);
  g_signal_connect (self, "map", G_CALLBACK (list_markers), NULL);
  return GTK_WIDGET (self);
}
