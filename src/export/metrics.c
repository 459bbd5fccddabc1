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

typedef struct
{
  const TsTime *bounds;
  const guint64 *within;
  gsize n_bounds;
  guint64 count;
  TsTime total;
} Histogram;

/* @label is NAME="VALUE", or empty. */
static void
append_histogram (GString *out, const char *name, const char *label, Histogram histogram)
{
  g_autofree char *alone = *label != '\0' ? g_strconcat ("{", label, "}", NULL) : g_strdup ("");
  const char *comma = *label != '\0' ? "," : "";
  char bound[G_ASCII_DTOSTR_BUF_SIZE];

  for (gsize i = 0; i < histogram.n_bounds; i++)
    append_sample (out, (double) histogram.within[i], "%s_bucket{%s%sle=\"%s\"}", name, label,
                   comma,
                   g_ascii_formatd (bound, sizeof bound, "%g", seconds (histogram.bounds[i])));
  append_sample (out, (double) histogram.count, "%s_bucket{%s%sle=\"+Inf\"}", name, label, comma);
  append_sample (out, seconds (histogram.total), "%s_sum%s", name, alone);
  append_sample (out, (double) histogram.count, "%s_count%s", name, alone);
}

static void
append_gc (const TsTotals *totals, GString *out)
{
  append_family (out, "ghc_gc_pause_seconds", "histogram", "Pauses for garbage collection.");
  append_histogram (out, "ghc_gc_pause_seconds", "",
                    (Histogram){ ts_pause_bounds, totals->pauses_within, TS_N_PAUSE_BOUNDS,
                                 totals->n_pauses, totals->paused });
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

static Histogram
histogram_of (const TsDurations *durations)
{
  return (Histogram){ ts_duration_bounds, durations->within, TS_N_DURATION_BOUNDS, durations->count,
                      durations->total };
}

void
ts_metrics_append_threads (const TsTimings *timings, GString *out)
{
  if (!timings->has_scheduler)
    return;
  append_family (out, "ghc_threads", "gauge", "Live Haskell threads in each state.");
  for (guint state = 0; state < TS_N_THREAD_STATES; state++)
    append_sample (out, (double) timings->threads[state], "ghc_threads{state=\"%s\"}",
                   ts_thread_state_key (state));
  append_family (out, "ghc_scheduler_latency_seconds", "histogram",
                 "Waits from runnable to running, less the time that GC took.");
  append_histogram (out, "ghc_scheduler_latency_seconds", "", histogram_of (&timings->latency));
}

/* Every number in a name has become #, so no name can equal the label of the further names. */
static char *
make_span_label (const TsTimings *timings, guint index)
{
  GString *label;

  if (index == TS_MAX_TIMED_NAMES)
    return g_strdup ("name=\"(over " G_STRINGIFY (TS_MAX_TIMED_NAMES) " names)\"");
  label = g_string_new (ts_timings_get_name (timings, index));
  g_string_replace (label, "\\", "\\\\", 0);
  g_string_replace (label, "\"", "\\\"", 0);
  return g_string_free (g_string_append_c (g_string_prepend (label, "name=\""), '"'), FALSE);
}

void
ts_metrics_append_spans (const TsTimings *timings, GString *out)
{
  gboolean is_first = TRUE;

  for (guint i = 0; i < G_N_ELEMENTS (timings->spans); i++)
    if (timings->spans[i].count > 0)
      {
        g_autofree char *label = make_span_label (timings, i);

        if (is_first)
          append_family (out, "ghc_span_duration_seconds", "histogram",
                         "The time from a START message to its STOP.");
        is_first = FALSE;
        append_histogram (out, "ghc_span_duration_seconds", label,
                          histogram_of (&timings->spans[i]));
      }
}
