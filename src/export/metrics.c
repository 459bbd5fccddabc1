/* Names and help are for machines, and are not translated. */
#include "export/metrics.h"

#include "analysis/counters.h"
#include "analysis/gc-stats.h"

#define MAX_GENERATIONS 16

static const TsTime pause_bounds[] = { 100 * TS_US, 300 * TS_US,  TS_MS,       3 * TS_MS,
                                       10 * TS_MS,  30 * TS_MS,   100 * TS_MS, 300 * TS_MS,
                                       TS_SECOND,   3 * TS_SECOND };

typedef struct
{
  gboolean exists;
  TsTime pauses_until; /* what is earlier than these two has been counted */
  TsTime states_until;
  TsTime running;
  TsTime collecting;
  TsTime idle;
} CapTotals;

struct TsMetrics
{
  CapTotals caps[TS_MAX_CAPS];
  gboolean has_runs;
  gboolean has_gc;
  guint n_generations;
  guint64 collections[MAX_GENERATIONS];
  guint64 pauses_within[G_N_ELEMENTS (pause_bounds)];
  guint64 n_pauses;
  TsTime paused;
  guint64 copied;
  gint64 allocated;
  TsSparkCounts sparks;
  gboolean has_sparks;
  TsSample heap_size; /* the latest; its time is TS_TIME_NONE if there is none */
  TsSample heap_live;
  TsTime newest;
};

TsMetrics *
ts_metrics_new (void)
{
  TsMetrics *metrics = g_new0 (TsMetrics, 1);

  metrics->allocated = TS_NULL;
  metrics->heap_size.time = metrics->heap_live.time = TS_TIME_NONE;
  return metrics;
}

void
ts_metrics_free (TsMetrics *metrics)
{
  g_free (metrics);
}

static void
count_pause (TsMetrics *metrics, const TsPause *pause)
{
  TsTime length = ts_range_length (pause->range);

  metrics->n_pauses++;
  metrics->paused = MIN (metrics->paused + length, TS_TIME_MAX);
  for (gsize i = 0; i < G_N_ELEMENTS (pause_bounds); i++)
    metrics->pauses_within[i] += length <= pause_bounds[i];
  if (!pause->has_stats || pause->generation >= MAX_GENERATIONS)
    return;
  metrics->copied += pause->copied;
  metrics->collections[pause->generation]++;
  metrics->n_generations = MAX (metrics->n_generations, pause->generation + 1U);
}

static void
take_latest (TsSample *latest, const TsGauge *gauge)
{
  const TsArray *samples = &gauge->samples;

  if (samples->length > 0 && ts_array_time_at (samples, samples->length - 1) >= latest->time)
    *latest = *(const TsSample *) ts_array_at (samples, samples->length - 1);
}

static void
update_cap (TsMetrics *metrics, const TsSnapshot *snapshot, const TsLane *lane)
{
  CapTotals *cap = &metrics->caps[lane->cap];
  TsRange known = { snapshot->span.start,
                    CLAMP (lane->states.known_until, snapshot->span.start, snapshot->span.end) };
  TsRange fresh = ts_range_clamp ((TsRange){ cap->states_until, TS_TIME_MAX }, known);
  TsCapTimes times = ts_state_series_sum (&lane->states, fresh);

  cap->exists = TRUE;
  cap->states_until = MAX (cap->states_until, fresh.end);
  cap->running += times.ns[TS_CAP_RUNNING];
  cap->collecting += ts_cap_times_gc (&times);
  cap->idle += times.ns[TS_CAP_IDLE];
  for (gsize i = ts_array_count_before (&lane->pauses, cap->pauses_until, 0);
       i < lane->pauses.length; i++)
    {
      const TsPause *pause = ts_array_at (&lane->pauses, i);

      if (ts_snapshot_is_collection (snapshot, pause))
        count_pause (metrics, pause);
      cap->pauses_until = pause->range.start + 1;
    }
  take_latest (&metrics->heap_size, &lane->heap_size);
  take_latest (&metrics->heap_live, &lane->heap_live);
}

void
ts_metrics_update (TsMetrics *metrics, const TsSnapshot *snapshot)
{
  TsScope whole = { snapshot, NULL, TS_RANGE_ALL };
  gint64 allocated = ts_count_allocated (&whole);

  for (guint i = 0; i < snapshot->n_caps; i++)
    update_cap (metrics, snapshot, &snapshot->lanes[i]);
  metrics->has_runs |= ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD);
  metrics->has_gc |= ts_gc_was_recorded (snapshot);
  metrics->allocated = MAX (metrics->allocated, allocated);
  metrics->newest = snapshot->span.end;
  if (ts_snapshot_has (snapshot, TS_EVENT_SPARK_COUNTERS))
    {
      metrics->has_sparks = TRUE;
      metrics->sparks = ts_count_sparks (&whole);
    }
}

