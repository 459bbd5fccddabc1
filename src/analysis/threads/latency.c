#include "analysis/threads/latency.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/stops.h"
#include "analysis/table/spec.h"
#include "analysis/threads/thread-status.h"
#include "base/longest.h"
#include "index/look-ahead.h"
#include "index/thread-position.h"

/* Each power of two is cut into 1024 buckets. */
#define FINE_BITS 10
#define N_BUCKETS ((64 - FINE_BITS) << FINE_BITS)

typedef struct
{
  gint64 count;
  TsTime longest;
} Bucket;

typedef struct
{
  TsTime since;
  TsTime stopped_before;
} Timer;

typedef struct
{
  TsInstance instance;
  guint16 cap;
} Wait;

typedef struct
{
  const TsScope *scope;
  TsIdMap *positions;       /* a cache of the thread index's map */
  TsThreadStatus *statuses; /* marked while its wait is timed */
  Timer *timers;
  gsize n_timed;
  TsStopClock stops;
  Bucket *buckets;
  TsHistogram *histogram;
  TsLongest *worst; /* Wait */
} Replay;

static guint
bucket_of (TsTime duration)
{
  guint shift = 63 - FINE_BITS - __builtin_clzll ((guint64) duration | 1U << FINE_BITS);

  return (shift << FINE_BITS) + (guint) (duration >> shift);
}

static TsTime
percentile (const Replay *replay, gint64 percent)
{
  gint64 rank = (replay->histogram->all.count * percent + 99) / 100;
  const Bucket *bucket = replay->buckets;

  for (; rank > bucket->count; bucket++)
    rank -= bucket->count;
  return bucket->longest;
}

static TsTime
duration_of (gconstpointer wait)
{
  return ((const Wait *) wait)->instance.duration;
}

static void
add_wait (Replay *replay, const Timer *timer, const TsEvent *run)
{
  TsTime stopped = ts_stop_clock_read (&replay->stops, run->cap, run->time) - timer->stopped_before;
  TsTime duration = MAX (0, run->time - timer->since - stopped);
  Wait wait = { { duration, { timer->since, run->time }, run->thread }, run->cap };
  Bucket *bucket = &replay->buckets[bucket_of (duration)];

  bucket->count++;
  bucket->longest = MAX (bucket->longest, duration);
  ts_histogram_add (replay->histogram, wait.instance);
  ts_longest_offer (replay->worst, &wait, duration);
}

static inline void
follow (Replay *replay, const TsThreadRules *rules, const TsEvent *event)
{
  guint32 position = ts_thread_position (replay->scope->threads, replay->positions, event->thread);
  TsThreadStatus *status = &replay->statuses[position];
  Timer *timer = &replay->timers[position];
  TsThreadState before = status->state;

  status->state = ts_thread_state_after (rules, before, event);
  if (status->state == before)
    return;
  if (status->is_marked)
    {
      status->is_marked = FALSE;
      replay->n_timed--;
      if (status->state == TS_THREAD_RUNNING && ts_filter_passes (replay->scope->filter, event))
        add_wait (replay, timer, event);
    }
  else if (status->state == TS_THREAD_RUNNABLE
           && ts_range_contains (replay->scope->range, event->time))
    {
      status->is_marked = TRUE;
      timer->since = event->time;
      timer->stopped_before = ts_stop_clock_read (&replay->stops, event->cap, event->time);
      replay->n_timed++;
    }
}

static inline void
prefetch (const Replay *replay, guint32 number)
{
  if (number > 0)
    {
      ts_prefetch (&replay->statuses[number - 1]);
      ts_prefetch (&replay->timers[number - 1]);
    }
}

/* Goes past the range until the waits that began in it have ended. */
static gboolean
replay_stretch (const TsEventBatch *stretch, gpointer data)
{
  const TsThreadRules *rules = ts_thread_rules ();
  const TsEvent *end = stretch->events + stretch->n_events;
  const gboolean looks_ahead = ts_stretch_is_scattered (stretch);
  Replay *replay = data;

  for (const TsEvent *event = stretch->events; event < end; event++)
    {
      if (looks_ahead)
        prefetch (replay, ts_look_ahead (replay->positions, event, end));
      follow (replay, rules, event);
    }
  return end[-1].time < replay->scope->range.end || replay->n_timed > 0;
}

