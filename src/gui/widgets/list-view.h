/* The one list widget. Its GtkTreeView holds only the rows on screen, so a list of any length costs
 * a screenful. Rows are numbered from 0. Columns that do not fit are folded away from the last, so
 * put those that matter most first.
 *
 * Signals, all from what the user does:
 *   row-focused (guint64 row)      a click or a key has moved to this row
 *   row-activated (guint64 row)    double click or Enter
 *   row-opened (guint64 row, gboolean opens)   in a tree: Right, Left or a click on the expander
 *   column-clicked (guint column)  if the column is sortable
 *   populate-menu (GtkMenu *menu, guint64 row)   append items to the context menu
 */
#pragma once

#include <gtk/gtk.h>

#define TS_NO_ROW G_MAXUINT64

/* A row's place in a tree. */
typedef struct
{
  guint depth;
  gboolean has_children;
  gboolean is_open;
} TsListBranch;

typedef struct
{
  const char *title;
  const char *sample; /* or NULL. A column starts as wide as this, and only ever grows. */
  gboolean is_number;
  gboolean is_sortable;

  /* Optional: paints under the cell's text. @ink is the colour of that text. */
  void (*draw) (gpointer data, guint64 row, guint column, cairo_t *cr, const GdkRectangle *area,
                const GdkRGBA *ink);

  /* Optional, for the last: makes the list a tree, with this column indented. */
  TsListBranch (*get_branch) (gpointer data, guint64 row);
} TsListColumn;

/* For a column's draw (): a bar across @share of the cell. */
void ts_list_draw_share (double share, cairo_t *cr, const GdkRectangle *area, const GdkRGBA *ink);

/* It is used on the UI thread. */
typedef struct
{
  guint64 n_rows;

  /* Adds to @cells a new UTF-8 string for every column of @n_rows rows, row after row. */
  void (*fetch) (gpointer data, guint64 first, guint n_rows, GPtrArray *cells);
  gpointer data;
  GDestroyNotify free_data; /* or NULL */
} TsListRows;

#define TS_TYPE_LIST_VIEW (ts_list_view_get_type ())
G_DECLARE_FINAL_TYPE (TsListView, ts_list_view, TS, LIST_VIEW, GtkBox)

/* @name is what a screen reader calls it. */
GtkWidget *ts_list_view_new (const char *name);

/* Leaves the list without rows. */
void ts_list_view_set_columns (TsListView *self, const TsListColumn *columns, guint n_columns);

/* Keeps the position and the selection, as far as the new rows reach. */
void ts_list_view_set_rows (TsListView *self, TsListRows rows);

/* Asks for just the room that its rows need, up to @max_rows, instead of taking what there is. */
void ts_list_view_fit_rows (TsListView *self, guint max_rows);

/* Folds away the columns that have a bit in @columns, however much room there is. */
void ts_list_view_set_blank_columns (TsListView *self, guint64 columns);

/* @column is -1 for none. */
void ts_list_view_show_sorting (TsListView *self, int column, gboolean descending);

/* Centres @row, unless it is in view. */
void ts_list_view_scroll_to (TsListView *self, guint64 row);

/* Selects @row alone, or with TS_NO_ROW nothing, and neither scrolls nor emits a signal. */
void ts_list_view_select (TsListView *self, guint64 row);

/* Selects @row, which may be TS_NO_ROW, and scrolls to it, unless it has the focus already. */
void ts_list_view_show_row (TsListView *self, guint64 row);

/* The text of each cell of @row. */
GPtrArray *ts_list_view_fetch_row (TsListView *self, guint64 row);

/* Or TS_NO_ROW. */
guint64 ts_list_view_get_focused_row (TsListView *self);

/* The context menu of the focused row, attached and not shown. NULL if there are no rows. */
GtkMenu *ts_list_view_menu_new (TsListView *self);
