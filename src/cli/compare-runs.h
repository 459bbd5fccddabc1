/* "compare A B C vs D E F": several runs a side. Only one log is open at a time. */
#pragma once

#include "cli/command.h"

typedef struct
{
  const char *medians[2]; /* the argument of each side's run of median length */
  /*< private >*/
  GPtrArray *budgets;
  GArray *elapsed[2];   /* double, by run */
  GPtrArray *values[2]; /* the same for the figure of each budget */
  GArray *figures;      /* TsDifference, by budget */
} TsRunSets;

/* Reads every log, and reports the evidence that @budgets would miss. */
TsRunSets *ts_run_sets_read (TsInvocation *invocation, GPtrArray *budgets, GError **error);
void ts_run_sets_free (TsRunSets *self);

/* @verdict on the median runs, and how far it can be trusted. */
char *ts_run_sets_qualify (const TsRunSets *self, const char *verdict);

/* Judges each budget by the medians of its figure, and ends the checks. */
gboolean ts_run_sets_apply_budgets (const TsRunSets *self, TsInvocation *invocation,
                                    GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsRunSets, ts_run_sets_free)
