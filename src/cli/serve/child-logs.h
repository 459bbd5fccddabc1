/* Makes the logs of a served program's forked children as private as its own. The runtime creates
 * them with the program's umask, which is not ours to change. */
#pragma once

#include "live/recording.h"

typedef struct TsChildLogs TsChildLogs;

/* Call it before the program runs. NULL if it cannot fork, or its folder cannot be watched. */
TsChildLogs *ts_child_logs_watch (const TsRecording *recording);
void ts_child_logs_free (TsChildLogs *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsChildLogs, ts_child_logs_free)
