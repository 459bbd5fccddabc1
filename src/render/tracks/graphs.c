#include "render/tracks/graphs.h"

#include <glib/gi18n-lib.h>

#include "analysis/threads/gc-losses.h"
#include "render/timeline/layers.h"
#include "render/timeline/samples.h"
#include "render/tracks/activity-track.h"
#include "render/tracks/graph-track.h"
#include "render/tracks/memory-graph.h"
#include "render/tracks/pause-graph.h"
#include "render/tracks/perf-graphs.h"
#include "render/tracks/profile-track.h"
#include "render/tracks/spark-graphs.h"

static TsTime
sample_activity (TsFrame *frame, guint cap, double *values)
{
  TsLayers layers;
  g_autofree double *times = NULL;

  if (ts_activity_is_sampled (frame->snapshot))
    return ts_profile_sample_activity (frame, values);
  layers = ts_layers_of (&frame->view);
  times = g_new0 (double, (gsize) frame->n_columns *layers.n_layers);
  ts_layers_add (&layers, NULL, frame->edges, frame->n_columns, times);
  for (gsize i = 0; i < frame->n_columns; i++)
    {
      const double *column = &times[i * layers.n_layers];
      double length = (double) ts_frame_column_length (frame, i);

      *values++ = ts_layers_sum_running (&layers, column) / length;
      *values++ = column[layers.n_groups + TS_PART_GC_WORK] / length;
    }
  return frame->snapshot->known_until;
}

enum
{
  SERIES_BLOCKED = TS_THREAD_MVAR, /* the states before it have a series each */
  SERIES_STOPPED,
  N_THREAD_SERIES
};

static const TsCountSeries *
counts_of (const TsFilter *filter, const TsThreadCounts *counts)
{
  return ts_filter_limits_threads (filter) ? &filter->index->counts : &counts->all;
}

static void
make_losses (const TsScope *scope, TsCacheEntry *entries, guint n_entries,
             GCancellable *cancellable)
{
  const TsThreadCounts *counts = ts_thread_counts_get (scope->snapshot, cancellable);
  TsGroupLosses *losses;

  if (counts == NULL)
    return;
  losses = ts_group_losses_new (counts_of (scope->filter, counts), ts_stops_get (scope->snapshot));
  entries->value = losses;
  entries->size = losses->stops->len * sizeof (guint64);
}

/* Asking for the losses is also what has the counts built. */
static const TsGroupLosses *
get_losses (const TsView *view)
{
  static const TsProducer producer = { make_losses, (GDestroyNotify) ts_group_losses_free, TRUE };

  return ts_snapshot_is_settled (ts_view_indexed (view))
             ? ts_track_cache_get (view->cache, &producer, "")
             : NULL;
}

/* The runtime's idle I/O and timer managers are not counted, unless the user has filtered by
 * thread. */
static TsTime
sample_thread_states (TsFrame *frame, guint cap, double *values)
{
  const TsGroupLosses *losses = get_losses (&frame->view);
  const TsThreadCounts *counts = ts_thread_counts_peek (ts_view_indexed (&frame->view));
  g_autofree TsThreadTimes *times = g_new0 (TsThreadTimes, frame->n_columns);

  if (counts == NULL)
    return 0;
  if (!ts_filter_limits_threads (frame->view.scope.filter)
      && counts->idle_managers.starts.length > 0)
    {
      ts_count_series_columns (&counts->idle_managers, frame->edges, frame->n_columns, times);
      for (gsize i = 0; i < frame->n_columns; i++)
        values[i * N_THREAD_SERIES + TS_THREAD_FOREIGN] = -(double) times[i].ns[TS_THREAD_FOREIGN];
    }
  ts_count_series_columns (counts_of (frame->view.scope.filter, counts), frame->edges,
                           frame->n_columns, times);
  if (losses != NULL)
    ts_group_losses_apply (losses, counts_of (frame->view.scope.filter, counts), frame->edges,
                           frame->n_columns, times);
  for (guint i = 0; i < frame->n_columns; i++, values += N_THREAD_SERIES)
    {
#pragma GCC unroll 10
      for (guint state = 0; state <= TS_THREAD_BLOCKED_OTHER; state++)
        values[MIN (state, SERIES_BLOCKED)] += (double) times[i].ns[state];
      values[SERIES_STOPPED] = (double) times[i].ns[TS_THREAD_STOPPED_BY_GC];
      for (guint series = 0; series < N_THREAD_SERIES; series++)
        values[series] /= (double) ts_frame_column_length (frame, i);
    }
  return ts_view_indexed (&frame->view)->known_until;
}

