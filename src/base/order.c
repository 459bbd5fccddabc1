#include "base/order.h"

#include <string.h>

#define DIGIT_BITS 11
#define N_DIGITS (1U << DIGIT_BITS)

/* A radix sort, which skips the digits that all keys share. */
void
ts_sort_keyed (TsKeyed *items, gsize n_items)
{
  g_autofree TsKeyed *spare = g_new0 (TsKeyed, n_items + 1);
  TsKeyed *from = items;
  guint64 differing = 0;

  for (gsize i = 0; i < n_items; i++)
    differing |= items[i].key ^ items[0].key;
  for (guint shift = 0; shift < 64; shift += DIGIT_BITS)
    {
      TsKeyed *to = from == items ? spare : items;
      gsize places[N_DIGITS + 1] = { 0 };

      if ((differing >> shift) % N_DIGITS == 0)
        continue;
      for (gsize i = 0; i < n_items; i++)
        places[(from[i].key >> shift) % N_DIGITS + 1]++;
      for (guint digit = 0; digit < N_DIGITS; digit++)
        places[digit + 1] += places[digit];
      for (gsize i = 0; i < n_items; i++)
        to[places[(from[i].key >> shift) % N_DIGITS]++] = from[i];
      from = to;
    }
  if (from != items)
    memcpy (items, from, n_items * sizeof *items);
}
