/* Ending a program without losing its buffers. The runtime writes them out on SIGINT, but has no
 * handler for SIGTERM or SIGHUP. */
#pragma once

#include <glib.h>

#define TS_SIGNAL_GRACE_MS 3000

/* Sends signal @number to @program, unless that would lose its buffers. In that case the program is
 * sent SIGINT, if it still handles it, and the result is TRUE: the caller sends @number after the
 * grace. @was_interrupted says that it has had a SIGINT before. */
gboolean ts_signal_send_gently (GPid program, int number, gboolean was_interrupted);
