#include "index/gauge.h"

#define FAN_OUT 16

TsGauge
ts_gauge_empty (void)
{
  TsGauge gauge = { .samples = TS_ARRAY_OF (TsSample) };

  for (guint level = 0; level < TS_GAUGE_LEVELS; level++)
    gauge.peaks[level] = TS_ARRAY_OF (guint64);
  return gauge;
}

/* Level 0 is the samples themselves. */
static guint64
value_at (const TsGauge *gauge, guint level, gsize index)
{
  if (level == 0)
    return ((const TsSample *) ts_array_at (&gauge->samples, index))->value;
  return *(const guint64 *) ts_array_at (&gauge->peaks[level - 1], index);
}

static guint64
scan (const TsGauge *gauge, guint level, gsize first, gsize end, guint64 peak)
{
  for (gsize i = first; i < end; i++)
    {
      guint64 value = value_at (gauge, level, i);

      peak = MAX (peak, value);
    }
  return peak;
}

void
ts_gauge_append (TsGauge *gauge, TsArena *arena, TsSample sample)
{
  gsize length = gauge->samples.length + 1;

  *(TsSample *) ts_array_append (&gauge->samples, arena) = sample;
  for (guint level = 0; level < TS_GAUGE_LEVELS && length % FAN_OUT == 0;
       level++, length /= FAN_OUT)
    *(guint64 *) ts_array_append (&gauge->peaks[level], arena) =
        scan (gauge, level, length - FAN_OUT, length, 0);
}

guint64
ts_gauge_peak (const TsGauge *gauge, gsize first, gsize end)
{
  guint64 peak = 0;
  guint level = 0;

  for (; level < TS_GAUGE_LEVELS && end - first >= (gsize) 2 * FAN_OUT; level++)
    {
      gsize first_group = (first + FAN_OUT - 1) / FAN_OUT;

      peak = scan (gauge, level, first, first_group * FAN_OUT, peak);
      peak = scan (gauge, level, end - end % FAN_OUT, end, peak);
      first = first_group;
      end /= FAN_OUT;
    }
  return scan (gauge, level, first, end, peak);
}
