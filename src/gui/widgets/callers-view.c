#include "gui/widgets/callers-view.h"

#include <glib/gi18n.h>

#include "gui/widgets/widget-theme.h"
#include "profile/flat.h"

#define LONGEST_NAME 200

typedef struct
{
  GtkLabel *heading;
  TsTableView *view;
} Pane;

struct _TsCallersView
{
  GtkBox parent_instance;

  Pane callers;
  Pane sites;
  Pane callees;
};

G_DEFINE_FINAL_TYPE (TsCallersView, ts_callers_view, GTK_TYPE_BOX)

static void
emit_site (GtkWidget *list, guint64 place, const char *signal)
{
  gsize row;
  const TsTable *flat =
      ts_table_view_get_row (TS_TABLE_VIEW (gtk_widget_get_parent (list)), place, &row);

  g_signal_emit_by_name (gtk_widget_get_ancestor (list, TS_TYPE_CALLERS_VIEW), signal,
                         ts_flat_get_site (flat, row));
}

static Pane
add_pane (TsCallersView *self, const char *name, const char *signal_of_focus)
{
  /* Only totals, so that three tables fit side by side. */
  static const TsTableLook look = { .keys = { "total_share", "name", "total_samples", "total_bytes",
                                              "total_events", "total_ns", "module" } };
  GtkContainer *box = GTK_CONTAINER (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));
  Pane pane = { g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "margin", 3,
                              "margin-start", 6, "ellipsize", PANGO_ELLIPSIZE_END, NULL),
                TS_TABLE_VIEW (ts_table_view_new (name)) };
  TsListView *list = ts_table_view_get_list (pane.view);

  ts_table_view_set_look (pane.view, &look);
  ts_widget_set_class (pane.heading, "ts-heading", TRUE);
  gtk_container_add (box, GTK_WIDGET (pane.heading));
  gtk_container_add_with_properties (box, GTK_WIDGET (pane.view), "expand", TRUE, NULL);
  gtk_container_add (GTK_CONTAINER (self), GTK_WIDGET (box));
  g_signal_connect (list, "row-focused", G_CALLBACK (emit_site), (gpointer) signal_of_focus);
  g_signal_connect (list, "row-activated", G_CALLBACK (emit_site), "site-chosen");
  return pane;
}

static void
ts_callers_view_class_init (TsCallersViewClass *class)
{
  GType type = G_TYPE_FROM_CLASS (class);

  g_signal_new ("site-chosen", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_POINTER);
  g_signal_new ("site-focused", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_POINTER);
}

static void
ts_callers_view_init (TsCallersView *self)
{
  g_object_set (self, "homogeneous", TRUE, "spacing", 3, NULL);
  self->callers = add_pane (self, _ ("Callers"), "site-focused");
  self->sites = add_pane (self, _ ("Cost centres"), "site-chosen");
  self->callees = add_pane (self, _ ("Callees"), "site-focused");
}

static void
show_headings (TsCallersView *self, const TsProfileResult *result)
{
  const TsProfileChoice *choice = &result->choice;
  g_autofree char *name =
      ts_text_to_line (ts_text (ts_stacks_site (choice->stacks, choice->site)->name), LONGEST_NAME);
  g_autofree char *callers = g_strdup_printf (_ ("Callers of %s"), name);
  g_autofree char *callees = g_strdup_printf (_ ("Called by %s"), name);

  gtk_label_set_text (self->sites.heading,
                      result->has_cost_centres ? _ ("Cost centres") : _ ("Functions"));
  gtk_label_set_text (self->callers.heading, callers);
  gtk_label_set_text (self->callees.heading, callees);
}

void
ts_callers_view_set (TsCallersView *self, const TsProfileResult *result)
{
  ts_table_view_set_table (self->callers.view, result != NULL ? result->callers : NULL);
  ts_table_view_set_table (self->sites.view, result != NULL ? result->flat : NULL);
  ts_table_view_set_table (self->callees.view, result != NULL ? result->callees : NULL);
  if (result == NULL)
    return;
  ts_table_view_select_row (self->sites.view,
                            result->chosen_row >= 0 ? (guint64) result->chosen_row : TS_NO_ROW);
  show_headings (self, result);
}
