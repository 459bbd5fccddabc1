/* Queries on a heap profile, which heap-reader.c builds. */
#include "profile/heap.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/order.h"

const char *
ts_breakdown_describe (TsBreakdown breakdown)
{
  static const char *const descriptions[TS_N_BREAKDOWNS] = {
    N_ ("band"),
    N_ ("cost centre (-hc)"),
    N_ ("module (-hm)"),
    N_ ("closure description (-hd)"),
    N_ ("type (-hy)"),
    N_ ("retainer (-hr)"),
    N_ ("biography (-hb)"),
    N_ ("closure type (-hT)"),
    N_ ("info table (-hi)"),
    N_ ("era (-he)"),
  };

  return _ (descriptions[breakdown]);
}

static guint
count_censuses_before (const TsHeap *heap, TsTime time)
{
  return ts_count_earlier (heap->censuses, heap->n_censuses, sizeof (TsCensus), time);
}

TsCensusRange
ts_heap_censuses_in (const TsHeap *heap, TsRange range)
{
  return (TsCensusRange){ count_censuses_before (heap, range.start),
                          count_censuses_before (heap, MAX (range.start, range.end)) };
}

guint
ts_heap_nearest_census (const TsHeap *heap, TsTime time)
{
  guint next = count_censuses_before (heap, time);

  if (next == 0)
    return 0;
  if (next == heap->n_censuses)
    return next - 1;
  return time - heap->censuses[next - 1].time <= heap->censuses[next].time - time ? next - 1 : next;
}

int
ts_heap_find_band (const TsHeap *heap, TsText name)
{
  g_autofree char *key = ts_text_to_utf8 (name);
  const TsHeapBand *band = g_hash_table_lookup (heap->by_name, key);

  return band != NULL ? (int) (band - heap->bands) : -1;
}

guint
ts_heap_band_count_before (const TsHeapBand *band, guint census)
{
  guint low = 0;

  for (guint high = band->n_samples; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (band->censuses[middle] < census)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

gint64
ts_heap_band_bytes_at (const TsHeapBand *band, guint census)
{
  guint i = ts_heap_band_count_before (band, census);

  return i < band->n_samples && band->censuses[i] == census ? band->bytes[i] : 0;
}

TsBandFigures
ts_heap_band_figures (const TsHeapBand *band, TsCensusRange within)
{
  TsBandFigures figures = { .peak_census = within.first };
  guint end = ts_heap_band_count_before (band, within.end);

  for (guint i = ts_heap_band_count_before (band, within.first); i < end; i++)
    {
      figures.sum += (double) band->bytes[i];
      if (band->bytes[i] > figures.peak)
        {
          figures.peak = band->bytes[i];
          figures.peak_census = band->censuses[i];
        }
    }
  if (figures.peak > 0)
    figures.growth =
        ts_heap_band_bytes_at (band, within.end - 1) - ts_heap_band_bytes_at (band, within.first);
  return figures;
}

/* @time lies between the first and the last census of @within. */
static double
interpolate (const TsHeap *heap, const TsHeapBand *band, TsCensusRange within, TsTime time)
{
  guint next = CLAMP (count_censuses_before (heap, time), within.first, within.end - 1);
  const TsCensus *census = &heap->censuses[next];
  double after = (double) ts_heap_band_bytes_at (band, next);

  if (next == within.first || census->time <= time)
    return after;
  return after
         + ((double) ts_heap_band_bytes_at (band, next - 1) - after)
               * (double) (census->time - time) / (double) (census->time - census[-1].time);
}

void
ts_heap_band_sparkline (const TsHeap *heap, const TsHeapBand *band, TsCensusRange within,
                        double *points, guint n_points)
{
  guint end = ts_heap_band_count_before (band, within.end);
  TsTime start;
  double step;

  memset (points, 0, n_points * sizeof (double));
  if (within.first == within.end || n_points == 0)
    return;
  start = heap->censuses[within.first].time;
  step = (double) (heap->censuses[within.end - 1].time - start) / MAX (n_points - 1, 1);
  for (guint i = 0; i < n_points; i++)
    points[i] = interpolate (heap, band, within, start + llround (step * i));
  for (guint i = ts_heap_band_count_before (band, within.first); i < end && step > 0; i++)
    {
      double place = (double) (heap->censuses[band->censuses[i]].time - start) / step;
      double *point = &points[MIN ((guint) (place + 0.5), n_points - 1)];

      *point = MAX (*point, (double) band->bytes[i]);
    }
}
