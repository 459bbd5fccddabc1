#include "export/plain.h"

#include <glib/gi18n-lib.h>

/* One long label must not push the other columns off the screen. */
#define MAX_PADDING 60
#define TITLE_WIDTH 24

guint
ts_plain_width (const char *text)
{
  guint width = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = g_utf8_get_char (text);

      width += character < 0x300                   ? 1
               : g_unichar_iszerowidth (character) ? 0
                                                   : 1 + g_unichar_iswide (character);
    }
  return width;
}

void
ts_plain_append_aligned (const char *text, guint width, gboolean to_left, GString *out)
{
  guint used = ts_plain_width (text);

  if (to_left)
    g_string_append (out, text);
  for (; used < width; used++)
    g_string_append_c (out, ' ');
  if (!to_left)
    g_string_append (out, text);
}

/* Row 0 is the titles. */
static char *
cell_text (const TsTable *table, gsize row, guint column)
{
  const TsColumnSpec *spec = &table->columns[column].spec;

  return row == 0 ? g_strdup (_ (spec->title))
                  : ts_cell_format (ts_table_get (table, row - 1, column), spec->unit);
}

void
ts_plain_write_table (const TsTable *table, const char *indent, TsOutput *output)
{
  g_autofree guint *widths = g_new0 (guint, table->n_columns);

  for (gsize row = 0; row <= table->n_rows; row++)
    for (guint i = 0; i < table->n_columns; i++)
      {
        g_autofree char *text = cell_text (table, row, i);
        guint width = ts_plain_width (text);

        widths[i] = MAX (widths[i], MIN (width, MAX_PADDING));
      }

  for (gsize row = 0; row <= table->n_rows && ts_output_drain (output); row++)
    {
      for (guint i = 0; i < table->n_columns; i++)
        {
          g_autofree char *text = cell_text (table, row, i);
          gboolean to_left = table->columns[i].spec.unit == TS_UNIT_TEXT;

          g_string_append (output->text, i == 0 ? indent : "  ");
          ts_plain_append_aligned (text, to_left && i + 1 == table->n_columns ? 0 : widths[i],
                                   to_left, output->text);
        }
      g_string_append_c (output->text, '\n');
    }
}

static void
append_figure (const TsFigure *figure, GString *out)
{
  g_autofree char *value = ts_figure_format (figure);
  g_autofree char *exact = ts_figure_format_exactly (figure);

  g_string_append (out, "  ");
  ts_plain_append_aligned (_ (figure->title), TITLE_WIDTH, TRUE, out);
  if (ts_cell_is_null (figure->value, figure->unit))
    g_string_append (out, "–");
  else if (figure->unit == TS_UNIT_BYTES)
    g_string_append_printf (out, "%s (%s)", value, exact);
  else
    g_string_append (out, value);
  g_string_append_c (out, '\n');
}

void
ts_plain_write_figures (const TsFigures *figures, TsOutput *output)
{
  const char *section = NULL;

  for (guint i = 0; i < figures->items->len; i++)
    {
      const TsFigure *figure = ts_figures_at (figures, i);

      if (figure->section == NULL || (figure->table != NULL && figure->table->n_rows == 0))
        continue;
      if (g_strcmp0 (figure->section, section) != 0)
        g_string_append_printf (output->text, "%s%s\n", section != NULL ? "\n" : "",
                                _ (figure->section));
      section = figure->section;
      if (figure->table != NULL)
        ts_plain_write_table (figure->table, "  ", output);
      else
        append_figure (figure, output->text);
    }
}

void
ts_plain_append_paragraph (GString *out, const char *indent, const char *text)
{
  const glong line_width = 79;
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  glong column = 0;

  for (char **word = words; *word != NULL; word++)
    {
      glong width = ts_plain_width (*word);

      if (column > 0 && column + 1 + width > line_width)
        {
          g_string_append_c (out, '\n');
          column = 0;
        }
      g_string_append_printf (out, "%s%s", column == 0 ? indent : " ", *word);
      column += width + (column == 0 ? (glong) strlen (indent) : 1);
    }
  g_string_append_c (out, '\n');
}
