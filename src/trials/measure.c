#include "trials/measure.h"

#include "analysis/gc/cap-account.h"
#include "analysis/gc/gc-stats.h"
#include "analysis/run/counters.h"
#include "findings/finding.h"
#include <glib/gi18n-lib.h>

#define LEAST_GAIN 0.02

TsMeasure
ts_measure (const TsScope *scope, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = scope->snapshot;
  g_auto (TsGcStats) gc = ts_gc_stats (scope);
  g_autoptr (TsFindings) findings =
      ts_snapshot_has (snapshot, TS_EVENT_RUN_THREAD) ? ts_diagnose (scope, cancellable) : NULL;
  TsMeasure measure = { snapshot->n_caps, ts_range_length (ts_scope_span (scope)),
                        .max_heap = MAX (ts_memory_peak (scope, TS_MEMORY_HELD).peak, 0),
                        .max_pause = MAX (gc.pauses.max, 0) };

  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      TsPartTimes times = ts_scope_sum_account (scope, &snapshot->lanes[i]);

      ts_time_accumulate (&measure.running, times.ns[TS_PART_RUNNING]);
      ts_time_accumulate (&measure.in_gc, ts_part_times_gc (&times));
    }
  if (findings != NULL && findings->losses->len > 0)
    {
      const TsLosses *losses = &g_array_index (findings->losses, TsLosses, 0);

      measure.serial = (TsTime) MIN ((double) losses->costs[TS_CAUSE_SERIAL_PHASE] * losses->n_caps,
                                     (double) TS_TIME_MAX);
    }
  return measure;
}

static gint64
value_at (const GArray *runs, guint index, TsGoal goal)
{
  const TsMeasure *run = &g_array_index (runs, TsMeasure, index);

  return goal == TS_GOAL_TIME    ? run->elapsed
         : goal == TS_GOAL_PAUSE ? run->max_pause
                                 : run->max_heap;
}

static GArray *
list_values (const GArray *runs, TsGoal goal)
{
  GArray *values = ts_values_new ();

  for (guint i = 0; i < runs->len; i++)
    g_array_append_vals (values, &(double){ (double) value_at (runs, i, goal) }, 1);
  return values;
}

TsSpread
ts_runs_spread (const GArray *runs, TsGoal goal)
{
  g_autoptr (GArray) values = list_values (runs, goal);
  guint median = ts_values_find_median (values);
  TsSpread spread = { &g_array_index (runs, TsMeasure, median), G_MAXINT64,
                      value_at (runs, median, goal) };

  for (guint i = 0; i < runs->len; i++)
    {
      spread.lowest = MIN (spread.lowest, value_at (runs, i, goal));
      spread.highest = MAX (spread.highest, value_at (runs, i, goal));
    }
  return spread;
}

gboolean
ts_runs_are_lower (const GArray *runs, const GArray *others, TsGoal goal)
{
  g_autoptr (GArray) values = list_values (runs, goal);
  g_autoptr (GArray) other_values = list_values (others, goal);

  return ts_values_are_lower (values, other_values)
         && (double) ts_runs_spread (runs, goal).middle
                <= (1 - LEAST_GAIN) * (double) ts_runs_spread (others, goal).middle;
}

static TsFormatted
format_median (const GArray *runs, TsGoal goal)
{
  gint64 value = ts_runs_spread (runs, goal).middle;

  return goal == TS_GOAL_MEMORY ? ts_format_bytes ((double) value) : ts_format_duration (value);
}

char *
ts_runs_describe_change (const GArray *before, const GArray *after, TsGoal goal)
{
  static const char *const names[TS_N_GOALS] = { N_ ("the time"), N_ ("the longest pause"),
                                                 N_ ("the largest heap") };

  return g_strdup_printf (_ ("%s from %s to %s"), _ (names[goal]),
                          format_median (before, goal).text, format_median (after, goal).text);
}

TsTable *
ts_runs_table_new (void)
{
  static const TsColumnSpec columns[] = {
    { "flags", N_ ("Flags"), TS_UNIT_TEXT },
    { "runs", N_ ("Runs"), TS_UNIT_COUNT },
    { "elapsed_ns", N_ ("Elapsed"), TS_UNIT_DURATION },
    { "max_heap_bytes", N_ ("Largest heap"), TS_UNIT_BYTES },
    { "max_pause_ns", N_ ("Longest pause"), TS_UNIT_DURATION },
    { "better", N_ ("Confirmed"), TS_UNIT_BOOLEAN },
  };

  return ts_table_new (columns, G_N_ELEMENTS (columns));
}

void
ts_runs_table_add (TsTable *table, const char *flags, const GArray *runs, gboolean is_better)
{
  ts_table_add_row (table, (TsCell[]){ ts_cell_text (ts_text (flags)),
                                       { runs->len },
                                       { ts_runs_spread (runs, TS_GOAL_TIME).middle },
                                       { ts_runs_spread (runs, TS_GOAL_MEMORY).middle },
                                       { ts_runs_spread (runs, TS_GOAL_PAUSE).middle },
                                       { is_better } });
}
