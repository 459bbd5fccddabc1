/* Saves the HTML report of the session's scope. */
#pragma once

#include <gtk/gtk.h>

#include "gui/session/session.h"

void ts_report_export_ask (GtkWindow *window, TsSession *session);
