#include "profile/time-samples.h"

#include "base/bytes.h"
#include "index/cursor.h"
#include "profile/cost-centres.h"
#include "profile/prof-samples.h"
#include "profile/stack-samples.h"

/* In a sample's payload, after the capability and the tick. */
#define STACK_OFFSET 12

#define SAMPLES_AT_A_TIME 256
#define MEASURED_TICKS 4096

/* The arrays of a series, which are kept a little too long to save two calls for each sample. */
typedef struct
{
  GArray *times;
  GArray *stacks;
  guint n_samples;
} Filling;

static void
resize (const Filling *filling, guint length)
{
  g_array_set_size (filling->times, length);
  g_array_set_size (filling->stacks, length);
}

static void
add_sample (TsSampling *sampling, Filling *filling, guint cap, TsTime time, guint32 stack)
{
  if (G_UNLIKELY (filling->times == NULL))
    {
      const TsSampleSeries *series = ts_sampling_add_cap_series (sampling, cap);

      *filling = (Filling){ series->times, series->stacks };
    }
  if (G_UNLIKELY (filling->n_samples == filling->times->len))
    resize (filling, filling->n_samples + SAMPLES_AT_A_TIME);
  g_array_index (filling->times, TsTime, filling->n_samples) = time;
  g_array_index (filling->stacks, guint32, filling->n_samples++) = stack;
}

static void
add_events (TsSampling *sampling, TsCostCentres *centres, Filling *by_cap, const TsEvent *events,
            guint n_events)
{
  const TsEvent *samples[TS_CURSOR_BATCH];
  TsText ids[TS_CURSOR_BATCH];
  guint32 stacks[TS_CURSOR_BATCH];
  guint n = 0;

  for (guint i = 0; i < n_events; i++)
    if (events[i].kind == TS_EVENT_TIME_SAMPLE)
      {
        samples[n] = &events[i];
        ids[n++] = ts_event_stack_ids (&events[i], STACK_OFFSET);
      }
    else
      sampling->interval = (TsTime) MIN (ts_load_be64 (events[i].payload), TS_LONGEST_INTERVAL);
  if (n > 0)
    ts_cost_centres_push_many (centres, ids, n, stacks);
  for (guint i = 0; i < n; i++)
    {
      guint cap = MIN (ts_load_be32 (samples[i]->payload), TS_MAX_CAPS);

      add_sample (sampling, &by_cap[cap], cap, samples[i]->time, stacks[i]);
    }
}

static int
compare_series (gconstpointer a, gconstpointer b)
{
  return (int) ((const TsSampleSeries *) a)->cap - (int) ((const TsSampleSeries *) b)->cap;
}

/* A log that was joined late lacks the event with the tick's length. Samples are numbered by their
 * tick, so their spacing gives it. */
static TsTime
measure_tick (const TsSnapshot *snapshot)
{
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_TIME_SAMPLE), TS_TIES_IN_FILE_ORDER);
  g_autoptr (GArray) lengths = g_array_new (FALSE, FALSE, sizeof (TsTime));
  TsSample last = { TS_TIME_NONE };

  for (const TsEvent *event;
       lengths->len < MEASURED_TICKS && (event = ts_cursor_next (cursor)) != NULL;)
    {
      TsSample tick = { event->time, ts_load_be64 (event->payload + 4) };

      if (last.time != TS_TIME_NONE && tick.value > last.value)
        g_array_append_vals (
            lengths,
            &(TsTime){ (TsTime) ((guint64) (tick.time - last.time) / (tick.value - last.value)) },
            1);
      if (last.time == TS_TIME_NONE || tick.value != last.value)
        last = tick;
    }
  return ts_estimate_interval (lengths);
}

static TsSampling *
read_cost_centres (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  g_autoptr (TsSampling) sampling = ts_sampling_new (TS_WEIGHT_SAMPLES);
  g_autoptr (TsCostCentres) centres = ts_cost_centres_new (snapshot, sampling->stacks);
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      snapshot, TS_RANGE_ALL, TS_KINDS (TS_EVENT_TIME_SAMPLE, TS_EVENT_TIME_PROFILE_BEGIN),
      TS_TIES_IN_FILE_ORDER);
  g_autofree Filling *by_cap = g_new0 (Filling, TS_MAX_CAPS + 1);
  const TsEvent *events;

  for (guint n; (n = ts_cursor_read (cursor, &events)) > 0;)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      add_events (sampling, centres, by_cap, events, n);
    }
  for (guint cap = 0; cap <= TS_MAX_CAPS; cap++)
    if (by_cap[cap].times != NULL)
      resize (&by_cap[cap], by_cap[cap].n_samples);
  if (!ts_snapshot_has (snapshot, TS_EVENT_TIME_PROFILE_BEGIN))
    sampling->interval = measure_tick (snapshot);
  g_array_sort (sampling->series, compare_series);
  if (ts_snapshot_has_prof_stacks (snapshot))
    {
      sampling->bytes = ts_prof_samples (snapshot, TS_PROF_BYTES, NULL);
      sampling->entries = ts_prof_samples (snapshot, TS_PROF_ENTRIES, NULL);
    }
  return g_steal_pointer (&sampling);
}

gboolean
ts_has_time_samples (const TsSnapshot *snapshot)
{
  return ts_snapshot_has (snapshot, TS_EVENT_TIME_SAMPLE)
         || ts_snapshot_has (snapshot, TS_EVENT_STACK_SAMPLE);
}

gboolean
ts_time_samples_are_stacks (const TsSnapshot *snapshot)
{
  return ts_snapshot_has (snapshot, TS_EVENT_STACK_SAMPLE)
         && !ts_snapshot_has (snapshot, TS_EVENT_TIME_SAMPLE);
}

static gpointer
make (gconstpointer snapshot, GCancellable *cancellable)
{
  return ts_time_samples_are_stacks (snapshot) ? ts_stack_sampling_new (snapshot, cancellable)
                                               : read_cost_centres (snapshot, cancellable);
}

const TsSampling *
ts_time_samples (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  static const TsDerived kind = { make, (GDestroyNotify) ts_sampling_free };

  if (ts_snapshot_has_prof_stacks (snapshot) && !ts_has_time_samples (snapshot))
    return ts_prof_samples (snapshot, TS_PROF_TICKS, cancellable);
  return ts_run_get (snapshot->run, &kind, snapshot, cancellable);
}
