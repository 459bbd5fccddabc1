/* Makes threadscope-cli behave like the program that it runs: signals that we get are passed on to
 * the program, and we exit as it did. SIGTERM and SIGHUP go by way of live/gentle-signal.h. */
#pragma once

#include <glib.h>

typedef struct TsRelay TsRelay;

/* Whether the program should have a process group of its own, as "timeout" and "kill %1" signal all
 * of ours. It should not if we are in a terminal's foreground, which it must share with us. */
gboolean ts_relay_needs_own_group (void);

/* @program is our child, and must not be reaped before ts_relay_finish (). */
TsRelay *ts_relay_start (GPid program, GError **error);

/* Frees @self. @status is the program's exit code, or minus its signal. Returns @status, unless the
 * program died of a SIGINT that we sent in place of another signal: then it is minus that signal.
 */
int ts_relay_finish (TsRelay *self, int status);

/* If @status is minus a signal, raises that signal in this process. Otherwise, or if we survive it,
 * returns the status that a shell would give. */
int ts_relay_mirror (int status);
