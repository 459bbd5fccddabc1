/* Looks into the command palette of a window that has a log. */
#pragma once

#include "gui/window/window.h"

/* Fails if any page has a button, or the window an action, that the palette does not reach. */
void ts_palette_check_reach (TsWindow *window);

/* Opens and closes the palette, and the timeline's context menu. */
void ts_palette_use_menus (TsWindow *window);
