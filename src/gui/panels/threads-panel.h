/* The Threads tab: time by state for each thread or group, beside the selected thread's waits. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_THREADS_PANEL (ts_threads_panel_get_type ())
G_DECLARE_FINAL_TYPE (TsThreadsPanel, ts_threads_panel, TS, THREADS_PANEL, TsPanel)
