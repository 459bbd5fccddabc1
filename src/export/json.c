#include "export/json.h"

/* The length of the DEL or C1 control character that @bytes begin with, or 0. */
static inline gsize
control_length (const char *bytes, gsize size)
{
  return *bytes == 0x7f                                                    ? 1
         : (guchar) *bytes == 0xc2 && size > 1 && (guchar) bytes[1] < 0xa0 ? 2
                                                                           : 0;
}

/* yajl does not escape DEL or the C1 control characters, and a terminal would obey them. They occur
 * only inside strings, where an escape means the same.
 *
 * It hands over a few bytes at a time, so this is most of the cost of a large document. */
static void
on_bytes (void *output, const char *bytes, size_t size)
{
  GString *out = ((TsOutput *) output)->text;
  gsize done = 0;

  for (gsize i = 0; i < size; i++)
    if (G_UNLIKELY ((guchar) bytes[i] >= 0x7f) && control_length (bytes + i, size - i) > 0)
      {
        ts_string_append (out, (TsText){ bytes + done, i - done });
        done = i + control_length (bytes + i, size - i);
        g_string_append_printf (out, "\\u%04X", (guchar) bytes[done - 1]);
      }
  ts_string_append (out, (TsText){ bytes + done, size - done });
  if (size > 0 && *bytes == ',')
    ts_output_drain (output);
}

TsJson *
ts_json_new (TsOutput *output, gboolean indented)
{
  TsJson *json = yajl_gen_alloc (NULL);

  yajl_gen_config (json, yajl_gen_print_callback, on_bytes, output);
  yajl_gen_config (json, yajl_gen_beautify, indented);
  yajl_gen_config (json, yajl_gen_indent_string, "  ");
  return json;
}

void
ts_json_string (TsJson *json, const char *string)
{
  yajl_gen_string (json, (const guchar *) string, strlen (string));
}

void
ts_json_member (TsJson *json, const char *key, const char *value)
{
  ts_json_string (json, key);
  ts_json_string (json, value);
}

void
ts_json_begin_array (TsJson *json, const char *key)
{
  ts_json_string (json, key);
  yajl_gen_array_open (json);
}

void
ts_json_text (TsJson *json, TsText text)
{
  g_autofree char *valid = ts_text_to_utf8 (text);

  ts_json_string (json, valid);
}

void
ts_json_cell (TsJson *json, TsCell cell, TsUnit unit)
{
  char real[G_ASCII_DTOSTR_BUF_SIZE];

  if (ts_cell_is_null (cell, unit))
    yajl_gen_null (json);
  else if (unit == TS_UNIT_TEXT)
    ts_json_text (json, cell.text);
  else if (unit == TS_UNIT_BOOLEAN)
    yajl_gen_bool (json, cell.integer != 0);
  /* yajl_gen_double () would write the locale's decimal comma. */
  else if (ts_unit_is_real (unit))
    yajl_gen_number (json, real, strlen (g_ascii_formatd (real, sizeof real, "%.9g", cell.real)));
  else
    yajl_gen_integer (json, cell.integer);
}

void
ts_json_rows (TsJson *json, const TsTable *table)
{
  for (gsize row = 0; row < table->n_rows; row++)
    {
      yajl_gen_map_open (json);
      for (guint i = 0; i < table->n_columns; i++)
        {
          ts_json_string (json, table->columns[i].spec.key);
          ts_json_cell (json, ts_table_get (table, row, i), table->columns[i].spec.unit);
        }
      yajl_gen_map_close (json);
    }
}

void
ts_json_table (TsJson *json, const TsTable *table)
{
  yajl_gen_array_open (json);
  ts_json_rows (json, table);
  yajl_gen_array_close (json);
}

void
ts_json_figures (TsJson *json, const TsFigures *figures)
{
  g_auto (GStrv) previous = NULL;
  guint depth = 0;

  yajl_gen_map_open (json);
  for (guint i = 0; i < figures->items->len; i++)
    {
      const TsFigure *figure = ts_figures_at (figures, i);
      GStrv path = g_strsplit (figure->key, ".", -1);
      guint shared = 0;

      while (shared < depth && path[shared + 1] != NULL
             && g_str_equal (path[shared], previous[shared]))
        shared++;
      for (; depth > shared; depth--)
        yajl_gen_map_close (json);
      for (; path[depth + 1] != NULL; depth++)
        {
          ts_json_string (json, path[depth]);
          yajl_gen_map_open (json);
        }
      ts_json_string (json, path[depth]);
      if (figure->table != NULL)
        ts_json_table (json, figure->table);
      else
        ts_json_cell (json, figure->value, figure->unit);
      g_strfreev (previous);
      previous = path;
    }
  for (depth++; depth > 0; depth--)
    yajl_gen_map_close (json);
}
