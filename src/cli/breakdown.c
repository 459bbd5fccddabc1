#include "analysis/run/breakdown.h"

#include <glib/gi18n-lib.h>

#include "cli/command.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsFigures) figures = NULL;
  g_autoptr (GError) lack = NULL;
  g_autoptr (TsTable) unarranged = NULL;
  TsTimeBreakdown breakdown;
  TsFigure *parts;

  if (!ts_invocation_open (invocation, error))
    return FALSE;
  if (!ts_need_check (TS_NEEDS_SCHEDULER_EVENTS, invocation->scope->snapshot, &lack))
    ts_complain (_ ("warning: %s"), lack->message);
  ts_time_breakdown_compute (invocation->scope, &breakdown, NULL);
  figures = ts_time_breakdown_figures (&breakdown);
  parts = (TsFigure *) ts_figures_find (figures, "parts");
  unarranged = parts->table;
  parts->table = ts_invocation_arrange (invocation, unarranged, error);
  if (parts->table == NULL)
    return FALSE;
  ts_write_figures (figures, invocation->style, invocation->output);
  return ts_output_close (invocation->output, error);
}

const TsCommand ts_breakdown_command = {
  .name = "breakdown",
  .flags = TS_PRINTS_TABLE | TS_TAKES_FILTER,
  .run = run,
};
