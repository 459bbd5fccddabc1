#include "analysis/run/perf-tables.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "perf/perf.h"
#include "perf/record.h"

gboolean
ts_check_perf (const TsSnapshot *snapshot, GError **error)
{
  if (snapshot->perf == NULL)
    g_set_error_literal (
        error, TS_ERROR, TS_ERROR_NOT_RECORDED,
        _ ("There is no perf recording; open a perf.data, alone or beside the eventlog (--perf)"));
  return snapshot->perf != NULL;
}

static gint64
count_in (const TsArray *array, TsRange range)
{
  gsize first = ts_array_count_before (array, range.start, 0);

  return (gint64) (ts_array_count_before (array, range.end, first) - first);
}

TsTable *
ts_perf_record_table_new (const TsScope *scope)
{
  static const TsColumnSpec columns[] = {
    { "type", N_ ("Type"), TS_UNIT_ID },
    { "name", N_ ("Name"), TS_UNIT_TEXT },
    { "count", N_ ("Records"), TS_UNIT_COUNT },
  };
  const TsPerf *perf = scope->snapshot->perf;
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

  for (guint type = 0; type < perf->n_records->len; type++)
    {
      gint64 count = count_in (&perf->record_times[type], scope->range);

      if (ts_range_contains (scope->range, perf->span.start))
        count += (gint64) (g_array_index (perf->n_records, guint64, type)
                           - perf->record_times[type].length);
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

TsTable *
ts_os_thread_table_new (const TsScope *scope)
{
  static const TsColumnSpec columns[] = {
    { "pid", N_ ("Process"), TS_UNIT_ID },
    { "tid", N_ ("OS thread"), TS_UNIT_ID },
    { "name", N_ ("Name"), TS_UNIT_TEXT },
    { "is_program", N_ ("Program’s"), TS_UNIT_BOOLEAN },
    { "on_cpu_ns", N_ ("On a CPU"), TS_UNIT_DURATION },
    { "preempted_ns", N_ ("Preempted"), TS_UNIT_DURATION },
    { "sleeping_ns", N_ ("Sleeping"), TS_UNIT_DURATION },
    { "switches", N_ ("Switches"), TS_UNIT_COUNT },
    { "preemptions", N_ ("Preemptions"), TS_UNIT_COUNT },
    { "samples", N_ ("Samples"), TS_UNIT_COUNT },
  };
  const TsPerf *perf = scope->snapshot->perf;
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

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

TsTable *
ts_perf_counter_table_new (const TsScope *scope)
{
  static const TsColumnSpec columns[] = {
    { "name", N_ ("Counter"), TS_UNIT_TEXT },
    { "samples", N_ ("Samples"), TS_UNIT_COUNT },
    { "count", N_ ("Count"), TS_UNIT_COUNT },
    { "time_ns", N_ ("Time"), TS_UNIT_DURATION },
  };
  const TsPerf *perf = scope->snapshot->perf;
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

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

TsTable *
ts_perf_gap_table_new (const TsScope *scope)
{
  static const TsColumnSpec columns[] = {
    { "start_ns", N_ ("Start"), TS_UNIT_TIME },
    { "kind", N_ ("Kind"), TS_UNIT_TEXT },
    { "duration_ns", N_ ("Duration"), TS_UNIT_DURATION },
    { "lost", N_ ("Lost"), TS_UNIT_COUNT },
  };
  const TsPerf *perf = scope->snapshot->perf;
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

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
