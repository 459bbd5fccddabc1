/* The notice of a perf recording's warnings, and the commands that add and align a recording. */
#pragma once

#include "gui/window/window.h"

#define TS_TYPE_PERF_BAR (ts_perf_bar_get_type ())
G_DECLARE_FINAL_TYPE (TsPerfBar, ts_perf_bar, TS, PERF_BAR, GtkInfoBar)

GtkWidget *ts_perf_bar_new (TsWindow *window);
