#include <glib/gi18n-lib.h>

#include "analysis/gc-stats.h"
#include "analysis/latency.h"
#include "analysis/mmu.h"
#include "analysis/pauses.h"
#include "cli/arrange.h"

static gboolean wants_percentiles;
static gboolean wants_mmu;
static gboolean wants_latency;
static TsArrangement arrangement;

static const GOptionEntry options[] = {
  { "percentiles", 0, 0, G_OPTION_ARG_NONE, &wants_percentiles,
    N_ ("Give percentiles in place of the list"), NULL },
  { "mmu", 0, 0, G_OPTION_ARG_NONE, &wants_mmu,
    N_ ("Give the minimum mutator utilisation for each length of window"), NULL },
  { "latency", 0, 0, G_OPTION_ARG_NONE, &wants_latency,
    N_ ("List the longest waits from runnable to running"), NULL },
  { "sort", 0, 0, G_OPTION_ARG_FILENAME, &arrangement.sort_by,
    N_ ("Sort by this column, such as pause or wait"), N_ ("COLUMN") },
  { "limit", 0, 0, G_OPTION_ARG_FILENAME, &arrangement.limit_text,
    N_ ("List only the first N rows"), "N" },
  G_OPTION_ENTRY_NULL,
};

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

static TsTable *
tabulate_latency (const TsScope *scope)
{
  g_autoptr (TsLatency) latency = ts_latency_new (scope, NULL);
  TsTable *table = wants_percentiles ? percentile_table_new () : ts_table_ref (latency->worst);

  if (!ts_snapshot_has (scope->snapshot, TS_EVENT_RUN_THREAD))
    ts_complain (_ ("warning: the log has no thread events; run the program with +RTS -l"));
  else if (wants_percentiles)
    add_percentiles (table, "latency", latency->distribution);
  return table;
}

static TsTable *
tabulate_percentiles (const TsScope *scope)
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

static TsTable *
tabulate_pauses (const TsScope *scope)
{
  g_autoptr (GPtrArray) pauses = NULL;

  if (!ts_gc_was_recorded (scope->snapshot))
    ts_complain (_ ("warning: the log has no GC events; run the program with +RTS -l"));
  if (wants_mmu)
    return ts_mmu_table_new (scope, NULL);
  if (wants_percentiles)
    return tabulate_percentiles (scope);
  pauses = ts_pauses_list (scope->snapshot, scope->range);
  return ts_pause_table_new (scope, pauses);
}

static gboolean
check_options (const TsInvocation *invocation, GError **error)
{
  const char *fault = NULL;

  if (wants_mmu && (wants_latency || wants_percentiles))
    fault = _ ("--mmu goes with neither --latency nor --percentiles");
  else if (!wants_latency && (invocation->caps != NULL || invocation->threads != NULL))
    fault = _ ("A pause stops every capability and thread, so --cap and --thread need --latency");
  else
    return ts_arrangement_check (&arrangement, error);
  g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, fault);
  return FALSE;
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsTable) table = NULL;

  if (wants_latency || !(wants_mmu || wants_percentiles))
    invocation->flags |= TS_NEEDS_THREADS;
  if (!check_options (invocation, error)
      || (scope = ts_invocation_load (invocation, invocation->arguments[0], error)) == NULL)
    return FALSE;
  table = wants_latency ? tabulate_latency (scope) : tabulate_pauses (scope);
  return ts_arrangement_print (&arrangement, invocation, table, NULL, error);
}

const TsCommand ts_gc_command = {
  .name = "gc",
  .usage = "FILE",
  .summary = N_ ("Every GC pause and whom it waited for; utilisation; scheduler latency"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_STYLE | TS_TAKES_OUTPUT,
  .options = options,
  .run = run,
};
