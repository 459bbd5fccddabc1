/* The user's source folders and editor: reading them, and the popover that changes them. */
#pragma once

#include "gui/widgets/panel.h"

#define TS_SOURCE_FOLDERS_KEY "source-folders"

GStrv ts_source_folders (void);

/* Empty for the desktop's own. */
char *ts_editor_template (void);

/* Asks for a folder, over the window of @pane, and adds it. */
void ts_source_ask_for_folder (TsPanel *pane);

/* Returns a full reference to the popover. */
GtkWidget *ts_source_settings_new (TsPanel *pane);
