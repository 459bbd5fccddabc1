/* Saves a part of the open log as an eventlog. */
#pragma once

#include <gtk/gtk.h>

#include "gui/session/session.h"

void ts_eventlog_export_ask (GtkWindow *window, TsSession *session, const TsScope *scope);
