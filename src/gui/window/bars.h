/* The bars around the views, and the controls in them. Each has a file of its own. */
#pragma once

#include "gui/timeline/timeline.h"
#include "gui/window/window.h"

/* The header bar's switch between the capability view and the thread view, with the choice of how
 * threads are grouped. It adds the timeline's action "thread-view". */
#define TS_TYPE_VIEW_SWITCH (ts_view_switch_get_type ())
G_DECLARE_FINAL_TYPE (TsViewSwitch, ts_view_switch, TS, VIEW_SWITCH, GtkBox)

GtkWidget *ts_view_switch_new (TsTimeline *timeline);

/* The bar of a window that watches a live log: the state of the input, and Follow, Save and
 * Stop. */
#define TS_TYPE_LIVE_BAR (ts_live_bar_get_type ())
G_DECLARE_FINAL_TYPE (TsLiveBar, ts_live_bar, TS, LIVE_BAR, GtkInfoBar)

GtkWidget *ts_live_bar_new (TsSession *session);

/* The notice of a perf recording's warnings, and the commands that add and align a recording. */
#define TS_TYPE_PERF_BAR (ts_perf_bar_get_type ())
G_DECLARE_FINAL_TYPE (TsPerfBar, ts_perf_bar, TS, PERF_BAR, GtkInfoBar)

GtkWidget *ts_perf_bar_new (TsWindow *window);

/* The bar in which a query is typed. It is hidden until asked for, and hiding it ends the search.
 */
#define TS_TYPE_SEARCH_BAR (ts_search_bar_get_type ())
G_DECLARE_FINAL_TYPE (TsSearchBar, ts_search_bar, TS, SEARCH_BAR, GtkBox)

/* Adds the actions search-bar (a toggle), find, find-next and find-previous to @window. Closing
 * the bar gives the focus to @home. */
GtkWidget *ts_search_bar_new (TsWindow *window, GtkWidget *home);

/* The legend of the track under the pointer, a button for the whole legend, and where the cursor
 * and the selection are. */
#define TS_TYPE_STATUS_BAR (ts_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (TsStatusBar, ts_status_bar, TS, STATUS_BAR, GtkBox)

GtkWidget *ts_status_bar_new (TsTimeline *timeline);

/* Shows the session's filter, and lets the user type another. It gives @window the actions
 * "filter", "filter-caps" and "filter-threads" (which take text as the entries do), and
 * "clear-filter". */
#define TS_TYPE_FILTER_BUTTON (ts_filter_button_get_type ())
G_DECLARE_FINAL_TYPE (TsFilterButton, ts_filter_button, TS, FILTER_BUTTON, GtkMenuButton)

GtkWidget *ts_filter_button_new (TsWindow *window);
