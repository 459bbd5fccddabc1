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

/* The row that @row was picked from, or @row itself if @table was not picked from another. */
gsize ts_table_get_source_row (const TsTable *table, gsize row);

/* The first @limit rows of @table, or all if that is 0, by the column @key if that is not NULL. The
 * key may lack its unit. An unknown one is TS_ERROR_BAD_VALUE. */
TsTable *ts_table_arrange (const TsTable *table, const char *key, gsize limit,
                           GCancellable *cancellable, GError **error);

/* Of amounts, people look for the largest, so these are first sorted downwards. */
static inline gboolean
ts_unit_is_amount (TsUnit unit)
{
  return unit != TS_UNIT_TEXT && unit != TS_UNIT_ID && unit != TS_UNIT_TIME;
}
