/* “Save Selection as Eventlog”. */
#pragma once

#include "gui/window/window.h"

void ts_selection_saving_attach (TsWindow *window);
