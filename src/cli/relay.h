/* Standing in for the one program that we run: our signals go to it, and its end becomes ours.
 * SIGTERM and SIGHUP go by way of live/gentle-signal.h. */
#pragma once

#include <glib.h>

typedef struct TsRelay TsRelay;

/* Whether the program should have a process group of its own, as "timeout" and "kill %1" signal all
 * of ours. It should not if we are in a terminal's foreground, which it must share with us. */
gboolean ts_relay_needs_own_group (void);

/* @program is our child, and must not be reaped before ts_relay_finish (). */
TsRelay *ts_relay_start (GPid program, GError **error);

/* Frees @self. @status is the program's exit code, or minus its signal. Returns the same, except
 * that a signal for which we sent SIGINT takes that one's place. */
int ts_relay_finish (TsRelay *self, int status);

/* Dies of the signal if @status has one. Returns the status that a shell would give. */
int ts_relay_mirror (int status);
