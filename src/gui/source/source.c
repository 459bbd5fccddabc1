#include "gui/source/source.h"

#include <glib/gi18n-lib.h>

#include "base/location.h"
#include "gui/source/source-pane.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/focus-order.h"

#define TIMELINE_SHARE 0.45

/* A closed pane would keep the focus. */
static void
on_pane_hidden (GtkPaned *paned)
{
  GtkWidget *window = gtk_widget_get_toplevel (GTK_WIDGET (paned));
  GtkWidget *focus = GTK_IS_WINDOW (window) ? gtk_window_get_focus (GTK_WINDOW (window)) : NULL;

  if (gtk_widget_get_mapped (GTK_WIDGET (paned))
      && (focus == NULL || !gtk_widget_get_mapped (focus)))
    gtk_widget_grab_focus (gtk_paned_get_child1 (paned));
}

static void
add_pane (GtkPaned *paned, TsSession *session)
{
  TsSourcePane *pane =
      g_object_new (TS_TYPE_SOURCE_PANE, "session", session, "visible", FALSE, NULL);
  GtkWidget *window = gtk_widget_get_toplevel (GTK_WIDGET (paned));

  ts_action_add_property (window, "source", pane, "visible");
  ts_action_add (window, "open-in-editor", NULL, G_CALLBACK (ts_source_pane_open_in_editor), pane);
  ts_action_enable (window, "open-in-editor", FALSE);
  ts_session_listen (session, "samples-changed", G_CALLBACK (ts_panel_recompute), pane);
  g_signal_connect_object (pane, "hide", G_CALLBACK (on_pane_hidden), paned,
                           G_CONNECT_SWAPPED | G_CONNECT_AFTER);
  gtk_paned_pack2 (paned, GTK_WIDGET (pane), TRUE, FALSE);
  gtk_paned_set_position (
      paned, (int) (gtk_widget_get_allocated_width (GTK_WIDGET (paned)) * TIMELINE_SHARE));
}

static void
on_show_source (TsSession *session, const char *location, GtkPaned *paned)
{
  if (gtk_paned_get_child2 (paned) == NULL)
    add_pane (paned, session);
  ts_source_pane_show (TS_SOURCE_PANE (gtk_paned_get_child2 (paned)), location);
}

void
ts_source_attach (TsSession *session, GtkPaned *paned)
{
  ts_focus_in_order (paned);
  g_signal_connect_object (session, "show-source", G_CALLBACK (on_show_source), paned, 0);
}

static char *
location_in_row (TsListView *list, guint64 row)
{
  g_autoptr (GPtrArray) cells = ts_list_view_fetch_row (list, row);

  for (guint i = 0; i < cells->len; i++)
    {
      g_autofree char *location = ts_location_dup (ts_text (cells->pdata[i]));

      if (location != NULL)
        return g_steal_pointer (&location);
    }
  return NULL;
}

static void
on_item_activated (GObject *item, TsListView *list)
{
  ts_session_show_source (ts_panel_find_session (list), g_object_get_data (item, "location"));
}

static void
on_populate_menu (TsListView *list, GtkMenuShell *menu, guint64 row)
{
  char *location = location_in_row (list, row);
  GtkWidget *item;

  if (location == NULL)
    return;
  item = gtk_menu_item_new_with_mnemonic (_ ("Show S_ource"));
  g_object_set_data_full (G_OBJECT (item), "location", location, g_free);
  g_signal_connect (item, "activate", G_CALLBACK (on_item_activated), list);
  gtk_menu_shell_append (menu, item);
}

static void
on_row_focused (TsListView *list, guint64 row)
{
  g_autoptr (GVariant) is_open = g_action_group_get_action_state (
      G_ACTION_GROUP (gtk_widget_get_toplevel (GTK_WIDGET (list))), "source");
  g_autofree char *location =
      is_open != NULL && g_variant_get_boolean (is_open) ? location_in_row (list, row) : NULL;

  ts_session_show_source (ts_panel_find_session (list), location);
}

void
ts_source_follow_list (TsListView *list)
{
  g_signal_connect (list, "populate-menu", G_CALLBACK (on_populate_menu), NULL);
  g_signal_connect (list, "row-focused", G_CALLBACK (on_row_focused), NULL);
}
