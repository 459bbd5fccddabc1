#include <glib/gi18n-lib.h>
#include <threadscope/error.h>

#include "cli/command.h"
#include "compare/budget.h"
#include "compare/profile-difference.h"
#include "export/comparison.h"
#include "export/profile-formats.h"

static GStrv conditions;

static const GOptionEntry options[] = {
  { "fail-if", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &conditions,
    N_ ("Exit with 3 if this holds, such as “gc.pause_ns.max > +10%”; may be repeated"),
    N_ ("CONDITION") },
  G_OPTION_ENTRY_NULL,
};

static GPtrArray *
parse_budgets (GError **error)
{
  g_autoptr (GPtrArray) budgets = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_budget_free);

  for (char **text = conditions; text != NULL && *text != NULL; text++)
    {
      TsBudget *budget = ts_budget_parse (*text, error);

      if (budget == NULL)
        return NULL;
      g_ptr_array_add (budgets, budget);
    }
  return g_steal_pointer (&budgets);
}

/* An empty range has zeros for figures, which would pass any budget. */
static TsScope *
load (const TsInvocation *invocation, const char *path, GError **error)
{
  g_autoptr (TsScope) scope = ts_invocation_load (invocation, path, error);
  g_autofree char *name = g_filename_display_name (path);

  if (scope == NULL || conditions == NULL || ts_range_length (ts_scope_span (scope)) > 0)
    return g_steal_pointer (&scope);
  g_set_error (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
               _ ("%s: The range has nothing of this run to check"), name);
  return NULL;
}

static gboolean
check_budgets (TsInvocation *invocation, const GPtrArray *budgets,
               TsChanges *const parts[TS_N_COMPARED], GError **error)
{
  for (guint i = 0; i < budgets->len; i++)
    {
      g_autoptr (GPtrArray) candidates = ts_budget_list_candidates (budgets->pdata[i], parts);
      const TsDifference *difference = ts_budget_find (budgets->pdata[i], candidates, error);

      if (difference == NULL)
        return FALSE;
      if (ts_budget_is_broken (budgets->pdata[i], difference))
        {
          g_autofree char *explanation = ts_budget_explain (budgets->pdata[i], difference);

          ts_complain (_ ("failed: %s"), explanation);
          invocation->check_failed = TRUE;
        }
    }
  return TRUE;
}

static const TsProfileFormat *
flame_format (const char *path)
{
  const TsProfileFormat *format = path != NULL ? ts_profile_format_of_path (path) : NULL;

  return format != NULL
                 && (format->write == ts_write_flame_svg || format->write == ts_write_flame_html)
             ? format
             : NULL;
}

static gboolean
write_flame_graph (const TsInvocation *invocation, const TsScope *before, const TsScope *after,
                   GError **error)
{
  g_autoptr (TsProfileDifference) difference = ts_profile_difference_new (before, after, NULL);
  g_autofree char *earlier = g_filename_display_basename (invocation->arguments[0]);
  g_autofree char *later = g_filename_display_basename (invocation->arguments[1]);
  g_autofree char *title = g_strdup_printf (_ ("From %s to %s"), earlier, later);
  g_autoptr (TsOutput) output = NULL;
  TsFlameLook look = TS_FLAME_LOOK_INIT;

  if (difference == NULL)
    {
      g_set_error_literal (error, TS_ERROR, TS_ERROR_NOT_RECORDED,
                           _ ("A flame graph needs a time profile in both logs. Build the program "
                              "with -prof, and run it with +RTS -p -l; or compare two perf "
                              "recordings of one counter"));
      return FALSE;
    }
  output = ts_invocation_open_output (invocation, "-", error);
  if (output == NULL)
    return FALSE;
  look.subtitle = _ ("Widths are those of the later run. Red has grown, and blue has shrunk.");
  look.baseline = g_bytes_get_data (difference->baseline, NULL);
  flame_format (invocation->output_path)
      ->write (&(TsProfileExport){ difference->profile, title, .scope = after, .look = &look },
               output);
  return ts_output_close (output, error);
}

/* If -o names a flame graph, the tables still go to standard output. */
static gboolean
write_tables (TsInvocation invocation, TsChanges *const parts[TS_N_COMPARED], GError **error)
{
  g_autoptr (TsOutput) output = NULL;

  if (flame_format (invocation.output_path) != NULL)
    invocation.output_path = NULL;
  output = ts_invocation_open_output (&invocation, "-", error);
  if (output != NULL)
    ts_write_comparison (parts, invocation.style, output);
  return output != NULL && ts_output_close (output, error);
}

static gboolean
run (TsInvocation *invocation, GError **error)
{
  g_autoptr (GPtrArray) budgets = parse_budgets (error);
  g_autoptr (TsScope) before =
      budgets != NULL ? load (invocation, invocation->arguments[0], error) : NULL;
  g_autoptr (TsScope) after =
      before != NULL ? load (invocation, invocation->arguments[1], error) : NULL;
  TsChanges *parts[TS_N_COMPARED];
  gboolean is_done;

  if (after == NULL)
    return FALSE;
  for (TsCompared part = 0; part < TS_N_COMPARED; part++)
    parts[part] = ts_changes_new (part, before, after, NULL);
  is_done = (flame_format (invocation->output_path) == NULL
             || write_flame_graph (invocation, before, after, error))
            && write_tables (*invocation, parts, error)
            && check_budgets (invocation, budgets, parts, error);
  for (TsCompared part = 0; part < TS_N_COMPARED; part++)
    ts_changes_free (parts[part]);
  return is_done;
}

const TsCommand ts_compare_command = {
  .name = "compare",
  .usage = N_ ("BEFORE AFTER"),
  .summary = N_ ("What changed between two runs, and whether it is within a budget"),
  .min_arguments = 2,
  .max_arguments = 2,
  .flags = TS_TAKES_RANGE | TS_TAKES_FILTER | TS_TAKES_STYLE | TS_TAKES_OUTPUT | TS_TAKES_PREFIXES
           | TS_NEEDS_THREADS | TS_OPENS_PERF,
  .options = options,
  .run = run,
};
