/* Shows the end of a running program's output. */
#pragma once

#include <gtk/gtk.h>

#define TS_TYPE_CONSOLE (ts_console_get_type ())
G_DECLARE_FINAL_TYPE (TsConsole, ts_console, TS, CONSOLE, GtkTextView)

/* Clears it, and gives it the output of the next program that @launcher starts. */
gboolean ts_console_connect (TsConsole *self, GSubprocessLauncher *launcher, GError **error);
