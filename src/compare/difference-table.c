#include "compare/difference-table.h"

#include <glib/gi18n-lib.h>

enum
{
  COLUMN_NAME,
  COLUMN_TITLE,
  FIRST_NUMBER,
  COLUMN_VERDICT = FIRST_NUMBER + TS_N_DIFFERENCE_VALUES
};

static const TsColumnSpec columns[] = {
  { "name", N_ ("Name"), TS_UNIT_TEXT },       { "figure", N_ ("Figure"), TS_UNIT_TEXT },
  { "before", N_ ("Before"), TS_UNIT_REAL },   { "after", N_ ("After"), TS_UNIT_REAL },
  { "change", N_ ("Change"), TS_UNIT_REAL },   { "relative_change", N_ ("Relative"), TS_UNIT_REAL },
  { "verdict", N_ ("Verdict"), TS_UNIT_TEXT }, { "key", N_ ("Key"), TS_UNIT_TEXT },
};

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
  const TsDifference *difference = ((const GPtrArray *) rows)->pdata[row];

  if (columns[column].unit == TS_UNIT_REAL)
    return ts_difference_real (difference, column - FIRST_NUMBER);
  if (column == COLUMN_VERDICT)
    return ts_cell_text (ts_text (ts_judgement_title (ts_difference_judge (difference))));
  return ts_cell_text (ts_text (column == COLUMN_NAME    ? difference->name
                                : column == COLUMN_TITLE ? difference->title
                                                         : difference->key));
}

TsTable *
ts_difference_table_new_titled (GPtrArray *differences)
{
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));
  guint n_shown = 0;

  /* The others gather at the end, where shortening the array frees them. */
  for (guint i = 0; i < differences->len; i++)
    {
      TsDifference *difference = differences->pdata[i];

      if (ts_difference_is_blank (difference) || difference->name[0] == '\0')
        continue;
      differences->pdata[i] = differences->pdata[n_shown];
      differences->pdata[n_shown++] = difference;
    }
  g_ptr_array_set_size (differences, (int) n_shown);
  ts_table_compute_rows (table, n_shown, titled_cell, g_ptr_array_ref (differences),
                         (GDestroyNotify) g_ptr_array_unref);
  return table;
}

TsJudgement
ts_difference_table_judge (const TsTable *table, gsize row)
{
  return ts_difference_judge (((const GPtrArray *) table->text_owner)->pdata[row]);
}

char *
ts_difference_table_format (const TsTable *table, gsize row, guint column)
{
  const GPtrArray *rows = table->text_owner;

  return columns[column].unit == TS_UNIT_REAL
             ? ts_difference_format (rows->pdata[row], column - FIRST_NUMBER)
             : ts_cell_format (ts_table_get (table, row, column), TS_UNIT_TEXT);
}
