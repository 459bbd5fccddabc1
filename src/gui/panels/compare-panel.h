/* The differences between the panel's run and another. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_COMPARE_PANEL (ts_compare_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsComparePanel, ts_compare_panel, TS, COMPARE_PANEL, TsPanel)

/* @other is the later run, unless @is_swapped. NULL lets go of it. */
void ts_compare_panel_set_other (TsComparePanel *self, TsSession *other, gboolean is_swapped);