static const TsColumnSpec columns[] = {
  { "start_ns", N_ ("Runnable at"), TS_UNIT_TIME, N_ ("When the thread became runnable") },
  { "latency_ns", N_ ("Latency"), TS_UNIT_DURATION, N_ ("How long it waited, less GC pauses") },
  { "gc_ns", N_ ("Plus GC"), TS_UNIT_DURATION, N_ ("The pauses within the wait") },
  { "cap", N_ ("HEC"), TS_UNIT_ID, N_ ("The capability on which it then ran") },
  { "thread", N_ ("Thread"), TS_UNIT_ID, N_ ("The thread’s number") },
  { "label", N_ ("Label"), TS_UNIT_TEXT, N_ ("The thread’s label") },
};

static TsTable *
tabulate_worst (const Replay *replay)
{
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));
  const GArray *worst = ts_longest_sort (replay->worst);

  for (guint i = 0; i < worst->len; i++)
    {
      const Wait *wait = &g_array_index (worst, Wait, i);
      TsInstance each = wait->instance;
      const TsThread *thread = ts_threads_find (replay->scope->threads, each.thread);

      ts_table_add_row (table, (TsCell[]){ { each.range.start },
                                           { each.duration },
                                           { ts_range_length (each.range) - each.duration },
                                           { wait->cap != TS_NO_CAP ? wait->cap : TS_NULL },
                                           { each.thread },
                                           ts_cell_text (thread != NULL ? ts_thread_label (thread)
                                                                        : (TsText){ NULL, 0 }) });
    }
  return table;
}

static TsDistribution
summarise (const Replay *replay)
{
  const TsBin *all = &replay->histogram->all;

  if (all->count == 0)
    return ts_distribution_of (NULL, 0);
  return (TsDistribution){ all->count,
                           all->total,
                           all->total / all->count,
                           percentile (replay, 50),
                           percentile (replay, 90),
                           percentile (replay, 99),
                           all->longest.duration };
}

TsLatency *
ts_latency_new (const TsScope *scope, GCancellable *cancellable)
{
  g_autoptr (TsLatency) latency = g_new0 (TsLatency, 1);
  TsThreadCheckpoint checkpoint = ts_threads_checkpoint (scope->threads, scope->range.start);
  g_autoptr (TsIdMap) positions = ts_id_map_new ();
  g_autofree TsThreadStatus *statuses = ts_thread_statuses_new (scope->threads, &checkpoint);
  g_autofree Timer *timers = g_new0 (Timer, scope->threads->table.length + 1);
  g_auto (TsLongest) worst = ts_longest_new (sizeof (Wait), TS_LATENCY_WORST, duration_of);
  g_auto (TsStopClock) stops =
      ts_stop_clock_new (scope->snapshot, (TsRange){ scope->range.start, TS_TIME_MAX }, FALSE);
  g_autofree Bucket *buckets = g_new0 (Bucket, N_BUCKETS);
  Replay replay = { .scope = scope,
                    .positions = positions,
                    .timers = timers,
                    .statuses = statuses,
                    .stops = stops,
                    .buckets = buckets,
                    .histogram = &latency->histogram,
                    .worst = &worst };

  ts_sweep (&(TsSweep){ scope->threads->snapshot,
                        { checkpoint.time, TS_TIME_MAX },
                        TS_THREAD_KINDS,
                        TS_TIES_RUN_LAST,
                        replay_stretch,
                        &replay,
                        cancellable });
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;
  latency->distribution = summarise (&replay);
  latency->worst = tabulate_worst (&replay);
  return g_steal_pointer (&latency);
}

void
ts_latency_free (TsLatency *latency)
{
  g_clear_pointer (&latency->worst, ts_table_unref);
  g_free (latency);
}

TS_TABLE_BUILDER (build_worst)
{
  g_autoptr (TsLatency) latency = ts_latency_new (scope, cancellable);

  return latency != NULL ? ts_table_ref (latency->worst) : NULL;
}

const TsTableSpec ts_latency_table = {
  .name = "latency",
  .summary = N_ ("The 1,000 longest waits from runnable to running"),
  TS_COLUMNS (columns),
  .needs = TS_NEEDS_SCHEDULER_EVENTS,
  .command = "gc --latency",
  .build = build_worst,
};

TS_TABLE_BUILDER (build_percentiles)
{
  g_autoptr (TsLatency) latency = ts_latency_new (scope, cancellable);
  TsTable *table = ts_table_new (ts_distribution_columns, G_N_ELEMENTS (ts_distribution_columns));

  if (latency != NULL && ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, scope->snapshot))
    ts_distribution_add_row (table, "latency", latency->distribution);
  return table;
}

const TsTableSpec ts_latency_percentiles_table = {
  .name = "latency-percentiles",
  .summary = N_ ("Percentiles of all waits from runnable to running"),
  TS_COLUMNS (ts_distribution_columns),
  .needs = TS_NEEDS_SCHEDULER_EVENTS,
  .command = "gc --latency --percentiles",
  .build = build_percentiles,
};
