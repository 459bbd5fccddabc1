/* A table as a dict of columns. Stored numbers with none missing are shared, not copied. */
#pragma once

#include "analysis/table/table.h"
#include "python/binding.h"

typedef struct TsPyColumns TsPyColumns;

/* Lays out the numbers, and needs no GIL. */
TsPyColumns *ts_py_columns_new (const TsTable *table);
void ts_py_columns_free (TsPyColumns *columns);

/* The result does not depend on @columns staying alive. */
PyObject *ts_py_columns_to_dict (const TsPyColumns *columns);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsPyColumns, ts_py_columns_free)
