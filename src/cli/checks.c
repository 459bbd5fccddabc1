#include "cli/checks.h"
#include "analysis/run/counters.h"

#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "base/text-file.h"
#include "compare/budget.h"
#include "compare/evidence.h"

static GStrv conditions;
static GStrv budget_paths;

const GOptionEntry ts_budget_options[] = {
  { "fail-if", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &conditions,
    N_ ("Exit with 3 if this holds, such as “gc.pause_ns.max > 50ms”; may be repeated"),
    N_ ("CONDITION") },
  { "budget", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &budget_paths,
    N_ ("Read such conditions from this file, one a line; may be repeated"), N_ ("FILE") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
read_budget_file (const char *path, GPtrArray *budgets, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *text = ts_text_file_read (path, error);

  if (text == NULL)
    g_prefix_error (error, "--budget %s: ", name);
  return text != NULL && ts_budgets_parse_file (text, name, budgets, error);
}

GPtrArray *
ts_checks_read_budgets (GError **error)
{
  g_autoptr (GPtrArray) budgets = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_budget_free);

  for (char **path = budget_paths; path != NULL && *path != NULL; path++)
    if (!read_budget_file (*path, budgets, error))
      return NULL;
  for (char **text = conditions; text != NULL && *text != NULL; text++)
    {
      TsBudget *budget = ts_budget_parse (*text, error);

      if (budget == NULL)
        return NULL;
      g_ptr_array_add (budgets, budget);
    }
  return g_steal_pointer (&budgets);
}

void
ts_checks_report_missing (TsInvocation *invocation, const char *subject, const char *reason)
{
  ts_complain (_ ("incomplete: %s: %s"), subject, reason);
  invocation->lacks_evidence = TRUE;
}

GPtrArray *
ts_checks_list_parts (const GPtrArray *budgets, const TsScope *scope)
{
  GPtrArray *parts = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_changes_free);
  g_autoptr (GHashTable) built = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < budgets->len; i++)
    {
      TsCompared part = ts_compared_of_key (((const TsBudget *) budgets->pdata[i])->key);

      if (g_hash_table_add (built, GUINT_TO_POINTER (part)))
        g_ptr_array_add (parts, ts_changes_new (part, NULL, scope, NULL));
    }
  return parts;
}

void
ts_checks_apply_budget (TsInvocation *invocation, const TsBudget *budget,
                        const TsDifference *figure, gboolean is_within_noise)
{
  g_autofree char *breach = NULL;
  const char *lack = NULL;

  ts_budget_judge (budget, figure, invocation->n_arguments > 1, &breach, &lack);
  if (lack != NULL)
    ts_checks_report_missing (invocation, budget->text, lack);
  if (breach != NULL)
    ts_complain (is_within_noise ? _ ("passed, as it is within the noise: %s") : _ ("failed: %s"),
                 breach);
  invocation->check_failed |= breach != NULL && !is_within_noise;
}

gboolean
ts_checks_apply_budgets (TsInvocation *invocation, const GPtrArray *budgets, const GPtrArray *parts,
                         GError **error)
{
  for (guint i = 0; i < budgets->len; i++)
    {
      TsDifference figure;

      if (!ts_budget_find (budgets->pdata[i], parts, &figure, error))
        return FALSE;
      ts_checks_apply_budget (invocation, budgets->pdata[i], &figure, FALSE);
    }
  return ts_checks_finish (invocation, error);
}

void
ts_checks_examine_log (TsInvocation *invocation, const TsScope *scope, const char *path,
                       const GPtrArray *budgets)
{
  g_autofree char *name = g_filename_display_name (path);
  g_autoptr (GError) lack = NULL;
  /* An end of the range that a marker gave is known to lie in the log, so only the other ends are
   * checked. */
  TsRange asked = { invocation->choice.start_marker != NULL ? 0 : invocation->choice.range.start,
                    invocation->choice.end_marker != NULL ? TS_TIME_MAX
                                                          : invocation->choice.range.end };

  if (!ts_evidence_is_complete (scope, asked, &lack))
    ts_checks_report_missing (invocation, name, lack->message);
  for (guint i = 0; budgets != NULL && i < budgets->len; i++)
    if (g_ascii_strcasecmp (((const TsBudget *) budgets->pdata[i])->key, "max_live_bytes") == 0
        && ts_live_data_is_unmeasured (scope))
      {
        ts_checks_report_missing (
            invocation, name,
            _ ("Live data was measured only at start-up and exit, and the heap grew in between. "
               "Budget max_blocks_bytes, or record with +RTS -hT"));
        break;
      }
}

gboolean
ts_checks_finish (const TsInvocation *invocation, GError **error)
{
  if (invocation->check_failed || !invocation->lacks_evidence || invocation->allows_incomplete)
    return TRUE;
  g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                       _ ("The check cannot pass while evidence is missing. To judge only what "
                          "the log holds, add --allow-incomplete"));
  return FALSE;
}
