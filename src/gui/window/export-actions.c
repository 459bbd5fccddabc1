/* The window's actions that save or copy something, and when each is enabled. */
#include <glib/gi18n-lib.h>

#include "gui/export/eventlog-export.h"
#include "gui/export/image-export.h"
#include "gui/export/report-export.h"
#include "gui/panels/events-panel.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/figures-view.h"
#include "gui/widgets/table-export.h"
#include "gui/widgets/table-view.h"
#include "gui/window/window-private.h"

static gboolean
can_export (GtkWidget *widget)
{
  return (TS_IS_TABLE_VIEW (widget) || TS_IS_FIGURES_VIEW (widget) || TS_IS_EVENTS_PANEL (widget))
         && gtk_widget_get_mapped (widget);
}

static void
find_first_view (GtkWidget *widget, gpointer data)
{
  GtkWidget **found = data;

  if (*found == NULL && can_export (widget))
    *found = widget;
  else if (*found == NULL && GTK_IS_CONTAINER (widget))
    gtk_container_foreach (GTK_CONTAINER (widget), find_first_view, found);
}

/* Exports the view that has the focus, or else the first one on screen. */
static void
on_export_table (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GtkWidget *view = gtk_window_get_focus (window);

  while (view != NULL && !can_export (view))
    view = gtk_widget_get_parent (view);
  find_first_view (window, (gpointer) &view);
  if (TS_IS_EVENTS_PANEL (view))
    ts_events_panel_export (TS_EVENTS_PANEL (view));
  else if (view != NULL)
    ts_table_export_ask (view);
  else
    ts_session_report_error (ts_window_get_session (window), _ ("There is no table to export"),
                             _ ("Show a panel of figures or a sortable table first"));
}

static void
on_export_image (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ts_image_export_ask (TS_WINDOW (window)->timeline, &TS_WINDOW (window)->image_size);
}

static void
on_copy_image (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ts_image_copy (TS_WINDOW (window)->timeline);
}

static void
on_export_report (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ts_report_export_ask (window, ts_window_get_session (window));
}

static void
on_save_selection (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  TsScope scope = ts_session_get_scope (ts_window_get_session (window));

  ts_eventlog_export_ask (window, ts_window_get_session (window), &scope);
}

/* Saves all of a live log that is still in memory. */
static void
on_save_all (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  TsSession *session = ts_window_get_session (window);
  TsScope scope = { .snapshot = ts_session_get_newest (session), .range = TS_RANGE_ALL };

  if (scope.snapshot != NULL)
    ts_eventlog_export_ask (window, session, &scope);
}

static void
update_actions (TsWindow *window)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (window->session);

  ts_action_enable (window, "export-image", snapshot != NULL);
  ts_action_enable (window, "copy-image", snapshot != NULL);
  ts_action_enable (window, "export-report", ts_session_get_threads (window->session) != NULL);
  ts_action_enable (window, "save-selection",
                    snapshot != NULL && ts_snapshot_has_eventlog (snapshot)
                        && ts_range_length (ts_session_get_selection (window->session)) > 0);
}

void
ts_window_init_export_actions (TsWindow *window)
{
  static const GActionEntry actions[] = {
    { "export-table", on_export_table },     { "export-image", on_export_image },
    { "copy-image", on_copy_image },         { "export-report", on_export_report },
    { "save-selection", on_save_selection }, { "save-held", on_save_all },
  };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
  g_signal_connect_object (window->session, "scope-changed", G_CALLBACK (update_actions), window,
                           G_CONNECT_SWAPPED);
  update_actions (window);
}
