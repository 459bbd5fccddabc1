#include "python/columns.h"

#define ROWS_BETWEEN_SIGNALS 65536
#define ROWS_IN_REPR 6

typedef struct
{
  GArray *values; /* NULL for text */
  char *format;   /* a format character of Python's struct module */
} Numbers;

struct TsPyColumns
{
  TsTable *table;
  Numbers numbers[];
};

typedef struct
{
  PyObject base;
  TsTable *table;
  guint index;
  Numbers numbers;
  Py_ssize_t length;
  Py_ssize_t item_size;
} Column;

static PyTypeObject *column_type;

static GArray *
gather (const TsTable *table, guint column)
{
  GArray *values;

  if (table->compute_cell == NULL)
    return g_array_ref (table->columns[column].values);
  values = g_array_sized_new (FALSE, FALSE, sizeof (gint64), table->n_rows);
  for (gsize row = 0; row < table->n_rows; row++)
    {
      TsCell cell = ts_table_get (table, row, column);

      g_array_append_vals (values, &cell, 1);
    }
  return values;
}

static gboolean
has_missing (const GArray *integers)
{
  for (guint i = 0; i < integers->len; i++)
    if (g_array_index (integers, gint64, i) == TS_NULL)
      return TRUE;
  return FALSE;
}

static GArray *
to_reals (const GArray *integers)
{
  GArray *reals = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (double)), integers->len);

  for (guint i = 0; i < integers->len; i++)
    {
      gint64 integer = g_array_index (integers, gint64, i);

      g_array_index (reals, double, i) = integer != TS_NULL ? (double) integer : NAN;
    }
  return reals;
}

static GArray *
to_booleans (const GArray *integers)
{
  GArray *booleans = g_array_set_size (g_array_new (FALSE, FALSE, 1), integers->len);

  for (guint i = 0; i < integers->len; i++)
    g_array_index (booleans, guint8, i) = g_array_index (integers, gint64, i) != 0;
  return booleans;
}

/* A buffer of integers cannot say "missing", so as in pandas they become reals with NaN. */
static Numbers
lay_out (const TsTable *table, guint column)
{
  TsUnit unit = table->columns[column].spec.unit;
  g_autoptr (GArray) values = gather (table, column);

  if (ts_unit_is_real (unit))
    return (Numbers){ g_steal_pointer (&values), "d" };
  if (has_missing (values))
    return (Numbers){ to_reals (values), "d" };
  if (unit == TS_UNIT_BOOLEAN)
    return (Numbers){ to_booleans (values), "?" };
  /* numpy treats "long long" as a type other than int64 on platforms where int64 is "long". */
  return (Numbers){ g_steal_pointer (&values), sizeof (long) == sizeof (gint64) ? "l" : "q" };
}

TsPyColumns *
ts_py_columns_new (const TsTable *table)
{
  TsPyColumns *columns = g_malloc0 (sizeof *columns + table->n_columns * sizeof (Numbers));

  columns->table = ts_table_ref (table);
  for (guint i = 0; i < table->n_columns; i++)
    if (table->columns[i].spec.unit != TS_UNIT_TEXT)
      columns->numbers[i] = lay_out (table, i);
  return columns;
}

void
ts_py_columns_free (TsPyColumns *columns)
{
  for (guint i = 0; i < columns->table->n_columns; i++)
    g_clear_pointer (&columns->numbers[i].values, g_array_unref);
  ts_table_unref (columns->table);
  g_free (columns);
}

static PyObject *
cell_to_python (const TsTable *table, gsize row, guint column)
{
  TsUnit unit = table->columns[column].spec.unit;
  TsCell cell = ts_table_get (table, row, column);

  if (ts_cell_is_null (cell, unit))
    Py_RETURN_NONE;
  if (unit == TS_UNIT_TEXT)
    return ts_py_text (cell.text);
  if (unit == TS_UNIT_BOOLEAN)
    return PyBool_FromLong (cell.integer != 0);
  return ts_unit_is_real (unit) ? PyFloat_FromDouble (cell.real)
                                : PyLong_FromLongLong (cell.integer);
}

static PyObject *
list_cells (const TsTable *table, guint column, Py_ssize_t first, Py_ssize_t step, Py_ssize_t count)
{
  g_autoptr (PyObject) list = PyList_New (0);

  for (Py_ssize_t i = 0; list != NULL && i < count; i++)
    if (!ts_py_append (list, cell_to_python (table, first + i * step, column))
        || (i % ROWS_BETWEEN_SIGNALS == 0 && PyErr_CheckSignals () < 0))
      return NULL;
  return g_steal_pointer (&list);
}

