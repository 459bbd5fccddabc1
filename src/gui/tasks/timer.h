/* Calls that the main loop makes once, later. Each keeps its source's id in @id, which is 0 unless
 * the call is pending: g_clear_handle_id () cancels it. If it is pending, starting does nothing. */
#pragma once

#include <glib-object.h>

/* @func takes @data alone. */
void ts_timer_start (guint *id, guint ms, GCallback func, gpointer data);
void ts_idle_start (guint *id, int priority, GCallback func, gpointer data);
