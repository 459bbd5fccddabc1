#include "base/longest.h"

#include "base/order.h"

TsLongest
ts_longest_new (guint item_size, guint limit, TsTime (*length_of) (gconstpointer item))
{
  return (TsLongest){ g_array_new (FALSE, FALSE, item_size), limit, length_of, -1 };
}

void
ts_longest_clear (TsLongest *longest)
{
  g_clear_pointer (&longest->items, g_array_unref);
}

static int
longest_first (gconstpointer a, gconstpointer b, gpointer data)
{
  const TsLongest *longest = data;
  TsTime first = longest->length_of (a);
  TsTime second = longest->length_of (b);

  return TS_COMPARE (second, first);
}

const GArray *
ts_longest_sort (TsLongest *longest)
{
  GArray *items = longest->items;

  g_array_sort_with_data (items, longest_first, longest);
  if (items->len >= longest->limit)
    {
      g_array_set_size (items, longest->limit);
      longest->bar = longest->length_of (
          items->data + (gsize) (items->len - 1) * g_array_get_element_size (items));
    }
  return items;
}
