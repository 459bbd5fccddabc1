#include "export/html.h"

#include <glib/gi18n-lib.h>

#include "export/web.h"

void
ts_html_append_element (GString *out, const char *tag, const char *class, const char *text)
{
  if (class != NULL)
    g_string_append_printf (out, "<%s class=\"%s\">", tag, class);
  else
    g_string_append_printf (out, "<%s>", tag);
  ts_web_append_text (out, text);
  g_string_append_printf (out, "</%s>\n", tag);
}

static const char *
class_of (TsUnit unit)
{
  return unit == TS_UNIT_TEXT ? "text" : NULL;
}

static void
append_cell (GString *out, TsCell cell, TsUnit unit)
{
  g_autofree char *text = ts_cell_format (cell, unit);

  ts_html_append_element (out, "td", class_of (unit), text);
}

static gboolean
is_all_zero (const TsTable *table, guint column)
{
  TsUnit unit = table->columns[column].spec.unit;

  if (unit != TS_UNIT_COUNT && unit != TS_UNIT_DURATION && unit != TS_UNIT_BYTES)
    return FALSE;
  for (gsize row = 0; row < table->n_rows; row++)
    if (ts_table_get (table, row, column).integer != 0)
      return FALSE;
  return table->n_rows > 0;
}

void
ts_html_append_table (GString *out, const TsTable *table)
{
  g_autofree gboolean *is_folded = g_new0 (gboolean, table->n_columns);
  g_autoptr (GString) folded = g_string_new (NULL);
  g_autofree char *note = NULL;

  g_string_append (out, "<div class=\"table\"><table><tr>");
  for (guint column = 0; column < table->n_columns; column++)
    {
      const TsColumnSpec *spec = &table->columns[column].spec;

      is_folded[column] = is_all_zero (table, column);
      if (is_folded[column])
        g_string_append_printf (folded, "%s%s", folded->len > 0 ? ", " : "", _ (spec->title));
      else
        ts_html_append_element (out, "th", class_of (spec->unit), _ (spec->title));
    }
  for (gsize row = 0; row < table->n_rows; row++)
    {
      g_string_append (out, "</tr><tr>");
      for (guint column = 0; column < table->n_columns; column++)
        if (!is_folded[column])
          append_cell (out, ts_table_get (table, row, column), table->columns[column].spec.unit);
    }
  g_string_append (out, "</tr></table></div>\n");
  note = g_strdup_printf (_ ("Zero in every row: %s."), folded->str);
  if (folded->len > 0)
    ts_html_append_element (out, "p", "faint", note);
}

static void
append_section (GString *out, const TsFigures *figures, const char *section)
{
  g_autoptr (GString) tables = g_string_new (NULL);

  g_string_append (out, "<section>");
  ts_html_append_element (out, "h3", NULL, _ (section));
  g_string_append (out, "<table>");
  for (guint i = 0; i < figures->items->len; i++)
    {
      const TsFigure *figure = ts_figures_at (figures, i);

      if (g_strcmp0 (figure->section, section) != 0)
        continue;
      if (figure->table == NULL)
        {
          g_autofree char *value = ts_figure_format (figure);

          g_string_append (out, "<tr>");
          ts_html_append_element (out, "td", "text", _ (figure->title));
          ts_html_append_element (out, "td", class_of (figure->unit), value);
          g_string_append (out, "</tr>");
        }
      else if (figure->table->n_rows > 0)
        ts_html_append_table (tables, figure->table);
    }
  g_string_append_printf (out, "</table>%s</section>\n", tables->str);
}

void
ts_html_append_figures (GString *out, const TsFigures *figures)
{
  g_autoptr (GHashTable) done = g_hash_table_new (g_str_hash, g_str_equal);

  g_string_append (out, "<div class=\"figures\">");
  for (guint i = 0; i < figures->items->len; i++)
    {
      const TsFigure *figure = ts_figures_at (figures, i);

      if (figure->section != NULL && (figure->table == NULL || figure->table->n_rows > 0)
          && g_hash_table_add (done, (gpointer) figure->section))
        append_section (out, figures, figure->section);
    }
  g_string_append (out, "</div>\n");
}
