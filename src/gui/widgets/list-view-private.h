/* Shared by list-view.c (rows), list-columns.c, list-folding.c and list-input.c. The truth about
 * position, focus and selection is here; the tree view only mirrors it. */
#pragma once

#include "gui/widgets/list-view.h"
#include "gui/widgets/row-set.h"

struct _TsListView
{
  GtkBox parent_instance;

  GtkScrolledWindow *scroller;
  GtkTreeView *tree;
  GtkWidget *scrollbar;
  GtkAdjustment *position; /* in rows */
  GtkListStore *store;     /* a string for each column */

  TsListRows rows;
  guint n_columns;
  guint max_rows; /* 0 to fill whatever room there is */
  guint64 top;    /* the row that is first in the store */
  guint page;     /* rows that are wholly visible */
  guint64 wanted; /* to scroll to, once the height is known */
  guint layout_idle;

  GtkTreeViewColumn *filler; /* after the columns; NULL if they are never folded */
  gboolean is_unfolded;
  guint64 blank_columns; /* a bit for each */

  GArray *selected;
  guint64 focus;
  guint64 anchor; /* where a selection with Shift starts */
  gboolean is_mirroring;
};

/* Gives the tree view our focus and selection. */
void ts_list_view_mirror (TsListView *self);

void ts_list_columns_add (TsListView *self, const TsListColumn *spec);
int ts_list_columns_row_height (TsListView *self);

/* Widens the columns that @cells, whole rows of text, would not fit. */
void ts_list_columns_fit (TsListView *self, const GPtrArray *cells);

typedef struct
{
  int least;
  int natural;
  gboolean is_text;
} TsListWidth;

TsListWidth ts_list_columns_get_wanted (TsListView *self, guint column);

/* 0 hides it. A width that the user chose stays. */
void ts_list_columns_set_width (TsListView *self, guint column, int width);

/* Gives every column its width. */
void ts_list_fold (TsListView *self);
void ts_list_folding_add_filler (TsListView *self);
void ts_list_folding_add_to_menu (TsListView *self, GtkMenu *menu);

gboolean ts_list_columns_are_tree (TsListView *self);

/* Whether a press on @row is on its expander. If so, gives the row's state. */
gboolean ts_list_columns_find_expander (TsListView *self, guint64 row, const GdkEventButton *event,
                                        gboolean *is_open);

gboolean ts_list_columns_on_query_tooltip (TsListView *self, int x, int y, gboolean by_keyboard,
                                           GtkTooltip *tooltip);

void ts_list_input_connect (TsListView *self);

static inline guint64
ts_list_view_row_at (TsListView *self, GtkTreePath *path)
{
  return self->top + gtk_tree_path_get_indices (path)[0];
}
