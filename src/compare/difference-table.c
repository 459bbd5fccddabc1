#include "compare/difference-table.h"

#include <glib/gi18n-lib.h>

enum
{
  COLUMN_NAME,
  COLUMN_TITLE,
  FIRST_NUMBER
};

static const TsColumnSpec columns[] = {
  { "name", N_ ("Name"), TS_UNIT_TEXT },     { "figure", N_ ("Figure"), TS_UNIT_TEXT },
  { "before", N_ ("Before"), TS_UNIT_REAL }, { "after", N_ ("After"), TS_UNIT_REAL },
  { "change", N_ ("Change"), TS_UNIT_REAL }, { "relative_change", N_ ("Relative"), TS_UNIT_REAL },
  { "key", N_ ("Key"), TS_UNIT_TEXT },
};

typedef struct
{
  GPtrArray *owner;
  GPtrArray *shown;
} Rows;

const TsColumnSpec *
ts_difference_column (TsDifferenceValue which)
{
  return &columns[FIRST_NUMBER + which];
}

TsCell
ts_difference_real (const TsDifference *difference, TsDifferenceValue which)
{
  return ts_cell_real (isfinite (difference->values[which]) ? difference->values[which] : NAN);
}

static TsCell
titled_cell (gconstpointer rows, gsize row, guint column)
{
  const TsDifference *difference = ((const Rows *) rows)->shown->pdata[row];

  if (columns[column].unit == TS_UNIT_REAL)
    return ts_difference_real (difference, column - FIRST_NUMBER);
  return ts_cell_text (ts_text (column == COLUMN_NAME    ? difference->name
                                : column == COLUMN_TITLE ? difference->title
                                                         : difference->key));
}

static void
rows_free (gpointer data)
{
  Rows *rows = data;

  g_ptr_array_unref (rows->owner);
  g_ptr_array_unref (rows->shown);
  g_free (rows);
}

TsTable *
ts_difference_table_new_titled (GPtrArray *differences)
{
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));
  Rows *rows = g_new (Rows, 1);

  *rows = (Rows){ g_ptr_array_ref (differences), g_ptr_array_new () };
  for (guint i = 0; i < differences->len; i++)
    {
      TsDifference *difference = differences->pdata[i];

      if (!ts_difference_is_blank (difference) && difference->name[0] != '\0')
        g_ptr_array_add (rows->shown, difference);
    }
  ts_table_compute_rows (table, rows->shown->len, titled_cell, rows, rows_free);
  return table;
}

char *
ts_difference_table_format (const TsTable *table, gsize row, guint column)
{
  const Rows *rows = table->text_owner;

  return columns[column].unit == TS_UNIT_REAL
             ? ts_difference_format (rows->shown->pdata[row], column - FIRST_NUMBER)
             : ts_cell_format (ts_table_get (table, row, column), TS_UNIT_TEXT);
}
