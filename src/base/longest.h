/* The longest few of any number of items, in memory for twice that few. Of equal ones, those that
 * were offered first stay. */
#pragma once

#include "base/time.h"

typedef struct
{
  GArray *items;
  guint limit;
  TsTime (*length_of) (gconstpointer item);
  TsTime bar; /* nothing up to this long can be among them */
} TsLongest;

TsLongest ts_longest_new (guint item_size, guint limit, TsTime (*length_of) (gconstpointer item));
void ts_longest_clear (TsLongest *longest);

/* The items, longest first. They still belong to @longest. */
const GArray *ts_longest_sort (TsLongest *longest);

/* Copies @item if it may be among them. @length is what length_of () gives, which spares a call. */
static inline void
ts_longest_offer (TsLongest *longest, gconstpointer item, TsTime length)
{
  if (length > longest->bar
      && g_array_append_vals (longest->items, item, 1)->len == 2 * longest->limit)
    ts_longest_sort (longest);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsLongest, ts_longest_clear)
