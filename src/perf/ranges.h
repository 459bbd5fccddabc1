/* For a GArray of structs that begin with a guint64 address. */
#pragma once

#include "base/order.h"

static inline int
ts_ranges_compare (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (*(const guint64 *) a, *(const guint64 *) b);
}

/* How many of the sorted @ranges, each of @stride bytes, begin at or before @address. */
static inline guint
ts_ranges_count_begun (const GArray *ranges, gsize stride, guint64 address)
{
  guint low = 0, high = ranges->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (*(const guint64 *) (gconstpointer) (ranges->data + middle * stride) <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}
