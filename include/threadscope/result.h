/* A table whose columns have the names of the command line's JSON keys. It never changes, so any
 * threads may call these functions at once, and it stays valid after its log is released. */
#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

#define TS_TYPE_RESULT (ts_result_get_type ())
G_DECLARE_FINAL_TYPE (TsResult, ts_result, TS, RESULT, GObject)

typedef enum
{
  TS_RESULT_ABSENT,  /* there is no such column */
  TS_RESULT_INTEGER, /* also truth, as 0 or 1 */
  TS_RESULT_REAL,
  TS_RESULT_TEXT,
} TsResultType;

/* Rows are numbered from 0. */
gsize ts_result_get_n_rows (TsResult *self);

/* The names of its columns, up to a NULL. They belong to @self. */
const char *const *ts_result_get_columns (TsResult *self);

/* Which of the three functions below reads @column. */
TsResultType ts_result_get_column_type (TsResult *self, const char *column);

/* FALSE, with @value untouched, if the log did not record the cell, or if there is no such row or
 * no such column of integers. */
gboolean ts_result_get_integer (TsResult *self, gsize row, const char *column, gint64 *value);

/* The same for a column of real numbers. In a share, 1 is all. */
gboolean ts_result_get_real (TsResult *self, gsize row, const char *column, double *value);

/* The same for a column of text: a copy to free with g_free (), or else NULL. */
char *ts_result_dup_text (TsResult *self, gsize row, const char *column);

G_END_DECLS
