/* The tabs that the rest of the window knows only by their type. Each has a file of its own. */
#pragma once

#include "gui/widgets/panel.h"

G_DECLARE_FINAL_TYPE (TsSummaryPanel, ts_summary_panel, TS, SUMMARY_PANEL, TsPanel)
G_DECLARE_FINAL_TYPE (TsThreadsPanel, ts_threads_panel, TS, THREADS_PANEL, TsPanel)
G_DECLARE_FINAL_TYPE (TsGcPanel, ts_gc_panel, TS, GC_PANEL, TsPanel)
G_DECLARE_FINAL_TYPE (TsSparksPanel, ts_sparks_panel, TS, SPARKS_PANEL, TsPanel)
G_DECLARE_FINAL_TYPE (TsSpansPanel, ts_spans_panel, TS, SPANS_PANEL, TsPanel)
G_DECLARE_FINAL_TYPE (TsProfilePanel, ts_profile_panel, TS, PROFILE_PANEL, TsPanel)
G_DECLARE_FINAL_TYPE (TsHeapPanel, ts_heap_panel, TS, HEAP_PANEL, TsPanel)
G_DECLARE_FINAL_TYPE (TsProcessPanel, ts_process_panel, TS, PROCESS_PANEL, TsPanel)
G_DECLARE_FINAL_TYPE (TsPathPanel, ts_path_panel, TS, PATH_PANEL, TsPanel)
G_DECLARE_FINAL_TYPE (TsPhasesPanel, ts_phases_panel, TS, PHASES_PANEL, TsPanel)
