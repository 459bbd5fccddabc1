/* The ticky counters. Its tab is there only for a log that has them. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_TICKY_PANEL (ts_ticky_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsTickyPanel, ts_ticky_panel, TS, TICKY_PANEL, TsPanel)
