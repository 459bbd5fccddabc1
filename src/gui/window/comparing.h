/* A second run in the window: its timeline beside the first, and the Compare tab. */
#pragma once

#include "gui/sidebar/findings-sidebar.h"
#include "gui/timeline/timeline.h"
#include "gui/window/window.h"

/* What the window packs in place of @timeline. */
GtkWidget *ts_comparing_wrap (TsTimeline *timeline);

/* Adds the actions compare, swap-runs and close-comparison. @timeline has been wrapped. */
void ts_comparing_attach (TsWindow *window, TsTimeline *timeline, GtkNotebook *panels,
                          TsFindingsSidebar *findings);

/* Compares the window's run, as the earlier, with the log at @path. */
void ts_comparing_open (TsWindow *window, const char *path);

/* The second run, or NULL. */
TsSession *ts_comparing_get_other (TsWindow *window);
