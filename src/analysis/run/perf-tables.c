#include "analysis/run/perf-tables.h"

#include <glib/gi18n-lib.h>

#include "analysis/table/spec.h"
#include "perf/perf.h"
#include "perf/record.h"

static gint64
count_in (const TsArray *array, TsRange range)
{
  gsize first = ts_array_count_before (array, range.start, 0);

  return (gint64) (ts_array_count_before (array, range.end, first) - first);
}

static const TsColumnSpec record_columns[] = {
  { "type", N_ ("Type"), TS_UNIT_ID, N_ ("The kernel’s number for the type") },
  { "name", N_ ("Name"), TS_UNIT_TEXT, N_ ("The name that perf gives it") },
  { "count", N_ ("Records"), TS_UNIT_COUNT, N_ ("How many lie in the range") },
};

/* Records without a time count as being at the start of the recording. */
TS_TABLE_BUILDER (build_records)
{
  const TsPerf *perf = scope->snapshot->perf;
  TsTable *table = ts_table_new (record_columns, G_N_ELEMENTS (record_columns));

  for (guint type = 0; type < TS_PERF_N_TYPES; type++)
    {
      gint64 count = count_in (&perf->record_times[type], scope->range);

      if (ts_range_contains (scope->range, perf->span.start))
        count += (gint64) (perf->n_records[type] - perf->record_times[type].length);
      if (count > 0)
        ts_table_add_row (
            table,
            (TsCell[]){ { type }, ts_cell_text (ts_text (ts_perf_type_name (type))), { count } });
    }
  return table;
}

static gint64
time_in (const TsPerf *perf, const TsTime *before, const TsTime *after, TsOsState state)
{
  return perf->has_switches ? (gint64) ((guint64) after[state] - before[state]) : TS_NULL;
}

/* How often the thread left a CPU for @state, in its changes from @first until @end. */
static gint64
count_switches (const TsOsThread *thread, gsize first, gsize end, TsOsState state)
{
  gint64 count = 0;

  for (gsize i = MAX (first, 1); i < end; i++)
    count += ((const TsOsChange *) ts_array_at (&thread->changes, i))->state == state
             && ((const TsOsChange *) ts_array_at (&thread->changes, i - 1))->state == TS_OS_ON_CPU;
  return count;
}

static void
add_thread (TsTable *table, const TsPerf *perf, const TsOsThread *thread, TsRange range)
{
  TsTime before[TS_N_OS_STATES];
  TsTime after[TS_N_OS_STATES];
  gsize first = 0;
  gsize end = 0;
  gint64 preemptions;
  gint64 sleeps;

  ts_os_times_before (&thread->changes, range.start, &first, before);
  ts_os_times_before (&thread->changes, range.end, &end, after);
  preemptions = count_switches (thread, first, end, TS_OS_PREEMPTED);
  sleeps = count_switches (thread, first, end, TS_OS_SLEEPING);
  ts_table_add_row (
      table,
      (TsCell[]){ { thread->pid != TS_PERF_NO_ID ? thread->pid : TS_NULL },
                  { thread->tid != TS_PERF_NO_ID ? thread->tid : TS_NULL },
                  ts_cell_text (ts_text (*thread->name != '\0' ? thread->name : NULL)),
                  { thread->is_program },
                  { time_in (perf, before, after, TS_OS_ON_CPU) },
                  { time_in (perf, before, after, TS_OS_PREEMPTED) },
                  { time_in (perf, before, after, TS_OS_SLEEPING) },
                  { perf->has_switches ? preemptions + sleeps : TS_NULL },
                  { perf->has_switches ? preemptions : TS_NULL },
                  { perf->n_counters > 0 ? count_in (ts_perf_samples (perf, thread, 0), range)
                                         : TS_NULL } });
}