static double
seconds (TsTime time)
{
  return (double) time / TS_SECOND;
}

static void
append_family (GString *out, const char *name, const char *type, const char *help)
{
  g_string_append_printf (out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

/* Ends the line of a sample. */
static void
append_value (GString *out, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (out, " %s\n", g_ascii_formatd (text, sizeof text, "%.15g", value));
}

void
ts_metric_append (GString *out, const char *name, const char *type, const char *help, double value)
{
  append_family (out, name, type, help);
  append_value (g_string_append (out, name), value);
}

static void
append_cap_state (GString *out, guint cap, const char *state, TsTime time)
{
  g_string_append_printf (out, "ghc_capability_seconds_total{capability=\"%u\",state=\"%s\"}", cap,
                          state);
  append_value (out, seconds (time));
}

static void
append_caps (const TsMetrics *metrics, GString *out)
{
  append_family (out, "ghc_capability_seconds_total", "counter",
                 "Time that each capability spent in each state.");
  for (guint i = 0; i < TS_MAX_CAPS; i++)
    if (metrics->caps[i].exists)
      {
        append_cap_state (out, i, "running", metrics->caps[i].running);
        append_cap_state (out, i, "gc", metrics->caps[i].collecting);
        append_cap_state (out, i, "idle", metrics->caps[i].idle);
      }
}

static void
append_gc (const TsMetrics *metrics, GString *out)
{
  char bound[G_ASCII_DTOSTR_BUF_SIZE];

  append_family (out, "ghc_gc_pause_seconds", "histogram", "Pauses for garbage collection.");
  for (gsize i = 0; i < G_N_ELEMENTS (pause_bounds); i++)
    {
      g_string_append_printf (
          out, "ghc_gc_pause_seconds_bucket{le=\"%s\"}",
          g_ascii_formatd (bound, sizeof bound, "%g", seconds (pause_bounds[i])));
      append_value (out, (double) metrics->pauses_within[i]);
    }
  append_value (g_string_append (out, "ghc_gc_pause_seconds_bucket{le=\"+Inf\"}"),
                (double) metrics->n_pauses);
  append_value (g_string_append (out, "ghc_gc_pause_seconds_sum"), seconds (metrics->paused));
  append_value (g_string_append (out, "ghc_gc_pause_seconds_count"), (double) metrics->n_pauses);
  if (metrics->n_generations == 0)
    return;
  append_family (out, "ghc_gc_collections_total", "counter", "Collections of each generation.");
  for (guint i = 0; i < metrics->n_generations; i++)
    {
      g_string_append_printf (out, "ghc_gc_collections_total{generation=\"%u\"}", i);
      append_value (out, (double) metrics->collections[i]);
    }
  ts_metric_append (out, "ghc_gc_copied_bytes_total", "counter", "Bytes that the collector copied.",
                    (double) metrics->copied);
}

static void
append_sparks (const TsMetrics *metrics, GString *out)
{
  static const char *const counters[TS_SPARKS_POOL] = { "created",   "dud", "overflowed",
                                                        "converted", "gcd", "fizzled" };

  append_family (out, "ghc_sparks_total", "counter", "Sparks, by what happened to them.");
  for (guint i = 0; i < TS_SPARKS_POOL; i++)
    {
      g_string_append_printf (out, "ghc_sparks_total{event=\"%s\"}", counters[i]);
      append_value (out, (double) metrics->sparks.of[i]);
    }
}

void
ts_metrics_append (const TsMetrics *metrics, GString *out)
{
  ts_metric_append (out, "ghc_eventlog_time_seconds", "gauge",
                    "The time of the newest event, since the program started.",
                    seconds (metrics->newest));
  if (metrics->has_runs)
    append_caps (metrics, out);
  if (metrics->has_gc)
    append_gc (metrics, out);
  if (metrics->allocated != TS_NULL)
    ts_metric_append (out, "ghc_allocated_bytes_total", "counter", "Bytes allocated in the heap.",
                      (double) metrics->allocated);
  if (metrics->heap_size.time != TS_TIME_NONE)
    ts_metric_append (out, "ghc_heap_size_bytes", "gauge",
                      "The size of the heap at the last collection.",
                      (double) metrics->heap_size.value);
  if (metrics->heap_live.time != TS_TIME_NONE)
    ts_metric_append (out, "ghc_heap_live_bytes", "gauge",
                      "Live data at the last major collection.", (double) metrics->heap_live.value);
  if (metrics->has_sparks)
    append_sparks (metrics, out);
}
