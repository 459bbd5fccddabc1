#include "api/tables.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "analysis/gc/mmu.h"
#include "analysis/gc/pauses.h"
#include "analysis/run/breakdown.h"
#include "analysis/run/perf-tables.h"
#include "analysis/run/process.h"
#include "analysis/run/summary.h"
#include "analysis/run/validation.h"
#include "analysis/spans/span-table.h"
#include "analysis/table/table-order.h"
#include "analysis/threads/latency.h"
#include "analysis/threads/thread-groups.h"
#include "analysis/threads/thread-table.h"
#include "api/percentiles.h"
#include "base/choices.h"
#include "findings/finding.h"
#include "profile/flat.h"
#include "profile/heap-table.h"
#include "profile/native-samples.h"
#include "profile/profile-events.h"
#include "profile/ticky.h"
#include "profile/time-samples.h"
#include "query/event-list.h"
#include "query/query.h"

/* A maker that returns NULL without an error was cancelled. */
#define MAKER(name)                                                                                \
  static TsTable *name (const TsScope *scope, const char *argument, GCancellable *cancellable,     \
                        GError **error)

GRegex *
ts_group_pattern_new (const char *expression, GError **error)
{
  g_autofree char *valid = g_utf8_make_valid (expression, -1);
  g_autoptr (GError) cause = NULL;
  GRegex *pattern = ts_thread_pattern_compile (valid, &cause);

  if (pattern == NULL)
    g_set_error_literal (error, TS_ERROR, TS_ERROR_BAD_VALUE, cause->message);
  return pattern;
}

static TsTable *
tabulate_threads (const TsScope *scope, TsThreadChoice choice, GCancellable *cancellable)
{
  g_autoptr (TsThreadTotals) totals = ts_thread_totals_new (scope, cancellable);

  return totals != NULL ? ts_thread_table_new (totals, &choice, cancellable) : NULL;
}

MAKER (make_threads) { return tabulate_threads (scope, (TsThreadChoice){ 0 }, cancellable); }

MAKER (make_thread_groups)
{
  g_autoptr (GRegex) pattern = NULL;

  if (argument != NULL && (pattern = ts_group_pattern_new (argument, error)) == NULL)
    return NULL;
  return tabulate_threads (scope, (TsThreadChoice){ .is_grouped = TRUE, .pattern = pattern },
                           cancellable);
}

MAKER (make_gc)
{
  g_autoptr (GPtrArray) pauses = ts_pauses_list (scope->snapshot, scope->range);

  return ts_pause_table_new (scope, pauses);
}

MAKER (make_gc_percentiles) { return ts_gc_percentiles_new (scope); }

MAKER (make_mmu) { return ts_mmu_table_new (scope, cancellable); }

MAKER (make_latency)
{
  g_autoptr (TsLatency) latency = ts_latency_new (scope, cancellable);

  return latency != NULL ? ts_table_ref (latency->worst) : NULL;
}

MAKER (make_latency_percentiles) { return ts_latency_percentiles_new (scope, cancellable); }

MAKER (make_spans) { return ts_span_table_new (scope, cancellable); }

MAKER (make_span_instances)
{
  g_autofree char *name = g_strdup (argument);
  TsHistogram histogram = { 0 };

  if (name != NULL)
    return ts_span_instances_new (scope, ts_text (g_strstrip (name)), &histogram, NULL,
                                  cancellable);
  g_set_error_literal (error, TS_ERROR, TS_ERROR_BAD_VALUE,
                       _ ("The table “span-instances” needs the name of a span"));
  return NULL;
}

const TsSampling *
ts_find_samples (const TsSnapshot *snapshot, const char *counter_name, GCancellable *cancellable,
                 GError **error)
{
  gboolean is_native = snapshot->perf != NULL || counter_name != NULL;
  const TsSampling *sampling;
  guint counter = 0;

  if (is_native && !ts_native_find_counter (snapshot, counter_name, &counter, error))
    return NULL;
  sampling = is_native ? ts_native_samples (snapshot, counter, cancellable)
                       : ts_time_samples (snapshot, cancellable);
  if (sampling == NULL)
    g_cancellable_set_error_if_cancelled (cancellable, error);
  else if (is_native || sampling->series->len > 0)
    return sampling;
  else
    g_set_error_literal (
        error, TS_ERROR, TS_ERROR_NOT_RECORDED,
        ts_snapshot_has (snapshot, TS_EVENT_TIME_PROFILE_BEGIN)
            ? _ ("The program was profiled (+RTS -p -l), but the log ends before the first sample")
            : _ ("The log has no time profile. Build the program with -prof (GHC 8.10 or later), "
                 "and run it with +RTS -p -l; or record any build with perf, and add --perf"));
  return NULL;
}

