/* Times the findings for a new selection of a tenth of a log, while one panel works on it too, as
 * in the window. Prints JSON with the median for each panel. */
#include <stdio.h>

#include "analysis/run/breakdown.h"
#include "analysis/spans/spans.h"
#include "analysis/table/distribution.h"
#include "findings/finding.h"
#include "support/shortcuts.h"
#include "tables/list.h"

#define SELECTIONS 5

static gpointer
diagnose (gpointer scope)
{
  TsTimeBreakdown breakdown;

  ts_time_breakdown_compute (scope, &breakdown, NULL);
  ts_findings_unref (ts_diagnose (scope, NULL));
  return NULL;
}

static TsTime
measure (TsSnapshot *snapshot, const char *table_name)
{
  TsTime durations[SELECTIONS];

  for (int i = 0; i < SELECTIONS; i++)
    {
      TsScope scope = { snapshot,
                        { ts_range_time_at (snapshot->span, 0.05 + 0.2 * i),
                          ts_range_time_at (snapshot->span, 0.15 + 0.2 * i) } };
      gint64 began = g_get_monotonic_time ();
      GThread *findings = g_thread_new ("findings", diagnose, &scope);
      g_autoptr (TsTable) table =
          ts_table_build (ts_tables_find (table_name, NULL), &scope, NULL, NULL, NULL);

      g_thread_join (findings);
      durations[i] = (g_get_monotonic_time () - began) * TS_US;
    }
  return ts_distribution_of (durations, SELECTIONS).p50;
}

int
main (int argc, char **argv)
{
  static const char *const tables[] = { "capabilities", "gc",    "spans",
                                        "threads",      "waits", "critical-path" };
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSnapshot) snapshot = argc == 2 ? ts_load (argv[1], NULL, &error) : NULL;

  if (snapshot == NULL)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Usage: bench-selection LOG");
      return 1;
    }
  /* The window has these before anything is selected. */
  diagnose (&(TsScope){ snapshot, TS_RANGE_ALL });
  ts_spans_get (&(TsScope){ snapshot, TS_RANGE_ALL }, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    printf ("%s\"%s\": %.3f", i == 0 ? "{" : ", ", tables[i],
            (double) measure (snapshot, tables[i]) / TS_MS);
  printf ("}\n");
  return 0;
}
