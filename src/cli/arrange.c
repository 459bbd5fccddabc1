#include "cli/arrange.h"

#include <glib/gi18n-lib.h>

#include "analysis/table/table-order.h"
#include "base/choices.h"

gboolean
ts_arrangement_check (TsArrangement *arrangement, GError **error)
{
  arrangement->limit = G_MAXSIZE;
  if (arrangement->limit_text == NULL
      || g_ascii_string_to_unsigned (g_strstrip (arrangement->limit_text), 10, 1, G_MAXSIZE,
                                     &arrangement->limit, NULL))
    return TRUE;
  g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
                       _ ("--limit takes a whole number from 1 up"));
  return FALSE;
}

/* A key, in any case, with or without its unit. Or -1. */
static int
find_column (const TsTable *table, const char *name, GError **error)
{
  static const char *const units[] = { "", "_ns", "_bytes" };
  const TsChoices keys = { table->columns, table->n_columns, sizeof *table->columns };
  g_autofree char *typed = g_strstrip (g_utf8_make_valid (name, -1));
  g_autofree char *list = ts_choices_join (keys);

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    {
      g_autofree char *with_unit = g_strconcat (typed, units[i], NULL);
      const TsColumn *column = ts_choices_find (keys, with_unit);

      if (column != NULL)
        return (int) (column - table->columns);
    }
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
               _ ("There is no column “%s” to sort by; there are %s"), typed, list);
  return -1;
}

static GArray *
order_rows (const TsTable *table, const char *key, gsize limit, GError **error)
{
  GArray *order;

  if (key != NULL)
    {
      int column = find_column (table, key, error);

      return column < 0
                 ? NULL
                 : ts_table_order_first (
                     table, column, ts_unit_is_amount (table->columns[column].spec.unit), limit);
    }
  order = g_array_new (FALSE, FALSE, sizeof (gsize));
  for (gsize row = 0; row < MIN (table->n_rows, limit); row++)
    g_array_append_val (order, row);
  return order;
}

gboolean
ts_arrangement_print (const TsArrangement *arrangement, const TsInvocation *invocation,
                      const TsTable *table, const char *default_key, GError **error)
{
  g_autoptr (GArray) order =
      order_rows (table, arrangement->sort_by != NULL ? arrangement->sort_by : default_key,
                  arrangement->limit, error);
  g_autoptr (TsTable) arranged = NULL;

  if (order == NULL)
    return FALSE;
  arranged = ts_table_pick_rows (table, order);
  return ts_invocation_print_table (invocation, arranged, error);
}
