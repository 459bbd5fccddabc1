#include "analysis/run/summary.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/cap-account.h"
#include "analysis/gc/gc-stats.h"
#include "analysis/gc/pauses.h"
#include "analysis/run/counters.h"
#include "analysis/run/perf-tables.h"
#include "analysis/run/process.h"
#include "analysis/run/spark-counts.h"
#include "analysis/table/spec.h"
#include "index/cursor.h"

static gint64
known (gboolean recorded, gint64 value)
{
  return recorded ? value : TS_NULL;
}

static double
share_of (TsTime part, TsTime whole)
{
  return part != TS_NULL && whole > 0 ? (double) part / (double) whole : NAN;
}

static void
add_time (TsFigures *figures, const TsScope *scope, const TsGcStats *gc)
{
  TsRange span = ts_scope_span (scope);
  TsTime wall = ts_range_length (span);
  TsTime in_gc = known (ts_gc_was_recorded (scope->snapshot), gc->elapsed);
  TsTime mutator = known (in_gc != TS_NULL, wall - gc->elapsed);
  TsTime running = 0;

  for (const TsLane *lane = scope->snapshot->lanes;
       lane < scope->snapshot->lanes + scope->snapshot->n_caps; lane++)
    if (ts_filter_has_cap (scope->filter, lane->cap))
      ts_time_accumulate (&running, ts_scope_sum_account (scope, lane).ns[TS_PART_RUNNING]);
  running = known (ts_snapshot_has (scope->snapshot, TS_EVENT_RUN_THREAD), running);

  ts_figures_begin_section (figures, NULL);
  ts_figures_add (figures, "start_ns", N_ ("Start"), TS_UNIT_TIME, span.start);
  ts_figures_add (figures, "end_ns", N_ ("End"), TS_UNIT_TIME, span.end);
  ts_figures_begin_section (figures, N_ ("Wall-clock time"));
  ts_figures_add (figures, "elapsed_ns", N_ ("Elapsed"), TS_UNIT_DURATION, wall);
  ts_figures_add_real (figures, "capabilities_used", N_ ("Capabilities used"),
                       share_of (running, wall));
  ts_figures_add (figures, "mutator_elapsed_ns", N_ ("Mutator"), TS_UNIT_DURATION, mutator);
  ts_figures_add (figures, "gc_elapsed_ns", N_ ("GC pauses"), TS_UNIT_DURATION, in_gc);
  ts_figures_add_share (figures, "productivity", N_ ("Outside pauses"), share_of (mutator, wall));
  ts_figures_add (figures, "events", N_ ("Events"), TS_UNIT_COUNT,
                  (gint64) ts_scope_count_events (scope));
}

static void
add_heap (TsFigures *figures, const TsScope *scope, const TsGcStats *gc)
{
  gint64 allocated = known (ts_allocation_is_sampled (scope), ts_count_allocated (scope));
  double rate = allocated != TS_NULL ? ts_allocation_rate (scope) : NAN;
  TsPeak live = ts_memory_peak (scope, TS_MEMORY_LIVE);

  ts_figures_begin_section (figures, N_ ("Heap"));
  ts_figures_add (figures, "bytes_allocated", N_ ("Allocated"), TS_UNIT_BYTES, allocated);
  ts_figures_add_size (figures, "bytes_allocated_per_second", N_ ("Allocation rate"),
                       TS_NOTATION_PER_SECOND,
                       fabs (rate) < (double) TS_TIME_MAX ? (gint64) rate : TS_NULL);
  ts_figures_add (figures, "max_live_bytes", N_ ("Maximum residency"), TS_UNIT_BYTES, live.peak);
  ts_figures_add (figures, "live_samples", N_ ("Residency samples"), TS_UNIT_COUNT, live.n_samples);
  ts_figures_add (figures, "max_slop_bytes", N_ ("Maximum slop"), TS_UNIT_BYTES, gc->max_slop);
  ts_figures_add (figures, "max_blocks_bytes", N_ ("Most in blocks"), TS_UNIT_BYTES,
                  ts_memory_peak (scope, TS_MEMORY_BLOCKS).peak);
  ts_figures_add (figures, "max_heap_bytes", N_ ("Largest heap"), TS_UNIT_BYTES,
                  ts_memory_peak (scope, TS_MEMORY_HELD).peak);
}

