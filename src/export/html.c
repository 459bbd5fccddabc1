#include "export/html.h"

#include <glib/gi18n-lib.h>

#include "analysis/table/table-order.h"
#include "export/web.h"

#define LONGEST_VALUE 200 /* characters */
#define FIGURE_ROWS 64
#define PRINTED_ROWS 15 /* as in report.css */

void
ts_html_append_element (GString *out, const char *tag, const char *class, const char *text)
{
  g_autofree char *line = ts_text_to_line (ts_text (text), TS_HTML_LONGEST_TEXT);

  if (class != NULL)
    g_string_append_printf (out, "<%s class=\"%s\">", tag, class);
  else
    g_string_append_printf (out, "<%s>", tag);
  ts_web_append_text (out, line);
  g_string_append_printf (out, "</%s>\n", tag);
}

static void
append_value (GString *out, const char *text, TsUnit unit)
{
  g_autofree char *line = ts_text_to_line (ts_text (text), LONGEST_VALUE);

  ts_html_append_element (out, "td", unit == TS_UNIT_TEXT ? "text" : NULL, line);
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

/* The script sorts by these lists of rows, so the page has the same orders as every other front.
 * The first is the one that people look for. */
static void
append_orders (GString *out, const TsTable *table, guint column)
{
  gboolean is_amount = ts_unit_is_amount (table->columns[column].spec.unit);

  g_string_append_printf (out, " data-first=\"%s\"", is_amount ? "descending" : "ascending");
  for (int descending = FALSE; descending <= TRUE; descending++)
    {
      g_autoptr (GArray) rows = ts_table_order (table, column, descending, NULL);

      g_string_append_printf (out, " data-%s=\"", descending ? "descending" : "ascending");
      for (guint i = 0; i < rows->len; i++)
        ts_string_append_decimal (i > 0 ? g_string_append_c (out, ' ') : out,
                                  g_array_index (rows, gsize, i));
      g_string_append_c (out, '"');
    }
}

static void
append_header (GString *out, const TsTable *table, guint column)
{
  const TsColumnSpec *spec = &table->columns[column].spec;

  g_string_append (out, spec->unit == TS_UNIT_TEXT ? "<th class=\"text\"" : "<th");
  if (spec->meaning != NULL)
    {
      ts_web_append_text (g_string_append (out, " title=\""), _ (spec->meaning));
      g_string_append_c (out, '"');
    }
  if (table->n_rows > 1)
    append_orders (out, table, column);
  ts_web_append_text (g_string_append_c (out, '>'), _ (spec->title));
  g_string_append (out, "</th>");
}

static void
append_row_count (GString *out, const char *class, gsize n_shown, gsize n_rows)
{
  g_autofree char *note =
      g_strdup_printf (_ ("The first %s of %s."), ts_format_count ((gint64) n_shown).text,
                       ts_format_count ((gint64) n_rows).text);

  if (n_shown < n_rows)
    ts_html_append_element (out, "p", class, note);
}

void
ts_html_append_table (GString *out, const TsTable *table, gsize n_rows, TsCellFormat format)
{
  g_autofree gboolean *is_folded = g_new0 (gboolean, table->n_columns);
  g_autoptr (GString) folded = g_string_new (NULL);
  g_autofree char *note = NULL;

  g_string_append (out, "<div class=\"table\"");
  if (table->n_rows > PRINTED_ROWS)
    {
      ts_web_append_text (g_string_append (out, " data-search=\""), _ ("Search these rows"));
      g_string_append_c (out, '"');
    }
  g_string_append (out, "><table><thead><tr>");
  for (guint column = 0; column < table->n_columns; column++)
    {
      is_folded[column] = is_all_zero (table, column);
      if (is_folded[column])
        g_string_append_printf (folded, "%s%s", folded->len > 0 ? ", " : "",
                                _ (table->columns[column].spec.title));
      else
        append_header (out, table, column);
    }
  g_string_append (out, "</tr></thead><tbody>\n");
  for (gsize row = 0; row < table->n_rows; row++)
    {
      g_string_append (out, "<tr>");
      for (guint column = 0; column < table->n_columns; column++)
        if (!is_folded[column])
          {
            g_autofree char *text = format (table, row, column);

            append_value (out, text, table->columns[column].spec.unit);
          }
      g_string_append (out, "</tr>");
    }
  g_string_append (out, "</tbody></table></div>\n");
  append_row_count (out, "faint on-screen", table->n_rows, n_rows);
  append_row_count (out, "faint on-paper", MIN (table->n_rows, PRINTED_ROWS), n_rows);
  note = g_strdup_printf (_ ("Zero in every row: %s."), folded->str);
  if (folded->len > 0)
    ts_html_append_element (out, "p", "faint", note);
}

char *
ts_html_format_cell (const TsTable *table, gsize row, guint column)
{
  return ts_cell_format (ts_table_get (table, row, column), table->columns[column].spec.unit);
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
          append_value (out, value, figure->unit);
          g_string_append (out, "</tr>");
        }
      else if (figure->table->n_rows > 0)
        {
          g_autoptr (TsTable) top = ts_table_arrange (figure->table, NULL, FIGURE_ROWS, NULL, NULL);

          ts_html_append_table (tables, top, figure->table->n_rows, ts_html_format_cell);
        }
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
