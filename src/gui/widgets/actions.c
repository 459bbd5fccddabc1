#include "gui/widgets/actions.h"

#define SPEC_KEY "ts-scope-action"

void
ts_action_enable (gpointer map, const char *name, gboolean is_enabled)
{
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (map, name)),
                               is_enabled);
}

static void
follow_scope (TsSession *session, GSimpleAction *simple)
{
  const TsScopeAction *action = g_object_get_data (G_OBJECT (simple), SPEC_KEY);

  g_simple_action_set_enabled (simple, action->is_possible (session));
}

void
ts_scope_action_attach (TsWindow *window, const TsScopeAction *action)
{
  g_autoptr (GSimpleAction) simple = g_simple_action_new (action->name, NULL);
  TsSession *session = ts_window_get_session (window);

  g_object_set_data (G_OBJECT (simple), SPEC_KEY, (gpointer) action);
  g_signal_connect (simple, "activate", G_CALLBACK (action->activate), window);
  g_signal_connect_object (session, "scope-changed", G_CALLBACK (follow_scope), simple, 0);
  follow_scope (session, simple);
  g_action_map_add_action (G_ACTION_MAP (window), G_ACTION (simple));
}
