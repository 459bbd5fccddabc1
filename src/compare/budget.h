/* A condition under which a check fails: "gc.pause_ns.max > +10%". An amount with a sign is a
 * change, and one without is a limit for the later run. */
#pragma once

#include "compare/differences.h"

typedef struct
{
  char *text; /* as typed, in UTF-8 */
  char *key;
  gboolean is_above;
  gboolean includes_equal;
  TsDifferenceValue subject;
  double amount;
  TsUnit unit; /* TS_UNIT_REAL for a bare number */
} TsBudget;

/* Errors are in G_OPTION_ERROR. */
TsBudget *ts_budget_parse (const char *text, GError **error);
void ts_budget_free (TsBudget *budget);

/* Adds the conditions of a budget file to @budgets: one a line, with # comments. A file with none
 * is an error, since it would pass every run. Errors begin with @name. */
gboolean ts_budgets_parse_file (const char *text, const char *name, GPtrArray *budgets,
                                GError **error);

/* Copies the figure of @budget from @parts, which holds some TsChanges, without its key and name.
 * Letter case matters only if it tells two keys apart. It is an error if there is no such figure,
 * or if the budget's unit does not suit it. */
gboolean ts_budget_find (const TsBudget *budget, const GPtrArray *parts, TsDifference *figure,
                         GError **error);

/* The later value at which it would be just met, given the value @before. */
double ts_budget_bound (const TsBudget *budget, double before);

/* Sets @breach to what @figure did if that breaks the budget, and @lack to which run did not record
 * it if it cannot be judged. */
void ts_budget_judge (const TsBudget *budget, const TsDifference *figure, gboolean has_two_runs,
                      char **breach, const char **lack);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsBudget, ts_budget_free)
