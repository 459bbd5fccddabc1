/* Small logs for the window's tests. */
#pragma once

#include "support/log.h"

/* On each capability, a thread runs through the first half of one second. */
TsTestLog *ts_gui_log_new (guint n_capabilities);

/* Saves such a log as a scratch file, and returns its path. */
char *ts_gui_log_save (const char *name, guint n_capabilities);

/* Waits until the header bar says that the log has so many. */
void ts_gui_wait_for_capabilities (guint n_capabilities);