MAKER (make_profile)
{
  const TsProfileEvent *event;
  const TsSampling *sampling;
  g_autoptr (TsProfile) profile = NULL;

  if (argument == NULL)
    {
      sampling = ts_find_samples (scope->snapshot, NULL, cancellable, error);
      profile = sampling != NULL ? ts_sampling_fold (sampling, scope, 0) : NULL;
    }
  else if ((event = ts_profile_event_find (argument, error)) != NULL
           && ts_profile_event_check (event, scope->snapshot, error))
    profile = ts_profile_event_make (event, scope, FALSE, cancellable);
  return profile != NULL ? ts_flat_table (profile) : NULL;
}

gboolean
ts_check_censuses (const TsScope *scope, GCancellable *cancellable, GError **error)
{
  const TsHeap *heap = ts_heap (scope->snapshot, cancellable);
  TsCensusRange span;

  if (heap == NULL)
    {
      g_cancellable_set_error_if_cancelled (cancellable, error);
      return FALSE;
    }
  span = ts_heap_censuses_in (heap, scope->range);
  if (heap->n_censuses == 0)
    g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED, _ ("The log has no heap census. %s"),
                 ts_heap_advice ());
  else if (span.first == span.end)
    g_set_error (
        error, TS_ERROR, TS_ERROR_NOT_RECORDED,
        _ ("The range holds no heap census; the nearest is at %s"),
        ts_format_time (heap->censuses[ts_heap_nearest_census (heap, scope->range.start)].time)
            .text);
  return span.first < span.end;
}

MAKER (make_heap)
{
  return ts_check_censuses (scope, cancellable, error)
             ? ts_heap_table_new (scope, NULL, cancellable)
             : NULL;
}

MAKER (make_ticky)
{
  if (ts_ticky_is_logged (scope->snapshot))
    return ts_ticky_table_new (scope, cancellable);
  g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                       _ ("The log has no ticky counters; build the program with -ticky and "
                          "run it with +RTS -lT"));
  return NULL;
}

MAKER (make_diagnose)
{
  g_autoptr (TsFindings) findings = ts_diagnose (scope, cancellable);

  return findings != NULL ? ts_findings_table (findings) : NULL;
}

MAKER (make_breakdown)
{
  g_autoptr (TsFigures) figures = NULL;
  TsTimeBreakdown breakdown;

  if (!ts_time_breakdown_compute (scope, &breakdown, cancellable))
    return NULL;
  figures = ts_time_breakdown_figures (&breakdown);
  return ts_table_ref (ts_figures_find (figures, "parts")->table);
}

MAKER (make_validate) { return ts_validate (scope); }

static TsTable *
take_from_summary (const TsScope *scope, const char *key)
{
  g_autoptr (TsFigures) figures = ts_figures_new ();

  ts_summary_add (figures, scope);
  return ts_table_ref (ts_figures_find (figures, key)->table);
}

MAKER (make_capabilities) { return take_from_summary (scope, "capabilities"); }

MAKER (make_generations) { return take_from_summary (scope, "gc.generations"); }

MAKER (make_problems) { return ts_problems_table (scope->snapshot); }

MAKER (make_perf)
{
  return ts_check_perf (scope->snapshot, error) ? ts_os_thread_table_new (scope) : NULL;
}

MAKER (make_perf_records)
{
  return ts_check_perf (scope->snapshot, error) ? ts_perf_record_table_new (scope) : NULL;
}

MAKER (make_perf_counters)
{
  return ts_check_perf (scope->snapshot, error) ? ts_perf_counter_table_new (scope) : NULL;
}

MAKER (make_perf_gaps)
{
  return ts_check_perf (scope->snapshot, error) ? ts_perf_gap_table_new (scope) : NULL;
}

