#include "analysis/gc/pauses.h"

#include <glib/gi18n-lib.h>
#include <stdatomic.h>

#include "analysis/table/spec.h"
#include "base/order.h"
#include "index/processes.h"

/* The runtime asks for a collection as soon as a thread has stopped for it. After longer than
 * this, the request is the idle collector's. */
#define REQUEST_DELAY TS_MS

typedef struct
{
  TsTime time;      /* or TS_TIME_NONE */
  TsTime run_start; /* of the last thread, or TS_TIME_NONE */
  gboolean is_unknown;
} Arrival;

/* A capability that takes part in the collection says when it arrives. Any other has arrived when
 * its thread stops. */
static Arrival
find_arrival (const TsLane *lane, TsRange wait)
{
  Arrival arrival = { TS_TIME_NONE, TS_TIME_NONE, FALSE };

  for (TsTime time = wait.end; time >= wait.start;)
    {
      TsStateInterval span = ts_state_series_interval_at (&lane->states, time);

      arrival.is_unknown |= span.state == TS_CAP_UNKNOWN;
      if (span.state == TS_CAP_GC_WAITING && span.range.start >= wait.start)
        arrival.time = MAX (arrival.time, span.range.start);
      if (span.state == TS_CAP_RUNNING)
        {
          arrival.time = MAX (arrival.time, MIN (span.range.end, wait.end));
          arrival.run_start = span.range.start;
          break;
        }
      time = MIN (time, span.range.start) - 1;
    }
  return arrival;
}

TsLastArrival
ts_pause_find_last_arrival (const TsSnapshot *snapshot, const TsPause *pause)
{
  const TsLastArrival unknown = { TS_LAST_WAS_UNKNOWN, TS_NO_CAP, 0 };
  gboolean has_runs = ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD);
  Arrival last = { TS_TIME_NONE, TS_TIME_NONE, FALSE };
  const TsLane *last_lane = NULL;
  guint process = ts_snapshot_process_of (snapshot, pause->cap);
  TsEvent run;

  if (ts_snapshot_count_caps_of (snapshot, process) == 1)
    return (TsLastArrival){ TS_LAST_WAS_NOBODY, TS_NO_CAP, 0 };
  /* Runtimes from before the statistics post the start ahead of the wait. */
  if (pause->requested == TS_TIME_NONE || !pause->has_stats)
    return unknown;
  for (const TsLane *lane = snapshot->lanes; lane < snapshot->lanes + snapshot->n_caps; lane++)
    if (lane->cap != pause->cap && lane->process == process)
      {
        Arrival arrival = find_arrival (lane, (TsRange){ pause->requested, pause->range.start });

        if (arrival.is_unknown)
          return unknown;
        if (arrival.time > last.time)
          {
            last = arrival;
            last_lane = lane;
          }
      }
  if (last_lane == NULL)
    return has_runs ? (TsLastArrival){ TS_LAST_WAS_NOBODY, TS_NO_CAP, 0 } : unknown;
  if (last.run_start != TS_TIME_NONE
      && ts_lane_find_event (last_lane, last.run_start, TS_EVENT_RUN_THREAD, &run))
    return (TsLastArrival){ TS_LAST_WAS_RUNNING, last_lane->cap, run.thread };
  return (TsLastArrival){ has_runs ? TS_LAST_WAS_IDLE : TS_LAST_WAS_UNKNOWN, last_lane->cap, 0 };
}

TsEvent
ts_pause_find_asker (const TsSnapshot *snapshot, const TsPause *pause)
{
  const TsLane *lane = ts_snapshot_find_lane (snapshot, pause->cap);
  TsTime asked = ts_pause_with_wait (pause).start;
  TsEvent stop;

  for (TsTime time = asked - 1; time >= MAX (0, asked - REQUEST_DELAY);)
    {
      TsStateInterval interval = ts_state_series_interval_at (&lane->states, time);

      if (interval.state == TS_CAP_RUNNING
          && ts_lane_find_event (lane, interval.range.end, TS_EVENT_STOP_THREAD, &stop))
        return stop.status <= TS_STOP_YIELD || stop.status == TS_STOP_FOREIGN_CALL ? stop
                                                                                   : (TsEvent){ 0 };
      if (interval.state != TS_CAP_IDLE)
        break;
      time = interval.range.start - 1;
    }
  return (TsEvent){ 0 };
}

