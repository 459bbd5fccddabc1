#include <glib/gi18n-lib.h>

#include "analysis/run/summary.h"
#include "cli/checks.h"
#include "compare/budget.h"

static gboolean
check (TsInvocation *invocation, const GPtrArray *budgets, GError **error)
{
  g_autoptr (GPtrArray) parts = ts_checks_list_parts (budgets, invocation->scope);

  ts_checks_examine_log (invocation, invocation->scope, invocation->arguments[0], budgets);
  return ts_checks_apply_budgets (invocation, budgets, parts, error);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (GPtrArray) budgets = ts_checks_read_budgets (error);
  g_autoptr (TsFigures) stats = NULL;

  if (budgets == NULL)
    return FALSE;
  for (guint i = 0; i < budgets->len; i++)
    {
      const TsBudget *budget = budgets->pdata[i];

      if (budget->subject != TS_AFTER)
        return ts_usage_error (
            error,
            _ ("%s: an amount with a sign is a change between two runs. Use “compare”, "
               "or write a limit without the sign"),
            budget->text);
    }
  if (!ts_invocation_open (invocation, error))
    return FALSE;
  stats = ts_stats_new (invocation->scope);
  ts_write_figures (stats, invocation->style, invocation->output);
  return ts_output_close (invocation->output, error)
         && (budgets->len == 0 || check (invocation, budgets, error));
}

const TsCommand ts_stats_command = {
  .name = "stats",
  .summary = N_ ("What “+RTS -s” says, and more, for a run or a part of it"),
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_TAKES_PERF
           | TS_TAKES_PREFIXES | TS_OPENS_PERF | TS_TAKES_CHECKS,
  .options = ts_budget_options,
  .run = run,
};
