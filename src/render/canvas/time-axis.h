/* Round times for an axis. They are decimal, except in a long run, which is read like a clock. */
#pragma once

#include "base/units.h"

typedef struct
{
  TsTime step;       /* between labels */
  TsTime minor;      /* between ticks */
  TsTime base;       /* far from zero, labels are offsets from this; or 0 */
  TsTime grain;      /* the base is a multiple of this */
  TsTime resolution; /* of the labels */
  TsTime end;
} TsTimeAxis;

/* Chooses the axis for @range. @share is how much of the axis one label in seconds takes up. */
TsTimeAxis ts_time_axis (TsRange range, double share);

/* @time is a multiple of the step. */
TsFormatted ts_time_axis_label (const TsTimeAxis *axis, TsTime time);

/* As ts_format_time_in (), but "2 d 3 h 20 min" from a @magnitude of ten minutes on. */
TsFormatted ts_format_moment (TsTime time, TsTime magnitude, TsTime resolution);

/* Formats @time down to the nanosecond. */
static inline TsFormatted
ts_format_instant (TsTime time)
{
  return ts_format_moment (time, ABS (time), 1);
}
