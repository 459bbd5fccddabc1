/* The file of a location, with the samples of the scope. It hides itself when it is closed. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_TYPE_SOURCE_PANE (ts_source_pane_get_type ())
G_DECLARE_FINAL_TYPE (TsSourcePane, ts_source_pane, TS, SOURCE_PANE, TsPanel)

/* @text must hold a location. The file is looked for and read again each time. */
void ts_source_pane_show (TsSourcePane *self, const char *text);

/* For the window's action "open-in-editor", which the pane enables while it has a file. */
void ts_source_pane_open_in_editor (TsSourcePane *self);
