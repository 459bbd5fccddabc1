/* What the log says of the program that wrote it, and of its own condition. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_PROCESS_PANEL (ts_process_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsProcessPanel, ts_process_panel, TS, PROCESS_PANEL, TsPanel)
