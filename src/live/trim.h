/* Memory is freed a whole trace at a time. So to drop old history, a worker builds a second trace
 * from a cut of the first, and then catches up with what the first was given meanwhile. */
#pragma once

#include "live/trace.h"

typedef struct TsTrim TsTrim;

/* @snapshot is of @trace, and must be settled. */
TsTrim *ts_trim_start (const TsTrace *trace, const TsSnapshot *snapshot, TsTime oldest_time);

/* Queues a call that came after the snapshot, for the new trace to replay. */
void ts_trim_log (TsTrim *trim, const TsCall *call);
gboolean ts_trim_is_ready (TsTrim *trim);

/* Both wait for the worker, and free @trim. */
TsTrace *ts_trim_finish (TsTrim *trim);
void ts_trim_cancel (TsTrim *trim);
