#include "gui/widgets/menus.h"

#include <gtk/gtk.h>

#include "gui/widgets/resources.h"

GMenuModel *
ts_menu_get (const char *name)
{
  static GtkBuilder *menus;

  if (menus == NULL)
    menus = gtk_builder_new ();
  if (gtk_builder_get_object (menus, name) == NULL)
    {
      g_autofree char *path = g_strconcat (TS_RESOURCE (""), name, ".ui", NULL);

      gtk_builder_add_from_resource (menus, path, NULL);
    }
  return G_MENU_MODEL (gtk_builder_get_object (menus, name));
}
