/* The legend of the track under the pointer, a button for the whole legend, and where the cursor
 * and the selection are. */
#pragma once

#include "gui/timeline/timeline.h"

#define TS_TYPE_STATUS_BAR (ts_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (TsStatusBar, ts_status_bar, TS, STATUS_BAR, GtkBox)

GtkWidget *ts_status_bar_new (TsTimeline *timeline);