static const TsColumnSpec thread_columns[] = {
  { "pid", N_ ("Process"), TS_UNIT_ID, N_ ("The id of its process") },
  { "tid", N_ ("OS thread"), TS_UNIT_ID, N_ ("The id of the OS thread") },
  { "name", N_ ("Name"), TS_UNIT_TEXT, N_ ("Its name") },
  { "is_program", N_ ("Program’s"), TS_UNIT_BOOLEAN,
    N_ ("Whether it belongs to the eventlog’s process") },
  { "on_cpu_ns", N_ ("On a CPU"), TS_UNIT_DURATION, N_ ("Its time on a CPU") },
  { "preempted_ns", N_ ("Preempted"), TS_UNIT_DURATION, N_ ("It could run, but had no CPU") },
  { "sleeping_ns", N_ ("Sleeping"), TS_UNIT_DURATION,
    N_ ("It slept, or had been woken and had no CPU yet") },
  { "switches", N_ ("Switches"), TS_UNIT_COUNT, N_ ("How often it left a CPU") },
  { "preemptions", N_ ("Preemptions"), TS_UNIT_COUNT, N_ ("How often it was made to leave") },
  { "samples", N_ ("Samples"), TS_UNIT_COUNT, N_ ("Its samples of the first counter") },
};

TsTable *
ts_os_thread_table_new (const TsScope *scope)
{
  const TsPerf *perf = scope->snapshot->perf;
  TsTable *table = ts_table_new (thread_columns, G_N_ELEMENTS (thread_columns));

  for (guint i = 0; i < perf->n_threads; i++)
    add_thread (table, perf, &perf->threads[i], scope->range);
  return table;
}

static gint64
total_before (const TsPerfCounter *counter, TsTime time)
{
  gsize count = ts_array_count_before (&counter->totals, time, 0);

  return count > 0 ? (gint64) ((const TsSample *) ts_array_at (&counter->totals, count - 1))->value
                   : 0;
}

static const TsColumnSpec counter_columns[] = {
  { "name", N_ ("Counter"), TS_UNIT_TEXT, N_ ("The event that perf was asked for") },
  { "samples", N_ ("Samples"), TS_UNIT_COUNT, N_ ("How many samples it has") },
  { "count", N_ ("Count"), TS_UNIT_COUNT, N_ ("Its total, unless it is a clock") },
  { "time_ns", N_ ("Time"), TS_UNIT_DURATION, N_ ("Its total, if it is a clock") },
};

TsTable *
ts_perf_counter_table_new (const TsScope *scope)
{
  const TsPerf *perf = scope->snapshot->perf;
  TsTable *table = ts_table_new (counter_columns, G_N_ELEMENTS (counter_columns));

  for (guint i = 0; i < perf->n_counters; i++)
    {
      const TsPerfCounter *counter = &perf->counters[i];
      gint64 total =
          total_before (counter, scope->range.end) - total_before (counter, scope->range.start);

      /* Its parts have rows of their own. */
      if (counter->is_sum)
        continue;
      ts_table_add_row (
          table,
          (TsCell[]){ ts_cell_text (ts_text (counter->name)),
                      { counter->n_samples > 0 ? count_in (&counter->totals, scope->range) : 0 },
                      { counter->is_time ? TS_NULL : total },
                      { counter->is_time ? total : TS_NULL } });
    }
  return table;
}

static gboolean
meets (const TsPerfGap *gap, TsRange range)
{
  return ts_range_contains (range, gap->range.start)
         || ts_range_length (ts_range_clamp (gap->range, range)) > 0;
}

static const TsColumnSpec gap_columns[] = {
  { "start_ns", N_ ("Start"), TS_UNIT_TIME, N_ ("When the gap began") },
  { "kind", N_ ("Kind"), TS_UNIT_TEXT, N_ ("lost or throttled") },
  { "duration_ns", N_ ("Duration"), TS_UNIT_DURATION, N_ ("How long it lasted") },
  { "lost", N_ ("Lost"), TS_UNIT_COUNT, N_ ("How many records were lost") },
};

TS_TABLE_BUILDER (build_gaps)
{
  const TsPerf *perf = scope->snapshot->perf;
  TsTable *table = ts_table_new (gap_columns, G_N_ELEMENTS (gap_columns));

  for (gsize i = 0; i < perf->gaps.length; i++)
    {
      const TsPerfGap *gap = ts_array_at (&perf->gaps, i);

      if (meets (gap, scope->range))
        ts_table_add_row (
            table, (TsCell[]){ { gap->range.start },
                               ts_cell_text (ts_text (gap->is_throttle ? "throttled" : "lost")),
                               { gap->is_throttle ? ts_range_length (gap->range) : TS_NULL },
                               { gap->is_throttle ? TS_NULL : (gint64) gap->n_lost } });
    }
  return table;
}

