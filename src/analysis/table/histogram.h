/* Durations sorted into bins on a logarithmic scale, with edges at 1, 2 and 5 of each decade. It is
 * a plain value of fixed size; zeroed, it is empty. */
#pragma once

#include "base/time.h"

#define TS_HISTOGRAM_BINS 57

/* Something that took time, and where the timeline shows it. */
typedef struct
{
  TsTime duration; /* less than the range's length if it was interrupted */
  TsRange range;
  guint32 thread; /* or 0 */
} TsInstance;

typedef struct
{
  gint64 count;
  TsTime total;
  TsInstance longest; /* the earliest of equals */
} TsBin;

typedef struct
{
  TsBin bins[TS_HISTOGRAM_BINS];
  TsBin all;
  guint first; /* the bins in use lie from here to end */
  guint end;
} TsHistogram;

/* The durations that belong in @bin. The first bin begins at 0. */
TsRange ts_histogram_bounds (guint bin);

void ts_histogram_add (TsHistogram *histogram, TsInstance instance);
