/* The samples of the selection, of cost centres or from perf, as a flame graph, trees and tables.
 */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_PROFILE_PANEL (ts_profile_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsProfilePanel, ts_profile_panel, TS, PROFILE_PANEL, TsPanel)
