#include "tables/list.h"

#include <glib/gi18n-lib.h>

#include "base/choices.h"

/* X (gc) stands for ts_gc_table, which is defined beside the code that builds that table. */
/* clang-format off */
#define FOR_EACH_TABLE(X) \
  X (diagnose) X (losses) X (breakdown) X (capabilities) X (phases) \
  X (gc) X (gc_percentiles) X (generations) X (mmu) X (latency) X (latency_percentiles) \
  X (critical_path) X (critical_path_parts) X (parallelism) X (prediction) \
  X (spans) X (span_groups) X (span_instances) X (span_tree) X (tail) \
  X (threads) X (thread_groups) X (waits) \
  X (sparks) X (longest_sparks) X (profile) X (cost_centres) X (ticky) \
  X (heap) X (heap_changes) X (heap_censuses) \
  X (perf) X (perf_records) X (perf_counters) X (perf_gaps) \
  X (events) X (validate) X (problems)
/* clang-format on */
#define DECLARE(name) extern const TsTableSpec ts_##name##_table;
#define ADDRESS(name) &ts_##name##_table,

FOR_EACH_TABLE (DECLARE)

const TsTableSpec *const ts_tables[] = { FOR_EACH_TABLE (ADDRESS) NULL };

GStrv
ts_tables_list_names (void)
{
  GStrv names = g_new0 (char *, G_N_ELEMENTS (ts_tables));

  for (guint i = 0; ts_tables[i] != NULL; i++)
    names[i] = g_strdup (ts_tables[i]->name);
  return names;
}

const TsTableSpec *
ts_tables_find (const char *name, GError **error)
{
  g_auto (GStrv) names = ts_tables_list_names ();
  char *const *found = ts_choices_pick ((TsChoices){ names, g_strv_length (names), sizeof *names },
                                        name, _ ("There is no table “%s”; there are %s"), error);

  return found != NULL ? ts_tables[found - names] : NULL;
}
