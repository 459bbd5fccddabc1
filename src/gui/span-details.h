/* The spans of one name, as a histogram and as a list, each leading to the timeline. */
#pragma once

#include "gui/panel.h"

#define TS_TYPE_SPAN_DETAILS (ts_span_details_get_type ())
G_DECLARE_FINAL_TYPE (TsSpanDetails, ts_span_details, TS, SPAN_DETAILS, TsPanel)

/* Copies @name. Without bytes, it is none. */
void ts_span_details_set_name (TsSpanDetails *self, TsText name);
TsText ts_span_details_get_name (TsSpanDetails *self);

/* Shows the Spans track, and on it the span from a table's cells. @duration may be TS_NULL. */
void ts_panel_reveal_span (TsPanel *panel, TsTime start, TsTime duration);
