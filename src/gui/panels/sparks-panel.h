/* What became of the sparks on each capability, and how long they ran. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_SPARKS_PANEL (ts_sparks_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsSparksPanel, ts_sparks_panel, TS, SPARKS_PANEL, TsPanel)
