#include <glib/gi18n-lib.h>

#include "analysis/gc/gc-stats.h"
#include "api/tables.h"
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
  TS_ARRANGEMENT_OPTIONS (arrangement, N_ ("Sort by this column, such as pause or wait")),
  G_OPTION_ENTRY_NULL,
};

static const TsNamedTable *
choose_table (void)
{
  if (wants_latency)
    return ts_named_table_find (wants_percentiles ? "latency-percentiles" : "latency", NULL);
  return ts_named_table_find (wants_mmu           ? "mmu"
                              : wants_percentiles ? "gc-percentiles"
                                                  : "gc",
                              NULL);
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
  const TsNamedTable *named = choose_table ();
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsTable) table = NULL;

  if (named->needs_threads)
    invocation->flags |= TS_NEEDS_THREADS;
  if (!check_options (invocation, error)
      || (scope = ts_invocation_load (invocation, invocation->arguments[0], error)) == NULL)
    return FALSE;
  if (wants_latency && !ts_snapshot_has (scope->snapshot, TS_EVENT_RUN_THREAD))
    ts_complain (_ ("warning: the log has no thread events; run the program with +RTS -l"));
  else if (!wants_latency && !ts_gc_was_recorded (scope->snapshot))
    ts_complain (_ ("warning: the log has no GC events; run the program with +RTS -l"));
  table = named->make (scope, NULL, NULL, error);
  return table != NULL
         && ts_arrangement_print (&arrangement, invocation, table, named->order, error);
}

const TsCommand ts_gc_command = {
  .name = "gc",
  .usage = N_ ("FILE"),
  .summary = N_ ("Every GC pause and whom it waited for; utilisation; scheduler latency"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_STYLE | TS_TAKES_OUTPUT,
  .options = options,
  .run = run,
};
