#include "trials/measure.h"

#include "analysis/gc/cap-account.h"
#include "analysis/gc/gc-stats.h"
#include "analysis/run/counters.h"
#include "findings/finding.h"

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
value_at (const GArray *runs, guint index, glong member)
{
  return G_STRUCT_MEMBER (gint64, &g_array_index (runs, TsMeasure, index), member);
}

static GArray *
list_values (const GArray *runs, glong member)
{
  GArray *values = ts_values_new ();

  for (guint i = 0; i < runs->len; i++)
    g_array_append_vals (values, &(double){ (double) value_at (runs, i, member) }, 1);
  return values;
}

TsSpread
ts_runs_spread (const GArray *runs, glong member)
{
  g_autoptr (GArray) values = list_values (runs, member);
  guint median = ts_values_find_median (values);
  TsSpread spread = { &g_array_index (runs, TsMeasure, median), G_MAXINT64,
                      value_at (runs, median, member) };

  for (guint i = 0; i < runs->len; i++)
    {
      spread.lowest = MIN (spread.lowest, value_at (runs, i, member));
      spread.highest = MAX (spread.highest, value_at (runs, i, member));
    }
  return spread;
}

gboolean
ts_runs_are_lower (const GArray *runs, const GArray *others, glong member)
{
  g_autoptr (GArray) values = list_values (runs, member);
  g_autoptr (GArray) other_values = list_values (others, member);

  return ts_values_are_lower (values, other_values)
         && (double) ts_runs_spread (runs, member).middle
                <= (1 - LEAST_GAIN) * (double) ts_runs_spread (others, member).middle;
}
