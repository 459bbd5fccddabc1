/* Runs a program, and opens its log in the session. */
#pragma once

#include <gtk/gtk.h>

#include "gui/record/trials-dialog.h"
#include "gui/session/session.h"

/* The dialog is destroyed with @parent, which must keep @session alive. */
GtkWindow *ts_record_dialog_new (GtkWindow *parent, TsSession *session);

/* Goes on to @attempt, whose flags it takes, with the command that the user has typed. It asks for
 * that first, unless the open log is the one that it recorded. */
void ts_record_dialog_try (GtkWindow *dialog, TsTrialsRequest attempt);
