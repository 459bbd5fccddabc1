#include <glib/gi18n-lib.h>

#include "api/tables.h"
#include "cli/arrange.h"
#include "perf/perf.h"

static gboolean wants_records;
static gboolean wants_counters;
static gboolean wants_gaps;
static TsArrangement arrangement;

static const GOptionEntry options[] = {
  { "records", 0, 0, G_OPTION_ARG_NONE, &wants_records, N_ ("Count the records by type"), NULL },
  { "counters", 0, 0, G_OPTION_ARG_NONE, &wants_counters,
    N_ ("Give each counter’s samples and total"), NULL },
  { "gaps", 0, 0, G_OPTION_ARG_NONE, &wants_gaps,
    N_ ("List where records were lost or sampling was throttled"), NULL },
  TS_ARRANGEMENT_OPTIONS (arrangement, N_ ("Sort by this column, such as preempted or samples")),
  G_OPTION_ENTRY_NULL,
};

static gboolean
check_options (GError **error)
{
  if (wants_records + wants_counters + wants_gaps <= 1)
    return ts_arrangement_check (&arrangement, error);
  g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                       _ ("Choose one of --records, --counters and --gaps"));
  return FALSE;
}

static const char *
choose_table (void)
{
  return wants_records    ? "perf-records"
         : wants_counters ? "perf-counters"
         : wants_gaps     ? "perf-gaps"
                          : "perf";
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  const TsNamedTable *named = ts_named_table_find (choose_table (), NULL);
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsTable) table = NULL;

  if (!check_options (error)
      || (scope = ts_invocation_load (invocation, invocation->arguments[0], error)) == NULL
      || (table = named->make (scope, NULL, NULL, error)) == NULL)
    return FALSE;
  if (g_str_equal (named->name, "perf") && !scope->snapshot->perf->has_switches)
    ts_complain (
        _ ("warning: the recording has no context switches; give “perf record” --switch-events"));
  return ts_arrangement_print (&arrangement, invocation, table, named->order, error);
}

const TsCommand ts_perf_command = {
  .name = "perf",
  .usage = N_ ("FILE"),
  .summary = N_ ("The OS threads, counters, records and gaps of a perf.data"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_TAKES_PERF | TS_OPENS_PERF,
  .options = options,
  .run = run,
};
