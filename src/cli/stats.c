#include <glib/gi18n-lib.h>

#include "analysis/summary.h"
#include "cli/command.h"

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (TsScope) scope = ts_invocation_load (invocation, invocation->arguments[0], error);
  g_autoptr (TsFigures) stats = scope != NULL ? ts_stats_new (scope) : NULL;

  return stats != NULL && ts_invocation_print_figures (invocation, stats, error);
}

const TsCommand ts_stats_command = {
  .name = "stats",
  .usage = N_ ("FILE"),
  .summary = N_ ("What “+RTS -s” says, and more, for a run or a part of it"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_TAKES_PERF
           | TS_OPENS_PERF,
  .run = run,
};
