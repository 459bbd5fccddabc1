/* The header bar's switch between the capability view and the thread view, with the choice of how
 * threads are grouped. It adds the timeline's action "thread-view". */
#pragma once

#include "gui/timeline/timeline.h"

#define TS_TYPE_VIEW_SWITCH (ts_view_switch_get_type ())
G_DECLARE_FINAL_TYPE (TsViewSwitch, ts_view_switch, TS, VIEW_SWITCH, GtkBox)

GtkWidget *ts_view_switch_new (TsTimeline *timeline);
