/* The Profile panel's choice of samples. It hides unless the log has some from perf. */
#pragma once

#include <gtk/gtk.h>

#include "gui/session/session.h"

/* Fills @chooser from the session's log, and from then on passes the user's choices to it. */
void ts_sample_chooser_update (GtkComboBoxText *chooser, TsSession *session);
