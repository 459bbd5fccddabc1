/* Round times for an axis. They are decimal, except in a long run, which is read like a clock. */
#pragma once

#include "base/units.h"

typedef struct
{
  TsTime step;       /* between labels */
  TsTime minor;      /* between ticks */
  TsTime base;       /* far from zero, labels are offsets from this; or 0 */
  TsTime grain;      /* of the base */
  TsTime resolution; /* of the labels */
  TsTime end;
} TsTimeAxis;

/* For @range, if a label in seconds takes @share of the axis. */
TsTimeAxis ts_time_axis (TsRange range, double share);

/* @time is a multiple of the step. */
TsFormatted ts_time_axis_label (const TsTimeAxis *axis, TsTime time);

/* As ts_format_time_in (), but "2 d 3 h 20 min" from a @magnitude of ten minutes on. */
TsFormatted ts_format_moment (TsTime time, TsTime magnitude, TsTime resolution);

/* The same down to the nanosecond. */
static inline TsFormatted
ts_format_instant (TsTime time)
{
  return ts_format_moment (time, ABS (time), 1);
}
