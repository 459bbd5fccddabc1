#include "gui/export/selection-saving.h"

#include <glib/gi18n-lib.h>

#include "gui/export/saving.h"
#include "gui/widgets/actions.h"
#include "rewrite/cut.h"

static gpointer
copy_scope (gpointer scope)
{
  return ts_scope_copy (scope);
}

static gboolean
write_cut (gpointer scope, guint format, TsOutput *output, GError **error)
{
  return ts_cut_write (scope, output, NULL);
}

static void
on_save (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  static const char *const extensions[] = { "eventlog", NULL };
  static const TsSaveClass class = {
    .title = N_ ("Save as Eventlog"),
    .extensions = extensions,
    .may_hold_private = TRUE,
    .make_job = copy_scope,
    .write = write_cut,
    .free_job = (GDestroyNotify) ts_scope_free,
    .free_data = (GDestroyNotify) ts_scope_free,
  };
  TsScope scope = ts_session_get_scope (ts_window_get_session (window));

  if (g_str_equal (g_action_get_name (G_ACTION (action)), "save-held"))
    scope = (TsScope){ .snapshot = ts_session_get_newest (ts_window_get_session (window)),
                       .range = TS_RANGE_ALL };
  if (scope.snapshot != NULL)
    ts_save_ask (window, &class, ts_scope_copy (&scope), "cut", NULL);
}

static gboolean
has_selected_events (TsSession *session)
{
  return ts_range_length (ts_session_get_selection (session)) > 0
         && ts_session_get_snapshot (session)->header != NULL;
}

void
ts_selection_saving_attach (TsWindow *window)
{
  static const TsScopeAction action = { "save-selection", on_save, has_selected_events };

  ts_scope_action_attach (window, &action);
  g_action_map_add_action_entries (G_ACTION_MAP (window), &(GActionEntry){ "save-held", on_save },
                                   1, window);
}
