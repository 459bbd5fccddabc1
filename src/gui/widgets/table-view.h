/* A TsTable in a list. A click on a header sorts, on a worker, and later tables keep that order.
 * A column is folded away for as long as every table has had only zeros or unknowns in it. */
#pragma once

#include "analysis/table/table.h"
#include "gui/widgets/list-view.h"

#define TS_MAX_CHOSEN_COLUMNS 8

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

/* How a view shows its tables. Every field is optional. */
typedef struct
{
  /* Shows those of these columns that a table has, in this order. A "*" stands for all the others,
   * and NULL ends the list. Exports have every column. */
  const char *keys[TS_MAX_CHOSEN_COLUMNS + 1];
  const char *first_order; /* starts with the largest of this column on top */

  /* Draws under the text of the column painted_key, which is as wide as painted_sample. @row is the
   * table's, not a place in the list. */
  void (*paint) (GtkWidget *view, const TsTable *table, gsize row, cairo_t *cr,
                 const GdkRectangle *area);
  const char *painted_key;
  const char *painted_sample;

  char *(*format) (const TsTable *table, gsize row,
                   guint column); /* the text of every cell; then no column is blank */
} TsTableLook;

/* Call it before the first table. @look is static. */
void ts_table_view_set_look (TsTableView *self, const TsTableLook *look);

/* The rows on show, in their order, or NULL. */
TsTable *ts_table_view_ref_table (TsTableView *self);
