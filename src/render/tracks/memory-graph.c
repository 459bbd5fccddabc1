#include "render/tracks/memory-graph.h"

#include <glib/gi18n-lib.h>

#include "analysis/run/counters.h"
#include "base/order.h"
#include "index/threads.h"
#include "render/timeline/samples.h"

/* The few threads that every program has stay at the foot of the plot. */
#define FEW_THREADS 100

typedef struct
{
  TsArena *arena;
  TsGauge alive;
} LiveThreads;

static void
live_threads_free (gpointer data)
{
  ts_arena_unref (((LiveThreads *) data)->arena);
  g_free (data);
}

/* Threads are counted whenever memory is measured, so the count costs no more than that does. */
static void
count_live_threads (const TsScope *scope, TsCacheEntry *entries, guint n_entries,
                    GCancellable *cancellable)
{
  const TsThreads *threads = ts_threads_get (scope->snapshot, cancellable);
  g_autoptr (GArray) times = NULL;
  g_autofree gint64 *changes = NULL;
  LiveThreads *self;
  gint64 count = 0;

  if (threads == NULL)
    return;
  times = ts_memory_list_samples (scope->snapshot, TS_MEMORY_HELD, TS_RANGE_ALL);
  changes = g_new0 (gint64, times->len + 1);
  for (guint32 number = 1; number <= threads->table.length; number++)
    {
      const TsThread *thread = ts_threads_at (threads, number);

      changes[ts_count_earlier (times->data, times->len, sizeof (TsSample), thread->first_time)]++;
      changes[thread->state == TS_THREAD_FINISHED
                  ? ts_count_earlier (times->data, times->len, sizeof (TsSample), thread->last_time)
                  : times->len]--;
    }
  self = g_memdup2 (&(LiveThreads){ ts_arena_new (), ts_gauge_empty () }, sizeof (LiveThreads));
  for (guint i = 0; i < times->len; i++)
    {
      count += changes[i];
      ts_gauge_append (
          &self->alive, self->arena,
          (TsSample){ g_array_index (times, TsSample, i).time, (guint64) MAX (count, 0) });
    }
  entries->value = self;
  entries->size = times->len * sizeof (TsSample);
}

/* Asking before the threads are known would start a replay that nothing else shares. */
static const TsGauge *
get_live_threads (const TsView *view)
{
  static const TsProducer producer = { count_live_threads, live_threads_free };
  const TsSnapshot *snapshot = ts_view_indexed (view);
  const LiveThreads *self =
      ts_threads_peek (snapshot) != NULL && ts_snapshot_has (snapshot, TS_EVENT_STOP_THREAD)
          ? ts_track_cache_get (view->cache, &producer, "")
          : NULL;

  return self != NULL ? &self->alive : NULL;
}

static TsTime
sample_live_threads (TsFrame *frame, guint cap, double *values)
{
  const TsGauge *alive = get_live_threads (&frame->view);

  if (alive != NULL)
    ts_samples_add_levels (frame, &alive, 1, 1, values);
  return frame->snapshot->known_until;
}

static const TsArray *
get_thread_samples (const TsView *view, const TsLane *lane, guint series)
{
  const TsGauge *alive = lane == view->scope.snapshot->lanes ? get_live_threads (view) : NULL;

  return alive != NULL ? &alive->samples : NULL;
}

static const TsGraph live_threads = {
  "live-threads",
  N_ ("Live threads"),
  TS_GRAPH_COUNT,
  1,
  { { "alive", N_ ("Live threads"), TS_COLOUR_RUNNING } },
  sample_live_threads,
  .get_samples = get_thread_samples,
  .least_ceiling = FEW_THREADS,
  .first_dashes = TS_MEMORY_RETURNED,
};

/* The series are the lanes' first @n_series gauges. */
static TsTime
sample_gauges (TsFrame *frame, guint n_series, double *values)
{
  guint n_lanes = ts_snapshot_n_lanes (frame->snapshot);
  g_autofree const TsGauge **gauges = g_new (const TsGauge *, n_lanes);

  for (guint series = 0; series < n_series; series++)
    {
      for (guint i = 0; i < n_lanes; i++)
        gauges[i] = &frame->snapshot->lanes[i].memory[series];
      ts_samples_add_levels (frame, gauges, n_lanes, n_series, values + series);
    }
  return frame->snapshot->known_until;
}

static TsTime
sample_memory (TsFrame *frame, guint cap, double *values)
{
  return sample_gauges (frame, ts_memory_graph.n_series, values);
}

static TsTime
sample_old_memory (TsFrame *frame, guint cap, double *values)
{
  return sample_gauges (frame, ts_old_memory_graph.n_series, values);
}

static const TsArray *
get_memory_samples (const TsView *view, const TsLane *lane, guint series)
{
  return &lane->memory[series].samples;
}

#define MEMORY_GRAPH(n_series, sample)                                                             \
  {                                                                                                \
    "heap", N_ ("Memory"), TS_GRAPH_BYTES, n_series,                                               \
        { { "live", N_ ("Live data"), TS_COLOUR_HEAP_LIVE },                                       \
          { "size", N_ ("Heap size"), TS_COLOUR_HEAP_SIZE },                                       \
          { "blocks", N_ ("In blocks"), TS_COLOUR_HEAP_BLOCKS },                                   \
          { "returned", N_ ("Returned"), TS_COLOUR_HEAP_RETURNED, TRUE } },                        \
        sample, .get_samples = get_memory_samples, .companion = &live_threads                      \
  }

const TsGraph ts_memory_graph = MEMORY_GRAPH (TS_N_MEMORY_GAUGES, sample_memory);
const TsGraph ts_old_memory_graph = MEMORY_GRAPH (TS_MEMORY_RETURNED, sample_old_memory);
