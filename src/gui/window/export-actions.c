/* The window's actions that save or copy something, and when each is enabled. */
#include <glib/gi18n-lib.h>

#include "gui/export/exports.h"
#include "gui/panels/events-panel.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/chart-export.h"
#include "gui/widgets/figures-view.h"
#include "gui/widgets/table-export.h"
#include "gui/widgets/table-view.h"
#include "gui/window/comparing.h"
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
on_export_table (TsWindow *window)
{
  GtkWidget *view = gtk_window_get_focus (GTK_WINDOW (window));

  while (view != NULL && !can_export (view))
    view = gtk_widget_get_parent (view);
  find_first_view (GTK_WIDGET (window), (gpointer) &view);
  if (TS_IS_EVENTS_PANEL (view))
    ts_events_panel_export (TS_EVENTS_PANEL (view));
  else if (view != NULL)
    ts_table_export_ask (view);
  else
    ts_session_report_error (ts_window_get_session (window), _ ("There is no table to export"),
                             _ ("Show a panel of figures or a sortable table first"));
}

static void
on_export_image (TsWindow *window)
{
  ts_timeline_export_ask (window->timeline, ts_comparing_is_swapped (window), &window->image_size);
}

static void
on_copy_image (TsWindow *window)
{
  ts_timeline_export_copy (window->timeline, ts_comparing_is_swapped (window));
}

static void
use_chart (TsWindow *window, void (*use) (GtkWidget *area))
{
  GtkWidget *area = ts_chart_export_find (GTK_WINDOW (window));

  if (area != NULL)
    use (area);
  else
    ts_session_report_error (window->session, _ ("There is no chart to export"),
                             _ ("Show a panel with a histogram, a plot or a flame graph first"));
}

static void
on_export_chart (TsWindow *window)
{
  use_chart (window, ts_chart_export_ask);
}

static void
on_copy_chart (TsWindow *window)
{
  use_chart (window, ts_chart_export_copy);
}

static void
on_save_selection (TsWindow *window)
{
  TsScope scope = ts_session_get_scope (ts_window_get_session (window));

  ts_eventlog_export_ask (window->timeline, &scope);
}

/* Saves all of a live log that is still in memory. */
static void
on_save_all (TsWindow *window)
{
  TsScope scope = { .snapshot = ts_session_get_newest (window->session), .range = TS_RANGE_ALL };

  if (scope.snapshot != NULL)
    ts_eventlog_export_ask (window->timeline, &scope);
}

static void
update_actions (TsWindow *window)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (window->session);

  ts_action_enable (window, "export-image", snapshot != NULL);
  ts_action_enable (window, "copy-image", snapshot != NULL);
  ts_action_enable (window, "export-chart", snapshot != NULL);
  ts_action_enable (window, "copy-chart", snapshot != NULL);
  ts_action_enable (window, "export-report", ts_session_get_threads (window->session) != NULL);
  ts_action_enable (window, "save-selection",
                    snapshot != NULL && ts_snapshot_has_eventlog (snapshot)
                        && ts_range_length (ts_session_get_selection (window->session)) > 0);
}

void
ts_window_init_export_actions (TsWindow *window)
{
  ts_action_add (window, "export-table", NULL, G_CALLBACK (on_export_table), window);
  ts_action_add (window, "export-image", NULL, G_CALLBACK (on_export_image), window);
  ts_action_add (window, "copy-image", NULL, G_CALLBACK (on_copy_image), window);
  ts_action_add (window, "export-chart", NULL, G_CALLBACK (on_export_chart), window);
  ts_action_add (window, "copy-chart", NULL, G_CALLBACK (on_copy_chart), window);
  ts_action_add (window, "export-report", NULL, G_CALLBACK (ts_report_export_ask),
                 window->timeline);
  ts_action_add (window, "save-selection", NULL, G_CALLBACK (on_save_selection), window);
  ts_action_add (window, "save-held", NULL, G_CALLBACK (on_save_all), window);
  ts_session_listen (window->session, "scope-changed", G_CALLBACK (update_actions), window);
  update_actions (window);
}
