/* The ways a log gets into a window: the file chooser, a drop, a recent file, the example, Reload.
 */
#pragma once

#include "gui/window/window.h"

/* Adds the actions open, open-path (a byte string), open-example, reload and cancel. */
void ts_opening_attach (TsWindow *window);

/* Shows a file chooser for logs. @on_response gets the chooser, its response and @window. */
void ts_opening_choose (TsWindow *window, const char *title, GtkFileFilter *filter,
                        gboolean takes_many, GCallback on_response);

/* NULL, with a notice in @window, if @uri is not a local file. */
char *ts_opening_path_of (TsWindow *window, const char *uri);

/* If @paths are an eventlog and a perf recording, in either order, steals the latter from them.
 * Otherwise NULL. */
char *ts_opening_take_perf (GPtrArray *paths);
