/* Every track of the timeline, each with a box that shows or hides it. */
#pragma once

#include "gui/timeline/timeline.h"

#define TS_TYPE_TRACKS_SIDEBAR (ts_tracks_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TsTracksSidebar, ts_tracks_sidebar, TS, TRACKS_SIDEBAR, GtkBox)

GtkWidget *ts_tracks_sidebar_new (TsTimeline *timeline);
