/* Withholds the window's actions that need a log until it has one. */
#include "gui/window/window-private.h"

/* Other actions follow the session themselves. */
static const char *const names[] = { "export-table",  "filter",    "find",       "find-next",
                                     "find-previous", "save-held", "search-bar", "sidebar" };

static void
restore (TsWindow *window)
{
  g_autoptr (GPtrArray) actions = g_steal_pointer (&window->withheld_actions);

  for (guint i = 0; actions != NULL && i < actions->len; i++)
    g_action_map_add_action (G_ACTION_MAP (window), actions->pdata[i]);
}

/* A property's action cannot be disabled, but GTK treats a missing action as if it were. */
void
ts_window_init_log_actions (TsWindow *window)
{
  TsSession *session = ts_window_get_session (window);

  if (ts_session_get_snapshot (session) != NULL)
    return;
  window->withheld_actions = g_ptr_array_new_with_free_func (g_object_unref);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_ptr_array_add (window->withheld_actions,
                       g_object_ref (g_action_map_lookup_action (G_ACTION_MAP (window), names[i])));
      g_action_map_remove_action (G_ACTION_MAP (window), names[i]);
    }
  ts_session_listen (session, "opened", G_CALLBACK (restore), window);
}
