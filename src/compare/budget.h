/* A condition under which a comparison fails: "gc.pause_ns.max > +10%". An amount with a sign is a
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

/* The differences among which to find it. */
GPtrArray *ts_budget_list_candidates (const TsBudget *budget,
                                      TsChanges *const parts[TS_N_COMPARED]);

/* The difference that @budget is about. It is an error if there is none, if the budget's unit does
 * not suit it, or if a value that the budget needs was not recorded. */
const TsDifference *ts_budget_find (const TsBudget *budget, const GPtrArray *differences,
                                    GError **error);

gboolean ts_budget_is_broken (const TsBudget *budget, const TsDifference *difference);

/* Says what the figure did, and by how much that breaks @budget. */
char *ts_budget_explain (const TsBudget *budget, const TsDifference *difference);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsBudget, ts_budget_free)
