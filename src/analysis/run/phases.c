#include "analysis/run/phases.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/cap-account.h"
#include "analysis/gc/gc-stats.h"
#include "analysis/run/counters.h"
#include "index/marker-list.h"
#include "index/markers.h"

#define BATCH 1024 /* phases, whose running times are read in one walk along each lane */

static const TsColumnSpec columns[] = {
  { "name", N_ ("Phase"), TS_UNIT_TEXT, N_ ("The text of the marker that begins it") },
  { "start_ns", N_ ("Start"), TS_UNIT_TIME, N_ ("The time of that marker") },
  { "elapsed_ns", N_ ("Elapsed"), TS_UNIT_DURATION,
    N_ ("Until the next marker, or the end of the range") },
  { "capabilities_used", N_ ("Capabilities used"), TS_UNIT_REAL,
    N_ ("Running time over elapsed time") },
  { "gc_ns", N_ ("GC"), TS_UNIT_DURATION, N_ ("The elapsed time that was spent in pauses") },
  { "bytes_allocated", N_ ("Allocated"), TS_UNIT_BYTES,
    N_ ("How far the runtime’s counters moved, if it sampled them in the phase") },
};

/* Adds the chosen capabilities' running time between each pair of @edges to @running. */
static void
sum_running (const TsScope *scope, const TsTime *edges, guint n_phases, TsTime *running)
{
  const TsSnapshot *snapshot = scope->snapshot;
  g_autofree TsPartTimes *times = g_new (TsPartTimes, n_phases);

  for (const TsLane *lane = snapshot->lanes; lane < snapshot->lanes + snapshot->n_caps; lane++)
    {
      if (!ts_filter_has_cap (scope->filter, lane->cap))
        continue;
      ts_cap_account_columns (scope, lane, edges, n_phases, times);
      for (guint i = 0; i < n_phases; i++)
        ts_time_accumulate (&running[i], times[i].ns[TS_PART_RUNNING]);
    }
}

static void
add_row (TsTable *table, const TsEvent *marker, const TsScope *phase, TsTime running)
{
  TsRange span = ts_scope_span (phase);
  TsTime elapsed = ts_range_length (span);
  gboolean has_runs = ts_snapshot_has (phase->snapshot, TS_EVENT_RUN_THREAD) && elapsed > 0;

  ts_table_add_row (
      table,
      (TsCell[]){ ts_cell_text (ts_event_payload_text (marker)),
                  { span.start },
                  { elapsed },
                  ts_cell_real (has_runs ? (double) running / (double) elapsed : NAN),
                  { ts_gc_was_recorded (phase->snapshot) ? ts_gc_elapsed (phase) : TS_NULL },
                  { ts_allocation_is_sampled (phase) ? ts_count_allocated (phase) : TS_NULL } });
}

/* @markers has one more than @n_phases, which is NULL after the last of the log. */
static void
add_batch (TsTable *table, const TsScope *scope, const TsEvent *const *markers, guint n_phases)
{
  TsScope phases[BATCH];
  TsTime edges[BATCH + 1];
  TsTime running[BATCH] = { 0 };

  for (guint i = 0; i < n_phases; i++)
    {
      phases[i] = *scope;
      phases[i].range = ts_range_clamp (
          ts_phase_between (scope->snapshot, markers[i], markers[i + 1]), scope->range);
      edges[i] = ts_scope_span (&phases[i]).start;
      edges[i + 1] = ts_scope_span (&phases[i]).end;
    }
  sum_running (scope, edges, n_phases, running);
  for (guint i = 0; i < n_phases; i++)
    add_row (table, markers[i], &phases[i], running[i]);
}

TS_TABLE_BUILDER (build_phases)
{
  const TsSnapshot *snapshot = scope->snapshot;
  g_autoptr (TsTable) table = ts_table_new (columns, G_N_ELEMENTS (columns));
  guint64 n_markers = ts_markers_count (snapshot);
  guint64 end = ts_markers_count_before (snapshot, scope->range.end);

  ts_table_borrow_text (table, ts_snapshot_ref (snapshot), (GDestroyNotify) ts_snapshot_unref);
  ts_cap_account_prepare (snapshot);
  for (guint64 first = ts_markers_count_before (snapshot, scope->range.start); first < end;
       first += BATCH)
    {
      const TsEvent *markers[BATCH + 1] = { NULL };
      guint n_phases = MIN (BATCH, end - first);

      if (g_cancellable_is_cancelled (cancellable))
        return NULL;
      ts_markers_read (snapshot, first, MIN (n_phases + 1, n_markers - first), markers);
      add_batch (table, scope, markers, n_phases);
    }
  return g_steal_pointer (&table);
}

static char *
explain_absence (const TsScope *scope, const char *argument, const TsTable *table)
{
  return table->n_rows == 0 && ts_need_is_met (TS_NEEDS_MARKERS, scope->snapshot)
             ? g_strdup (_ ("No phase starts in this part of the log"))
             : NULL;
}

const TsTableSpec ts_phases_table = {
  .name = "phases",
  .summary = N_ ("The time from each marker to the next, and how it was used"),
  TS_COLUMNS (columns),
  .needs = TS_NEEDS_MARKERS,
  .command = "phases",
  .build = build_phases,
  .warn = explain_absence,
};
