/* Adding actions, and keeping them enabled only while they make sense. @map is a GActionMap, and
 * owns its actions. */
#pragma once

#include <gio/gio.h>

/* @activate gets @data, then the parameter, which is of @type unless that is NULL, and then the
 * action. It need not declare those that it ignores. */
void ts_action_add (gpointer map, const char *name, const char *type, GCallback activate,
                    gpointer data);

void ts_action_add_property (gpointer map, const char *name, gpointer object, const char *property);

void ts_action_enable (gpointer map, const char *name, gboolean is_enabled);
