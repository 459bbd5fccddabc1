#include "analysis/table/table-order.h"

#include <glib/gi18n-lib.h>

#include "base/choices.h"
#include "base/order.h"

typedef struct
{
  const TsTable *table;
  guint column;
  gboolean descending;
  GCancellable *cancellable;
} Sorting;

/* Splits a run of digits off @rest, less its leading zeros. */
static TsText
take_number (TsText *rest)
{
  TsText number = { rest->bytes, 0 };

  for (; rest->length > 0 && g_ascii_isdigit (*rest->bytes); rest->bytes++, rest->length--)
    if (number.length == 0 && *rest->bytes == '0')
      number.bytes++;
    else
      number.length++;
  return number;
}

static guchar
take_letter (TsText *rest)
{
  rest->length--;
  return g_ascii_tolower (*rest->bytes++);
}

static int
compare_numbers (TsText a, TsText b)
{
  return a.length != b.length ? TS_COMPARE (a.length, b.length)
                              : memcmp (a.bytes, b.bytes, a.length);
}

static int
compare_text (TsText a, TsText b)
{
  while (a.length > 0 && b.length > 0)
    {
      int order = g_ascii_isdigit (*a.bytes) && g_ascii_isdigit (*b.bytes)
                      ? compare_numbers (take_number (&a), take_number (&b))
                      : take_letter (&a) - take_letter (&b);

      if (order != 0)
        return TS_COMPARE (order, 0);
    }
  return TS_COMPARE (a.length, b.length);
}

static int
compare_rows (gconstpointer row_a, gconstpointer row_b, gpointer data)
{
  const Sorting *sorting = data;
  TsUnit unit = sorting->table->columns[sorting->column].spec.unit;
  TsCell a, b;
  int order;

  /* GLib's merge sort cannot be stopped, but it is soon done with rows that are all equal. */
  if (g_cancellable_is_cancelled (sorting->cancellable))
    return 0;
  a = ts_table_get (sorting->table, *(const gsize *) row_a, sorting->column);
  b = ts_table_get (sorting->table, *(const gsize *) row_b, sorting->column);
  if (ts_cell_is_null (a, unit) || ts_cell_is_null (b, unit))
    return ts_cell_is_null (a, unit) - ts_cell_is_null (b, unit);
  order = unit == TS_UNIT_TEXT     ? compare_text (a.text, b.text)
          : ts_unit_is_real (unit) ? TS_COMPARE (a.real, b.real)
                                   : TS_COMPARE (a.integer, b.integer);
  return sorting->descending ? -order : order;
}

GArray *
ts_table_order (const TsTable *table, guint column, gboolean descending, GCancellable *cancellable)
{
  g_autoptr (GArray) rows = g_array_sized_new (FALSE, FALSE, sizeof (gsize), table->n_rows);

  for (gsize row = 0; row < table->n_rows; row++)
    g_array_append_val (rows, row);
  g_array_sort_with_data (rows, compare_rows, &(Sorting){ table, column, descending, cancellable });
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&rows);
}

static void
keep_first (GArray *rows, gsize limit, Sorting *sorting)
{
  g_array_sort_with_data (rows, compare_rows, sorting);
  g_array_set_size (rows, MIN (rows->len, limit));
}

GArray *
ts_table_order_first (const TsTable *table, guint column, gboolean descending, gsize limit)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (gsize));
  Sorting sorting = { table, column, descending };
  gboolean is_full = FALSE;

  for (gsize row = 0; row < table->n_rows; row++)
    {
      if (is_full && compare_rows (&row, &g_array_index (rows, gsize, limit - 1), &sorting) >= 0)
        continue;
      if (g_array_append_val (rows, row)->len / 2 < limit)
        continue;
      keep_first (rows, limit, &sorting);
      is_full = TRUE;
    }
  keep_first (rows, limit, &sorting);
  return rows;
}

typedef struct
{
  TsTable *table;
  GArray *rows;
} Picked;

static TsCell
picked_cell (gconstpointer owner, gsize row, guint column)
{
  const Picked *picked = owner;

  return ts_table_get (picked->table, g_array_index (picked->rows, gsize, row), column);
}

static void
picked_free (gpointer data)
{
  Picked *picked = data;

  ts_table_unref (picked->table);
  g_array_unref (picked->rows);
  g_free (picked);
}

TsTable *
ts_table_pick_rows (const TsTable *table, GArray *rows)
{
  g_autofree TsColumnSpec *specs = g_new (TsColumnSpec, table->n_columns);
  Picked *picked = g_new (Picked, 1);
  TsTable *result;

  for (guint i = 0; i < table->n_columns; i++)
    specs[i] = table->columns[i].spec;
  *picked = (Picked){ ts_table_ref (table), g_array_ref (rows) };
  result = ts_table_new (specs, table->n_columns);
  ts_table_compute_rows (result, rows->len, picked_cell, picked, picked_free);
  return result;
}

gsize
ts_table_get_source_row (const TsTable *table, gsize row)
{
  const Picked *picked = table->text_owner;

  return table->compute_cell == picked_cell ? g_array_index (picked->rows, gsize, row) : row;
}

static const TsColumn *
find_column (const TsTable *table, const char *key, GError **error)
{
  const TsChoices keys = { table->columns, table->n_columns, sizeof *table->columns };
  g_autofree char *typed = g_strstrip (g_strdup (key));
  g_autofree char *as_time = g_strconcat (typed, "_ns", NULL);
  g_autofree char *as_size = g_strconcat (typed, "_bytes", NULL);

  if (ts_choices_find (keys, key) == NULL)
    key = ts_choices_find (keys, as_time) != NULL   ? as_time
          : ts_choices_find (keys, as_size) != NULL ? as_size
                                                    : key;
  return ts_choices_pick (keys, key, _ ("There is no column “%s” to sort by; there are %s"), error);
}

TsTable *
ts_table_arrange (const TsTable *table, const char *key, gsize limit, GCancellable *cancellable,
                  GError **error)
{
  gboolean is_limited = limit > 0 && limit < table->n_rows;
  const TsColumn *column = key != NULL ? find_column (table, key, error) : NULL;
  g_autoptr (GArray) rows = NULL;

  if (column != NULL)
    {
      guint index = (guint) (column - table->columns);
      gboolean descending = ts_unit_is_amount (column->spec.unit);

      rows = is_limited ? ts_table_order_first (table, index, descending, limit)
                        : ts_table_order (table, index, descending, cancellable);
    }
  else if (key != NULL)
    return NULL;
  else if (!is_limited)
    return ts_table_ref (table);
  else
    for (rows = g_array_new (FALSE, FALSE, sizeof (gsize)); rows->len < limit;)
      g_array_append_vals (rows, &(gsize){ rows->len }, 1);
  return g_cancellable_set_error_if_cancelled (cancellable, error)
             ? NULL
             : ts_table_pick_rows (table, rows);
}
