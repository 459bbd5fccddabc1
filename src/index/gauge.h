/* Samples of a level, such as the heap's size, with a pyramid of maxima over them. One thread
 * appends; a copy of the struct is a snapshot. */
#pragma once

#include "base/array.h"

#define TS_GAUGE_LEVELS 6

typedef struct
{
  TsTime time;
  guint64 value;
} TsSample;

typedef struct
{
  TsArray samples;                /* TsSample */
  TsArray peaks[TS_GAUGE_LEVELS]; /* guint64: the largest of each 16 in the level below */
} TsGauge;

TsGauge ts_gauge_empty (void);
void ts_gauge_append (TsGauge *gauge, TsArena *arena, TsSample sample);

/* The largest value among samples @first to @end, or 0. */
guint64 ts_gauge_peak (const TsGauge *gauge, gsize first, gsize end);
