#include "api/percentiles.h"

#include <glib/gi18n-lib.h>

#include "analysis/gc/gc-stats.h"
#include "analysis/threads/latency.h"

static TsTable *
percentile_table_new (void)
{
  static const TsColumnSpec columns[] = {
    { "name", N_ ("Of"), TS_UNIT_TEXT },
    { "count", N_ ("Count"), TS_UNIT_COUNT },
    { "total_ns", N_ ("Total"), TS_UNIT_DURATION },
    { "mean_ns", N_ ("Mean"), TS_UNIT_DURATION },
    { "p50_ns", N_ ("Median"), TS_UNIT_DURATION },
    { "p90_ns", N_ ("p90"), TS_UNIT_DURATION },
    { "p99_ns", N_ ("p99"), TS_UNIT_DURATION },
    { "max_ns", N_ ("Longest"), TS_UNIT_DURATION },
  };

  return ts_table_new (columns, G_N_ELEMENTS (columns));
}

static void
add_percentiles (TsTable *table, const char *name, TsDistribution of)
{
  ts_table_add_row (table, (TsCell[]){ ts_cell_text ((TsText){ name, strlen (name) }),
                                       { of.count },
                                       { of.total },
                                       { of.mean },
                                       { of.p50 },
                                       { of.p90 },
                                       { of.p99 },
                                       { of.max } });
}

TsTable *
ts_gc_percentiles_new (const TsScope *scope)
{
  g_auto (TsGcStats) stats = ts_gc_stats (scope);
  TsTable *table = percentile_table_new ();

  if (!ts_gc_was_recorded (scope->snapshot))
    return table;
  add_percentiles (table, "pause", stats.pauses);
  add_percentiles (table, "wait", stats.waits);
  if (stats.syncs.count > 0)
    add_percentiles (table, "sync", stats.syncs);
  return table;
}

TsTable *
ts_latency_percentiles_new (const TsScope *scope, GCancellable *cancellable)
{
  g_autoptr (TsLatency) latency = ts_latency_new (scope, cancellable);
  TsTable *table = latency != NULL ? percentile_table_new () : NULL;

  if (table != NULL && ts_snapshot_has (scope->snapshot, TS_EVENT_RUN_THREAD))
    add_percentiles (table, "latency", latency->distribution);
  return table;
}
