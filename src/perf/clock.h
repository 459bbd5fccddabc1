/* Moves perf's times onto the clock of a trace. The results never go back, whatever the input. */
#pragma once

#include "perf/perf.h"
#include "perf/record.h"

typedef struct
{
  const TsSnapshot *log; /* or NULL */
  const gint64 *offset;  /* or NULL: see ts_perf_load () */
  TsPerf *perf;          /* it sets the span, alignment and shift, and adds warnings */
  gboolean has_begun;
  TsRange own_range; /* on perf's clock */
} TsPerfClock;

/* Advances to a record's @time, which perf->span.end then stands for. FALSE if it is no time. */
gboolean ts_perf_clock_advance (TsPerfClock *clock, const TsPerfInfo *info, guint64 time);

void ts_perf_clock_finish (TsPerfClock *clock, const TsPerfInfo *info);

/* Whether both files' readings of the wall clock say that they have no moment in common. */
gboolean ts_perf_clock_is_apart (const TsPerfClock *clock);
