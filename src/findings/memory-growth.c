/* Memory leaks in one of two shapes. It builds up from little, often to be released when thunks are
 * forced; or it rises steadily above the level that start-up left. */
#include "findings/memory-growth.h"

#include "analysis/run/counters.h"

#define START_UP 0.2    /* of the range, at least */
#define LEAST_RISE 0.05 /* above the level that it started from */
#define LEAST_PACE 0.4  /* of the mean rate, in each part of a steady rise */
#define N_PARTS 3
#define LEVEL_TIME 0.25 /* a batch job uses its data for at least this much of the range */
#define SHORTEST (30 * TS_MS)

typedef struct
{
  const TsSample *samples;
  guint length;
} Series;

static Series
series_of (const GArray *samples)
{
  return (Series){ (const TsSample *) samples->data, samples->len };
}

static Series
series_from (Series series, TsTime time)
{
  while (series.length > 0 && series.samples->time < time)
    series = (Series){ series.samples + 1, series.length - 1 };
  return series;
}

/* The latest sample up to @time, or else the first. @series is not empty, here and below. */
static const TsSample *
sample_at (Series series, TsTime time)
{
  const TsSample *sample = &series.samples[series.length - 1];

  while (sample > series.samples && sample->time > time)
    sample--;
  return sample;
}

static double
interpolate (Series series, TsTime time)
{
  const TsSample *sample = sample_at (series, time);

  if (sample->time >= time || sample == &series.samples[series.length - 1])
    return (double) sample->value;
  return (double) sample->value
         + ((double) sample[1].value - (double) sample->value) * (double) (time - sample->time)
               / (double) (sample[1].time - sample->time);
}

static const TsSample *
find_peak (Series series)
{
  const TsSample *peak = series.samples;

  for (guint i = 0; i < series.length; i++)
    if (series.samples[i].value > peak->value)
      peak = &series.samples[i];
  return peak;
}

/* Whether, up to the @peak, it rises often, by much, and until the end. */
static gboolean
keeps_growing (Series live, const TsSample *peak, TsRange range)
{
  Series rise = { live.samples, (guint) (peak - live.samples) + 1 };
  double top = (double) peak->value;
  guint n_rises = 0;

  range.end = peak->time;
  for (const TsSample *sample = live.samples; sample < peak; sample++)
    n_rises += sample[1].value > sample->value;
  return rise.length > 3 && n_rises * 4 >= (rise.length - 1) * 3
         && peak->value - live.samples->value >= TS_MIN_GROWTH
         && top >= 1.25 * (double) sample_at (rise, ts_range_time_at (range, 0.5))->value
         && top >= 1.07 * (double) sample_at (rise, ts_range_time_at (range, 0.8))->value;
}

static gboolean
is_past (const TsSample *sample, TsRange range, double share)
{
  return sample->time >= MAX (ts_range_time_at (range, share), range.start + SHORTEST);
}

/* Thunks are released as they are forced, which can take as long as it took to build them. Working
 * data levels off instead, and that of a short phase is gone early. */
static gboolean
is_released_late (const TsSample *peak, const TsSample *last, TsRange range)
{
  const TsSample *level = peak;

  for (const TsSample *sample = peak + 1; sample <= last; sample++)
    if (sample->value < peak->value / 2)
      return is_past (sample, range, 2.0 / 3);
    else if ((double) sample->value < 0.9 * (double) level->value)
      level = sample;
    else if (sample->time - level->time > ts_range_length (range) / 5)
      return FALSE;
  return level != peak;
}

/* Major collections thin out as the heap grows, so the last of them can come only halfway. The
 * blocks then tell a program that goes on growing from one that has built its data and uses it. */
static gboolean
levels_off (Series blocks, TsRange range)
{
  TsTime time = ts_range_time_at (range, 1 - LEVEL_TIME);
  Series rest = series_from (blocks, time);
  double level;

  if (blocks.length == 0)
    return FALSE;
  level = (double) sample_at (blocks, time)->value;
  return rest.length == 0
         || ((double) find_peak (rest)->value < (1 + LEAST_RISE) * level
             && (double) rest.samples[rest.length - 1].value > level / 2);
}

static double
rate_before (const TsSample *sample)
{
  return ((double) sample->value - (double) sample[-1].value)
         / (double) MAX (sample->time - sample[-1].time, 1);
}

/* If the building ended some time before the @last major collection, that one finds less than the
 * earlier pace would give: here, less than @share of it. */
static gboolean
slows_down (const TsSample *last, double share)
{
  return rate_before (last) < rate_before (last - 1) * share;
}