TsEventList *
ts_find_events (const TsScope *scope, const char *text, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsQuery) query = NULL;
  g_autoptr (TsMatches) matches = NULL;
  TsEventList *list;

  if (text != NULL
      && ((query = ts_query_parse (text, NULL, error)) == NULL
          || (matches = ts_query_run (query, scope, cancellable, error)) == NULL))
    return NULL;
  list = ts_event_list_new (scope, matches, cancellable);
  if (list == NULL)
    g_cancellable_set_error_if_cancelled (cancellable, error);
  return list;
}

MAKER (make_events)
{
  g_autoptr (TsEventList) list = ts_find_events (scope, argument, cancellable, error);

  if (list == NULL)
    return NULL;
  if (ts_event_list_count (list) <= TS_MAX_EVENT_ROWS)
    return ts_event_list_table (list, 0, ts_event_list_count (list));
  g_set_error (
      error, TS_ERROR, TS_ERROR_LIMIT,
      _ ("A table holds at most %d events; narrow the range or the query, or read them one by one"),
      TS_MAX_EVENT_ROWS);
  return NULL;
}

static const TsNamedTable tables[] = {
  { "threads", TRUE, NULL, "id", make_threads },
  { "thread-groups", TRUE, "pattern", "threads", make_thread_groups },
  { "gc", TRUE, NULL, NULL, make_gc },
  { "gc-percentiles", FALSE, NULL, NULL, make_gc_percentiles },
  { "mmu", FALSE, NULL, NULL, make_mmu },
  { "latency", TRUE, NULL, NULL, make_latency },
  { "latency-percentiles", TRUE, NULL, NULL, make_latency_percentiles },
  { "spans", FALSE, NULL, "total_ns", make_spans },
  { "span-instances", TRUE, "name", "duration_ns", make_span_instances },
  { "profile", TRUE, "event", NULL, make_profile },
  { "heap", FALSE, NULL, "peak_bytes", make_heap },
  { "ticky", FALSE, NULL, NULL, make_ticky },
  { "perf", FALSE, NULL, NULL, make_perf },
  { "perf-records", FALSE, NULL, NULL, make_perf_records },
  { "perf-counters", FALSE, NULL, NULL, make_perf_counters },
  { "perf-gaps", FALSE, NULL, NULL, make_perf_gaps },
  { "diagnose", FALSE, NULL, NULL, make_diagnose },
  { "breakdown", TRUE, NULL, NULL, make_breakdown },
  { "validate", FALSE, NULL, NULL, make_validate },
  { "capabilities", FALSE, NULL, NULL, make_capabilities },
  { "generations", FALSE, NULL, NULL, make_generations },
  { "problems", FALSE, NULL, NULL, make_problems },
  { "events", TRUE, "query", NULL, make_events },
};

const TsNamedTable *
ts_named_tables (guint *n_tables)
{
  *n_tables = G_N_ELEMENTS (tables);
  return tables;
}

const TsNamedTable *
ts_named_table_find (const char *name, GError **error)
{
  return ts_choices_pick (TS_CHOICES_OF (tables), name, _ ("There is no table “%s”; there are %s"),
                          error);
}

static TsTable *
sort (const TsTable *table, const char *key, GCancellable *cancellable)
{
  int column = ts_table_find_column (table, key);
  g_autoptr (GArray) order = ts_table_order (
      table, column, ts_unit_is_amount (table->columns[column].spec.unit), cancellable);

  return order != NULL ? ts_table_pick_rows (table, order) : NULL;
}

TsTable *
ts_named_table_make (const TsNamedTable *named, const TsScope *scope, const char *argument,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (TsTable) table = NULL;
  TsTable *result = NULL;

  if (argument != NULL && named->parameter == NULL)
    g_set_error (error, TS_ERROR, TS_ERROR_BAD_VALUE, _ ("The table “%s” takes no argument"),
                 named->name);
  else
    table = named->make (scope, argument, cancellable, error);
  if (table != NULL)
    result = named->order != NULL ? sort (table, named->order, cancellable) : ts_table_ref (table);
  if (result == NULL && error != NULL && *error == NULL)
    g_cancellable_set_error_if_cancelled (cancellable, error);
  return result;
}
