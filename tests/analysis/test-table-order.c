#include "analysis/table/table-order.h"

static TsTable *
table_of (TsUnit unit, const TsCell *cells, gsize n_cells)
{
  TsTable *table = ts_table_new (&(TsColumnSpec){ "value", "Value", unit }, 1);

  for (gsize i = 0; i < n_cells; i++)
    ts_table_add_row (table, &cells[i]);
  return table;
}

/* @expected has a digit for each row. */
static void
assert_order (const TsTable *table, gboolean descending, const char *expected)
{
  g_autoptr (GArray) rows = ts_table_order (table, 0, descending, NULL);
  g_autoptr (GString) found = g_string_new (NULL);

  for (guint i = 0; i < rows->len; i++)
    ts_string_append_decimal (found, g_array_index (rows, gsize, i));
  g_assert_cmpstr (found->str, ==, expected);
  for (gsize limit = 1; limit <= rows->len + 1; limit++)
    {
      g_autoptr (GArray) first = ts_table_order_first (table, 0, descending, limit);

      g_assert_cmpmem (first->data, first->len * sizeof (gsize), rows->data,
                       MIN (limit, rows->len) * sizeof (gsize));
    }
}

static void
test_integers (void)
{
  const TsCell cells[] = { { 5 }, { TS_NULL }, { G_MAXINT64 }, { -G_MAXINT64 }, { 5 } };
  g_autoptr (TsTable) table = table_of (TS_UNIT_COUNT, cells, G_N_ELEMENTS (cells));

  assert_order (table, FALSE, "30421");
  assert_order (table, TRUE, "20431");
}

static void
test_reals (void)
{
  const TsCell cells[] = { { .real = NAN }, { .real = 0.5 }, { .real = -2 }, { .real = -1 } };
  g_autoptr (TsTable) table = table_of (TS_UNIT_REAL, cells, G_N_ELEMENTS (cells));

  assert_order (table, FALSE, "2310");
  assert_order (table, TRUE, "1320");
}

static void
test_text (void)
{
  const TsCell cells[] = {
    { .text = ts_text ("Worker-10") },  { .text = ts_text (NULL) },
    { .text = ts_text ("worker-9") },   { .text = ts_text ("") },
    { .text = ts_text ("worker-008") }, { .text = ts_text ("\xff") },
    { .text = ts_text ("worker") },     { .text = ts_text ("worker-99999999999999999999999") }
  };
  g_autoptr (TsTable) table = table_of (TS_UNIT_TEXT, cells, G_N_ELEMENTS (cells));

  assert_order (table, FALSE, "36420751");
  assert_order (table, TRUE, "57024631");
}

static void
test_empty (void)
{
  g_autoptr (TsTable) table = table_of (TS_UNIT_COUNT, NULL, 0);

  assert_order (table, FALSE, "");
}

static void
test_million (void)
{
  g_autoptr (TsTable) table = table_of (TS_UNIT_COUNT, NULL, 0);
  g_autoptr (GArray) rows = NULL;
  const gint64 n_rows = 1000000;

  /* A prime stride visits every value once. */
  for (gint64 i = 0; i < n_rows; i++)
    ts_table_add_row (table, &(TsCell){ i * 7919 % n_rows });
  rows = ts_table_order (table, 0, FALSE, NULL);
  g_assert_cmpint (rows->len, ==, n_rows);
  for (guint i = 0; i < rows->len; i++)
    g_assert_cmpint (ts_table_get (table, g_array_index (rows, gsize, i), 0).integer, ==, i);
}

static void
test_cancelled (void)
{
  g_autoptr (TsTable) table = table_of (TS_UNIT_COUNT, (TsCell[]){ { 2 }, { 1 } }, 2);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  g_cancellable_cancel (cancellable);
  g_assert_null (ts_table_order (table, 0, FALSE, cancellable));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/table-order/integers", test_integers);
  g_test_add_func ("/table-order/reals", test_reals);
  g_test_add_func ("/table-order/text", test_text);
  g_test_add_func ("/table-order/empty", test_empty);
  g_test_add_func ("/table-order/million", test_million);
  g_test_add_func ("/table-order/cancelled", test_cancelled);
  return g_test_run ();
}
