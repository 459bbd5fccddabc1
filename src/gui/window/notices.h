/* The info bars: errors, the progress of loading, and what is wrong with the open log. */
#pragma once

#include <gtk/gtk.h>

#include "gui/session/session.h"

#define TS_TYPE_NOTICES (ts_notices_get_type ())
G_DECLARE_FINAL_TYPE (TsNotices, ts_notices, TS, NOTICES, GtkBox)

void ts_notices_follow (TsNotices *self, TsSession *session);

/* GTK gives an info bar's close button no accessible name. */
void ts_notices_name_close_button (GtkWidget *bar, gpointer unused);
