/* Opening a file in the user's editor. */
#pragma once

#include "gui/session/session.h"

/* @path is absolute. A failure is reported to @session. */
void ts_editor_open (TsSession *session, const char *path, guint line, guint column);

/* Splits @template into words, and only then replaces %f, %l, %c and %%. Without %f, the file is
 * added at the end. @path is absolute, so it can never be taken for an option. */
GStrv ts_editor_command (const char *template, const char *path, guint line, guint column,
                         GError **error);