static PyObject *
column_new (const TsPyColumns *columns, guint index)
{
  Numbers numbers = columns->numbers[index];
  Py_ssize_t length = (Py_ssize_t) columns->table->n_rows;
  Column *self;

  if (numbers.values == NULL)
    return list_cells (columns->table, index, 0, 1, length);
  self = PyObject_New (Column, column_type);
  if (self != NULL)
    *self = (Column){ self->base, ts_table_ref (columns->table),
                      index,      { g_array_ref (numbers.values), numbers.format },
                      length,     g_array_get_element_size (numbers.values) };
  return (PyObject *) self;
}

PyObject *
ts_py_columns_to_dict (const TsPyColumns *columns)
{
  g_autoptr (PyObject) dict = PyDict_New ();

  for (guint i = 0; dict != NULL && i < columns->table->n_columns; i++)
    if (!ts_py_set_item (dict, columns->table->columns[i].spec.key, column_new (columns, i)))
      return NULL;
  return g_steal_pointer (&dict);
}

static void
column_dealloc (Column *self)
{
  g_array_unref (self->numbers.values);
  ts_table_unref (self->table);
  ts_py_free (&self->base);
}

static Py_ssize_t
column_length (Column *self)
{
  return self->length;
}

static PyObject *
column_item (Column *self, Py_ssize_t row)
{
  if (row < 0 || row >= self->length)
    return PyErr_Format (PyExc_IndexError, "column index out of range");
  return cell_to_python (self->table, row, self->index);
}

static PyObject *
column_subscript (Column *self, PyObject *key)
{
  Py_ssize_t start, stop, step, count;

  if (!PySlice_Check (key))
    {
      start = PyNumber_AsSsize_t (key, PyExc_IndexError);
      return PyErr_Occurred () ? NULL : PySequence_GetItem (&self->base, start);
    }
  if (PySlice_Unpack (key, &start, &stop, &step) < 0)
    return NULL;
  count = PySlice_AdjustIndices (self->length, &start, &stop, step);
  return list_cells (self->table, self->index, start, step, count);
}

static PyObject *
column_repr (Column *self)
{
  g_autoptr (PyObject) head =
      list_cells (self->table, self->index, 0, 1, MIN (self->length, ROWS_IN_REPR));

  if (head == NULL)
    return NULL;
  return PyUnicode_FromFormat ("<Column of %zd: %R%s>", self->length, head,
                               self->length > ROWS_IN_REPR ? " ..." : "");
}

static int
column_get_buffer (Column *self, Py_buffer *view, int flags)
{
  /* An empty array has no data, but a buffer must have an address. */
  gpointer data = self->length > 0 ? (gpointer) self->numbers.values->data : &self->length;

  if (PyBuffer_FillInfo (view, &self->base, data, self->length * self->item_size, TRUE, flags) < 0)
    return -1;
  view->itemsize = self->item_size;
  if (view->format != NULL)
    view->format = self->numbers.format;
  if (view->shape != NULL)
    view->shape = &self->length;
  if (view->strides != NULL)
    view->strides = &self->item_size;
  return 0;
}

/* pandas looks at the buffer only of objects that have this method. */
static PyObject *
column_to_array (PyObject *self, PyObject *arguments, PyObject *keywords)
{
  g_autoptr (PyObject) numpy = PyImport_ImportModule ("numpy");
  g_autoptr (PyObject) convert = numpy != NULL ? PyObject_GetAttrString (numpy, "asarray") : NULL;
  g_autoptr (PyObject) first =
      convert != NULL ? Py_BuildValue ("(N)", PyMemoryView_FromObject (self)) : NULL;
  g_autoptr (PyObject) all = first != NULL ? PySequence_Concat (first, arguments) : NULL;

  return all != NULL ? PyObject_Call (convert, all, keywords) : NULL;
}

gboolean
ts_py_columns_init (PyObject *module)
{
  static PyMethodDef methods[] = {
    { "__array__", (PyCFunction) (GCallback) column_to_array, METH_VARARGS | METH_KEYWORDS,
      "The numbers as a numpy array that shares their memory." },
    { NULL },
  };
  static PyType_Slot slots[] = {
    { Py_tp_doc, "A read-only sequence of numbers, in which a missing one is None.\n\n"
                 "Its buffer, which numpy and pandas use, holds int64, float64 or bool. If any\n"
                 "number is missing it holds float64, with NaN in those places." },
    { Py_tp_dealloc, column_dealloc },
    { Py_tp_repr, column_repr },
    { Py_tp_iter, PySeqIter_New },
    { Py_tp_methods, methods },
    { Py_sq_length, column_length },
    { Py_sq_item, column_item },
    { Py_mp_subscript, column_subscript },
    { Py_bf_getbuffer, column_get_buffer },
    { 0 },
  };
  static PyType_Spec spec = { "threadscope.Column", sizeof (Column), 0, TS_PY_TYPE_FLAGS, slots };

  column_type = ts_py_add_type (module, &spec);
  return column_type != NULL;
}
