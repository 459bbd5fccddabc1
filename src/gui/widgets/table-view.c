#include "gui/widgets/table-view.h"

#include <glib/gi18n.h>

#include "analysis/table/table-order.h"
#include "gui/tasks/job.h"
#include "gui/widgets/table-export.h"

#define FEW_ROWS 256 /* the UI thread may look through this many for blank columns */

/* A table with its rows in one order. A worker sorts it and finds its blank columns, and the list
 * then reads its rows. */
typedef struct
{
  TsTable *table;
  int column; /* or -1 for the table's own order */
  gboolean descending;
  GArray *order;
  guint64 blanks; /* a bit for each column of the table that is blank, or may yet prove to be */
  TsTableView *view;
} Rows;

struct _TsTableView
{
  GtkBin parent_instance;

  TsListView *list;
  const Rows *shown; /* the list owns it */
  TsTable *latest;
  int column;
  gboolean descending;
  GCancellable *sorting;
  guint64 chosen_row; /* of the latest table */
  guint64 blanks;     /* as in Rows, over all the tables since the columns were set */
  const TsTableLook *look;
  GArray *columns; /* guint: for each column of the list, that of the table */
};

G_DEFINE_TYPE (TsTableView, ts_table_view, GTK_TYPE_BIN)

static void
rows_free (gpointer data)
{
  Rows *rows = data;

  ts_table_unref (rows->table);
  g_clear_pointer (&rows->order, g_array_unref);
  g_free (rows);
}

static gsize
row_at (const Rows *rows, guint64 place)
{
  return rows->order != NULL ? g_array_index (rows->order, gsize, place) : place;
}

static TsCell
rows_get (const Rows *rows, guint64 place, guint column)
{
  return ts_table_get (rows->table, row_at (rows, place), column);
}

static guint
table_column (const TsTableView *self, guint list_column)
{
  return g_array_index (self->columns, guint, list_column);
}

static char *
format_cell (const Rows *rows, guint64 place, guint column)
{
  return rows->view->look->format != NULL
             ? rows->view->look->format (rows->table, row_at (rows, place), column)
             : ts_cell_format (rows_get (rows, place, column),
                               rows->table->columns[column].spec.unit);
}

static void
fetch_rows (gpointer data, guint64 first, guint n_rows, GPtrArray *cells)
{
  const Rows *rows = data;

  for (guint64 place = first; place < first + n_rows; place++)
    for (guint i = 0; i < rows->view->columns->len; i++)
      g_ptr_array_add (cells, format_cell (rows, place, table_column (rows->view, i)));
}

static void
draw_share (gpointer data, guint64 place, guint column, cairo_t *cr, const GdkRectangle *area,
            const GdkRGBA *ink)
{
  const Rows *rows = data;

  ts_list_draw_share (rows_get (rows, place, table_column (rows->view, column)).real, cr, area,
                      ink);
}

static void
draw_painted (gpointer data, guint64 place, guint column, cairo_t *cr, const GdkRectangle *area,
              const GdkRGBA *ink)
{
  const Rows *rows = data;

  rows->view->look->paint (GTK_WIDGET (rows->view), rows->table, row_at (rows, place), cr, area);
}

static guint64
find_chosen_place (TsTableView *self)
{
  const Rows *rows = self->shown;
  guint64 place = 0;

  if (rows == NULL || rows->table != self->latest || self->chosen_row >= rows->table->n_rows)
    return TS_NO_ROW;
  while (row_at (rows, place) != self->chosen_row)
    place++;
  return place;
}

/* Zero is a value like any other for a number that names something, and for a moment. */
static gboolean
is_blank (TsCell cell, TsUnit unit)
{
  if (ts_cell_is_null (cell, unit))
    return TRUE;
  if (unit == TS_UNIT_TEXT)
    return cell.text.length == 0;
  if (ts_unit_is_real (unit))
    return cell.real == 0;
  return unit != TS_UNIT_ID && unit != TS_UNIT_TIME && cell.integer == 0;
}

static void
find_blanks (Rows *rows, GCancellable *cancellable)
{
  const TsTable *table = rows->table;

  for (gsize row = 0;
       row < table->n_rows && rows->blanks != 0 && !g_cancellable_is_cancelled (cancellable); row++)
    for (guint i = 0; i < MIN (table->n_columns, 64); i++)
      if ((rows->blanks >> i & 1) != 0
          && !is_blank (ts_table_get (table, row, i), table->columns[i].spec.unit))
        rows->blanks &= ~(G_GUINT64_CONSTANT (1) << i);
}

