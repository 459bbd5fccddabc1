/* The eventlogs in the open log's folder. It reads and watches the folder only while it is shown.
 */
#pragma once

#include <gtk/gtk.h>

#include "gui/session/session.h"

#define TS_TYPE_FILES_SIDEBAR (ts_files_sidebar_get_type ())
G_DECLARE_FINAL_TYPE (TsFilesSidebar, ts_files_sidebar, TS, FILES_SIDEBAR, GtkBox)

GtkWidget *ts_files_sidebar_new (TsSession *session);
