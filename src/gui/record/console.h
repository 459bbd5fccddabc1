/* Shows the end of a running program's output. */
#pragma once

#include <gtk/gtk.h>

#define TS_TYPE_CONSOLE (ts_console_get_type ())
G_DECLARE_FINAL_TYPE (TsConsole, ts_console, TS, CONSOLE, GtkTextView)

/* Clears it, and returns a descriptor for a program's output, which the caller closes; or -1. */
int ts_console_open (TsConsole *self, GError **error);
