/* Everything here is a median, so that a spike or a missing band at one census changes nothing. */
#include "profile/heap-growth.h"

#include <math.h>

#include "base/order.h"

#define MAX_POINTS 32
#define MIN_POINTS 3
#define N_PARTS 4
#define START_UP_SHARE 0.2
#define MIN_RISE 8192        /* bytes */
#define MIN_RISE_SHARE 0.02  /* of the band's size */
#define MIN_RISE_TO_NOISE 4  /* times the usual distance from the trend */
#define MIN_PART_SLOPE 0.25  /* of the slope over the whole range */
#define MAX_OUT_OF_STEP 0.05 /* of the rise */
#define MINUTE (60.0 * TS_SECOND)

/* A band at censuses that are spread over a range. */
typedef struct
{
  guint n;
  double minutes[MAX_POINTS];
  double bytes[MAX_POINTS];
} Series;

/* The start of the range is left out, and so is its last census, which may be taken as the program
 * ends. A short range cannot spare them. */
static Series
read_series (const TsHeap *heap, const TsHeapBand *band, TsCensusRange within)
{
  guint n = within.end - within.first;
  guint first = within.first + (guint) (START_UP_SHARE * n);
  guint end = within.end - (n > 2 * MIN_POINTS);
  Series series = { .n = MIN (end - first, MAX_POINTS) };

  for (guint i = 0; i < series.n; i++)
    {
      guint census = first + (guint) ((guint64) i * (end - 1 - first) / MAX (series.n - 1, 1));

      series.minutes[i] = (double) heap->censuses[census].time / MINUTE;
      series.bytes[i] = (double) ts_heap_band_bytes_at (band, census);
    }
  return series;
}

static int
compare_doubles (const void *a, const void *b)
{
  return TS_COMPARE (*(const double *) a, *(const double *) b);
}

static double
median (const double *values, guint n)
{
  double sorted[MAX_POINTS];

  if (n == 0)
    return 0;
  memcpy (sorted, values, n * sizeof (double));
  qsort (sorted, n, sizeof (double), compare_doubles);
  return (sorted[(n - 1) / 2] + sorted[n / 2]) / 2;
}

/* The median slope between points that are half the series apart. */
static double
find_slope (const Series *series)
{
  double slopes[MAX_POINTS];
  guint n = 0;

  for (guint i = 0, j = (series->n + 1) / 2; j < series->n; i++, j++)
    if (series->minutes[j] > series->minutes[i])
      slopes[n++] =
          (series->bytes[j] - series->bytes[i]) / (series->minutes[j] - series->minutes[i]);
  return median (slopes, n);
}

/* The median distance of @y from the best line of that @slope over @x. */
static double
find_noise (const double *x, const double *y, guint n, double slope)
{
  double offsets[MAX_POINTS] = { 0 };
  double middle;

  for (guint i = 0; i < n; i++)
    offsets[i] = y[i] - slope * x[i];
  middle = median (offsets, n);
  for (guint i = 0; i < n; i++)
    offsets[i] = fabs (offsets[i] - middle);
  return median (offsets, n);
}

static gboolean
rises_in_every_part (const Series *series, double slope)
{
  guint n_parts = MIN (series->n, N_PARTS);
  double last_level = -G_MAXDOUBLE;

  for (guint part = 0; part < n_parts; part++)
    {
      guint first = part * series->n / n_parts;
      guint n = (part + 1) * series->n / n_parts - first;
      double level = median (series->bytes + first, n)
                     - MIN_PART_SLOPE * slope * median (series->minutes + first, n);

      if (level <= last_level)
        return FALSE;
      last_level = level;
    }
  return TRUE;
}

static double
find_rise (const Series *series, double slope)
{
  return slope * (series->minutes[series->n - 1] - series->minutes[0]);
}

double
ts_heap_band_bytes_per_minute (const TsHeap *heap, const TsHeapBand *band, TsCensusRange within)
{
  Series series;
  double slope;
  double rise;

  if (within.end < within.first + MIN_POINTS || band->sum < MIN_RISE)
    return 0;
  series = read_series (heap, band, within);
  slope = find_slope (&series);
  rise = find_rise (&series, slope);
  if (rise < MIN_RISE || rise < MIN_RISE_SHARE * median (series.bytes, series.n)
      || rise < MIN_RISE_TO_NOISE * find_noise (series.minutes, series.bytes, series.n, slope))
    return 0;
  return rises_in_every_part (&series, slope) ? slope : 0;
}

static int
compare_growers (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const TsGrower *) b)->bytes_per_minute,
                     ((const TsGrower *) a)->bytes_per_minute);
}

GArray *
ts_heap_list_growers (const TsHeap *heap, TsCensusRange within)
{
  GArray *growers = g_array_new (FALSE, FALSE, sizeof (TsGrower));

  for (const TsHeapBand *band = heap->bands; band < heap->bands + heap->n_bands; band++)
    {
      TsGrower grower = { band, ts_heap_band_bytes_per_minute (heap, band, within) };

      if (grower.bytes_per_minute > 0)
        g_array_append_val (growers, grower);
    }
  g_array_sort (growers, compare_growers);
  return growers;
}

/* Whether one is a straight line when it is plotted against the other. */
static gboolean
are_in_step (const Series *a, const Series *b)
{
  double slope = find_slope (b);

  return find_noise (a->bytes, b->bytes, a->n, slope / find_slope (a))
         <= MAX_OUT_OF_STEP * find_rise (b, slope);
}

const TsHeapBand *
ts_heap_find_thunk_in_step (const TsHeap *heap, const TsHeapBand *band, TsCensusRange within)
{
  g_autoptr (GArray) growers = NULL;
  const TsHeapBand *found = NULL;
  Series own;

  if (band->kind == TS_CLOSURE_THUNK || band->kind == TS_CLOSURE_RUNTIME
      || ts_heap_band_bytes_per_minute (heap, band, within) <= 0)
    return NULL;
  own = read_series (heap, band, within);
  growers = ts_heap_list_growers (heap, within);
  for (guint i = 0; i < growers->len; i++)
    {
      const TsHeapBand *other = g_array_index (growers, TsGrower, i).band;
      Series series = read_series (heap, other, within);

      if (other->kind != TS_CLOSURE_THUNK || !are_in_step (&own, &series))
        continue;
      if (*other->location != '\0')
        return other;
      if (found == NULL)
        found = other;
    }
  return found;
}

TsThunkPeak
ts_heap_find_thunk_peak (const TsHeap *heap, TsCensusRange within)
{
  g_autofree TsThunkPeak *peaks = g_new0 (TsThunkPeak, heap->n_censuses + 1);
  TsThunkPeak highest = { 0 };

  /* The bands come largest first, over the whole run. */
  for (const TsHeapBand *band = heap->bands; band < heap->bands + heap->n_bands; band++)
    for (guint i = 0; band->kind == TS_CLOSURE_THUNK && i < band->n_samples; i++)
      {
        TsThunkPeak *peak = &peaks[band->censuses[i]];

        peak->largest = peak->largest != NULL ? peak->largest : band;
        ts_time_accumulate (&peak->bytes, MIN (band->bytes[i], TS_TIME_MAX));
      }
  for (guint i = within.first; i < within.end; i++)
    if (peaks[i].bytes > highest.bytes)
      highest = (TsThunkPeak){ peaks[i].largest, peaks[i].bytes, heap->censuses[i] };
  return highest;
}
