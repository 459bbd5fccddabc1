/* One figure, measured in several runs: its middle, and whether it differs from another's. */
#pragma once

#include <glib.h>

/* Fewer runs a side than this prove nothing. */
#define TS_FEWEST_RUNS 4

/* The place of the median in @values, which are doubles, and not none. Of an even number it is the
 * lower, so that it is always a real run's. */
guint ts_values_find_median (const GArray *values);

/* Whether @values are lower than @others beyond the noise. Equal programs pass under 3% of the
 * time. */
gboolean ts_values_are_lower (const GArray *values, const GArray *others);

static inline GArray *
ts_values_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (double));
}
