#include "gui/widgets/row-set.h"

/* The position of the first run that ends after @row. */
static guint
find_run (const GArray *set, guint64 row)
{
  guint i = 0;

  while (i < set->len && g_array_index (set, TsRowRun, i).end <= row)
    i++;
  return i;
}

GArray *
ts_row_set_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (TsRowRun));
}

gboolean
ts_row_set_has (const GArray *set, guint64 row)
{
  guint i = find_run (set, row);

  return i < set->len && g_array_index (set, TsRowRun, i).start <= row;
}

guint64
ts_row_set_count (const GArray *set)
{
  guint64 count = 0;

  for (guint i = 0; i < set->len; i++)
    count += g_array_index (set, TsRowRun, i).end - g_array_index (set, TsRowRun, i).start;
  return count;
}

void
ts_row_set_add (GArray *set, TsRowRun rows)
{
  ts_row_set_remove (set, rows);
  g_array_insert_val (set, find_run (set, rows.start), rows);
}

void
ts_row_set_remove (GArray *set, TsRowRun rows)
{
  guint i = find_run (set, rows.start);

  while (i < set->len && g_array_index (set, TsRowRun, i).start < rows.end)
    {
      TsRowRun run = g_array_index (set, TsRowRun, i);

      g_array_remove_index (set, i);
      if (run.start < rows.start)
        g_array_insert_vals (set, i++, &(TsRowRun){ run.start, rows.start }, 1);
      if (run.end > rows.end)
        g_array_insert_vals (set, i++, &(TsRowRun){ rows.end, run.end }, 1);
    }
}
