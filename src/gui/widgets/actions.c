#include "gui/widgets/actions.h"

void
ts_action_add (gpointer map, const char *name, const char *type, GCallback activate, gpointer data)
{
  g_autoptr (GSimpleAction) action =
      g_simple_action_new (name, type != NULL ? G_VARIANT_TYPE (type) : NULL);

  g_signal_connect_swapped (action, "activate", activate, data);
  g_action_map_add_action (map, G_ACTION (action));
}

void
ts_action_add_property (gpointer map, const char *name, gpointer object, const char *property)
{
  g_autoptr (GPropertyAction) action = g_property_action_new (name, object, property);

  g_action_map_add_action (map, G_ACTION (action));
}

void
ts_action_enable (gpointer map, const char *name, gboolean is_enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (map, name)),
                               is_enabled);
}
