/* A TsTable in a list. A click on a header sorts, on a worker, and later tables keep that order. */
#pragma once

#include "analysis/table.h"
#include "gui/list-view.h"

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
