/* Runs a program, and shows its log in the window. */
#pragma once

#include "gui/window/window.h"

/* Adds the action record. */
void ts_record_dialog_attach (TsWindow *window);
