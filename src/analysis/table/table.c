#include "analysis/table/table.h"

#include <glib/gi18n-lib.h>

#define MAX_LINE 2000

gboolean
ts_cell_is_null (TsCell cell, TsUnit unit)
{
  if (unit == TS_UNIT_TEXT)
    return cell.text.bytes == NULL;
  return ts_unit_is_real (unit) ? !isfinite (cell.real) : cell.integer == TS_NULL;
}

char *
ts_cell_format (TsCell cell, TsUnit unit)
{
  if (ts_cell_is_null (cell, unit))
    return g_strdup (unit == TS_UNIT_TEXT ? "" : "–");
  switch (unit)
    {
    case TS_UNIT_ID:
      return g_strdup_printf ("%" G_GINT64_FORMAT, cell.integer);
    case TS_UNIT_COUNT:
      return g_strdup (ts_format_count (cell.integer).text);
    case TS_UNIT_TIME:
      return g_strdup (ts_format_time_in (cell.integer, TS_SECOND, 1).text);
    case TS_UNIT_DURATION:
      return g_strdup (ts_format_duration (cell.integer).text);
    case TS_UNIT_BYTES:
      return g_strdup (ts_format_bytes ((double) cell.integer).text);
    case TS_UNIT_BOOLEAN:
      return g_strdup (cell.integer != 0 ? _ ("yes") : _ ("no"));
    case TS_UNIT_SHARE:
      return g_strdup (ts_format_share (cell.real).text);
    case TS_UNIT_REAL:
      return g_strdup (ts_format_amount (cell.real).text);
    default:
      return ts_text_to_line (cell.text, MAX_LINE);
    }
}

TsTable *
ts_table_new (const TsColumnSpec *specs, guint n_columns)
{
  TsTable *table = g_atomic_rc_box_new0 (TsTable);

  table->columns = g_new (TsColumn, n_columns);
  table->n_columns = n_columns;
  table->strings = g_string_chunk_new (4096);
  for (guint i = 0; i < n_columns; i++)
    {
      TsColumnSpec spec = { g_string_chunk_insert (table->strings, specs[i].key),
                            g_string_chunk_insert (table->strings, specs[i].title), specs[i].unit,
                            specs[i].meaning };

      table->columns[i] =
          (TsColumn){ spec,
                      g_array_new (FALSE, FALSE,
                                   spec.unit == TS_UNIT_TEXT ? sizeof (TsText) : sizeof (gint64)) };
    }
  return table;
}

TsTable *
ts_table_ref (const TsTable *table)
{
  return g_atomic_rc_box_acquire ((TsTable *) table);
}

static void
table_clear (gpointer data)
{
  TsTable *table = data;

  for (guint i = 0; i < table->n_columns; i++)
    g_array_unref (table->columns[i].values);
  g_free (table->columns);
  g_string_chunk_free (table->strings);
  if (table->text_owner != NULL)
    table->release_text_owner (table->text_owner);
}

void
ts_table_unref (TsTable *table)
{
  g_atomic_rc_box_release_full (table, table_clear);
}

void
ts_table_borrow_text (TsTable *table, gpointer owner, GDestroyNotify release)
{
  g_return_if_fail (table->text_owner == NULL);

  table->text_owner = owner;
  table->release_text_owner = release;
}

void
ts_table_compute_rows (TsTable *table, gsize n_rows, TsCellFunc compute, gpointer owner,
                       GDestroyNotify release)
{
  ts_table_borrow_text (table, owner, release);
  table->n_rows = n_rows;
  table->compute_cell = compute;
}

void
ts_table_add_row (TsTable *table, const TsCell *cells)
{
  for (guint i = 0; i < table->n_columns; i++)
    {
      TsCell cell = cells[i];

      if (table->columns[i].spec.unit == TS_UNIT_TEXT && cell.text.bytes != NULL
          && table->text_owner == NULL)
        cell.text.bytes =
            g_string_chunk_insert_len (table->strings, cell.text.bytes, (gssize) cell.text.length);
      g_array_append_vals (table->columns[i].values, &cell, 1);
    }
  table->n_rows++;
}

TsCell
ts_table_get (const TsTable *table, gsize row, guint column)
{
  const TsColumn *from = &table->columns[column];

  if (table->compute_cell != NULL)
    return table->compute_cell (table->text_owner, row, column);
  if (from->spec.unit == TS_UNIT_TEXT)
    return ts_cell_text (g_array_index (from->values, TsText, row));
  if (ts_unit_is_real (from->spec.unit))
    return ts_cell_real (g_array_index (from->values, double, row));
  return ts_cell_integer (g_array_index (from->values, gint64, row));
}

int
ts_table_find_column (const TsTable *table, const char *key)
{
  for (guint i = 0; i < table->n_columns; i++)
    if (g_str_equal (table->columns[i].spec.key, key))
      return (int) i;
  return -1;
}
