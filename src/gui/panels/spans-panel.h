/* The Spans tab: figures for each name, the spans of the selected one, and the prefixes. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_SPANS_PANEL (ts_spans_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsSpansPanel, ts_spans_panel, TS, SPANS_PANEL, TsPanel)
