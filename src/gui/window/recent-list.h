/* A button for each of the logs opened last. The desktop's list of recent files stores them. */
#pragma once

#include <gtk/gtk.h>

#define TS_TYPE_RECENT_LIST (ts_recent_list_get_type ())
G_DECLARE_FINAL_TYPE (TsRecentList, ts_recent_list, TS, RECENT_LIST, GtkBox)

void ts_recent_list_remember (const char *path);
