#include "tables/list.h"

#include <glib/gi18n-lib.h>

#include "base/choices.h"

extern const TsTableSpec ts_diagnose_table, ts_breakdown_table, ts_capabilities_table, ts_gc_table,
    ts_gc_percentiles_table, ts_generations_table, ts_mmu_table, ts_latency_table,
    ts_latency_percentiles_table, ts_spans_table, ts_span_instances_table, ts_threads_table,
    ts_thread_groups_table, ts_sparks_table, ts_longest_sparks_table, ts_profile_table,
    ts_heap_table, ts_ticky_table, ts_perf_table, ts_perf_records_table, ts_perf_counters_table,
    ts_perf_gaps_table, ts_events_table, ts_validate_table, ts_problems_table;

/* clang-format off */
const TsTableSpec *const ts_tables[] = {
  &ts_diagnose_table, &ts_breakdown_table, &ts_capabilities_table,
  &ts_gc_table, &ts_gc_percentiles_table, &ts_generations_table, &ts_mmu_table,
  &ts_latency_table, &ts_latency_percentiles_table,
  &ts_spans_table, &ts_span_instances_table,
  &ts_threads_table, &ts_thread_groups_table,
  &ts_sparks_table, &ts_longest_sparks_table,
  &ts_profile_table, &ts_heap_table, &ts_ticky_table,
  &ts_perf_table, &ts_perf_records_table, &ts_perf_counters_table, &ts_perf_gaps_table,
  &ts_events_table, &ts_validate_table, &ts_problems_table,
  NULL,
};
/* clang-format on */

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
