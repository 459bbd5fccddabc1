/* The figures of `+RTS -s`, for the run or the selection. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_SUMMARY_PANEL (ts_summary_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsSummaryPanel, ts_summary_panel, TS, SUMMARY_PANEL, TsPanel)
