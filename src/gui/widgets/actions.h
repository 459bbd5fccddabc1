/* Keeping actions enabled only while they make sense. */
#pragma once

#include "gui/window/window.h"

/* @name is a GSimpleAction of the GActionMap @map. */
void ts_action_enable (gpointer map, const char *name, gboolean is_enabled);

typedef struct
{
  const char *name;
  void (*activate) (GSimpleAction *action, GVariant *parameter, gpointer window);
  gboolean (*is_possible) (TsSession *session); /* asked whenever the scope changes */
} TsScopeAction;

/* @action is static. */
void ts_scope_action_attach (TsWindow *window, const TsScopeAction *action);
