/* How the window recognises the files of logs, and names them to people. */
#pragma once

#include <gtk/gtk.h>

/* Judges by the name alone. Compressed logs count. */
gboolean ts_path_is_log (const char *path);

/* These return floating filters for a file chooser: for eventlogs, perf recordings, and both. */
GtkFileFilter *ts_log_filter_new (void);
GtkFileFilter *ts_perf_filter_new (void);
GtkFileFilter *ts_any_filter_new (void);

/* A modal chooser over the window of @widget, for the caller to show. It is freed once it has been
 * answered, or with @widget. */
GtkFileChooser *ts_file_chooser_new (gpointer widget, const char *title,
                                     GtkFileChooserAction action);

/* The last part of @path, which may be "-", as one line of UTF-8. */
char *ts_path_display_name (const char *path);

/* The folder that holds @path, with "~" for the home folder. */
char *ts_path_display_folder (const char *path);
