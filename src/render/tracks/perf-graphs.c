#include "render/tracks/perf-graphs.h"

#include <glib/gi18n-lib.h>

#include "render/timeline/samples.h"

static guint64
total_before (const TsArray *samples, TsTime time, gsize *known)
{
  *known = ts_array_count_before (samples, time, *known);
  return *known > 0 ? ((const TsSample *) ts_array_at (samples, *known - 1))->value : 0;
}

/* A sample stands for the interval that ends with it, so a column looks that far ahead. */
void
ts_perf_add_sampled_load (const TsFrame *frame, const TsPerfCounter *clock, const TsArray *samples,
                          guint stride, double *values)
{
  TsTime reach = clock->interval > 0 ? MIN (clock->interval, TS_SECOND) : TS_SECOND / 1000;
  gsize n_before = 0;
  gsize n_until = 0;

  for (guint i = 0; i < frame->n_columns; i++, values += stride)
    *values += (double) (total_before (samples, frame->edges[i + 1] + reach, &n_until)
                         - total_before (samples, frame->edges[i], &n_before))
               / (double) (ts_frame_column_length (frame, i) + reach);
}

static TsTime
sample_cpu_use (TsFrame *frame, guint cap, double *values)
{
  const TsPerf *perf = frame->snapshot->perf;
  TsTime before[TS_N_OS_STATES];
  TsTime after[TS_N_OS_STATES];
  gsize known = 0;

  if (!ts_snapshot_has_cpu_use (frame->snapshot))
    return 0;
  ts_os_load_before (perf, frame->edges[0], &known, before);
  for (guint i = 0; i < frame->n_columns; i++)
    {
      double length = (double) ts_frame_column_length (frame, i);

      ts_os_load_before (perf, frame->edges[i + 1], &known, after);
      *values++ = (double) (after[TS_OS_ON_CPU] - before[TS_OS_ON_CPU]) / length;
      *values++ = (double) (after[TS_OS_PREEMPTED] - before[TS_OS_PREEMPTED]) / length;
      memcpy (before, after, sizeof before);
    }
  return perf->span.end + 1;
}

const TsGraph ts_cpu_use_graph = {
  "cpu-use",
  N_ ("CPU use"),
  TS_GRAPH_COUNT,
  2,
  { { "on-cpu", N_ ("On a CPU"), TS_COLOUR_ON_CPU },
    { "preempted", N_ ("Preempted"), TS_COLOUR_PREEMPTED } },
  sample_cpu_use,
};

gboolean
ts_snapshot_has_cpu_use (const TsSnapshot *snapshot)
{
  return snapshot->perf != NULL && snapshot->perf->has_switches;
}

const TsGraph *
ts_counter_graph (const TsPerf *perf, guint counter)
{
  g_autofree char *id = g_strconcat (TS_COUNTER_PREFIX, perf->counters[counter].key, NULL);

  return ts_counter_graph_for_id (id);
}

const TsGraph *
ts_perf_main_graph (const TsPerf *perf)
{
  return perf->has_switches || perf->n_counters == 0 ? &ts_cpu_use_graph
                                                     : ts_counter_graph (perf, 0);
}

static TsGraph *
graph_new (const char *id)
{
  const char *name = id + strlen (TS_COUNTER_PREFIX);
  gboolean is_clock = g_str_has_prefix (name, "cpu-clock") || g_str_has_prefix (name, "task-clock");
  TsGraph graph = { id,
                    name,
                    is_clock ? TS_GRAPH_COUNT : TS_GRAPH_PER_SECOND,
                    1,
                    { { "rate", name, TS_COLOUR_COUNTER } } };

  return g_memdup2 (&graph, sizeof graph);
}

const TsGraph *
ts_counter_graph_for_id (const char *id)
{
  static GMutex lock;
  static GHashTable *graphs;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (!g_str_has_prefix (id, TS_COUNTER_PREFIX) || g_str_equal (id, TS_COUNTER_PREFIX)
      || id[strspn (id, TS_PERF_KEY_CHARACTERS)] != '\0')
    return NULL;
  if (graphs == NULL)
    graphs = g_hash_table_new (NULL, NULL);
  id = g_intern_string (id);
  if (!g_hash_table_contains (graphs, id))
    g_hash_table_insert (graphs, (gpointer) id, graph_new (id));
  return g_hash_table_lookup (graphs, id);
}

TsTime
ts_counter_graph_sample (const TsGraph *graph, const TsFrame *frame, double *values)
{
  const TsPerf *perf = frame->snapshot->perf;

  for (guint i = 0; perf != NULL && i < perf->n_counters; i++)
    {
      const TsPerfCounter *counter = &perf->counters[i];

      if (!g_str_equal (counter->key, graph->id + strlen (TS_COUNTER_PREFIX)))
        continue;
      if (graph->unit == TS_GRAPH_COUNT)
        ts_perf_add_sampled_load (frame, counter, &counter->totals, 1, values);
      else
        ts_samples_add_rates (frame, &counter->totals, TRUE, (guint[]){ 0 }, 1, values);
      return perf->span.end + 1;
    }
  return 0;
}
