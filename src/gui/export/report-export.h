/* The window's action "export-report". */
#pragma once

#include "gui/window/window.h"

void ts_report_export_attach (TsWindow *window);
