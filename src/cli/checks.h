/* The checks of stats, compare and diagnose, and the exit status that they give: 3 if one fails,
 * and otherwise 1 if evidence is missing, unless --allow-incomplete is given. */
#pragma once

#include "cli/command.h"
#include "compare/budget.h"

/* --fail-if and --budget. */
extern const GOptionEntry ts_budget_options[];

/* The conditions (TsBudget) that those options give; it is empty without them. */
GPtrArray *ts_checks_read_budgets (GError **error);

/* The TsChanges that the keys of @budgets need, of one run. */
GPtrArray *ts_checks_list_parts (const GPtrArray *budgets, const TsScope *scope);

/* Reports if @figure breaks @budget, which then fails unless it @is_within_noise. */
void ts_checks_apply_budget (TsInvocation *invocation, const TsBudget *budget,
                             const TsDifference *figure, gboolean is_within_noise);

/* Reports each budget that is broken or cannot be judged, and ends the checks. @parts has the
 * TsChanges that their keys need. */
gboolean ts_checks_apply_budgets (TsInvocation *invocation, const GPtrArray *budgets,
                                  const GPtrArray *parts, GError **error);

/* Reports what is missing from @scope, which was loaded from @path. */
void ts_checks_examine_log (TsInvocation *invocation, const TsScope *scope, const char *path,
                            const GPtrArray *budgets);

/* Reports that @subject, such as a budget or a finding, could not be checked for @reason. */
void ts_checks_report_missing (TsInvocation *invocation, const char *subject, const char *reason);

/* FALSE if the checks passed only on incomplete evidence. Call it last. */
gboolean ts_checks_finish (const TsInvocation *invocation, GError **error);
