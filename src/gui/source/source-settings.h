/* The user's source folders and editor: reading them, and the popover that changes them. */
#pragma once

#include <gtk/gtk.h>

#include "gui/session/session.h"

#define TS_SOURCE_FOLDERS_KEY "source-folders"

GStrv ts_source_folders (void);

/* Empty for the desktop's own. */
char *ts_editor_template (void);

/* Asks for a folder, over the window of @widget, and adds it. The caller owns the dialog. */
GtkFileChooserNative *ts_source_ask_for_folder (GtkWidget *widget, TsSession *session);

/* Returns a full reference to the popover, whose Add button calls @add_folder with @data. */
GtkWidget *ts_source_settings_new (GCallback add_folder, gpointer data);
