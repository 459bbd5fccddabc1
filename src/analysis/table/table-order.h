/* The rows of a table in the order of one column. The table itself never changes. */
#pragma once

#include <gio/gio.h>

#include "analysis/table/table.h"

/* Row numbers (gsize), or NULL if it was cancelled. Equal rows keep their order and unrecorded
 * values come last, in both directions. Text ignores ASCII case and reads digits as numbers, so
 * "worker-9" precedes "Worker-10". */
GArray *ts_table_order (const TsTable *table, guint column, gboolean descending,
                        GCancellable *cancellable);

/* The first @limit of those rows, which is at least 1. Its memory follows @limit. */
GArray *ts_table_order_first (const TsTable *table, guint column, gboolean descending, gsize limit);

/* A table of some @rows of @table, in that order. It keeps a reference to both. */
TsTable *ts_table_pick_rows (const TsTable *table, GArray *rows);

/* Of amounts, people look for the largest, so these are first sorted downwards. */
static inline gboolean
ts_unit_is_amount (TsUnit unit)
{
  return unit != TS_UNIT_TEXT && unit != TS_UNIT_ID && unit != TS_UNIT_TIME;
}
