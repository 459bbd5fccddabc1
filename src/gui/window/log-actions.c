#include "gui/window/log-actions.h"

#define HELD_KEY "ts-held-actions"

/* Other actions follow the session themselves. */
static const char *const names[] = { "export-table",  "filter",    "find",       "find-next",
                                     "find-previous", "save-held", "search-bar", "sidebar" };

static void
restore (GActionMap *window)
{
  g_autoptr (GPtrArray) held = g_object_steal_data (G_OBJECT (window), HELD_KEY);

  for (guint i = 0; held != NULL && i < held->len; i++)
    g_action_map_add_action (window, held->pdata[i]);
}

/* A property's action cannot be disabled, but GTK treats a missing action as if it were. */
void
ts_log_actions_attach (TsWindow *window)
{
  TsSession *session = ts_window_get_session (window);
  GPtrArray *held;

  if (ts_session_get_snapshot (session) != NULL)
    return;
  held = g_ptr_array_new_with_free_func (g_object_unref);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_ptr_array_add (held,
                       g_object_ref (g_action_map_lookup_action (G_ACTION_MAP (window), names[i])));
      g_action_map_remove_action (G_ACTION_MAP (window), names[i]);
    }
  g_object_set_data_full (G_OBJECT (window), HELD_KEY, held, (GDestroyNotify) g_ptr_array_unref);
  g_signal_connect_object (session, "opened", G_CALLBACK (restore), window, G_CONNECT_SWAPPED);
}
