#include <glib/gi18n-lib.h>

#include "analysis/run/summary.h"
#include "cli/checks.h"
#include "compare/budget.h"

static gboolean
check_budgets (const GPtrArray *budgets, GError **error)
{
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
  return TRUE;
}

static gboolean
check (TsInvocation *invocation, const GPtrArray *budgets, const TsScope *scope, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_changes_free);
  g_autoptr (GHashTable) built = g_hash_table_new (NULL, NULL);

  ts_checks_examine_log (invocation, scope, invocation->arguments[0]);
  for (guint i = 0; i < budgets->len; i++)
    {
      TsCompared part = ts_compared_of_key (((const TsBudget *) budgets->pdata[i])->key);

      if (g_hash_table_add (built, GUINT_TO_POINTER (part)))
        g_ptr_array_add (parts, ts_changes_new (part, NULL, scope, NULL));
    }
  return ts_checks_apply_budgets (invocation, budgets, parts, error)
         && ts_checks_finish (invocation, error);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (GPtrArray) budgets = ts_checks_read_budgets (error);
  g_autoptr (TsScope) scope = NULL;
  g_autoptr (TsFigures) stats = NULL;

  if (budgets == NULL || !check_budgets (budgets, error)
      || (scope = ts_invocation_load (invocation, invocation->arguments[0], error)) == NULL)
    return FALSE;
  stats = ts_stats_new (scope);
  return ts_invocation_print_figures (invocation, stats, error)
         && (budgets->len == 0 || check (invocation, budgets, scope, error));
}

const TsCommand ts_stats_command = {
  .name = "stats",
  .usage = N_ ("FILE"),
  .summary = N_ ("What “+RTS -s” says, and more, for a run or a part of it"),
  .min_arguments = 1,
  .max_arguments = 1,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_TAKES_PERF
           | TS_TAKES_PREFIXES | TS_OPENS_PERF,
  .options = ts_budget_options,
  .run = run,
};
