#include "render/canvas/time-axis.h"

#include <math.h>

#define MINUTE (60 * TS_SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)
#define LONG_RUN (10 * MINUTE)
#define CLOCK_LABEL_WIDTH 1.25 /* relative to a label in seconds */

/* Formats @time like "2 h 5 s": rounded down to @resolution, and without the units whose count is
 * zero. */
static TsFormatted
format_clock (TsTime time, TsTime resolution)
{
  static const struct
  {
    TsTime length;
    const char *name;
  } units[] = { { DAY, "d" }, { HOUR, "h" }, { MINUTE, "min" } };
  TsFormatted out = { "" };
  gsize length = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (units); time %= units[i++].length)
    if (time >= units[i].length && (i == 0 || resolution < units[i - 1].length))
      length += g_snprintf (out.text + length, sizeof out.text - length, "%d %s ",
                            (int) (time / units[i].length), units[i].name);
  if (resolution >= MINUTE || time < MIN (resolution, TS_SECOND))
    time = 0;
  if (time > 0 || length == 0)
    g_strlcat (out.text, ts_format_time_in (time, TS_SECOND, resolution).text, sizeof out.text);
  g_strchomp (out.text);
  return out;
}

TsFormatted
ts_format_moment (TsTime time, TsTime magnitude, TsTime resolution)
{
  return magnitude >= LONG_RUN ? format_clock (time, resolution)
                               : ts_format_time_in (time, magnitude, resolution);
}

/* Returns the first of @unit times 1, 10, 100… that reaches @time, or the largest that does not
 * overflow. */
static TsTime
decade_above (TsTime unit, TsTime time)
{
  while (unit < time && unit <= TS_TIME_MAX / 10)
    unit *= 10;
  return unit;
}

/* Chooses a step that is 1, 2 or 5 times a power of ten. */
static void
choose_decimal_step (TsTimeAxis *axis, TsTime unit, TsTime least)
{
  TsTime decade = decade_above (unit, least);
  TsTime parts = decade == unit ? 1 : decade / 5 >= least ? 5 : decade / 2 >= least ? 2 : 1;

  axis->step = decade / parts;
  axis->resolution = parts == 1 ? decade : decade / 10;
  axis->minor = axis->step < 5 ? 1 : axis->step / (parts == 5 ? 2 : axis->step == DAY ? 4 : 5);
}

static void
choose_clock_step (TsTimeAxis *axis, TsTime least)
{
  static const struct
  {
    TsTime step;
    int n_ticks;
  } steps[] = {
    { TS_SECOND, 5 },      { 2 * TS_SECOND, 2 }, { 5 * TS_SECOND, 5 }, { 10 * TS_SECOND, 5 },
    { 30 * TS_SECOND, 3 }, { MINUTE, 4 },        { 2 * MINUTE, 2 },    { 5 * MINUTE, 5 },
    { 10 * MINUTE, 5 },    { 30 * MINUTE, 3 },   { HOUR, 4 },          { 2 * HOUR, 2 },
    { 6 * HOUR, 6 },       { 12 * HOUR, 4 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    if (steps[i].step >= least)
      {
        axis->step = axis->resolution = steps[i].step;
        axis->minor = steps[i].step / steps[i].n_ticks;
        return;
      }
  choose_decimal_step (axis, DAY, least);
}

/* Returns a round length that is a multiple of every clock step up to @length. */
static TsTime
clock_grain (TsTime length)
{
  if (length <= 10 * TS_SECOND)
    return decade_above (1, length);
  if (length <= 10 * MINUTE)
    return decade_above (MINUTE, length);
  return length <= HOUR ? HOUR : decade_above (DAY, length);
}

TsTimeAxis
ts_time_axis (TsRange range, double share)
{
  TsTime length = ts_range_length (range);
  TsTime least = MAX (1, (TsTime) ceil (MIN (1, share) * (double) length));
  gboolean is_long = range.end >= LONG_RUN;
  TsTimeAxis axis = { .grain = is_long ? clock_grain (length) : decade_above (1, length),
                      .end = range.end };

  if (is_long && least > TS_SECOND / 2)
    choose_clock_step (&axis, (TsTime) (MIN (1, CLOCK_LABEL_WIDTH * share) * (double) length));
  else
    choose_decimal_step (&axis, 1, least);
  axis.base = range.start / 10 < axis.grain ? 0 : range.start - range.start % axis.grain;
  return axis;
}

TsFormatted
ts_time_axis_label (const TsTimeAxis *axis, TsTime time)
{
  TsTime offset = time - axis->base;
  TsFormatted out = { "+" };
  TsFormatted plain = axis->end >= LONG_RUN && axis->step >= TS_SECOND
                          ? format_clock (offset, axis->resolution)
                          : ts_format_time_in (offset, axis->end - axis->base, axis->resolution);

  g_strlcat (out.text, plain.text, sizeof out.text);
  return axis->base > 0 ? out : plain;
}
