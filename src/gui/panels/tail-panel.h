/* What the slowest spans of one name share. It is a page of the Spans tab, and works only while it
 * is on show, since it takes a replay. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_TAIL_PANEL (ts_tail_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsTailPanel, ts_tail_panel, TS, TAIL_PANEL, TsPanel)

/* Compares the spans called @name that start within @range. */
void ts_tail_panel_set_name (TsTailPanel *self, TsText name, TsRange range);
