/* The spans of one name, as a histogram and as a list, each leading to the timeline. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_SPAN_DETAILS (ts_span_details_get_type ())
G_DECLARE_FINAL_TYPE (TsSpanDetails, ts_span_details, TS, SPAN_DETAILS, TsPanel)

/* Copies @name; if its bytes are NULL, nothing is shown. @range is that of the table of names,
 * which may differ from the selection. @rule is how that table is grouped (span-grouping.h), and is
 * interned. */
void ts_span_details_set_name (TsSpanDetails *self, const char *rule, TsText name, TsRange range);
TsText ts_span_details_get_name (TsSpanDetails *self);

/* Selects the slowest of that name on the timeline, as soon as it is known. */
void ts_span_details_reveal_slowest (TsSpanDetails *self);
