/* The one result type: columns of values with units. Lists in the window, text, CSV and JSON are
 * all made from it. */
#pragma once

#include <math.h>

#include "base/text.h"
#include "base/units.h"

typedef enum
{
  TS_UNIT_ID, /* an integer that names something */
  TS_UNIT_COUNT,
  TS_UNIT_TIME, /* a moment, in nanoseconds */
  TS_UNIT_DURATION,
  TS_UNIT_BYTES,
  TS_UNIT_BOOLEAN,
  TS_UNIT_SHARE, /* real; 1 is all */
  TS_UNIT_REAL,
  TS_UNIT_TEXT,
} TsUnit;

/* What the log did not record is TS_NULL, NAN, or text with no bytes. */
#define TS_NULL G_MININT64

typedef union
{
  gint64 integer;
  double real;
  TsText text;
} TsCell;

static inline TsCell
ts_cell_integer (gint64 integer)
{
  return (TsCell){ .integer = integer };
}

static inline TsCell
ts_cell_real (double real)
{
  return (TsCell){ .real = real };
}

static inline TsCell
ts_cell_text (TsText text)
{
  return (TsCell){ .text = text };
}

static inline gboolean
ts_unit_is_real (TsUnit unit)
{
  return unit == TS_UNIT_SHARE || unit == TS_UNIT_REAL;
}

gboolean ts_cell_is_null (TsCell cell, TsUnit unit);

/* For people, on one line of valid UTF-8: "59.9 ms". */
char *ts_cell_format (TsCell cell, TsUnit unit);

typedef struct
{
  const char *key;   /* in JSON and CSV */
  const char *title; /* untranslated */
  TsUnit unit;
  const char *meaning; /* static and untranslated. The columns of a TsTableSpec must have one. */
} TsColumnSpec;

typedef struct
{
  TsColumnSpec spec;
  GArray *values; /* gint64, double or TsText */
} TsColumn;

typedef TsCell (*TsCellFunc) (gconstpointer owner, gsize row, guint column);

typedef struct
{
  TsColumn *columns;
  guint n_columns;
  gsize n_rows;
  GStringChunk *strings;
  gpointer text_owner;
  GDestroyNotify release_text_owner;
  TsCellFunc compute_cell;
} TsTable;

TsTable *ts_table_new (const TsColumnSpec *specs, guint n_columns);
TsTable *ts_table_ref (const TsTable *table);
void ts_table_unref (TsTable *table);

/* From now on text is not copied: it must lie in @owner, which the table takes and later releases.
 */
void ts_table_borrow_text (TsTable *table, gpointer owner, GDestroyNotify release);

/* Gives an empty table @n_rows that it does not store: any thread may ask @compute for a cell. It
 * takes @owner, as above. */
void ts_table_compute_rows (TsTable *table, gsize n_rows, TsCellFunc compute, gpointer owner,
                            GDestroyNotify release);

/* One cell for each column. */
void ts_table_add_row (TsTable *table, const TsCell *cells);

TsCell ts_table_get (const TsTable *table, gsize row, guint column);

/* The position of a column, or -1. */
int ts_table_find_column (const TsTable *table, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsTable, ts_table_unref)
