/* The bar of a window that watches a live log: the state of the input, and Follow, Save and
 * Stop. */
#pragma once

#include <gtk/gtk.h>

#include "gui/session/session.h"

#define TS_TYPE_LIVE_BAR (ts_live_bar_get_type ())
G_DECLARE_FINAL_TYPE (TsLiveBar, ts_live_bar, TS, LIVE_BAR, GtkInfoBar)

GtkWidget *ts_live_bar_new (TsSession *session);
