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

/* The differences whose keys are nearest to that of @budget, for ts_budget_find (). @parts holds
 * some TsChanges. */
GPtrArray *ts_budget_list_candidates (const TsBudget *budget, const GPtrArray *parts);

/* The difference that @budget is about. Letter case matters only if it tells two keys apart. It is
 * an error if there is none, or if the budget's unit does not suit it. */
const TsDifference *ts_budget_find (const TsBudget *budget, const GPtrArray *differences,
                                    GError **error);

/* Says which run did not record a value that @budget needs, or is NULL if it can be judged. */
const char *ts_budget_find_lack (const TsBudget *budget, const TsDifference *difference,
                                 gboolean has_two_runs);

gboolean ts_budget_is_broken (const TsBudget *budget, const TsDifference *difference);

/* Says what the figure did, and by how much that breaks @budget. */
char *ts_budget_explain (const TsBudget *budget, const TsDifference *difference);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsBudget, ts_budget_free)