static void
add_gap_figures (TsFigures *figures, const TsPerf *perf, TsRange range)
{
  gint64 n_lost = 0;
  gint64 n_throttles = 0;

  for (gsize i = 0; i < perf->gaps.length; i++)
    {
      const TsPerfGap *gap = ts_array_at (&perf->gaps, i);

      if (meets (gap, range))
        {
          n_lost += (gint64) gap->n_lost;
          n_throttles += gap->is_throttle;
        }
    }
  ts_figures_add (figures, "perf.lost", N_ ("Lost records"), TS_UNIT_COUNT, n_lost);
  ts_figures_add (figures, "perf.throttles", N_ ("Times throttled"), TS_UNIT_COUNT, n_throttles);
}

void
ts_perf_figures_add (TsFigures *figures, const TsScope *scope)
{
  static const char *const alignments[] = { [TS_PERF_ALONE] = "alone",
                                            [TS_PERF_ALIGNED] = "aligned",
                                            [TS_PERF_BY_HAND] = "manual",
                                            [TS_PERF_UNALIGNED] = "unaligned" };
  const TsPerf *perf = scope->snapshot->perf;
  TsTime before[TS_N_OS_STATES];
  TsTime after[TS_N_OS_STATES];
  gsize known = 0;

  if (perf == NULL)
    return;
  ts_os_load_before (perf, scope->range.start, &known, before);
  ts_os_load_before (perf, scope->range.end, &known, after);
  ts_figures_begin_section (figures, N_ ("Linux perf"));
  ts_figures_add_text (figures, "perf.clock", N_ ("Clock"), ts_text (alignments[perf->alignment]));
  ts_figures_add (figures, "perf.on_cpu_ns", N_ ("On a CPU"), TS_UNIT_DURATION,
                  time_in (perf, before, after, TS_OS_ON_CPU));
  ts_figures_add (figures, "perf.preempted_ns", N_ ("Preempted"), TS_UNIT_DURATION,
                  time_in (perf, before, after, TS_OS_PREEMPTED));
  add_gap_figures (figures, perf, scope->range);
  ts_figures_add_table (figures, "perf.counters", ts_perf_counter_table_new (scope));
}

static char *
warn_of_no_switches (const TsScope *scope, const char *argument, const TsTable *table)
{
  return scope->snapshot->perf->has_switches
             ? NULL
             : g_strdup (
                 _ ("The recording has no context switches; give “perf record” --switch-events"));
}

TS_TABLE_BUILDER (build_threads) { return ts_os_thread_table_new (scope); }

const TsTableSpec ts_perf_table = {
  .name = "perf",
  .summary = N_ ("Each OS thread’s time on a CPU, from a perf.data"),
  TS_COLUMNS (thread_columns),
  .needs = TS_NEEDS_PERF,
  .ignores_filter = TRUE,
  .command = "perf",
  .build = build_threads,
  .warn = warn_of_no_switches,
};

const TsTableSpec ts_perf_records_table = {
  .name = "perf-records",
  .summary = N_ ("The number of perf’s records of each type"),
  TS_COLUMNS (record_columns),
  .needs = TS_NEEDS_PERF,
  .ignores_filter = TRUE,
  .command = "perf --records",
  .build = build_records,
};

TS_TABLE_BUILDER (build_counters) { return ts_perf_counter_table_new (scope); }

const TsTableSpec ts_perf_counters_table = {
  .name = "perf-counters",
  .summary = N_ ("Each counter’s samples and total"),
  TS_COLUMNS (counter_columns),
  .needs = TS_NEEDS_PERF,
  .ignores_filter = TRUE,
  .command = "perf --counters",
  .build = build_counters,
};

const TsTableSpec ts_perf_gaps_table = {
  .name = "perf-gaps",
  .summary = N_ ("Where records were lost or sampling was throttled"),
  TS_COLUMNS (gap_columns),
  .needs = TS_NEEDS_PERF,
  .ignores_filter = TRUE,
  .command = "perf --gaps",
  .build = build_gaps,
};
