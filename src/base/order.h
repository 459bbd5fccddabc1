/* Sorting and searching. */
#pragma once

#include "base/time.h"

/* -1, 0 or 1, for numbers of any type. */
#define TS_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* For times, and for structs that begin with one. */
static inline int
ts_compare_times (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (*(const TsTime *) a, *(const TsTime *) b);
}

/* How many of @n such @items, which are sorted and of @stride bytes, are earlier than @time. */
static inline gsize
ts_count_earlier (gconstpointer items, gsize n, gsize stride, TsTime time)
{
  gsize low = 0;

  for (gsize high = n; low < high;)
    {
      gsize middle = low + (high - low) / 2;

      if (*(const TsTime *) (gconstpointer) ((const char *) items + middle * stride) < time)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

typedef struct
{
  guint64 key;
  guint32 index;
} TsKeyed;

/* A stable sort, several times quicker than GLib's for millions of items. */
void ts_sort_keyed (TsKeyed *items, gsize n_items);
