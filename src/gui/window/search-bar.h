/* The bar in which a query is typed. It is hidden until asked for, and hiding it ends the search.
 */
#pragma once

#include "gui/window/window.h"

#define TS_TYPE_SEARCH_BAR (ts_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (TsSearchBar, ts_search_bar, TS, SEARCH_BAR, GtkBox)

/* Adds the actions search-bar (a toggle), find, find-next and find-previous to @window. Closing
 * the bar gives the focus to @home. */
GtkWidget *ts_search_bar_new (TsWindow *window, GtkWidget *home);
