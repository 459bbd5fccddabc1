/* A list of any length. GTK never sees more than a screenful: the tree view's store holds the rows
 * from self->top on, and they are fetched again whenever the list scrolls. The scroll bar is ours,
 * and counts rows. Position, focus and selection are kept here as row numbers, and
 * ts_list_view_mirror () copies them to the tree view. */
#include "gui/widgets/list-view-private.h"

#include "gui/tasks/timer.h"

G_DEFINE_TYPE (TsListView, ts_list_view, GTK_TYPE_BOX)

static GtkAdjustment *
tree_adjustment (TsListView *self)
{
  return gtk_scrolled_window_get_vadjustment (self->scroller);
}

void
ts_list_view_mirror (TsListView *self)
{
  GtkTreeSelection *selection = gtk_tree_view_get_selection (self->tree);
  guint n_shown = gtk_tree_model_iter_n_children (GTK_TREE_MODEL (self->store), NULL);
  g_autoptr (GtkTreePath) old_cursor = NULL;

  /* A path past the end takes the cursor away. */
  g_autoptr (GtkTreePath) cursor =
      gtk_tree_path_new_from_indices ((int) MIN (self->focus - self->top, n_shown), -1);

  self->is_mirroring = TRUE;
  gtk_tree_view_get_cursor (self->tree, &old_cursor, NULL);
  if (old_cursor == NULL || gtk_tree_path_compare (old_cursor, cursor) != 0)
    gtk_tree_view_set_cursor (self->tree, cursor, NULL, FALSE);
  for (guint i = 0; i < n_shown; i++)
    {
      g_autoptr (GtkTreePath) path = gtk_tree_path_new_from_indices ((int) i, -1);

      if (ts_row_set_has (self->selected, self->top + i))
        gtk_tree_selection_select_path (selection, path);
      else
        gtk_tree_selection_unselect_path (selection, path);
    }
  self->is_mirroring = FALSE;
}

/* Rows are rewritten in place, which neither flickers nor upsets a screen reader. */
static void
store_rows (TsListView *self, const GPtrArray *cells)
{
  GtkTreeModel *model = GTK_TREE_MODEL (self->store);
  guint n_rows = cells->len / self->n_columns;
  GtkTreeIter iter;

  /* This stops any scrolling animation of the tree view. If GTK stopped it later, it would trip
   * over on_tree_scrolled (). */
  gtk_adjustment_set_value (tree_adjustment (self), 0);
  self->is_mirroring = TRUE;
  while (gtk_tree_model_iter_nth_child (model, &iter, NULL, n_rows))
    gtk_list_store_remove (self->store, &iter);
  for (guint row = 0; row < n_rows; row++)
    {
      if (!gtk_tree_model_iter_nth_child (model, &iter, NULL, row))
        gtk_list_store_append (self->store, &iter);
      for (guint i = 0; i < self->n_columns; i++)
        gtk_list_store_set (self->store, &iter, i, cells->pdata[row * self->n_columns + i], -1);
    }
  self->is_mirroring = FALSE;
}

static void
fill (TsListView *self)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);

  if (self->store == NULL)
    return;
  self->top = MIN ((guint64) (gtk_adjustment_get_value (self->position) + 0.5), self->rows.n_rows);
  if (self->top < self->rows.n_rows)
    self->rows.fetch (self->rows.data, self->top,
                      MIN (self->page + 1, self->rows.n_rows - self->top), cells);
  store_rows (self, cells);
  ts_list_columns_fit (self, cells);
  ts_list_fold (self);
  ts_list_view_mirror (self);
}

static void
request_height (TsListView *self, int row_height)
{
  GtkWidget *header = gtk_tree_view_column_get_button (gtk_tree_view_get_column (self->tree, 0));
  int height;

  gtk_widget_get_preferred_height (header, NULL, &height);
  height += row_height * (int) CLAMP (self->rows.n_rows, 1, MAX (self->max_rows, 1));
  gtk_widget_set_size_request (GTK_WIDGET (self->scroller), -1, height);
}

