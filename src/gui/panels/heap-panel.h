/* The heap profile of the selection: its stacked graph, and a table of all its bands. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_HEAP_PANEL (ts_heap_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsHeapPanel, ts_heap_panel, TS, HEAP_PANEL, TsPanel)
