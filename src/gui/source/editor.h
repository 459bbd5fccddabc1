/* Opening a file in the user's editor. */
#pragma once

#include "gui/window/window.h"

/* @path is absolute. A failure shows in @window. */
void ts_editor_open (TsWindow *window, const char *path, guint line, guint column);
