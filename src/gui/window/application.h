/* The program: its command line, its accelerators and the commands that belong to no window. */
#pragma once

#include <gtk/gtk.h>

#define TS_TYPE_APPLICATION (ts_application_get_type ())
G_DECLARE_FINAL_TYPE (TsApplication, ts_application, TS, APPLICATION, GtkApplication)

TsApplication *ts_application_new (void);
