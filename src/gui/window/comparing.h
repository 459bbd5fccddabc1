/* A second run in the window: its timeline beside the first, and the Compare tab. */
#pragma once

#include "gui/window/window.h"

/* Compares the window's run, as the earlier, with the log at @path. */
void ts_comparing_open (TsWindow *window, const char *path);

/* Whether the window's own run is the later one. */
gboolean ts_comparing_is_swapped (TsWindow *window);