/* A column that has once had a value stays, so that the table holds still during a drag. */
static void
fold_blanks (TsTableView *self, const Rows *rows)
{
  guint64 folded = 0;

  self->blanks &= rows->blanks;
  for (guint i = 0; i < MIN (self->columns->len, 64); i++)
    if (table_column (self, i) < 64 && (self->blanks >> table_column (self, i) & 1) != 0)
      folded |= G_GUINT64_CONSTANT (1) << i;
  if (rows->table->n_rows > 0)
    ts_list_view_set_blank_columns (self->list, folded);
}

static void
show_rows (TsTableView *self, Rows *rows)
{
  gboolean is_reordered =
      self->shown != NULL
      && (self->shown->column != rows->column || self->shown->descending != rows->descending);
  guint64 place;

  self->shown = rows;
  fold_blanks (self, rows);
  ts_list_view_set_rows (self->list,
                         (TsListRows){ rows->table->n_rows, fetch_rows, rows, rows_free });
  place = find_chosen_place (self);
  ts_list_view_select (self->list, place);
  if (is_reordered || place != TS_NO_ROW)
    ts_list_view_scroll_to (self->list, is_reordered ? 0 : place);
}

static gpointer
sort (const TsScope *scope, gpointer data, GCancellable *cancellable, GError **error)
{
  Rows *rows = data;

  find_blanks (rows, cancellable);
  if (rows->column >= 0)
    rows->order = ts_table_order (rows->table, rows->column, rows->descending, cancellable);
  return rows;
}

static void show_latest (TsTableView *self);

static void
on_sorted (gpointer view, gpointer rows, const GError *error)
{
  TsTableView *self = view;

  g_clear_object (&self->sorting);
  show_rows (self, rows);
  if (self->shown->table != self->latest)
    show_latest (self);
}

/* A sort under way is left to finish. If each new table cancelled it, a steady stream of tables
 * would never be shown. */
static void
show_latest (TsTableView *self)
{
  static const TsJobClass job = { sort, on_sorted, NULL, rows_free };
  Rows *rows;

  if (self->sorting != NULL || self->latest == NULL)
    return;
  rows = g_new (Rows, 1);
  *rows = (Rows){ ts_table_ref (self->latest), self->column, self->descending,
                  .blanks = self->blanks, .view = self };
  if (self->column < 0 && (rows->blanks == 0 || rows->table->n_rows <= FEW_ROWS))
    {
      find_blanks (rows, NULL);
      show_rows (self, rows);
    }
  else
    ts_job_start (&self->sorting, &job, self, NULL, rows);
}

static void
on_column_clicked (TsTableView *self, guint list_column)
{
  guint column;
  TsUnit unit;

  if (self->latest == NULL)
    return;

  column = table_column (self, list_column);
  unit = self->latest->columns[column].spec.unit;
  self->descending = self->column == (int) column ? !self->descending : ts_unit_is_amount (unit);
  self->column = (int) column;
  ts_list_view_show_sorting (self->list, (int) list_column, self->descending);
  ts_job_stop (&self->sorting);
  show_latest (self);
}

static gboolean
have_same_columns (const TsTable *a, const TsTable *b)
{
  if (a == NULL || b == NULL || a->n_columns != b->n_columns)
    return FALSE;
  for (guint i = 0; i < a->n_columns; i++)
    if (!g_str_equal (a->columns[i].spec.title, b->columns[i].spec.title)
        || a->columns[i].spec.unit != b->columns[i].spec.unit)
      return FALSE;
  return TRUE;
}

static void
pick_columns (TsTableView *self, const TsTable *table)
{
  static const char *const all[] = { "*", NULL };
  const char *const *keys = self->look->keys[0] != NULL ? self->look->keys : all;

  g_array_set_size (self->columns, 0);
  for (const char *const *key = keys; *key != NULL; key++)
    for (guint i = 0; i < table->n_columns; i++)
      if (g_str_equal (*key, "*") ? !g_strv_contains (keys, table->columns[i].spec.key)
                                  : g_str_equal (*key, table->columns[i].spec.key))
        g_array_append_val (self->columns, i);
}

