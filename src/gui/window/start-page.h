/* What a window shows while it has no log. */
#pragma once

#include <gtk/gtk.h>

#define TS_TYPE_START_PAGE (ts_start_page_get_type ())
G_DECLARE_FINAL_TYPE (TsStartPage, ts_start_page, TS, START_PAGE, GtkScrolledWindow)
