#include "gui/widgets/row-set.h"

/* Returns the index of the first range that ends after @row. */
static guint
find_range (const GArray *set, guint64 row)
{
  guint i = 0;

  while (i < set->len && g_array_index (set, TsRowRange, i).end <= row)
    i++;
  return i;
}

GArray *
ts_row_set_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (TsRowRange));
}

gboolean
ts_row_set_has (const GArray *set, guint64 row)
{
  guint i = find_range (set, row);

  return i < set->len && g_array_index (set, TsRowRange, i).start <= row;
}

guint64
ts_row_set_count (const GArray *set)
{
  guint64 count = 0;

  for (guint i = 0; i < set->len; i++)
    count += g_array_index (set, TsRowRange, i).end - g_array_index (set, TsRowRange, i).start;
  return count;
}

void
ts_row_set_add (GArray *set, TsRowRange rows)
{
  ts_row_set_remove (set, rows);
  g_array_insert_val (set, find_range (set, rows.start), rows);
}

void
ts_row_set_remove (GArray *set, TsRowRange rows)
{
  guint i = find_range (set, rows.start);

  while (i < set->len && g_array_index (set, TsRowRange, i).start < rows.end)
    {
      TsRowRange range = g_array_index (set, TsRowRange, i);

      g_array_remove_index (set, i);
      if (range.start < rows.start)
        g_array_insert_vals (set, i++, &(TsRowRange){ range.start, rows.start }, 1);
      if (range.end > rows.end)
        g_array_insert_vals (set, i++, &(TsRowRange){ rows.end, range.end }, 1);
    }
}
