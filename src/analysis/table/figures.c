#include "analysis/table/figures.h"

#include <glib/gi18n-lib.h>

#include "base/size.h"

static void
figure_clear (gpointer figure)
{
  g_clear_pointer (&((TsFigure *) figure)->table, ts_table_unref);
}

TsFigures *
ts_figures_new (void)
{
  TsFigures *figures = g_new0 (TsFigures, 1);

  figures->items = g_array_new (FALSE, FALSE, sizeof (TsFigure));
  figures->strings = g_string_chunk_new (256);
  g_array_set_clear_func (figures->items, figure_clear);
  return figures;
}

void
ts_figures_free (TsFigures *figures)
{
  g_array_unref (figures->items);
  g_string_chunk_free (figures->strings);
  g_free (figures);
}

void
ts_figures_begin_section (TsFigures *figures, const char *title)
{
  figures->section = title;
}

static void
add (TsFigures *figures, TsFigure figure)
{
  figure.section = figures->section;
  g_array_append_val (figures->items, figure);
}

void
ts_figures_add (TsFigures *figures, const char *key, const char *title, TsUnit unit, gint64 value)
{
  add (figures, (TsFigure){ .key = key, .title = title, .unit = unit, .value.integer = value });
}

void
ts_figures_add_share (TsFigures *figures, const char *key, const char *title, double share)
{
  add (figures,
       (TsFigure){ .key = key, .title = title, .unit = TS_UNIT_SHARE, .value.real = share });
}

void
ts_figures_add_real (TsFigures *figures, const char *key, const char *title, double value)
{
  add (figures,
       (TsFigure){ .key = key, .title = title, .unit = TS_UNIT_REAL, .value.real = value });
}

void
ts_figures_add_text (TsFigures *figures, const char *key, const char *title, TsText text)
{
  if (text.bytes != NULL)
    text.bytes = g_string_chunk_insert_len (figures->strings, text.bytes, (gssize) text.length);
  add (figures, (TsFigure){ .key = key, .title = title, .unit = TS_UNIT_TEXT, .value.text = text });
}

void
ts_figures_add_size (TsFigures *figures, const char *key, const char *title, TsNotation notation,
                     gint64 bytes)
{
  add (figures, (TsFigure){ .key = key,
                            .title = title,
                            .unit = TS_UNIT_BYTES,
                            .value.integer = bytes,
                            .notation = notation });
}

void
ts_figures_add_table (TsFigures *figures, const char *key, TsTable *table)
{
  add (figures, (TsFigure){ .key = key, .table = table });
}

char *
ts_cell_format_in (TsCell cell, TsUnit unit, TsNotation notation)
{
  if (unit != TS_UNIT_BYTES || notation == TS_NOTATION_USUAL || ts_cell_is_null (cell, unit))
    return ts_cell_format (cell, unit);
  if (notation == TS_NOTATION_BINARY)
    return g_strdup (ts_format_binary_size ((double) cell.integer).text);
  return g_strdup_printf (_ ("%s/s"), ts_format_bytes ((double) cell.integer).text);
}

char *
ts_figure_format_exactly (const TsFigure *figure)
{
  if ((figure->unit != TS_UNIT_BYTES && figure->unit != TS_UNIT_DURATION)
      || figure->value.integer == TS_NULL)
    return NULL;
  return g_strdup_printf (figure->unit == TS_UNIT_DURATION             ? _ ("%s ns")
                          : figure->notation == TS_NOTATION_PER_SECOND ? _ ("%s bytes/s")
                                                                       : _ ("%s bytes"),
                          ts_format_count (figure->value.integer).text);
}

const TsFigure *
ts_figures_find (const TsFigures *figures, const char *key)
{
  for (guint i = 0; i < figures->items->len; i++)
    if (g_str_equal (ts_figures_at (figures, i)->key, key))
      return ts_figures_at (figures, i);
  return NULL;
}

TsFigures *
ts_figures_copy (const TsFigures *figures)
{
  TsFigures *copy = ts_figures_new ();

  for (guint i = 0; i < figures->items->len; i++)
    {
      const TsFigure *figure = ts_figures_at (figures, i);

      ts_figures_begin_section (copy, figure->section);
      if (figure->table != NULL && figure->section != NULL)
        ts_figures_add_table (copy, figure->key, ts_table_ref (figure->table));
      else if (figure->unit == TS_UNIT_TEXT)
        ts_figures_add_text (copy, figure->key, figure->title, figure->value.text);
      else if (figure->table == NULL)
        add (copy, *figure);
    }
  return copy;
}