static void
lay_out (TsListView *self)
{
  double n_rows = (double) self->rows.n_rows;
  double height = gtk_adjustment_get_page_size (tree_adjustment (self));
  int row_height;

  if (self->store == NULL)
    return;
  row_height = ts_list_columns_row_height (self);
  request_height (self, row_height);
  self->page = height < row_height ? MAX (self->max_rows, 1) : (guint) (height / row_height);
  g_signal_handlers_block_by_func (self->position, fill, self);
  gtk_adjustment_configure (self->position, gtk_adjustment_get_value (self->position), 0, n_rows, 1,
                            self->page, MIN (self->page, n_rows));
  g_signal_handlers_unblock_by_func (self->position, fill, self);
  gtk_widget_set_visible (self->scrollbar, self->rows.n_rows > self->page);
  fill (self);
  if (self->wanted != TS_NO_ROW)
    ts_list_view_scroll_to (self, self->wanted);
}

/* Rows cannot be added while GTK is allocating sizes. */
static void
queue_layout (TsListView *self)
{
  if (self->store != NULL)
    ts_idle_start (&self->layout_idle, G_PRIORITY_HIGH_IDLE, G_CALLBACK (lay_out), self);
}

/* The tree view tries to scroll to show all of its last row. Undo that. */
static void
on_tree_scrolled (GtkAdjustment *adjustment)
{
  gtk_adjustment_set_value (adjustment, 0);
}

static void
drop_rows (TsListView *self)
{
  if (self->rows.free_data != NULL)
    self->rows.free_data (self->rows.data);
  self->rows = (TsListRows){ 0 };
}

static void
ts_list_view_dispose (GObject *object)
{
  TsListView *self = TS_LIST_VIEW (object);

  self->is_mirroring = TRUE;
  g_clear_handle_id (&self->layout_idle, g_source_remove);
  g_clear_object (&self->store);
  drop_rows (self);
  G_OBJECT_CLASS (ts_list_view_parent_class)->dispose (object);
}

static void
ts_list_view_finalize (GObject *object)
{
  g_array_unref (TS_LIST_VIEW (object)->selected);
  G_OBJECT_CLASS (ts_list_view_parent_class)->finalize (object);
}

static void
ts_list_view_class_init (TsListViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);
  GType type = G_TYPE_FROM_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = ts_list_view_dispose;
  G_OBJECT_CLASS (class)->finalize = ts_list_view_finalize;
  g_signal_new ("row-focused", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT64);
  g_signal_new ("row-activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT64);
  g_signal_new ("row-opened", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                G_TYPE_UINT64, G_TYPE_BOOLEAN);
  g_signal_new ("column-clicked", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);
  g_signal_new ("populate-menu", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
                GTK_TYPE_MENU, G_TYPE_UINT64);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/haskell/ThreadScope/list-view.ui");
  gtk_widget_class_bind_template_child (widget_class, TsListView, scroller);
  gtk_widget_class_bind_template_child (widget_class, TsListView, tree);
  gtk_widget_class_bind_template_child (widget_class, TsListView, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, TsListView, position);
}

static void
ts_list_view_init (TsListView *self)
{
  self->selected = ts_row_set_new ();
  self->focus = self->anchor = self->wanted = TS_NO_ROW;
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_object (self->position, "value-changed", G_CALLBACK (fill), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (tree_adjustment (self), "notify::page-size", G_CALLBACK (queue_layout),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_scrolled_window_get_hadjustment (self->scroller), "changed",
                           G_CALLBACK (queue_layout), self, G_CONNECT_SWAPPED);
  g_signal_connect (tree_adjustment (self), "value-changed", G_CALLBACK (on_tree_scrolled), NULL);
  g_signal_connect_swapped (self->tree, "style-updated", G_CALLBACK (queue_layout), self);
  g_signal_connect_swapped (self->tree, "map", G_CALLBACK (queue_layout), self);
  g_signal_connect_swapped (self->tree, "query-tooltip",
                            G_CALLBACK (ts_list_columns_on_query_tooltip), self);
  ts_list_input_connect (self);
}

GtkWidget *
ts_list_view_new (const char *name)
{
  TsListView *self = g_object_new (TS_TYPE_LIST_VIEW, NULL);

  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self->tree)), name);
  return GTK_WIDGET (self);
}

