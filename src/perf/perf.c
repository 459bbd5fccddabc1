#include "perf/perf.h"

#include "base/order.h"

void
ts_os_times_before (const TsArray *changes, TsTime time, gsize *known, TsTime times[TS_N_OS_STATES])
{
  static const TsOsChange none;
  const TsOsChange *last;

  *known = ts_array_count_before (changes, time, *known);
  last = *known > 0 ? ts_array_at (changes, *known - 1) : &none;
  memcpy (times, last->before, sizeof last->before);
  times[last->state] += time - last->time;
}

void
ts_os_load_before (const TsPerf *perf, TsTime time, gsize *known, TsTime times[TS_N_OS_STATES])
{
  static const TsOsLoad none;
  const TsOsLoad *last;

  *known = ts_array_count_before (&perf->on_cpu, time, *known);
  last = *known > 0 ? ts_array_at (&perf->on_cpu, *known - 1) : &none;
  for (guint state = 0; state < TS_N_OS_STATES; state++)
    times[state] =
        (TsTime) (last->before[state] + (guint64) (time - last->time) * last->n_threads[state]);
}

int
ts_perf_series_compare (gconstpointer first, gconstpointer second)
{
  const TsPerfSeries *a = first, *b = second;

  return a->thread != b->thread ? TS_COMPARE (a->thread, b->thread)
                                : TS_COMPARE (a->counter, b->counter);
}

const TsArray *
ts_perf_samples (const TsPerf *perf, const TsOsThread *thread, guint counter)
{
  static const TsArray none = { .stride = sizeof (TsPerfSample) };
  TsPerfSeries key = { .thread = (guint32) (thread - perf->threads), .counter = counter };
  const TsPerfSeries *found = perf->n_series > 0 ? bsearch (&key, perf->series, perf->n_series,
                                                            sizeof key, ts_perf_series_compare)
                                                 : NULL;

  return found != NULL ? &found->samples : &none;
}

const TsOsThread *
ts_perf_find_thread (const TsPerf *perf, guint32 tid)
{
  for (guint i = 0; i < perf->n_threads; i++)
    if (perf->threads[i].tid == tid)
      return &perf->threads[i];
  return NULL;
}
