/* The sidebar's page of the user's bookmarks and the log's markers. */
#pragma once

#include "gui/timeline/timeline.h"

#define TS_TYPE_BOOKMARKS_SIDEBAR (ts_bookmarks_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TsBookmarksSidebar, ts_bookmarks_sidebar, TS, BOOKMARKS_SIDEBAR, GtkBox)

GtkWidget *ts_bookmarks_sidebar_new (TsTimeline *timeline);
