/* The GC tab, with three views: pauses, utilisation and scheduler latency. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_GC_PANEL (ts_gc_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsGcPanel, ts_gc_panel, TS, GC_PANEL, TsPanel)
