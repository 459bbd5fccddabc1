#include "analysis/table/distribution.h"

#include <glib/gi18n-lib.h>

/* Moves the value of sorted position @rank there, with none larger before it. */
static TsTime
select_rank (TsTime *values, gsize n_values, gsize rank)
{
  gssize low = 0;
  gssize high = (gssize) n_values - 1;

  for (guint64 random = n_values; low < high;)
    {
      gssize left = low;
      gssize right = high;
      TsTime pivot;

      random = random * 6364136223846793005U + 1442695040888963407U;
      pivot = values[low + (gssize) ((random >> 24) % (guint64) (high - low + 1))];
      while (left <= right)
        {
          while (values[left] < pivot)
            left++;
          while (values[right] > pivot)
            right--;
          if (left <= right)
            {
              TsTime moved = values[left];

              values[left++] = values[right];
              values[right--] = moved;
            }
        }
      if ((gssize) rank <= right)
        high = right;
      else if ((gssize) rank >= left)
        low = left;
      else
        break;
    }
  return values[rank];
}

static gsize
nearest_rank (gsize n_values, gsize percent)
{
  return (n_values * percent + 99) / 100 - 1;
}

TsDistribution
ts_distribution_of (TsTime *durations, gsize n_durations)
{
  TsDistribution result = { (gint64) n_durations, 0, TS_NULL, TS_NULL, TS_NULL, TS_NULL, TS_NULL };

  if (n_durations == 0)
    return result;
  for (gsize i = 0; i < n_durations; i++)
    {
      ts_time_accumulate (&result.total, durations[i]);
      result.max = MAX (result.max, durations[i]);
    }
  result.mean = result.total / result.count;
  result.p99 = select_rank (durations, n_durations, nearest_rank (n_durations, 99));
  result.p90 =
      select_rank (durations, nearest_rank (n_durations, 99) + 1, nearest_rank (n_durations, 90));
  result.p50 =
      select_rank (durations, nearest_rank (n_durations, 90) + 1, nearest_rank (n_durations, 50));
  return result;
}

const TsColumnSpec ts_distribution_columns[] = {
  { "name", N_ ("Of"), TS_UNIT_TEXT, N_ ("What was measured") },
  { "count", N_ ("Count"), TS_UNIT_COUNT, N_ ("How many there were") },
  { "total_ns", N_ ("Total"), TS_UNIT_DURATION, N_ ("Their sum") },
  { "mean_ns", N_ ("Mean"), TS_UNIT_DURATION, N_ ("Their mean") },
  { "p50_ns", N_ ("Median"), TS_UNIT_DURATION, N_ ("Half were no longer than this") },
  { "p90_ns", N_ ("p90"), TS_UNIT_DURATION, N_ ("Nine in ten were no longer") },
  { "p99_ns", N_ ("p99"), TS_UNIT_DURATION, N_ ("99 in 100 were no longer") },
  { "max_ns", N_ ("Longest"), TS_UNIT_DURATION, N_ ("The longest") },
};

void
ts_distribution_add_row (TsTable *table, const char *name, TsDistribution of)
{
  ts_table_add_row (table, (TsCell[]){ ts_cell_text (ts_text (name)),
                                       { of.count },
                                       { of.total },
                                       { of.mean },
                                       { of.p50 },
                                       { of.p90 },
                                       { of.p99 },
                                       { of.max } });
}
