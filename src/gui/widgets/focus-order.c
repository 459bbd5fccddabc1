#include "gui/widgets/focus-order.h"

static gboolean
on_focus (GtkContainer *container, GtkDirectionType direction)
{
  GtkWidget *current = gtk_container_get_focus_child (container);
  g_autoptr (GList) children = NULL;

  if (direction != GTK_DIR_TAB_FORWARD && direction != GTK_DIR_TAB_BACKWARD)
    return FALSE;
  g_signal_stop_emission_by_name (container, "focus");
  children = gtk_container_get_children (container);
  if (direction == GTK_DIR_TAB_BACKWARD)
    children = g_list_reverse (children);
  for (GList *child = current != NULL ? g_list_find (children, current) : children; child != NULL;
       child = child->next)
    if (gtk_widget_get_child_visible (child->data)
        && gtk_widget_child_focus (child->data, direction))
      return TRUE;
  return FALSE;
}

void
ts_focus_in_order (gpointer container)
{
  g_signal_connect (container, "focus", G_CALLBACK (on_focus), NULL);
}
