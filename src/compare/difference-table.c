#include "compare/difference-table.h"

#include <glib/gi18n-lib.h>

enum
{
  COLUMN_NAME,
  COLUMN_TITLE,
  FIRST_NUMBER,
  COLUMN_KEY = FIRST_NUMBER + TS_N_DIFFERENCE_VALUES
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

static TsCell
number_cell (const TsDifference *difference, guint which)
{
  return ts_cell_real (isfinite (difference->values[which]) ? difference->values[which] : NAN);
}

static TsCell
plain_cell (gconstpointer differences, gsize row, guint column)
{
  const TsDifference *difference = ((const GPtrArray *) differences)->pdata[row];

  return column == 0 ? ts_cell_text (ts_text (difference->key))
                     : number_cell (difference, column - 1);
}

TsTable *
ts_difference_table_new (GPtrArray *differences)
{
  TsColumnSpec specs[1 + TS_N_DIFFERENCE_VALUES] = { columns[COLUMN_KEY] };
  TsTable *table;

  memcpy (specs + 1, columns + FIRST_NUMBER, TS_N_DIFFERENCE_VALUES * sizeof *specs);
  table = ts_table_new (specs, G_N_ELEMENTS (specs));
  ts_table_compute_rows (table, differences->len, plain_cell, g_ptr_array_ref (differences),
                         (GDestroyNotify) g_ptr_array_unref);
  return table;
}

static TsCell
titled_cell (gconstpointer rows, gsize row, guint column)
{
  const TsDifference *difference = ((const Rows *) rows)->shown->pdata[row];

  if (columns[column].unit == TS_UNIT_REAL)
    return number_cell (difference, column - FIRST_NUMBER);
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
