/* Quantities written for people. The results are small values, so that drawing code can format
 * without allocating: use ts_format_bytes (n).text within one expression, or keep the struct. */
#pragma once

#include "base/time.h"

typedef struct
{
  char text[48];
} TsFormatted;

/* Three figures: "1.24 s", "59.9 ms", "412 ns". */
TsFormatted ts_format_duration (TsTime duration);

/* Every digit down to @resolution, in a unit that suits @magnitude: "1.240 500 s". */
TsFormatted ts_format_time_in (TsTime time, TsTime magnitude, TsTime resolution);

/* Every digit down to the nanosecond. */
TsFormatted ts_format_time (TsTime time);

/* Three figures in powers of 1000: "12.4 MB". */
TsFormatted ts_format_bytes (double bytes);

/* Three figures: "5.7 M". */
TsFormatted ts_format_amount (double amount);

/* Every digit, in groups: "5,839,650". */
TsFormatted ts_format_count (gint64 count);

/* 0.5 is "50.0%". */
TsFormatted ts_format_share (double share);
