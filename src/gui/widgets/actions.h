/* Keeping actions enabled only while they make sense. */
#pragma once

#include <gio/gio.h>

/* @name is a GSimpleAction of the GActionMap @map. */
static inline void
ts_action_enable (gpointer map, const char *name, gboolean is_enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (map, name)),
                               is_enabled);
}
