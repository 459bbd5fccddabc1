#include "analysis/run/breakdown.h"

#include <glib/gi18n-lib.h>

#include "cli/command.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsScope) scope = ts_invocation_load (invocation, invocation->arguments[0], error);
  g_autoptr (TsFigures) figures = NULL;
  TsTimeBreakdown breakdown;

  if (scope == NULL)
    return FALSE;
  if (!ts_snapshot_has (scope->snapshot, TS_EVENT_RUN_THREAD))
    ts_complain (_ ("warning: the log has no thread events; run the program with +RTS -l"));
  ts_time_breakdown_compute (scope, &breakdown, NULL);
  figures = ts_time_breakdown_figures (&breakdown);
  return ts_invocation_print_figures (invocation, figures, error);
}

const TsCommand ts_breakdown_command = {
  .name = "breakdown",
  .usage = N_ ("FILE"),
  .summary = N_ ("Where the time went: running, collecting, waiting or idle"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_NEEDS_THREADS,
  .run = run,
};
