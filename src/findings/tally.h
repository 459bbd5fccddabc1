/* Counts stretches of time of one kind, and remembers the worst. */
#pragma once

#include "base/time.h"

typedef struct
{
  gint64 count;
  TsTime total;
  TsTime longest; /* what the worst added to the total */
  TsRange worst;
  guint32 thread; /* that of the worst, or 0 */
} TsTally;

/* Returns whether this one is the worst so far. */
static inline gboolean
ts_tally_add (TsTally *tally, TsTime time, TsRange range, guint32 thread)
{
  tally->count++;
  ts_time_accumulate (&tally->total, time);
  if (time <= tally->longest)
    return FALSE;
  *tally = (TsTally){ tally->count, tally->total, time, range, thread };
  return TRUE;
}