static TsTime
sample_allocation (TsFrame *frame, guint cap, double *values)
{
  for (guint i = 0; i < frame->snapshot->n_caps; i++)
    if (ts_graph_takes_lane (frame, cap, &frame->snapshot->lanes[i]))
      ts_samples_add_rates (frame, &frame->snapshot->lanes[i].allocated,
                            frame->snapshot->lanes[i].counts_from_zero, (guint[]){ 0 }, 1, values);
  return ts_graph_known_until (frame->snapshot, cap);
}

static const TsArray *
get_allocation_samples (const TsView *view, const TsLane *lane, guint series)
{
  return ts_filter_has_cap (view->scope.filter, lane->cap) ? &lane->allocated : NULL;
}

const TsGraph ts_activity_graph = {
  "activity",
  N_ ("Activity"),
  TS_GRAPH_COUNT,
  2,
  { { "running", N_ ("Running"), TS_COLOUR_RUNNING }, { "gc", N_ ("GC work"), TS_COLOUR_GC_WORK } },
  sample_activity,
  .is_up_to_caps = TRUE,
};

static const TsGraph thread_states = {
  "threads",
  N_ ("Threads"),
  TS_GRAPH_COUNT,
  N_THREAD_SERIES,
  { { "running", N_ ("Running"), TS_COLOUR_RUNNING },
    { "runnable", N_ ("Runnable"), TS_COLOUR_RUNNABLE },
    { "foreign", N_ ("In a foreign call"), TS_COLOUR_FOREIGN },
    { "blocked", N_ ("Blocked"), TS_COLOUR_BLOCKED },
    { "gc", N_ ("Stopped by GC"), TS_COLOUR_GC_WAIT } },
  sample_thread_states,
};

static const TsGraph allocation = {
  "allocation",
  N_ ("Allocation"),
  TS_GRAPH_BYTES_PER_SECOND,
  1,
  { { "rate", N_ ("Allocation rate"), TS_COLOUR_ALLOCATION } },
  sample_allocation,
  .get_samples = get_allocation_samples,
};

static gboolean
has_activity (const TsSnapshot *snapshot)
{
  return ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD) || ts_activity_is_sampled (snapshot);
}

static gboolean
has_old_memory (const TsSnapshot *snapshot)
{
  return ts_snapshot_has (snapshot, TS_EVENT_HEAP_SIZE)
         && !ts_snapshot_has (snapshot, TS_EVENT_MEMORY_RETURN);
}