void
ts_list_view_set_columns (TsListView *self, const TsListColumn *columns, guint n_columns)
{
  g_autofree GType *types = NULL;

  g_return_if_fail (n_columns > 0);

  ts_list_view_set_rows (self, (TsListRows){ 0 });
  for (GtkTreeViewColumn *old; (old = gtk_tree_view_get_column (self->tree, 0)) != NULL;)
    gtk_tree_view_remove_column (self->tree, old);
  types = g_new (GType, n_columns);
  for (guint i = 0; i < n_columns; i++)
    types[i] = G_TYPE_STRING;
  g_clear_object (&self->store);
  self->store = gtk_list_store_newv (n_columns, types);
  self->n_columns = n_columns;
  gtk_tree_view_set_model (self->tree, GTK_TREE_MODEL (self->store));
  for (guint i = 0; i < n_columns; i++)
    ts_list_columns_add (self, &columns[i]);

  /* The names in a deep tree lie far to the right, so it always scrolls. */
  self->filler = NULL;
  self->blank_columns = 0;
  if (!ts_list_columns_are_tree (self))
    ts_list_folding_add_filler (self);
  ts_list_fold (self);
}

void
ts_list_view_set_rows (TsListView *self, TsListRows rows)
{
  drop_rows (self);
  self->rows = rows;
  ts_row_set_remove (self->selected, (TsRowRange){ rows.n_rows, TS_NO_ROW });
  if (self->focus >= rows.n_rows || self->anchor >= rows.n_rows)
    self->focus = self->anchor = TS_NO_ROW;
  lay_out (self);
}

void
ts_list_view_fit_rows (TsListView *self, guint max_rows)
{
  self->max_rows = max_rows;
  gtk_scrolled_window_set_propagate_natural_width (self->scroller, TRUE);
  gtk_scrolled_window_set_overlay_scrolling (self->scroller, TRUE); /* a bar would hide a row */
  lay_out (self);
}

void
ts_list_view_scroll_to (TsListView *self, guint64 row)
{
  gboolean has_height = gtk_widget_get_mapped (GTK_WIDGET (self)) && self->layout_idle == 0;

  self->wanted = has_height ? TS_NO_ROW : row;
  if (row < self->top || row - self->top >= self->page)
    gtk_adjustment_set_value (self->position, (double) (row - MIN (row, self->page / 2)));
}

void
ts_list_view_select (TsListView *self, guint64 row)
{
  self->focus = self->anchor = row < self->rows.n_rows ? row : TS_NO_ROW;
  g_array_set_size (self->selected, 0);
  if (self->focus != TS_NO_ROW)
    ts_row_set_add (self->selected, (TsRowRange){ row, row + 1 });
  if (self->store != NULL)
    ts_list_view_mirror (self);
}

void
ts_list_view_show_row (TsListView *self, guint64 row)
{
  if (row == self->focus)
    return;
  ts_list_view_select (self, row);
  if (row != TS_NO_ROW)
    ts_list_view_scroll_to (self, row);
}

guint64
ts_list_view_get_focused_row (TsListView *self)
{
  return self->focus;
}

GPtrArray *
ts_list_view_fetch_row (TsListView *self, guint64 row)
{
  GPtrArray *cells = g_ptr_array_new_with_free_func (g_free);

  if (row < self->rows.n_rows)
    self->rows.fetch (self->rows.data, row, 1, cells);
  return cells;
}
