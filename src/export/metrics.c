/* Names and help are for machines, and are not translated. */
#include "export/metrics.h"

#define CAP_SECONDS "ghc_capability_seconds_total{capability=\"%u\",state=\"%s\"}"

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

/* @format gives the name and the labels. */
G_GNUC_PRINTF (3, 4) static void append_sample (GString *out, double value, const char *format, ...)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  va_list arguments;

  va_start (arguments, format);
  g_string_append_vprintf (out, format, arguments);
  va_end (arguments);
  g_string_append_printf (out, " %s\n", g_ascii_formatd (text, sizeof text, "%.15g", value));
}

void
ts_metric_append (GString *out, const char *name, const char *type, const char *help, double value)
{
  append_family (out, name, type, help);
  append_sample (out, value, "%s", name);
}

static void
append_caps (const TsTotals *totals, GString *out)
{
  append_family (out, "ghc_capability_seconds_total", "counter",
                 "Time that each capability spent in each state.");
  for (guint i = 0; i < totals->caps->len; i++)
    {
      const TsCapTotals *cap = &g_array_index (totals->caps, TsCapTotals, i);

      if (!cap->exists)
        continue;
      append_sample (out, seconds (cap->running), CAP_SECONDS, i, "running");
      append_sample (out, seconds (cap->collecting), CAP_SECONDS, i, "gc");
      append_sample (out, seconds (cap->idle), CAP_SECONDS, i, "idle");
    }
}

static void
append_gc (const TsTotals *totals, GString *out)
{
  char bound[G_ASCII_DTOSTR_BUF_SIZE];

  append_family (out, "ghc_gc_pause_seconds", "histogram", "Pauses for garbage collection.");
  for (gsize i = 0; i < TS_N_PAUSE_BOUNDS; i++)
    append_sample (out, (double) totals->pauses_within[i], "ghc_gc_pause_seconds_bucket{le=\"%s\"}",
                   g_ascii_formatd (bound, sizeof bound, "%g", seconds (ts_pause_bounds[i])));
  append_sample (out, (double) totals->n_pauses, "ghc_gc_pause_seconds_bucket{le=\"+Inf\"}");
  append_sample (out, seconds (totals->paused), "ghc_gc_pause_seconds_sum");
  append_sample (out, (double) totals->n_pauses, "ghc_gc_pause_seconds_count");
  if (totals->n_generations == 0)
    return;
  append_family (out, "ghc_gc_collections_total", "counter", "Collections of each generation.");
  for (guint i = 0; i < totals->n_generations; i++)
    append_sample (out, (double) totals->collections[i],
                   "ghc_gc_collections_total{generation=\"%u\"}", i);
  ts_metric_append (out, "ghc_gc_copied_bytes_total", "counter", "Bytes that the collector copied.",
                    (double) totals->copied);
}

static void
append_sparks (const TsTotals *totals, GString *out)
{
  static const char *const counters[TS_SPARKS_POOL] = { "created",   "dud", "overflowed",
                                                        "converted", "gcd", "fizzled" };

  append_family (out, "ghc_sparks_total", "counter", "Sparks, by what happened to them.");
  for (guint i = 0; i < TS_SPARKS_POOL; i++)
    append_sample (out, (double) totals->sparks[i], "ghc_sparks_total{event=\"%s\"}", counters[i]);
}

void
ts_metrics_append (const TsTotals *totals, GString *out)
{
  ts_metric_append (out, "ghc_eventlog_time_seconds", "gauge",
                    "The time of the newest event, since the program started.",
                    seconds (totals->newest));
  if (ts_kind_set_has (&totals->kinds, TS_EVENT_RUN_THREAD))
    append_caps (totals, out);
  if (totals->has_gc)
    append_gc (totals, out);
  if (ts_kind_set_has (&totals->kinds, TS_EVENT_HEAP_ALLOCATED))
    ts_metric_append (out, "ghc_allocated_bytes_total", "counter", "Bytes allocated in the heap.",
                      (double) totals->allocated);
  if (totals->heap_size.time != TS_TIME_NONE)
    ts_metric_append (out, "ghc_heap_size_bytes", "gauge",
                      "The size of the heap at the last collection.",
                      (double) totals->heap_size.value);
  if (totals->heap_live.time != TS_TIME_NONE)
    ts_metric_append (out, "ghc_heap_live_bytes", "gauge",
                      "Live data at the last major collection.", (double) totals->heap_live.value);
  if (ts_kind_set_has (&totals->kinds, TS_EVENT_SPARK_COUNTERS))
    append_sparks (totals, out);
}
