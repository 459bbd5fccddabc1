#include "public.h"

struct _TsResult
{
  GObject parent_instance;
  TsTable *table;
  const char **columns;
};

G_DEFINE_FINAL_TYPE (TsResult, ts_result, G_TYPE_OBJECT)

static void
ts_result_finalize (GObject *object)
{
  TsResult *self = TS_RESULT (object);

  g_clear_pointer (&self->table, ts_table_unref);
  g_free (self->columns);
  G_OBJECT_CLASS (ts_result_parent_class)->finalize (object);
}

static void
ts_result_class_init (TsResultClass *class)
{
  G_OBJECT_CLASS (class)->finalize = ts_result_finalize;
}

static void
ts_result_init (TsResult *self)
{
}

TsResult *
ts_result_new (const TsTable *table)
{
  TsResult *self = g_object_new (TS_TYPE_RESULT, NULL);

  self->table = ts_table_ref (table);
  self->columns = g_new0 (const char *, table->n_columns + 1);
  for (guint i = 0; i < table->n_columns; i++)
    self->columns[i] = table->columns[i].spec.key;
  return self;
}

gsize
ts_result_get_n_rows (TsResult *self)
{
  g_return_val_if_fail (TS_IS_RESULT (self), 0);

  return self->table->n_rows;
}

const char *const *
ts_result_get_columns (TsResult *self)
{
  g_return_val_if_fail (TS_IS_RESULT (self), NULL);

  return self->columns;
}

static TsResultType
type_at (const TsTable *table, int position)
{
  if (position < 0)
    return TS_RESULT_ABSENT;
  if (table->columns[position].spec.unit == TS_UNIT_TEXT)
    return TS_RESULT_TEXT;
  return ts_unit_is_real (table->columns[position].spec.unit) ? TS_RESULT_REAL : TS_RESULT_INTEGER;
}

TsResultType
ts_result_get_column_type (TsResult *self, const char *column)
{
  g_return_val_if_fail (TS_IS_RESULT (self) && column != NULL, TS_RESULT_ABSENT);

  return type_at (self->table, ts_table_find_column (self->table, column));
}

static gboolean
read_cell (TsResult *self, gsize row, const char *column, TsResultType type, TsCell *cell)
{
  int position;

  g_return_val_if_fail (TS_IS_RESULT (self) && column != NULL, FALSE);

  position = ts_table_find_column (self->table, column);
  if (row >= self->table->n_rows || type_at (self->table, position) != type)
    return FALSE;
  *cell = ts_table_get (self->table, row, position);
  return !ts_cell_is_null (*cell, self->table->columns[position].spec.unit);
}

gboolean
ts_result_get_integer (TsResult *self, gsize row, const char *column, gint64 *value)
{
  TsCell cell;

  if (!read_cell (self, row, column, TS_RESULT_INTEGER, &cell))
    return FALSE;
  *value = cell.integer;
  return TRUE;
}

gboolean
ts_result_get_real (TsResult *self, gsize row, const char *column, double *value)
{
  TsCell cell;

  if (!read_cell (self, row, column, TS_RESULT_REAL, &cell))
    return FALSE;
  *value = cell.real;
  return TRUE;
}

char *
ts_result_dup_text (TsResult *self, gsize row, const char *column)
{
  TsCell cell;

  return read_cell (self, row, column, TS_RESULT_TEXT, &cell) ? ts_text_to_utf8 (cell.text) : NULL;
}