TsTime
ts_find_exit_collection (const TsSnapshot *snapshot)
{
  TsTime latest = TS_TIME_NONE;

  if (snapshot->extents != NULL
      && ((const TsExtent *) snapshot->extents->pdata[0])->exit_time < TS_TIME_MAX)
    return ((const TsExtent *) snapshot->extents->pdata[0])->exit_time;
  if (!ts_snapshot_has (snapshot, TS_EVENT_CAP_DELETE)
      && !ts_snapshot_has (snapshot, TS_EVENT_SHUTDOWN))
    return TS_TIME_MAX;
  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      const TsArray *pauses = &snapshot->lanes[i].pauses;
      const TsPause *last = pauses->length > 0 ? ts_array_at (pauses, pauses->length - 1) : NULL;

      if (last != NULL && ts_snapshot_is_collection (snapshot, last))
        latest = MAX (latest, last->range.start);
    }
  return latest != TS_TIME_NONE ? latest : TS_TIME_MAX;
}

TsPauseInterval
ts_pauses_around (const TsLane *lane, TsRange range)
{
  gsize first = ts_array_count_before (&lane->pauses, range.start, 0);
  gsize end = ts_array_count_before (&lane->pauses, range.end, first);

  return (TsPauseInterval){ MAX (first, 1) - 1, MIN (end + 1, lane->pauses.length) };
}

void
ts_copying_add (TsCopying *copying, const TsPause *pause)
{
  copying->total += (double) pause->total_copied;
  copying->by_busiest += (double) pause->max_copied;
  copying->balanced += (double) pause->balanced;
  copying->has_balanced |= pause->has_balanced;
}

double
ts_copying_balance (const TsCopying *copying, guint n_threads)
{
  if (copying->total == 0)
    return NAN;
  if (copying->has_balanced)
    return copying->balanced / copying->total;
  return n_threads > 1 && copying->by_busiest > 0
             ? (copying->total / copying->by_busiest - 1) / (n_threads - 1)
             : NAN;
}

static int
compare_starts (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE ((*(const TsPause *const *) a)->range.start,
                     (*(const TsPause *const *) b)->range.start);
}

GPtrArray *
ts_pauses_list (const TsSnapshot *snapshot, TsRange range)
{
  GPtrArray *pauses = g_ptr_array_new ();

  for (guint lane = 0; lane < ts_snapshot_n_lanes (snapshot); lane++)
    {
      const TsArray *all = &snapshot->lanes[lane].pauses;
      TsRange counted = ts_range_clamp (range, snapshot->lanes[lane].extent);
      gsize end = ts_array_count_before (all, counted.end, 0);

      for (gsize i = ts_array_count_before (all, counted.start, 0); i < end; i++)
        if (ts_snapshot_is_collection (snapshot, ts_array_at (all, i)))
          g_ptr_array_add (pauses, ts_array_at (all, i));
    }
  g_ptr_array_sort (pauses, compare_starts);
  return pauses;
}

TsHistogram
ts_pauses_histogram (const GPtrArray *pauses)
{
  TsHistogram histogram = { 0 };

  for (guint i = 0; i < pauses->len; i++)
    {
      const TsPause *pause = g_ptr_array_index (pauses, i);

      ts_histogram_add (&histogram,
                        (TsInstance){ ts_range_length (pause->range), pause->range, 0 });
    }
  return histogram;
}

enum
{
  START,
  GENERATION,
  DURATION,
  WAIT,
  LAST_CAP,
  LAST_LABEL,
  LAST_THREAD,
  LAST_STATE,
  COPIED,
  BALANCE,
  LEADER
};

static const TsColumnSpec columns[] = {
  [START] = { "start_ns", N_ ("Start"), TS_UNIT_TIME, N_ ("When the pause began") },
  [GENERATION] = { "generation", N_ ("Gen"), TS_UNIT_ID, N_ ("The oldest generation collected") },
  [DURATION] = { "pause_ns", N_ ("Pause"), TS_UNIT_DURATION,
                 N_ ("The pause, as “+RTS -s” counts it") },
  [WAIT] = { "wait_ns", N_ ("Wait"), TS_UNIT_DURATION,
             N_ ("From the request until the others had stopped") },
  [LAST_CAP] = { "last_cap", N_ ("For HEC"), TS_UNIT_ID, N_ ("The capability that stopped last") },
  [LAST_LABEL] = { "last_label", N_ ("Label"), TS_UNIT_TEXT,
                   N_ ("The label of that capability’s thread") },
  [LAST_THREAD] = { "last_thread", N_ ("Thread"), TS_UNIT_ID,
                    N_ ("The last thread that it ran during the wait") },
  [LAST_STATE] = { "last_state", N_ ("Which was"), TS_UNIT_TEXT,
                   N_ ("What it was doing: running, idle, none or unknown") },
  [COPIED] = { "bytes_copied", N_ ("Copied"), TS_UNIT_BYTES, N_ ("What the collector copied") },
  [BALANCE] = { "work_balance", N_ ("Balance"), TS_UNIT_SHARE,
                N_ ("0 if one thread did all the copying, 1 if all did the same") },
  [LEADER] = { "cap", N_ ("HEC"), TS_UNIT_ID, N_ ("The capability that led the collection") },
};