static void
add_gc (TsFigures *figures, const TsSnapshot *snapshot, const TsGcStats *gc)
{
  gboolean recorded = ts_gc_was_recorded (snapshot);
  gboolean has_syncs = ts_snapshot_has (snapshot, TS_EVENT_SYNC_BEGIN);
  gboolean has_requests = ts_kind_set_meets (
      snapshot->kinds, TS_KINDS (TS_EVENT_REQUEST_SEQ_GC, TS_EVENT_REQUEST_PAR_GC));

  ts_figures_begin_section (figures, N_ ("Garbage collection"));
  ts_figures_add (figures, "gc.collections", N_ ("Collections"), TS_UNIT_COUNT,
                  known (recorded, gc->pauses.count));
  ts_figures_add (figures, "gc.bytes_copied", N_ ("Copied"), TS_UNIT_BYTES, gc->bytes_copied);
  ts_figures_add_share (figures, "gc.work_balance", N_ ("Parallel work balance"), gc->work_balance);
  ts_figures_add (figures, "gc.wait_ns.total", N_ ("Waiting to start"), TS_UNIT_DURATION,
                  known (has_requests, gc->waited));
  ts_figures_add (figures, "gc.wait_ns.max", N_ ("Longest wait to start"), TS_UNIT_DURATION,
                  gc->waits.max);
  ts_figures_begin_section (figures, N_ ("Pauses"));
  ts_figures_add (figures, "gc.pause_ns.total", N_ ("Total"), TS_UNIT_DURATION,
                  known (recorded, gc->pauses.total));
  ts_figures_add (figures, "gc.pause_ns.mean", N_ ("Mean"), TS_UNIT_DURATION, gc->pauses.mean);
  ts_figures_add (figures, "gc.pause_ns.p50", N_ ("Median"), TS_UNIT_DURATION, gc->pauses.p50);
  ts_figures_add (figures, "gc.pause_ns.p99", N_ ("99th percentile"), TS_UNIT_DURATION,
                  gc->pauses.p99);
  ts_figures_add (figures, "gc.pause_ns.max", N_ ("Longest"), TS_UNIT_DURATION, gc->pauses.max);
  ts_figures_begin_section (figures, has_syncs ? N_ ("Nonmoving collector") : NULL);
  ts_figures_add (figures, "gc.nonmoving_syncs.count", N_ ("Synchronisations"), TS_UNIT_COUNT,
                  known (has_syncs, gc->syncs.count));
  ts_figures_add (figures, "gc.nonmoving_syncs.total_ns", N_ ("Total"), TS_UNIT_DURATION,
                  known (has_syncs, gc->syncs.total));
  ts_figures_add (figures, "gc.nonmoving_syncs.max_ns", N_ ("Longest"), TS_UNIT_DURATION,
                  gc->syncs.max);
  ts_figures_begin_section (figures, N_ ("Generations"));
  ts_figures_add_table (figures, "gc.generations", ts_table_ref (gc->generations));
}

static void
add_sparks (TsFigures *figures, const TsScope *scope)
{
  TsSparkCounts sparks = ts_count_sparks (scope);
  guint64 total = (guint64) sparks.of[TS_SPARKS_CREATED] + sparks.of[TS_SPARKS_DUD]
                  + sparks.of[TS_SPARKS_OVERFLOWED];

  ts_figures_begin_section (figures, NULL);
  ts_figures_add (figures, "sparks.created", N_ ("Created"), TS_UNIT_COUNT,
                  sparks.of[TS_SPARKS_CREATED]);
  ts_figures_begin_section (figures,
                            ts_snapshot_has_sparks (scope->snapshot) ? N_ ("Sparks") : NULL);
  ts_figures_add (figures, "sparks.total", N_ ("Total"), TS_UNIT_COUNT,
                  known (sparks.of[TS_SPARKS_CREATED] != TS_NULL, (gint64) total));
  ts_figures_add (figures, "sparks.converted", N_ ("Converted"), TS_UNIT_COUNT,
                  sparks.of[TS_SPARKS_CONVERTED]);
  ts_figures_add (figures, "sparks.overflowed", N_ ("Overflowed"), TS_UNIT_COUNT,
                  sparks.of[TS_SPARKS_OVERFLOWED]);
  ts_figures_add (figures, "sparks.dud", N_ ("Dud"), TS_UNIT_COUNT, sparks.of[TS_SPARKS_DUD]);
  ts_figures_add (figures, "sparks.gcd", N_ ("GC’d"), TS_UNIT_COUNT, sparks.of[TS_SPARKS_GCD]);
  ts_figures_add (figures, "sparks.fizzled", N_ ("Fizzled"), TS_UNIT_COUNT,
                  sparks.of[TS_SPARKS_FIZZLED]);
}

