#include "analysis/table/distribution.h"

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
