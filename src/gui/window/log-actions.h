/* Keeps the window's actions that need a log out of reach until it has one. */
#pragma once

#include "gui/window/window.h"

/* Call it once they have been added. */
void ts_log_actions_attach (TsWindow *window);
