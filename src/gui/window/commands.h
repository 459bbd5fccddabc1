/* All that a window can be told to do, gathered from its menus, actions, pages and tracks, the
 * context menus at the focus, and the controls that show. */
#pragma once

#include "gui/window/window.h"

/* It activates an action, shows a page or uses a control. */
typedef struct
{
  char *title;
  char *keys; /* as the user reads them, or NULL */
  gboolean is_enabled;
  GAction *action;
  GVariant *target;
  GtkWidget *page;
  GtkWidget *control;
  GObject *owner; /* what the action or the control needs, or NULL */
} TsWindowCommand;

/* Returns a TsWindowCommand for everything that the window can do right now. */
GPtrArray *ts_commands_list (TsWindow *window);
void ts_window_command_activate (const TsWindowCommand *command);