static void
set_columns (TsTableView *self, const TsTable *table)
{
  static const char *const samples[TS_UNIT_TEXT + 1] = { [TS_UNIT_TIME] = "0.000 000 000 s",
                                                         [TS_UNIT_DURATION] = "00.0 ms",
                                                         [TS_UNIT_BYTES] = "00.0 MB",
                                                         [TS_UNIT_SHARE] = "100.0%" };
  g_autofree TsListColumn *columns = g_new (TsListColumn, table->n_columns);
  int sorted = -1;

  pick_columns (self, table);
  self->blanks = 0;
  for (guint i = 0; i < self->columns->len; i++)
    {
      const TsColumnSpec *spec = &table->columns[table_column (self, i)].spec;

      columns[i] =
          (TsListColumn){ .title = _ (spec->title),
                          .sample = samples[spec->unit],
                          .is_number = spec->unit != TS_UNIT_TEXT && spec->unit != TS_UNIT_BOOLEAN,
                          .is_sortable = TRUE,
                          .draw = spec->unit == TS_UNIT_SHARE ? draw_share : NULL };
      if (g_strcmp0 (spec->key, self->look->painted_key) == 0)
        {
          columns[i].sample = self->look->painted_sample;
          columns[i].draw = draw_painted;
        }
      else if (i > 0 && table_column (self, i) < 64 && self->look->format == NULL)
        self->blanks |= G_GUINT64_CONSTANT (1) << table_column (self, i);
      if (g_strcmp0 (spec->key, self->look->first_order) == 0)
        sorted = (int) i;
    }
  ts_list_view_set_columns (self->list, columns, self->columns->len);
  if (sorted < 0)
    return;
  self->column = (int) table_column (self, sorted);
  self->descending = TRUE;
  ts_list_view_show_sorting (self->list, sorted, self->descending);
}

static void
ts_table_view_dispose (GObject *object)
{
  TsTableView *self = TS_TABLE_VIEW (object);

  ts_job_stop (&self->sorting);
  g_clear_pointer (&self->latest, ts_table_unref);
  G_OBJECT_CLASS (ts_table_view_parent_class)->dispose (object);
  g_clear_pointer (&self->columns, g_array_unref);
}

static void
ts_table_view_class_init (TsTableViewClass *class)
{
  G_OBJECT_CLASS (class)->dispose = ts_table_view_dispose;
}

static void
ts_table_view_init (TsTableView *self)
{
  static const TsTableLook plain = { 0 };

  self->look = &plain;
  self->columns = g_array_new (FALSE, FALSE, sizeof (guint));
  self->column = -1;
}

GtkWidget *
ts_table_view_new (const char *name)
{
  TsTableView *self = g_object_new (TS_TYPE_TABLE_VIEW, "visible", TRUE, NULL);

  self->list = TS_LIST_VIEW (ts_list_view_new (name));
  gtk_container_add (GTK_CONTAINER (self), GTK_WIDGET (self->list));
  g_signal_connect_swapped (self->list, "column-clicked", G_CALLBACK (on_column_clicked), self);
  g_signal_connect_swapped (self->list, "populate-menu", G_CALLBACK (ts_table_export_add_to_menu),
                            self);
  return GTK_WIDGET (self);
}

void
ts_table_view_set_table (TsTableView *self, const TsTable *table)
{
  g_autoptr (TsTable) old = self->latest;

  self->latest = table != NULL ? ts_table_ref (table) : NULL;
  self->chosen_row = TS_NO_ROW;
  if (!have_same_columns (old, table))
    {
      ts_job_stop (&self->sorting);
      self->column = -1;
      self->shown = NULL;
      ts_list_view_set_rows (self->list, (TsListRows){ 0 });
      if (table != NULL)
        set_columns (self, table);
    }
  show_latest (self);
}

TsListView *
ts_table_view_get_list (TsTableView *self)
{
  return self->list;
}

TsCell
ts_table_view_get_cell (TsTableView *self, guint64 place, const char *key)
{
  int column = self->shown != NULL ? ts_table_find_column (self->shown->table, key) : -1;

  g_return_val_if_fail (column >= 0 && place < self->shown->table->n_rows,
                        ts_cell_integer (TS_NULL));

  return rows_get (self->shown, place, column);
}

const TsTable *
ts_table_view_get_row (TsTableView *self, guint64 place, gsize *row)
{
  *row = row_at (self->shown, place);
  return self->shown->table;
}

void
ts_table_view_select_row (TsTableView *self, guint64 row)
{
  self->chosen_row = row;
  ts_list_view_show_row (self->list, find_chosen_place (self));
}

void
ts_table_view_set_look (TsTableView *self, const TsTableLook *look)
{
  self->look = look;
}

TsTable *
ts_table_view_ref_table (TsTableView *self)
{
  const Rows *rows = self->shown;

  if (rows == NULL)
    return NULL;
  return rows->order != NULL ? ts_table_pick_rows (rows->table, rows->order)
                             : ts_table_ref (rows->table);
}
