#include "export/csv.h"

static void
append_text (TsText text, GString *out)
{
  g_autofree char *valid = ts_text_to_utf8 (text);
  const char *first = valid + strspn (valid, " ");
  /* A spreadsheet would run text that begins with one of these as a formula; a leading apostrophe
   * prevents that. */
  gboolean is_formula = *first != '\0' && strchr ("=+-@\t\r\n", *first) != NULL;
  gboolean quoted = is_formula || strpbrk (valid, "\",;\t\r\n") != NULL;

  g_string_append (out, is_formula ? "\"'" : quoted ? "\"" : "");
  for (const char *next = valid; *next != '\0'; next++)
    {
      if (*next == '"')
        g_string_append_c (out, '"');
      g_string_append_c (out, *next);
    }
  if (quoted)
    g_string_append_c (out, '"');
}

void
ts_csv_append_cell (TsCell cell, TsUnit unit, GString *out)
{
  char real[G_ASCII_DTOSTR_BUF_SIZE];

  if (ts_cell_is_null (cell, unit))
    return;
  if (unit == TS_UNIT_TEXT)
    append_text (cell.text, out);
  else if (unit == TS_UNIT_BOOLEAN)
    g_string_append (out, cell.integer != 0 ? "true" : "false");
  else if (ts_unit_is_real (unit))
    g_string_append (out, g_ascii_formatd (real, sizeof real,
                                           cell.real == trunc (cell.real) ? "%.17g" : "%.9g",
                                           cell.real));
  else
    {
      if (cell.integer < 0)
        g_string_append_c (out, '-');
      ts_string_append_decimal (out, ABS (cell.integer));
    }
}

void
ts_csv_write_table (const TsTable *table, TsOutput *output)
{
  for (guint i = 0; i < table->n_columns; i++)
    {
      append_text (ts_text (table->columns[i].spec.key), output->text);
      g_string_append_c (output->text, i + 1 < table->n_columns ? ',' : '\n');
    }
  ts_csv_write_rows (table, output);
}

void
ts_csv_write_rows (const TsTable *table, TsOutput *output)
{
  for (gsize row = 0; row < table->n_rows && ts_output_drain (output); row++)
    for (guint i = 0; i < table->n_columns; i++)
      {
        ts_csv_append_cell (ts_table_get (table, row, i), table->columns[i].spec.unit,
                            output->text);
        g_string_append_c (output->text, i + 1 < table->n_columns ? ',' : '\n');
      }
}

static void
append_flattened (const TsFigure *figure, GString *out)
{
  const TsTable *table = figure->table;

  for (gsize row = 0; row < table->n_rows; row++)
    for (guint i = 0; i < table->n_columns; i++)
      {
        g_string_append_printf (
            out, "%s.%" G_GINT64_FORMAT ".%s,", figure->key,
            ts_figure_rows_have_ids (figure) ? ts_table_get (table, row, 0).integer : (gint64) row,
            table->columns[i].spec.key);
        ts_csv_append_cell (ts_table_get (table, row, i), table->columns[i].spec.unit, out);
        g_string_append_c (out, '\n');
      }
}

void
ts_csv_write_figures (const TsFigures *figures, TsOutput *output)
{
  g_string_append (output->text, "key,value\n");
  for (guint i = 0; i < figures->items->len; i++)
    {
      const TsFigure *figure = ts_figures_at (figures, i);

      if (figure->table != NULL)
        append_flattened (figure, output->text);
      else
        {
          g_string_append_printf (output->text, "%s,", figure->key);
          ts_csv_append_cell (figure->value, figure->unit, output->text);
          g_string_append_c (output->text, '\n');
        }
    }
}
