/* The selected thread's waits, longest first, each leading to the timeline and to its cause. Its
 * owner has it compute again when another thread is selected. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_WAITS_PANEL (ts_waits_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsWaitsPanel, ts_waits_panel, TS, WAITS_PANEL, TsPanel)

/* Adds a row for @thread to the timeline of the window that holds @panel. */
void ts_panel_show_thread_row (TsPanel *panel, guint32 thread);
