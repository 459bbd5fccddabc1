/* What "scale" and "tune" share: a runner that Ctrl+C stops, and that shows its progress. */
#pragma once

#include "cli/command.h"
#include "trials/runner.h"

typedef gboolean (*TsTrialsFunc) (const TsRunner *runner, gpointer data, GError **error);

/* Calls @func with a runner of the invocation's program. If a signal stops it, the error is
 * G_IO_ERROR_CANCELLED. */
gboolean ts_invocation_run_trials (const TsInvocation *invocation, TsTrialsFunc func, gpointer data,
                                   GError **error);

/* Warns if @n_caps is more than the machine has cores. */
void ts_trials_check_cores (guint n_caps);
