/* Runs a program, and opens its log in the session. */
#pragma once

#include <gtk/gtk.h>

#include "gui/session/session.h"

/* The dialog is destroyed with @parent, which must keep @session alive. */
GtkWindow *ts_record_dialog_new (GtkWindow *parent, TsSession *session);
