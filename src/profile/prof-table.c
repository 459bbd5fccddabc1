/* A .prof file by cost centre, for comparisons. Locations move with every edit, so the cost centres
 * that share a module and a name are one row. */
#include <glib/gi18n-lib.h>

#include "analysis/table/spec.h"
#include "profile/flat.h"
#include "profile/prof-samples.h"

static const TsColumnSpec columns[] = {
  { "name", N_ ("Name"), TS_UNIT_TEXT, N_ ("The cost centres of this name") },
  { "module", N_ ("Module"), TS_UNIT_TEXT, N_ ("Their module") },
  { "self_ns", N_ ("Self time"), TS_UNIT_DURATION, N_ ("The time in their own code") },
  { "total_ns", N_ ("Total time"), TS_UNIT_DURATION, N_ ("The same with all that they call") },
  { "self_bytes", N_ ("Self alloc"), TS_UNIT_BYTES, N_ ("What their own code allocated") },
  { "total_bytes", N_ ("Total alloc"), TS_UNIT_BYTES, N_ ("The same with all that they call") },
  { "entries", N_ ("Entries"), TS_UNIT_COUNT, N_ ("How often they were entered") },
};

static TsWeights *
weigh (const TsProfile *profile, const guint32 *groups, const TsStacks *names)
{
  return ts_flat_weigh_groups (profile, groups, names->sites->len);
}

static TsTable *
tabulate (const TsProfile *profile, const guint32 *groups, const TsStacks *names)
{
  g_autofree TsWeights *ticks = weigh (profile, groups, names);
  g_autofree TsWeights *bytes = weigh (profile->bytes, groups, names);
  g_autofree TsWeights *entries = weigh (profile->entries, groups, names);
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

  for (guint i = 1; i < names->sites->len; i++)
    if (ticks[i].total > 0 || bytes[i].total > 0 || entries[i].self > 0)
      ts_table_add_row (table,
                        (TsCell[]){ ts_cell_text (ts_text (ts_stacks_site (names, i)->name)),
                                    ts_cell_text (ts_text (ts_stacks_site (names, i)->module)),
                                    { ts_weight_time (ticks[i].self, profile->interval) },
                                    { ts_weight_time (ticks[i].total, profile->interval) },
                                    { bytes[i].self },
                                    { bytes[i].total },
                                    { entries[i].self } });
  return table;
}

TS_TABLE_BUILDER (build_cost_centres)
{
  g_autoptr (TsStacks) names = ts_stacks_new ();
  g_autoptr (TsProfile) profile = NULL;
  g_autofree guint32 *groups = NULL;
  const TsSampling *ticks;

  if (!ts_need_check (TS_NEEDS_PROF_FILE, scope->snapshot, error)
      || (ticks = ts_prof_samples (scope->snapshot, TS_PROF_TICKS, cancellable)) == NULL
      || !ts_sampling_check_scope (ticks, scope, error))
    return NULL;
  profile = ts_sampling_fold (ticks, scope, 0);
  groups = g_new0 (guint32, profile->stacks->sites->len);
  for (guint i = 1; i < profile->stacks->sites->len; i++)
    {
      const TsSite *site = ts_stacks_site (profile->stacks, i);

      groups[i] = ts_stacks_copy_site (names, &(TsSite){ site->name, site->module, "" });
    }
  return tabulate (profile, groups, names);
}

const TsTableSpec ts_cost_centres_table = {
  .name = "cost-centres",
  .summary = N_ ("The time, allocation and entries of a .prof file, by module and name"),
  TS_COLUMNS (columns),
  .order = "self_ns",
  .needs = TS_NEEDS_PROF_FILE,
  .comparison = { "cost_centres",
                  N_ ("Cost centres"),
                  { "module", "name" },
                  { "self_ns", "self_bytes", "entries" } },
  .report_heading = N_ ("Cost centres"),
  .build = build_cost_centres,
};