static const TsColumnSpec cap_columns[] = {
  { "id", N_ ("HEC"), TS_UNIT_ID, N_ ("The capability’s number") },
  { "busy", N_ ("Busy"), TS_UNIT_SHARE, N_ ("The share of the range in which it ran threads") },
  { "running_ns", N_ ("Running"), TS_UNIT_DURATION, N_ ("Running Haskell threads") },
  { "gc_ns", N_ ("GC"), TS_UNIT_DURATION, N_ ("Collecting, or stopped for a collection") },
  { "idle_ns", N_ ("Idle"), TS_UNIT_DURATION, N_ ("With no thread to run") },
  { "disabled_ns", N_ ("Disabled"), TS_UNIT_DURATION, N_ ("Not yet created, or turned off") },
  { "unknown_ns", N_ ("Unknown"), TS_UNIT_DURATION, N_ ("The log lacks its events") },
};

static void
add_capabilities (TsFigures *figures, const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  gboolean has_runs = ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD);
  gboolean has_gc = ts_gc_was_recorded (snapshot);
  TsTable *table = ts_table_new (cap_columns, G_N_ELEMENTS (cap_columns));
  TsRange span = ts_scope_span (scope);

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      TsPartTimes times;
      TsTime running;

      if (!ts_filter_has_cap (scope->filter, snapshot->lanes[i].cap))
        continue;
      times = ts_scope_sum_account (scope, &snapshot->lanes[i]);
      running = known (has_runs, times.ns[TS_PART_RUNNING]);
      ts_table_add_row (table,
                        (TsCell[]){ { snapshot->lanes[i].cap },
                                    ts_cell_real (share_of (running, ts_range_length (span))),
                                    { running },
                                    { known (has_gc, ts_part_times_gc (&times)) },
                                    { known (has_runs, times.ns[TS_PART_IDLE]) },
                                    { times.ns[TS_PART_DISABLED] },
                                    { times.ns[TS_PART_UNKNOWN] } });
    }
  ts_figures_begin_section (figures, N_ ("Capabilities"));
  ts_figures_add_table (figures, "capabilities", table);
}

void
ts_summary_add (TsFigures *figures, const TsScope *scope)
{
  g_auto (TsGcStats) gc = ts_gc_stats (scope);

  add_time (figures, scope, &gc);
  add_heap (figures, scope, &gc);
  add_sparks (figures, scope);
  add_gc (figures, scope->snapshot, &gc);
  add_capabilities (figures, scope);
}

/* The time of the first sample that has the largest value. It is a binary search on the peaks. */
static TsTime
find_peak (const TsScope *scope, TsMemoryGauge which)
{
  TsSample peak = { TS_TIME_NONE };

  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    {
      const TsLane *lane = &scope->snapshot->lanes[i];
      const TsGauge *gauge = &lane->memory[which];
      TsRange range = ts_scope_range_of (scope, lane);
      gsize first = ts_array_count_before (&gauge->samples, range.start, 0);
      gsize end = ts_array_count_before (&gauge->samples, range.end, first);
      guint64 value = ts_gauge_peak (gauge, first, end);
      TsTime time;

      if (end == first || value < peak.value)
        continue;
      while (end - first > 1)
        {
          gsize middle = first + (end - first) / 2;

          if (ts_gauge_peak (gauge, first, middle) == value)
            end = middle;
          else
            first = middle;
        }
      time = ts_array_time_at (&gauge->samples, first);
      if (peak.time == TS_TIME_NONE || value > peak.value || time < peak.time)
        peak = (TsSample){ time, value };
    }
  return peak.time;
}

TsSummaryPlaces
ts_summary_find_places (const TsScope *scope)
{
  g_autoptr (GPtrArray) pauses = ts_pauses_list (scope->snapshot, scope->range);
  TsSummaryPlaces places = { .max_live = find_peak (scope, TS_MEMORY_LIVE),
                             .max_heap = find_peak (scope, TS_MEMORY_HELD) };

  for (guint i = 0; i < pauses->len; i++)
    {
      const TsPause *pause = pauses->pdata[i];

      if (places.longest_pause == NULL
          || ts_range_length (pause->range) > ts_range_length (places.longest_pause->range))
        places.longest_pause = pause;
      if (ts_pause_wait (pause)
          > (places.longest_wait != NULL ? ts_pause_wait (places.longest_wait) : TS_NULL))
        places.longest_wait = pause;
    }
  return places;
}