/* The first major collection after start-up may come very late, and finds the rest of what start-up
 * built. */
static gboolean
follows_start_up (const TsSample *peak, TsRange range)
{
  return !is_past (peak - 1, range, START_UP) && slows_down (peak, 0.25);
}

static TsGrowth
find_build_up (Series live, Series blocks, TsRange range, gboolean is_gc_heavy)
{
  const TsSample *last = &live.samples[live.length - 1];
  const TsSample *peak = find_peak (live);

  if (keeps_growing (live, peak, range) && !follows_start_up (peak, range)
      && (is_past (peak, range, 0.8)
          || (is_past (peak, range, is_gc_heavy ? 0.2 : 0.4)
              && (peak == last ? !slows_down (peak, 2.0 / 3) && !levels_off (blocks, range)
                               : is_released_late (peak, last, range)))))
    return (TsGrowth){ TS_MEMORY_LIVE, *live.samples, *peak };
  return (TsGrowth){ 0 };
}

/* The earliest of @all that lies on the line of @growth, which is where start-up ended. */
static TsSample
trace_back (Series all, const TsGrowth *growth)
{
  double slope = ts_growth_bytes (growth) / (double) (growth->to.time - growth->from.time);
  const TsSample *first = sample_at (all, growth->from.time);

  while (first > all.samples
         && fabs ((double) growth->from.value
                  - slope * (double) (growth->from.time - first[-1].time)
                  - (double) first[-1].value)
                <= ts_growth_bytes (growth) / 4)
    first--;
  return *first;
}

static TsGrowth
find_steady_rise (Series all, TsTime ready, TsTime start, TsMemoryGauge gauge)
{
  Series series = series_from (all, start);
  TsGrowth growth = { gauge, *series.samples, series.samples[series.length - 1] };
  TsRange range = { growth.from.time, growth.to.time };
  double bytes = ts_growth_bytes (&growth);

  if (bytes < MAX (TS_MIN_GROWTH, LEAST_RISE * (double) growth.from.value)
      || ts_range_length (range) < SHORTEST
      || interpolate (series, ts_range_time_at (range, 1 - 0.5 / N_PARTS))
             >= (double) growth.to.value)
    return (TsGrowth){ 0 };
  for (guint part = 0; part < N_PARTS; part++)
    if (interpolate (series, ts_range_time_at (range, (part + 1.0) / N_PARTS))
            - interpolate (series, ts_range_time_at (range, (double) part / N_PARTS))
        < LEAST_PACE * bytes / N_PARTS)
      return (TsGrowth){ 0 };
  growth.from = trace_back (series_from (all, MIN (ready, start)), &growth);
  return growth;
}

/* What a later major collection frees was garbage, so each sample is lowered to the least after it.
 */
static void
remove_garbage (GArray *blocks)
{
  TsSample *samples = (TsSample *) blocks->data;

  for (guint i = blocks->len; i-- > 1;)
    samples[i - 1].value = MIN (samples[i - 1].value, samples[i].value);
}

/* Whether the samples can show a trend in @range. */
static gboolean
covers (Series series, TsRange range, double share)
{
  return series.length >= N_PARTS
         && series.samples[series.length - 1].time - series.samples->time
                >= ts_range_time_at (range, share) - range.start;
}

TsGrowth
ts_growth_find (const TsSnapshot *snapshot, TsRange range, TsTime ready, gboolean is_gc_heavy)
{
  g_autoptr (GArray) live_samples = ts_memory_list_samples (snapshot, TS_MEMORY_LIVE, range);
  g_autoptr (GArray) block_samples = ts_memory_list_samples (snapshot, TS_MEMORY_BLOCKS, range);
  Series live = series_of (live_samples);
  Series blocks = series_of (block_samples);
  TsRange steady = {
    CLAMP (ready, ts_range_time_at (range, START_UP), ts_range_time_at (range, 0.5)), range.end
  };
  TsGrowth growth =
      live.length > 0 ? find_build_up (live, blocks, range, is_gc_heavy) : (TsGrowth){ 0 };

  if (ts_growth_bytes (&growth) > 0)
    return growth;
  if (covers (series_from (live, steady.start), steady, 0.5)
      && is_past (&live.samples[live.length - 1], range, 1 - LEVEL_TIME))
    return find_steady_rise (live, 0, steady.start, TS_MEMORY_LIVE);
  remove_garbage (block_samples);
  return covers (series_from (blocks, steady.start), steady, 0.75)
             ? find_steady_rise (blocks, ready, steady.start, TS_MEMORY_BLOCKS)
             : growth;
}
