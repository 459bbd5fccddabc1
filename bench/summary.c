/* Times the Summary's figures for random selections. Prints JSON. */
#include <stdio.h>

#include "analysis/gc/cap-account.h"
#include "analysis/run/summary.h"
#include "analysis/table/distribution.h"
#include "support/shortcuts.h"

#define SELECTIONS 100

/* Every other one is nearly the whole run, which has the most collections to go through. */
static TsRange
choose_range (GRand *random, TsRange span, gboolean is_wide)
{
  double length = (double) ts_range_length (span);
  double a = g_rand_double_range (random, 0, is_wide ? 0.01 : 1);
  double b = g_rand_double_range (random, is_wide ? 0.99 : 0, 1);

  return (TsRange){ span.start + (TsTime) (MIN (a, b) * length),
                    span.start + (TsTime) (MAX (a, b) * length) + 1 };
}

static TsDistribution
measure (TsSnapshot *snapshot)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  TsTime durations[SELECTIONS];

  for (int i = 0; i < SELECTIONS; i++)
    {
      TsScope scope = { .snapshot = snapshot,
                        .range = choose_range (random, snapshot->span, i % 2 == 0) };
      gint64 began = g_get_monotonic_time ();
      g_autoptr (TsFigures) figures = ts_figures_new ();

      ts_summary_add (figures, &scope);
      durations[i] = (g_get_monotonic_time () - began) * TS_US;
    }
  return ts_distribution_of (durations, SELECTIONS);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsSnapshot) snapshot = argc == 2 ? ts_load (argv[1], NULL, &error) : NULL;
  TsDistribution times;

  if (snapshot == NULL)
    {
      g_printerr ("%s\n", error != NULL ? error->message : "Usage: bench-summary LOG");
      return 1;
    }
  ts_cap_account_prepare (snapshot); /* as the window does while it opens a log */
  times = measure (snapshot);
  printf ("{\"p50_ms\": %.3f, \"max_ms\": %.3f}\n", (double) times.p50 / TS_MS,
          (double) times.max / TS_MS);
  return 0;
}