typedef struct
{
  TsScope *scope;
  const TsThreads *threads;
  GPtrArray *pauses;
  _Atomic TsLastArrival *arrivals; /* by row, since finding one asks every capability */
} Rows;

static void
rows_free (gpointer data)
{
  Rows *rows = data;

  g_ptr_array_unref (rows->pauses);
  ts_scope_free (rows->scope);
  g_free (rows->arrivals);
  g_free (rows);
}

static double
work_balance (const TsPause *pause)
{
  TsCopying copying = { 0 };

  if (pause->n_threads > 1)
    ts_copying_add (&copying, pause);
  return ts_copying_balance (&copying, pause->n_threads);
}

static TsLastArrival
get_last_arrival (const Rows *rows, gsize row)
{
  TsLastArrival last = atomic_load_explicit (&rows->arrivals[row], memory_order_relaxed);

  if (last.state == TS_LAST_NOT_SOUGHT)
    {
      last =
          ts_pause_find_last_arrival (rows->scope->snapshot, g_ptr_array_index (rows->pauses, row));
      atomic_store_explicit (&rows->arrivals[row], last, memory_order_relaxed);
    }
  return last;
}

static TsCell
describe_last (const TsThreads *threads, TsLastArrival last, guint column)
{
  static const char *const states[] = {
    [TS_LAST_WAS_UNKNOWN] = "unknown", "none", "idle", "running"
  };
  const TsThread *thread = last.thread != 0 ? ts_threads_find (threads, last.thread) : NULL;

  switch (column)
    {
    case LAST_CAP:
      return ts_cell_integer (last.cap != TS_NO_CAP ? last.cap : TS_NULL);
    case LAST_STATE:
      return ts_cell_text ((TsText){ states[last.state], strlen (states[last.state]) });
    case LAST_THREAD:
      return ts_cell_integer (last.state == TS_LAST_WAS_RUNNING ? last.thread : TS_NULL);
    default:
      return ts_cell_text (thread != NULL ? ts_thread_label (thread) : (TsText){ NULL, 0 });
    }
}

static TsCell
compute_cell (gconstpointer owner, gsize row, guint column)
{
  const Rows *rows = owner;
  const TsPause *pause = g_ptr_array_index (rows->pauses, row);

  switch (column)
    {
    case START:
      return ts_cell_integer (pause->range.start);
    case GENERATION:
      return ts_cell_integer (pause->has_stats ? pause->generation : TS_NULL);
    case DURATION:
      return ts_cell_integer (ts_range_length (pause->range));
    case COPIED:
      return ts_cell_integer (pause->has_stats ? (gint64) pause->copied : TS_NULL);
    case BALANCE:
      return ts_cell_real (work_balance (pause));
    case LEADER:
      return ts_cell_integer (pause->cap != TS_NO_CAP ? pause->cap : TS_NULL);
    case WAIT:
      return ts_cell_integer (ts_pause_wait (pause));
    default:
      return describe_last (rows->threads, get_last_arrival (rows, row), column);
    }
}

TsTable *
ts_pause_table_new (const TsScope *scope, GPtrArray *pauses, GCancellable *cancellable)
{
  const TsThreads *threads = ts_threads_get (scope->snapshot, cancellable);
  TsTable *table;
  Rows *rows;

  if (threads == NULL)
    return NULL;
  table = ts_table_new (columns, G_N_ELEMENTS (columns));
  rows = g_new (Rows, 1);
  *rows = (Rows){ ts_scope_copy (scope), threads, g_ptr_array_ref (pauses),
                  g_malloc0_n (pauses->len, sizeof *rows->arrivals) };
  ts_table_compute_rows (table, pauses->len, compute_cell, rows, rows_free);
  return table;
}

TS_TABLE_BUILDER (build_pauses)
{
  g_autoptr (GPtrArray) pauses = ts_pauses_list (scope->snapshot, scope->range);

  return ts_pause_table_new (scope, pauses, cancellable);
}

const TsTableSpec ts_gc_table = {
  .name = "gc",
  .summary = N_ ("Every GC pause, and whom it waited for"),
  TS_COLUMNS (columns),
  .needs = TS_NEEDS_GC_EVENTS,
  .ignores_filter = TRUE,
  .command = "gc",
  .report_heading = N_ ("Longest GC pauses"),
  .report_order = "pause_ns",
  .build = build_pauses,
};
