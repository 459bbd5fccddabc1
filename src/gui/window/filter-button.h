/* Shows the session's filter, and lets the user type another. It gives @window the actions
 * "filter", "filter-caps" and "filter-threads" (which take text as the entries do), and
 * "clear-filter". */
#pragma once

#include "gui/window/window.h"

#define TS_TYPE_FILTER_BUTTON (ts_filter_button_get_type ())
G_DECLARE_FINAL_TYPE (TsFilterButton, ts_filter_button, TS, FILTER_BUTTON, GtkMenuButton)

GtkWidget *ts_filter_button_new (TsWindow *window);
