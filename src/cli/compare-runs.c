#include "cli/compare-runs.h"

#include <glib/gi18n-lib.h>

#include "cli/checks.h"
#include "compare/noise.h"

void
ts_run_sets_free (TsRunSets *self)
{
  for (guint side = 0; side < 2; side++)
    {
      g_array_unref (self->elapsed[side]);
      g_ptr_array_unref (self->values[side]);
    }
  g_array_unref (self->figures);
  g_ptr_array_unref (self->budgets);
  g_free (self);
}

static TsRunSets *
run_sets_new (GPtrArray *budgets)
{
  TsRunSets *self = g_new0 (TsRunSets, 1);

  self->budgets = g_ptr_array_ref (budgets);
  self->figures = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (TsDifference)), budgets->len);
  for (guint side = 0; side < 2; side++)
    {
      self->elapsed[side] = ts_values_new ();
      self->values[side] = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
      for (guint i = 0; i < budgets->len; i++)
        g_ptr_array_add (self->values[side], ts_values_new ());
    }
  return self;
}

static gboolean
read_run (TsRunSets *self, TsInvocation *invocation, const char *path, guint side, GError **error)
{
  g_autoptr (TsScope) scope = ts_invocation_load (invocation, path, error);
  g_autoptr (GPtrArray) parts = NULL;

  if (scope == NULL)
    return FALSE;
  g_array_append_vals (self->elapsed[side],
                       &(double){ (double) ts_range_length (ts_scope_span (scope)) }, 1);
  if (self->budgets->len > 0)
    ts_checks_examine_log (invocation, scope, path, self->budgets);
  parts = ts_checks_list_parts (self->budgets, scope);
  for (guint i = 0; i < self->budgets->len; i++)
    {
      TsDifference *figure = &g_array_index (self->figures, TsDifference, i);

      if (!ts_budget_find (self->budgets->pdata[i], parts, figure, error))
        return FALSE;
      if (!isnan (figure->values[TS_AFTER]))
        g_array_append_val ((GArray *) self->values[side]->pdata[i], figure->values[TS_AFTER]);
    }
  return TRUE;
}

TsRunSets *
ts_run_sets_read (TsInvocation *invocation, GPtrArray *budgets, GError **error)
{
  g_autoptr (TsRunSets) self = run_sets_new (budgets);
  GStrv arguments = invocation->arguments;
  guint divide = 0;

  while (divide < invocation->n_arguments && g_ascii_strcasecmp (arguments[divide], "vs") != 0)
    divide++;
  if (divide == 0 || divide + 1 >= invocation->n_arguments)
    {
      ts_usage_error (error,
                      _ ("compare takes BEFORE AFTER, or several logs a side with “vs” between"));
      return NULL;
    }
  for (guint i = 0; i < invocation->n_arguments; i++)
    if (i != divide && !read_run (self, invocation, arguments[i], i > divide, error))
      return NULL;
  self->medians[TS_BEFORE] = arguments[ts_values_find_median (self->elapsed[TS_BEFORE])];
  self->medians[TS_AFTER] = arguments[divide + 1 + ts_values_find_median (self->elapsed[TS_AFTER])];
  return g_steal_pointer (&self);
}

char *
ts_run_sets_qualify (const TsRunSets *self, const char *verdict)
{
  const GArray *before = self->elapsed[TS_BEFORE];
  const GArray *after = self->elapsed[TS_AFTER];

  return g_strdup_printf (
      _ ("%s (the medians of %u and %u runs, %s)"), verdict, before->len, after->len,
      MIN (before->len, after->len) < TS_FEWEST_RUNS ? _ ("too few to judge the noise")
      : ts_values_are_lower (before, after) || ts_values_are_lower (after, before)
          ? _ ("beyond the noise")
          : _ ("within the noise"));
}

/* Each earlier run gives a bound of its own, and the later runs must be clearly past those. */
static gboolean
is_within_noise (const TsBudget *budget, const GArray *before, const GArray *after)
{
  g_autoptr (GArray) bounds = ts_values_new ();

  if (budget->subject == TS_AFTER || MIN (before->len, after->len) < TS_FEWEST_RUNS)
    return FALSE;
  for (guint i = 0; i < before->len; i++)
    g_array_append_vals (
        bounds, &(double){ ts_budget_bound (budget, g_array_index (before, double, i)) }, 1);
  return budget->is_above ? !ts_values_are_lower (bounds, after)
                          : !ts_values_are_lower (after, bounds);
}

gboolean
ts_run_sets_apply_budgets (const TsRunSets *self, TsInvocation *invocation, GError **error)
{
  for (guint i = 0; i < self->budgets->len; i++)
    {
      TsDifference figure = g_array_index (self->figures, TsDifference, i);

      for (guint side = 0; side < 2; side++)
        {
          const GArray *values = self->values[side]->pdata[i];

          figure.values[side] = values->len == self->elapsed[side]->len
                                    ? g_array_index (values, double, ts_values_find_median (values))
                                    : NAN;
        }
      ts_difference_subtract (&figure);
      ts_checks_apply_budget (invocation, self->budgets->pdata[i], &figure,
                              is_within_noise (self->budgets->pdata[i],
                                               self->values[TS_BEFORE]->pdata[i],
                                               self->values[TS_AFTER]->pdata[i]));
    }
  return ts_checks_finish (invocation, error);
}
