#include "gui/interrupter/chores.h"

#include "gui/interrupter/gate.h"
#include "gui/panels/panels.h"
#include "gui/session/search.h"
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/flame-view.h"
#include "gui/widgets/list-view.h"
#include "gui/widgets/table-view.h"

const char *const ts_chores_exported[] = { "out.html", "out.csv", "out.eventlog", "out.png", NULL };

static void visit (GtkWidget *widget, gpointer unused);

static void
activate (gpointer group, const char *name, const char *text)
{
  g_action_group_activate_action (group, name, text != NULL ? g_variant_new_string (text) : NULL);
}

static void
visit_page (GtkWidget *page, gpointer container)
{
  if (GTK_IS_STACK (container))
    gtk_stack_set_visible_child (container, page);
  else
    gtk_notebook_set_current_page (container, gtk_notebook_page_num (container, page));
  visit (page, NULL);
}

static void
use_timeline (TsTimeline *timeline)
{
  cairo_surface_t *surface = cairo_image_surface_create (CAIRO_FORMAT_RGB24, 1000, 600);
  cairo_t *cr = cairo_create (surface);
  TsScope scope = ts_session_get_scope (ts_timeline_get_session (timeline));

  if (scope.snapshot != NULL)
    {
      g_action_group_change_action_state (ts_timeline_get_actions (timeline), "thread-view",
                                          g_variant_new_boolean (TRUE));
      ts_timeline_follow_wait (timeline, 2, ts_snapshot_whole_view (scope.snapshot).end / 2);
      gtk_container_check_resize (GTK_CONTAINER (gtk_widget_get_toplevel (GTK_WIDGET (timeline))));
      gtk_widget_draw (GTK_WIDGET (timeline), cr);
    }
  cairo_destroy (cr);
  cairo_surface_destroy (surface);
}

static void
visit (GtkWidget *widget, gpointer unused)
{
  if (TS_IS_TIMELINE (widget))
    use_timeline (TS_TIMELINE (widget));
  else if (TS_IS_TABLE_VIEW (widget))
    g_signal_emit_by_name (ts_table_view_get_list (TS_TABLE_VIEW (widget)), "column-clicked", 0);
  else if (GTK_IS_ENTRY (widget) && gtk_widget_get_ancestor (widget, TS_TYPE_FLAME_VIEW) != NULL)
    gtk_editable_insert_text (GTK_EDITABLE (widget), "a", 1, &(int){ 0 });
  else if (GTK_IS_NOTEBOOK (widget)
           || (GTK_IS_STACK (widget)
               && gtk_stack_get_child_by_name (GTK_STACK (widget), "files") != NULL))
    gtk_container_foreach (GTK_CONTAINER (widget), visit_page, widget);
  else if (GTK_IS_CONTAINER (widget))
    gtk_container_foreach (GTK_CONTAINER (widget), visit, NULL);
}

void
ts_chores_begin (TsWindow *window)
{
  TsSession *session = ts_window_get_session (window);

  visit (GTK_WIDGET (window), NULL);
  ts_search_set_text (ts_search_of (session), "");
  ts_search_set_text (ts_search_of (session), "thread");
  ts_search_step (ts_search_of (session), FALSE);
  /* A new filter would cancel the panels in every wave. */
  if (ts_session_get_filter (session) == NULL)
    activate (window, "filter-caps", "0");
  activate (window, "copy-image", NULL);
}

static gpointer
find_window (GType type)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (GList *window = windows; window != NULL; window = window->next)
    if (G_TYPE_CHECK_INSTANCE_TYPE (window->data, type))
      return window->data;
  return NULL;
}

/* The chooser ignores the answer until it has looked at the folder. */
static gboolean
accept (gpointer chooser)
{
  gtk_dialog_response (chooser, GTK_RESPONSE_ACCEPT);
  return G_SOURCE_CONTINUE;
}

void
ts_chores_export (TsWindow *window)
{
  static const char *const actions[] = { "export-report", "export-table", "save-selection",
                                         "export-image" };

  ts_session_set_selection (ts_window_get_session (window), (TsRange){ 0, TS_SECOND });
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      guint timer;

      activate (window, actions[i], NULL);
      /* An image has its preview first. */
      if (find_window (GTK_TYPE_FILE_CHOOSER) == NULL)
        accept (find_window (GTK_TYPE_DIALOG));
      gtk_file_chooser_set_current_name (find_window (GTK_TYPE_FILE_CHOOSER),
                                         ts_chores_exported[i]);
      timer = g_timeout_add_full (G_PRIORITY_LOW, 200, accept, find_window (GTK_TYPE_FILE_CHOOSER),
                                  NULL);
      TS_RUN_UNTIL (find_window (GTK_TYPE_FILE_CHOOSER) == NULL);
      g_source_remove (timer);
    }
}

gpointer
ts_chores_find (gpointer widget, GType type)
{
  g_autoptr (GList) children =
      GTK_IS_CONTAINER (widget) ? gtk_container_get_children (widget) : NULL;
  gpointer found = G_TYPE_CHECK_INSTANCE_TYPE (widget, type) ? widget : NULL;

  for (GList *child = children; found == NULL && child != NULL; child = child->next)
    found = ts_chores_find (child->data, type);
  return found;
}

void
ts_chores_on_each_page (TsWindow *window, void (*func) (TsWindow *window))
{
  GtkNotebook *panels = ts_chores_find (window, GTK_TYPE_NOTEBOOK);
  GtkStack *sidebar =
      gtk_stack_switcher_get_stack (ts_chores_find (window, GTK_TYPE_STACK_SWITCHER));
  g_autoptr (GList) pages = gtk_container_get_children (GTK_CONTAINER (sidebar));

  for (int i = 0; i < gtk_notebook_get_n_pages (panels); i++)
    {
      gtk_notebook_set_current_page (panels, i);
      func (window);
    }
  for (GList *page = pages; page != NULL; page = page->next)
    {
      gtk_stack_set_visible_child (sidebar, page->data);
      func (window);
    }
}

/* The view of @type in the panel @name, once that is complete. The gate is left as it was. */
static GtkWidget *
show_view (TsWindow *window, const char *name, GType type)
{
  TsGate gate = ts_gate_set (TS_GATE_OPEN);
  TsPanel *panel = ts_panels_show (ts_chores_find (window, GTK_TYPE_NOTEBOOK), name);

  ts_gate_settle ();
  ts_gate_set (gate);
  return ts_chores_find (panel, type);
}

void
ts_chores_sort (TsWindow *window)
{
  visit (show_view (window, "threads", TS_TYPE_TABLE_VIEW), NULL);
}

void
ts_chores_search_flames (TsWindow *window)
{
  GtkEntry *entry =
      ts_chores_find (show_view (window, "profile", TS_TYPE_FLAME_VIEW), GTK_TYPE_ENTRY);

  /* The entry would wait for a pause in the typing. */
  gtk_entry_set_text (entry, "a");
  g_signal_emit_by_name (entry, "search-changed");
}

void
ts_chores_record (TsWindow *window)
{
  activate (window, "record", NULL);
  gtk_dialog_response (find_window (GTK_TYPE_DIALOG), GTK_RESPONSE_ACCEPT);
}