static TsThreadTally
count_threads (const TsScope *scope, TsRange range)
{
  g_autoptr (TsIdMap) seen = NULL;
  g_autoptr (TsIdMap) finished = NULL;
  g_autoptr (TsCursor) cursor = NULL;
  TsThreadTally tally = { 0 };

  if (scope->filter == NULL)
    return ts_count_threads (scope->snapshot, range);
  seen = ts_id_map_new ();
  finished = ts_id_map_new ();
  cursor = ts_cursor_new (scope->snapshot, range, TS_THREAD_KINDS, TS_TIES_IN_FILE_ORDER);
  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    if (ts_event_names_thread (event) && ts_filter_has_thread (scope->filter, event->thread))
      {
        tally.n_created += event->kind == TS_EVENT_CREATE_THREAD;
        if (ts_event_finishes_thread (event) && *ts_id_map_slot (finished, event->thread) == 0)
          tally.n_finished += *ts_id_map_slot (finished, event->thread) = 1;
        if (ts_filter_passes (scope->filter, event) && *ts_id_map_slot (seen, event->thread) == 0)
          tally.n_named += *ts_id_map_slot (seen, event->thread) = 1;
      }
  return tally;
}

static gboolean
has_events_before (const TsScope *scope)
{
  for (guint i = 0; i < ts_snapshot_n_lanes (scope->snapshot); i++)
    if (ts_lane_count_before (&scope->snapshot->lanes[i], scope->range.start) > 0)
      return TRUE;
  return FALSE;
}

/* @within is the scope's tally, which saves a second pass if the scope begins with the log. */
static gint64
count_alive (const TsScope *scope, TsThreadTally within)
{
  g_autoptr (GPtrArray) processes = ts_scope_list_processes (scope);
  TsThreadTally all;
  gint64 alive;

  if (scope->filter != NULL
      && ts_filter_count_caps (scope->filter, scope->snapshot) < scope->snapshot->n_caps)
    return TS_NULL;
  all =
      has_events_before (scope) ? count_threads (scope, (TsRange){ 0, scope->range.end }) : within;
  alive = (gint64) all.n_named - (gint64) all.n_finished;
  for (guint i = 0; i < processes->len; i++)
    {
      const TsScope *process = processes->pdata[i];
      TsRange shutdown = { CLAMP (ts_find_exit_collection (process->snapshot), scope->range.start,
                                  scope->range.end),
                           scope->range.end };
      TsThreadTally late = count_threads (process, shutdown);

      alive += (gint64) late.n_finished - (gint64) late.n_created;
    }
  return MAX (alive, 0);
}

static void
add_threads (TsFigures *figures, const TsScope *scope)
{
  TsThreadTally tally = count_threads (scope, scope->range);

  ts_figures_add (
      figures, "threads", N_ ("Threads"), TS_UNIT_COUNT,
      known (ts_kind_set_meets (scope->snapshot->kinds, TS_THREAD_KINDS), (gint64) tally.n_named));
  ts_figures_add (figures, "threads_alive", N_ ("Threads left alive"), TS_UNIT_COUNT,
                  ts_snapshot_has (scope->snapshot, TS_EVENT_STOP_THREAD)
                      ? count_alive (scope, tally)
                      : TS_NULL);
}

/* A perf.data alone would show a page of dashes. Scripts still get every key. */
static void
hide_unrecorded (TsFigures *figures)
{
  for (guint i = 0; i < figures->items->len; i++)
    {
      TsFigure *figure = &g_array_index (figures->items, TsFigure, i);

      if (figure->table == NULL && ts_cell_is_null (figure->value, figure->unit))
        figure->section = NULL;
    }
}

TsFigures *
ts_stats_new (const TsScope *scope)
{
  const TsSnapshot *snapshot = scope->snapshot;
  TsFigures *figures = ts_figures_new ();

  ts_process_add (figures, snapshot);
  ts_figures_begin_section (figures, N_ ("Process"));
  add_threads (figures, scope);
  ts_summary_add (figures, scope);
  if (ts_snapshot_is_perf_alone (snapshot))
    hide_unrecorded (figures);
  ts_perf_figures_add (figures, scope);
  ts_figures_begin_section (figures, NULL);
  ts_figures_add (figures, "truncated", N_ ("Cut short"), TS_UNIT_BOOLEAN,
                  snapshot->state == TS_TRACE_TRUNCATED);
  ts_figures_add_table (figures, "problems", ts_problem_table_new (snapshot));
  return figures;
}

TS_TABLE_BUILDER (build_capabilities)
{
  g_autoptr (TsFigures) figures = ts_figures_new ();

  add_capabilities (figures, scope);
  return ts_table_ref (ts_figures_find (figures, "capabilities")->table);
}

const TsTableSpec ts_capabilities_table = {
  .name = "capabilities",
  .summary = N_ ("Each capability’s time, as in “stats”"),
  TS_COLUMNS (cap_columns),
  .build = build_capabilities,
};
