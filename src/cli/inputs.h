/* Loads the FILE of a command, which is an eventlog or a perf.data, and any --perf beside it. */
#pragma once

#include "cli/command.h"

/* Reads the value of --run, once the arguments are known. */
gboolean ts_invocation_parse_runs (TsInvocation *invocation, const char *text, GError **error);

/* Warns of the files' problems. --perf goes with the first argument only. Messages begin with the
 * path. */
TsSnapshot *ts_invocation_load_files (const TsInvocation *invocation, const char *path,
                                      GError **error);
