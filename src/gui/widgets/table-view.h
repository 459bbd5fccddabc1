/* A TsTable in a list. A click on a header sorts, on a worker, and later tables keep that order. */
#pragma once

#include "analysis/table/table.h"
#include "gui/widgets/list-view.h"

#define TS_TYPE_TABLE_VIEW (ts_table_view_get_type ())
G_DECLARE_FINAL_TYPE (TsTableView, ts_table_view, TS, TABLE_VIEW, GtkBin)

/* @name is what a screen reader calls it. */
GtkWidget *ts_table_view_new (const char *name);

/* Takes a reference; NULL empties the view. The old rows stay until the new ones are sorted, and
 * then nothing is selected. */
void ts_table_view_set_table (TsTableView *self, const TsTable *table);

/* For its signals. Their rows are places in the list: see ts_table_view_get_cell (). */
TsListView *ts_table_view_get_list (TsTableView *self);

/* The value in column @key of the row that is shown at @place. */
TsCell ts_table_view_get_cell (TsTableView *self, guint64 place, const char *key);

/* The table on show, and in @row its row that is at @place. */
const TsTable *ts_table_view_get_row (TsTableView *self, guint64 place, gsize *row);

/* Selects @row of the table last given, and shows it, wherever sorting puts it. Or TS_NO_ROW. */
void ts_table_view_select_row (TsTableView *self, guint64 row);

/* Draws under the text of a cell. @row is the table's, not a place in the list. */
typedef void (*TsCellPainter) (GtkWidget *view, const TsTable *table, gsize row, cairo_t *cr,
                               const GdkRectangle *area);

/* Before the first table: has @paint draw in the column @key, which is as wide as @sample. Both
 * must be static. */
void ts_table_view_set_painter (TsTableView *self, const char *key, const char *sample,
                                TsCellPainter paint);

/* Before the first table: starts with the largest of the column @key on top. It must be static. */
void ts_table_view_set_first_order (TsTableView *self, const char *key);

/* Before the first table: shows those of the columns @keys that a table has, in that order. A
 * "*" stands for all the others. It is static, and ends with NULL. Exports have every column. */
void ts_table_view_choose_columns (TsTableView *self, const char *const *keys);

/* Before the first table: has @format write the text of every cell. */
typedef char *(*TsCellFormatter) (const TsTable *table, gsize row, guint column);
void ts_table_view_set_formatter (TsTableView *self, TsCellFormatter format);

/* The rows on show, in their order, or NULL. */
TsTable *ts_table_view_ref_table (TsTableView *self);
