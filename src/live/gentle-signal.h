/* Ending a program without losing its buffers. The runtime writes them out on SIGINT, but has no
 * handler for SIGTERM or SIGHUP. */
#pragma once

#include <glib.h>

#define TS_SIGNAL_GRACE_MS 3000

/* Sends signal @number to a @program that is prepared for it. TRUE if it was held back, for a
 * program that is sent SIGINT or @was_interrupted before; the caller sends it after the grace. */
gboolean ts_signal_send_gently (GPid program, int number, gboolean was_interrupted);
