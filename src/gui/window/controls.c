#include "gui/window/controls.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const char *place;
  TsControlFunc func;
  gpointer data;
} Walk;

char *
ts_page_dup_title (GtkWidget *page)
{
  GtkWidget *parent = gtk_widget_get_parent (page);
  char *title = NULL;

  if (GTK_IS_NOTEBOOK (parent) || GTK_IS_STACK (parent))
    gtk_container_child_get (GTK_CONTAINER (parent), page,
                             GTK_IS_NOTEBOOK (parent) ? "tab-label" : "title", &title, NULL);
  return title;
}

char *
ts_title_in_place (const char *place, char *name)
{
  g_autofree char *own = name;

  /* Translators: a command in the palette, such as "Profile: Call Tree". */
  return place != NULL ? g_strdup_printf (_ ("%s: %s"), place, own) : g_steal_pointer (&own);
}

/* A combo box's accessible name is its current value, so the label that describes it is
 * preferred. */
static char *
name_of (gpointer widget)
{
  g_autoptr (GList) labels = gtk_widget_list_mnemonic_labels (widget);
  const char *name = GTK_IS_COMBO_BOX (widget) && labels != NULL
                         ? gtk_label_get_text (labels->data)
                         : atk_object_get_name (gtk_widget_get_accessible (widget));

  return name != NULL && *name != '\0' ? g_strdup (name) : NULL;
}

static gboolean
is_bar_or_card (GtkWidget *widget)
{
  return GTK_IS_INFO_BAR (widget) || GTK_IS_LIST_BOX_ROW (widget)
         || atk_object_get_role (gtk_widget_get_accessible (widget)) == ATK_ROLE_TOOL_BAR;
}

/* Takes @name. */
static void
report (const Walk *walk, GtkWidget *control, char *name)
{
  if (name != NULL)
    walk->func (control, ts_title_in_place (walk->place, name), walk->data);
}

static void
report_headings (const Walk *walk, GtkTreeView *tree)
{
  g_autoptr (GList) columns = gtk_tree_view_get_columns (tree);

  for (GList *each = columns; each != NULL; each = each->next)
    if (gtk_tree_view_column_get_clickable (each->data)
        && gtk_widget_get_mapped (gtk_tree_view_column_get_button (each->data)))
      report (walk, gtk_tree_view_column_get_button (each->data),
              g_strdup_printf (_ ("Sort by %s"), gtk_tree_view_column_get_title (each->data)));
}

static void
report_menu (const Walk *walk, GtkMenuButton *button)
{
  g_autofree char *place = ts_title_in_place (walk->place, name_of (button));

  ts_controls_foreach (GTK_WIDGET (gtk_menu_button_get_popup (button)), place, walk->func,
                       walk->data);
}

static void visit (GtkWidget *widget, gpointer data);

/* A control's place is normally its outermost page. But several bars or cards can have the same
 * buttons, so those give their own names. */
static void
visit_children (Walk walk, GtkWidget *parent)
{
  g_autofree char *place = is_bar_or_card (parent) ? name_of (parent)
                           : walk.place == NULL    ? ts_page_dup_title (parent)
                                                   : NULL;

  if (place != NULL)
    walk.place = place;
  gtk_container_foreach (GTK_CONTAINER (parent), visit, &walk);
}

static void
visit (GtkWidget *widget, gpointer data)
{
  const Walk *walk = data;

  if (GTK_IS_MENU_ITEM (widget) ? !gtk_widget_get_visible (widget)
                                : !GTK_IS_MENU (widget) && !gtk_widget_get_mapped (widget))
    return;
  if (GTK_IS_MENU_BUTTON (widget) && gtk_menu_button_get_popup (GTK_MENU_BUTTON (widget)) != NULL)
    report_menu (walk, GTK_MENU_BUTTON (widget));
  else if (GTK_IS_BUTTON (widget) || GTK_IS_MENU_ITEM (widget) || GTK_IS_COMBO_BOX (widget))
    report (walk, widget, name_of (widget));
  else if (GTK_IS_TREE_VIEW (widget))
    report_headings (walk, GTK_TREE_VIEW (widget));
  else if (GTK_IS_CONTAINER (widget))
    visit_children (*walk, widget);
}

void
ts_controls_foreach (GtkWidget *widget, const char *place, TsControlFunc func, gpointer data)
{
  visit (widget, &(Walk){ place, func, data });
}

void
ts_control_use (GtkWidget *control)
{
  /* A view may have been filled anew since its controls were listed. */
  if (gtk_widget_get_parent (control) == NULL)
    return;
  if (GTK_IS_MENU_ITEM (control))
    gtk_menu_item_activate (GTK_MENU_ITEM (control));
  else if (GTK_IS_COMBO_BOX (control))
    gtk_combo_box_popup (GTK_COMBO_BOX (control));
  else
    gtk_button_clicked (GTK_BUTTON (control));
}
