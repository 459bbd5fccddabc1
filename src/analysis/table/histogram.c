#include "analysis/table/histogram.h"

static const TsTime steps[] = { 1, 2, 5 };

static TsTime
lower_edge (guint bin)
{
  TsTime edge = steps[bin % 3];

  for (guint decade = 0; decade < bin / 3; decade++)
    edge *= 10;
  return bin > 0 ? edge : 0;
}

TsRange
ts_histogram_bounds (guint bin)
{
  return (TsRange){ lower_edge (bin),
                    bin + 1 < TS_HISTOGRAM_BINS ? lower_edge (bin + 1) : G_MAXINT64 };
}

static guint
bin_of (TsTime duration)
{
  guint bin = 0;

  for (; duration >= 10; duration /= 10)
    bin += 3;
  return bin + (duration >= steps[1]) + (duration >= steps[2]);
}

static void
add_to_bin (TsBin *bin, TsInstance instance)
{
  if (bin->count++ == 0 || instance.duration > bin->longest.duration
      || (instance.duration == bin->longest.duration
          && instance.range.start < bin->longest.range.start))
    bin->longest = instance;
  ts_time_accumulate (&bin->total, instance.duration);
}

void
ts_histogram_add (TsHistogram *histogram, TsInstance instance)
{
  guint place = bin_of (instance.duration);

  add_to_bin (&histogram->bins[place], instance);
  add_to_bin (&histogram->all, instance);
  histogram->first = histogram->end > 0 ? MIN (histogram->first, place) : place;
  histogram->end = MAX (histogram->end, place + 1);
}