/* Few are shown at first, so that the capabilities stand out. */
const TsGraphSpec ts_graph_specs[] = {
  { &ts_activity_graph, TS_PLACE_ACTIVITY, .is_recorded = has_activity },
  { &ts_cpu_use_graph, TS_PLACE_CPU_USE, .is_recorded = ts_snapshot_has_cpu_use },
  { &thread_states, TS_PLACE_THREAD_STATES, TS_EVENT_RUN_THREAD, .is_hidden = TRUE },
  { &ts_pause_graph, TS_PLACE_PAUSES, TS_EVENT_GC_STATS, .is_hidden = TRUE },
  { &ts_memory_graph, TS_PLACE_HEAP, TS_EVENT_MEMORY_RETURN },
  { &ts_old_memory_graph, TS_PLACE_HEAP, .is_recorded = has_old_memory },
  { &allocation, TS_PLACE_ALLOCATION, TS_EVENT_HEAP_ALLOCATED, N_ ("Allocation %u"),
    N_ ("Allocation by HEC"), .is_hidden = TRUE },
  { &ts_spark_creation_graph, TS_PLACE_SPARK_CREATION, TS_EVENT_SPARK_COUNTERS,
    N_ ("Spark creation %u"), N_ ("Spark creation by HEC"), .is_hidden = TRUE },
  { &ts_spark_conversion_graph, TS_PLACE_SPARK_CONVERSION, TS_EVENT_SPARK_COUNTERS,
    N_ ("Spark conversion %u"), N_ ("Spark conversion by HEC"), .is_hidden = TRUE },
  { &ts_spark_pool_graph, TS_PLACE_SPARK_POOL, TS_EVENT_SPARK_COUNTERS, N_ ("Spark pool %u"),
    N_ ("Spark pool by HEC") },
  { NULL },
};

GArray *
ts_graphs_list (const TsSnapshot *snapshot)
{
  GArray *specs = g_array_new (TRUE, FALSE, sizeof (TsGraphSpec));
  const TsPerf *perf = snapshot->perf;

  for (const TsGraphSpec *spec = ts_graph_specs; spec->graph != NULL; spec++)
    if (spec->is_recorded != NULL ? spec->is_recorded (snapshot)
                                  : ts_snapshot_has (snapshot, spec->needs))
      g_array_append_vals (specs, spec, 1);
  for (guint i = 0; perf != NULL && i < perf->n_counters; i++)
    {
      /* Some counters start hidden: a clock would repeat the graph of CPU use, and a part of a
       * summed counter would repeat the sum. */
      TsGraphSpec spec = { ts_counter_graph (perf, i), TS_PLACE_COUNTERS,
                           .is_hidden = (perf->counters[i].is_time && perf->has_switches)
                                        || perf->counters[i].is_part
                                        || perf->counters[i].totals.length == 0 };

      g_array_append_val (specs, spec);
    }
  return specs;
}

/* A log that has every spark shows them in a track of their own instead. */
static gboolean
is_shown_at_first (const TsGraphSpec *spec, const TsSnapshot *snapshot)
{
  return !spec->is_hidden
         && (spec->needs != TS_EVENT_SPARK_COUNTERS
             || (ts_snapshot_has_sparks (snapshot) && ts_graph_is_sampled (spec->graph, snapshot)));
}

void
ts_graphs_register (TsTrackList *list, const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  g_autoptr (GArray) specs = ts_graphs_list (snapshot);

  for (const TsGraphSpec *spec = (TsGraphSpec *) specs->data; spec->graph != NULL; spec++)
    {
      const TsGraph *graph = spec->graph;
      const TsTrackClass *class =
          ts_graph_is_sampled (graph, snapshot) ? &ts_sampled_graph_track : &ts_graph_track;
      gboolean is_shown = is_shown_at_first (spec, snapshot);
      TsTrack *total =
          ts_track_list_register (list, (TsTrackSpec){ class, graph->id, graph->title, NULL,
                                                       spec->place, TS_NO_CAP, is_shown });

      total->data = (gpointer) graph;
      /* The class may change as more of the log arrives. */
      total->class = graph == &ts_activity_graph && !ts_activity_is_sampled (snapshot)
                         ? &ts_activity_track
                         : class;
      for (guint k = 0; spec->cap_title != NULL && k < snapshot->n_caps; k++)
        {
          TsTrack *own = ts_track_list_register (
              list, (TsTrackSpec){ class, graph->id, spec->cap_title, spec->cap_group, spec->place,
                                   snapshot->lanes[k].cap });

          own->class = class;
          own->data = (gpointer) graph;
        }
    }
}
