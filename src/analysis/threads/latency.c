#include "analysis/threads/latency.h"

#include <glib/gi18n-lib.h>

#include "analysis/table/spec.h"
#include "analysis/threads/thread-account.h"
#include "base/longest.h"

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
  TsInstance instance;
  guint16 cap;
} Wait;

typedef struct
{
  const TsScope *scope;
  const TsThreads *threads;
  TsThreadAccount account;
  TsTime *waiting_since; /* by number, and one more than the time; 0 while it is not timed */
  gsize n_timed;
  /* For ts_latency_visit (). */
  TsLatencyFunc visit;
  gpointer data;
  TsTime *waited_before; /* by number: the part of its wait before the range */
  GArray *open;
  /* For ts_latency_new (). */
  Bucket *buckets;
  TsHistogram *histogram;
  TsLongest *worst; /* Wait */
} Timing;

static guint
bucket_of (TsTime duration)
{
  guint shift = 63 - FINE_BITS - __builtin_clzll ((guint64) duration | 1U << FINE_BITS);

  return (shift << FINE_BITS) + (guint) (duration >> shift);
}

static TsTime
percentile (const Timing *timing, gint64 percent)
{
  gint64 rank = (timing->histogram->all.count * percent + 99) / 100;
  const Bucket *bucket = timing->buckets;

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
add_wait (Timing *timing, TsRange range, TsTime duration, const TsEvent *run)
{
  Wait wait = { { duration, range, run->thread }, run->cap };
  Bucket *bucket = &timing->buckets[bucket_of (duration)];

  bucket->count++;
  bucket->longest = MAX (bucket->longest, duration);
  ts_histogram_add (timing->histogram, wait.instance);
  ts_longest_offer (timing->worst, &wait, duration);
}

/* @event ends a wait that began at @since, or else ends the replay. */
static void
end_wait (Timing *timing, TsTime since, const TsEvent *event, const TsTransition *transition)
{
  TsRange range = { since, event->time };
  TsTime duration = ts_range_length (range)
                    - ts_thread_account_gc (&timing->account, TS_THREAD_RUNNABLE, event->cap, range,
                                            TS_TIME_NONE);

  if (timing->visit == NULL)
    {
      if (transition->to == TS_THREAD_RUNNING && ts_filter_passes (timing->scope->filter, event))
        add_wait (timing, range, duration, event);
      return;
    }
  duration += timing->waited_before[transition->number];
  timing->waited_before[transition->number] = 0;
  /* Events that came late may show that a wait which was carried over had ended. */
  if (transition->from != TS_THREAD_RUNNABLE)
    return;
  if (transition->to == TS_THREAD_RUNNING)
    timing->visit (duration, timing->data);
  else if (transition->to == TS_THREAD_UNSEEN)
    g_array_append_vals (timing->open, &(TsOpenWait){ event->thread, duration }, 1);
}

/* Goes past the range until the waits that began in it have ended. */
static gboolean
add_batch (const TsTransitions *batch, gpointer data)
{
  Timing *timing = data;
  const TsScope *scope = timing->scope;

  for (guint i = 0; batch->type != TS_BATCH_START && i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      const TsEvent *event = &batch->events[i];
      TsTime *since = &timing->waiting_since[transition->number];

      if (transition->from == transition->to)
        continue;
      if (*since != 0)
        {
          end_wait (timing, *since - 1, event, transition);
          *since = 0;
          timing->n_timed--;
        }
      else if (transition->to == TS_THREAD_RUNNABLE && event->time < scope->range.end)
        {
          *since = event->time + 1;
          timing->n_timed++;
        }
    }
  return batch->events[batch->length - 1].time < scope->range.end || timing->n_timed > 0;
}

static const TsColumnSpec columns[] = {
  { "start_ns", N_ ("Runnable at"), TS_UNIT_TIME, N_ ("When the thread became runnable") },
  { "latency_ns", N_ ("Latency"), TS_UNIT_DURATION,
    N_ ("How long it waited, less the time that GC took") },
  { "gc_ns", N_ ("Plus GC"), TS_UNIT_DURATION,
    N_ ("The pauses within the wait, and the waits for them to start") },
  { "cap", N_ ("HEC"), TS_UNIT_ID, N_ ("The capability on which it then ran") },
  { "thread", N_ ("Thread"), TS_UNIT_ID, N_ ("The thread’s number") },
  { "label", N_ ("Label"), TS_UNIT_TEXT, N_ ("The thread’s label") },
};

static TsTable *
tabulate_worst (const Timing *timing)
{
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));
  const GArray *worst = ts_longest_sort (timing->worst);

  for (guint i = 0; i < worst->len; i++)
    {
      const Wait *wait = &g_array_index (worst, Wait, i);
      TsInstance each = wait->instance;
      const TsThread *thread = ts_threads_find (timing->threads, each.thread);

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
summarise (const Timing *timing)
{
  const TsBin *all = &timing->histogram->all;

  if (all->count == 0)
    return ts_distribution_of (NULL, 0);
  return (TsDistribution){ all->count,
                           all->total,
                           all->total / all->count,
                           percentile (timing, 50),
                           percentile (timing, 90),
                           percentile (timing, 99),
                           all->longest.duration };
}

TsLatency *
ts_latency_new (const TsScope *scope, GCancellable *cancellable)
{
  const TsThreads *threads = ts_threads_get (scope->snapshot, cancellable);
  g_autoptr (TsLatency) latency = g_new0 (TsLatency, 1);
  g_autofree TsTime *since = g_new0 (TsTime, threads != NULL ? threads->table.length + 1 : 0);
  g_auto (TsLongest) worst = ts_longest_new (sizeof (Wait), TS_LATENCY_WORST, duration_of);
  g_autofree Bucket *buckets = g_new0 (Bucket, N_BUCKETS);
  Timing timing = { .scope = scope,
                    .threads = threads,
                    .account = { ts_stops_get (scope->snapshot) },
                    .waiting_since = since,
                    .buckets = buckets,
                    .histogram = &latency->histogram,
                    .worst = &worst };

  if (threads == NULL
      || !ts_replay (scope->snapshot, (TsRange){ scope->range.start, TS_TIME_MAX },
                     &(TsConsumer){ add_batch, &timing }, 1, cancellable))
    return NULL;
  latency->distribution = summarise (&timing);
  latency->worst = tabulate_worst (&timing);
  return g_steal_pointer (&latency);
}

GArray *
ts_latency_visit (const TsSnapshot *snapshot, TsRange range, const GArray *open,
                  TsLatencyFunc visit, gpointer data, GCancellable *cancellable)
{
  const TsThreads *threads = ts_threads_get (snapshot, cancellable);
  gsize n_numbers = threads != NULL ? threads->table.length + 1 : 0;
  g_autofree TsTime *since = g_new0 (TsTime, n_numbers);
  g_autofree TsTime *waited_before = g_new0 (TsTime, n_numbers);
  g_autoptr (GArray) still_open = g_array_new (FALSE, FALSE, sizeof (TsOpenWait));
  TsScope scope = { snapshot, ts_snapshot_narrow (snapshot, range) };
  Timing timing = { .scope = &scope,
                    .account = { ts_stops_get (snapshot) },
                    .waiting_since = since,
                    .visit = visit,
                    .data = data,
                    .waited_before = waited_before,
                    .open = still_open };

  if (threads == NULL)
    return NULL;
  for (guint i = 0; i < open->len; i++)
    {
      TsOpenWait wait = g_array_index (open, TsOpenWait, i);
      guint32 number = ts_id_map_lookup (threads->numbers, wait.thread);

      if (number == 0)
        continue;
      since[number] = scope.range.start + 1;
      waited_before[number] = wait.waited;
      timing.n_timed++;
    }
  return ts_replay (snapshot, (TsRange){ scope.range.start, range.end },
                    &(TsConsumer){ add_batch, &timing }, 1, cancellable)
             ? g_steal_pointer (&still_open)
             : NULL;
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
