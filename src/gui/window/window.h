/* The main window: it arranges the views of one session. */
#pragma once

#include <gtk/gtk.h>

#include "gui/session/session.h"

#define TS_TYPE_WINDOW (ts_window_get_type ())
G_DECLARE_FINAL_TYPE (TsWindow, ts_window, TS, WINDOW, GtkApplicationWindow)

GtkWidget *ts_window_new (GtkApplication *application, TsSession *session);
TsSession *ts_window_get_session (TsWindow *self);
