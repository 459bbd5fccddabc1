/* The run that a window's own is compared with: a bar of controls over a timeline that is linked to
 * the window's. It follows the window's filter. Its buttons use win.swap-runs and
 * win.close-comparison. */
#pragma once

#include "gui/timeline/timeline.h"

#define TS_TYPE_SECOND_RUN (ts_second_run_get_type ())
G_DECLARE_FINAL_TYPE (TsSecondRun, ts_second_run, TS, SECOND_RUN, GtkBox)

/* It stops @session when it is destroyed. @heading goes at the start of the bar. */
GtkWidget *ts_second_run_new (TsTimeline *first, TsSession *session, GtkWidget *heading);
