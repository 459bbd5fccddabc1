/* Memory is freed a whole trace at a time. So to drop old history, a worker builds a second trace
 * from a cut of the first, and then catches up with what the first was given meanwhile. */
#pragma once

#include "live/trace.h"

/* A cut has no way to say that events are missing. */
typedef struct
{
  TsTime after;
  guint16 cap;
} TsGap;

typedef struct TsTrim TsTrim;

/* @snapshot must be settled. @gaps (TsGap) is copied. */
TsTrim *ts_trim_start (const TsSnapshot *snapshot, TsTime floor, GArray *gaps);

/* A call that came after the snapshot. */
void ts_trim_log (TsTrim *trim, const TsCall *call);
gboolean ts_trim_is_ready (TsTrim *trim);

/* Both wait for the worker, and free @trim. */
TsTrace *ts_trim_finish (TsTrim *trim);
void ts_trim_cancel (TsTrim *trim);
