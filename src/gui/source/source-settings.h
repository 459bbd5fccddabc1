/* The user's source folders and editor: reading them, and the popover that changes them. */
#pragma once

#include <gtk/gtk.h>

#define TS_SOURCE_FOLDERS_KEY "source-folders"

GStrv ts_source_folders (void);

/* Empty for the desktop's own. */
char *ts_editor_template (void);

/* Asks for a folder and adds it. @widget is any in the window. */
void ts_source_ask_for_folder (GtkWidget *widget);

/* A full reference. */
GtkWidget *ts_source_settings_new (void);
