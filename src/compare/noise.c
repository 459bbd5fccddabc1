#include "compare/noise.h"

guint
ts_values_find_median (const GArray *values)
{
  const double *all = (const double *) values->data;

  for (guint i = 0; i < values->len; i++)
    {
      guint rank = 0;

      for (guint k = 0; k < values->len; k++)
        rank += all[k] < all[i] || (all[k] == all[i] && k < i);
      if (rank == (values->len - 1) / 2)
        return i;
    }
  return 0;
}

/* This is the Mann-Whitney test, which assumes nothing about the shape of the noise. */
gboolean
ts_values_are_lower (const GArray *values, const GArray *others)
{
  guint64 n_contrary = 0;

  for (guint i = 0; i < values->len; i++)
    for (guint k = 0; k < others->len; k++)
      n_contrary += g_array_index (values, double, i) >= g_array_index (others, double, k);
  return MIN (values->len, others->len) >= TS_FEWEST_RUNS
         && n_contrary * 10 <= (guint64) values->len * others->len;
}
