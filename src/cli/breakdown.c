#include "analysis/run/breakdown.h"

#include <glib/gi18n-lib.h>

#include "cli/command.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsScope) scope = ts_invocation_load (invocation, invocation->arguments[0], error);
  g_autoptr (TsFigures) figures = NULL;
  g_autoptr (GError) lack = NULL;
  g_autoptr (TsTable) unarranged = NULL;
  TsTimeBreakdown breakdown;
  TsFigure *parts;

  if (scope == NULL)
    return FALSE;
  if (!ts_need_check (TS_NEEDS_SCHEDULER_EVENTS, scope->snapshot, &lack))
    ts_complain (_ ("warning: %s"), lack->message);
  ts_time_breakdown_compute (scope, &breakdown, NULL);
  figures = ts_time_breakdown_figures (&breakdown);
  parts = (TsFigure *) ts_figures_find (figures, "parts");
  unarranged = parts->table;
  parts->table = ts_invocation_arrange (invocation, unarranged, error);
  return parts->table != NULL && ts_invocation_print_figures (invocation, figures, error);
}

const TsCommand ts_breakdown_command = {
  .name = "breakdown",
  .usage = N_ ("FILE"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_PRINTS_TABLE | TS_TAKES_FILTER,
  .run = run,
};
