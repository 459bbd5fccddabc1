#include <glib/gi18n-lib.h>

#include "analysis/spans/span-prefixes.h"
#include "analysis/spans/spans.h"
#include "api/tables.h"
#include "cli/arrange.h"

static char *name;
static TsArrangement arrangement;

static const GOptionEntry options[] = {
  { "name", 0, 0, G_OPTION_ARG_FILENAME, &name,
    N_ ("List the slowest spans of this name, one by one"), N_ ("NAME") },
  TS_ARRANGEMENT_OPTIONS (arrangement, N_ ("Sort by this column, such as self or max")),
  G_OPTION_ENTRY_NULL,
};

static void
explain_absence (const TsScope *scope)
{
  const TsSpanPrefixes *prefixes = ts_span_prefixes_or_usual (scope->span_prefixes);

  if (ts_spans_get (scope, NULL)->spans->len == 0)
    ts_complain (_ ("warning: the log has no spans; mark them with traceEventIO \"%s name\" and "
                    "\"%s name\", and run the program with +RTS -l"),
                 prefixes->start, prefixes->stop);
  else if (name != NULL)
    ts_complain (_ ("warning: no span called “%s” starts in this part of the log; without --name, "
                    "the names are listed"),
                 g_strstrip (name));
  else
    ts_complain (_ ("warning: no span starts in this part of the log"));
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  const TsNamedTable *named = ts_named_table_find (name != NULL ? "span-instances" : "spans", NULL);
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsTable) table = NULL;

  if (named->needs_threads)
    invocation->flags |= TS_NEEDS_THREADS;
  if (!ts_arrangement_check (&arrangement, error)
      || (scope = ts_invocation_load (invocation, invocation->arguments[0], error)) == NULL)
    return FALSE;
  if ((table = named->make (scope, name, NULL, error)) == NULL)
    return FALSE;
  if (table->n_rows == 0)
    explain_absence (scope);
  return ts_arrangement_print (&arrangement, invocation, table, named->order, error);
}

const TsCommand ts_spans_command = {
  .name = "spans",
  .usage = N_ ("FILE"),
  .summary = N_ ("The time between START and STOP messages, by name"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_PREFIXES | TS_TAKES_STYLE | TS_TAKES_OUTPUT,
  .options = options,
  .run = run,
};
