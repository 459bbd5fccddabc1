/* The columns of a TsListView: their cells, and widths that hold still while it scrolls. */
#include <math.h>

#include "gui/widgets/list-view-private.h"

#define CELL_PADDING 6
#define CELL_MARGIN 6 /* the gap that the tree view puts between columns */
#define MAX_WIDTH 420 /* of a column that others follow */
#define MAX_LAST_WIDTH 4000
#define INDENT 12
#define MAX_INDENTS 280 /* so that the text stays within the widest column */
#define EXPANDER_WIDTH 16

#define TS_TYPE_LIST_CELL (ts_list_cell_get_type ())
G_DECLARE_FINAL_TYPE (TsListCell, ts_list_cell, TS, LIST_CELL, GtkCellRendererText)

struct _TsListCell
{
  GtkCellRendererText parent_instance;

  TsListView *list;
  TsListColumn spec; /* its strings are not kept */
  guint column;
  guint64 row; /* that is about to be drawn */
  int header_width;
  int natural_width;
  int width; /* as we last set it; if it differs, the user has resized it */
};

G_DEFINE_TYPE (TsListCell, ts_list_cell, GTK_TYPE_CELL_RENDERER_TEXT)

void
ts_list_draw_share (double share, cairo_t *cr, const GdkRectangle *area, const GdkRGBA *ink)
{
  if (!isfinite (share))
    return;
  cairo_set_source_rgba (cr, ink->red, ink->green, ink->blue, 0.15);
  cairo_rectangle (cr, area->x, area->y + 1, round (area->width * CLAMP (share, 0, 1)),
                   area->height - 2);
  cairo_fill (cr);
}

/* Where the text begins, after the expander. */
static int
indent_of (const TsListCell *cell, guint64 row)
{
  guint depth;

  if (cell->spec.get_branch == NULL)
    return 0;
  depth = cell->spec.get_branch (cell->list->rows.data, row).depth;
  return (int) MIN (depth, MAX_INDENTS) * INDENT + EXPANDER_WIDTH;
}

static void
draw_expander (const TsListCell *cell, cairo_t *cr, GtkWidget *widget, const GdkRectangle *text)
{
  TsListBranch branch = cell->spec.get_branch (cell->list->rows.data, cell->row);
  GtkStyleContext *style = gtk_widget_get_style_context (widget);

  if (!branch.has_children)
    return;
  gtk_style_context_save (style);
  gtk_style_context_add_class (style, GTK_STYLE_CLASS_EXPANDER);
  gtk_style_context_set_state (style, gtk_style_context_get_state (style)
                                          | (branch.is_open ? GTK_STATE_FLAG_CHECKED : 0));
  gtk_render_expander (style, cr, text->x - EXPANDER_WIDTH,
                       text->y + round ((text->height - EXPANDER_WIDTH) / 2.0), EXPANDER_WIDTH,
                       EXPANDER_WIDTH);
  gtk_style_context_restore (style);
}

static void
ts_list_cell_render (GtkCellRenderer *renderer, cairo_t *cr, GtkWidget *widget,
                     const GdkRectangle *background, const GdkRectangle *whole,
                     GtkCellRendererState flags)
{
  TsListCell *cell = TS_LIST_CELL (renderer);
  TsListView *list = cell->list;
  int indent = indent_of (cell, cell->row);
  const GdkRectangle *area =
      &(GdkRectangle){ whole->x + indent, whole->y, MAX (whole->width - indent, 1), whole->height };

  if (indent > 0)
    draw_expander (cell, cr, widget, area);
  if (cell->spec.draw != NULL)
    {
      GtkStyleContext *style = gtk_widget_get_style_context (widget);
      GdkRGBA ink;

      gtk_style_context_get_color (style, gtk_style_context_get_state (style), &ink);
      cairo_save (cr);
      cell->spec.draw (list->rows.data, cell->row, cell->column, cr, area, &ink);
      cairo_restore (cr);
    }
  GTK_CELL_RENDERER_CLASS (ts_list_cell_parent_class)
      ->render (renderer, cr, widget, background, area, flags);
}

static void
ts_list_cell_class_init (TsListCellClass *class)
{
  GTK_CELL_RENDERER_CLASS (class)->render = ts_list_cell_render;
}

static void
ts_list_cell_init (TsListCell *self)
{
}

static TsListCell *
cell_of (GtkTreeViewColumn *column)
{
  return g_object_get_data (G_OBJECT (column), "cell");
}

static PangoAttrList *
tabular_figures (void)
{
  PangoAttrList *attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  return attributes;
}

static GtkRequisition
measure (TsListView *self, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self->tree), text);
  g_autoptr (PangoAttrList) attributes = tabular_figures ();
  GtkRequisition size;

  pango_layout_set_attributes (layout, attributes);
  pango_layout_get_pixel_size (layout, &size.width, &size.height);
  return (GtkRequisition){ size.width + 2 * CELL_PADDING + CELL_MARGIN, size.height + 2 };
}

static void
widen (GtkTreeViewColumn *column, int width)
{
  TsListCell *cell = cell_of (column);

  width = MIN (width, cell->column + 1 < cell->list->n_columns ? MAX_WIDTH : MAX_LAST_WIDTH);
  cell->natural_width = MAX (cell->natural_width, width);
}

TsListWidth
ts_list_columns_get_wanted (TsListView *self, guint column)
{
  GtkTreeViewColumn *own = gtk_tree_view_get_column (self->tree, (int) column);
  const TsListCell *cell = cell_of (own);
  int width = gtk_tree_view_column_get_fixed_width (own);

  if (width != cell->width)
    return (TsListWidth){ width, width, !cell->spec.is_number };
  return (TsListWidth){ cell->spec.is_number ? cell->natural_width
                                             : MIN (cell->header_width, cell->natural_width),
                        cell->natural_width, !cell->spec.is_number };
}

void
ts_list_columns_set_width (TsListView *self, guint column, int width)
{
  GtkTreeViewColumn *own = gtk_tree_view_get_column (self->tree, (int) column);
  TsListCell *cell = cell_of (own);

  if (width > 0 && width != cell->width
      && cell->width == gtk_tree_view_column_get_fixed_width (own))
    gtk_tree_view_column_set_fixed_width (own, cell->width = width);
  if (gtk_tree_view_column_get_visible (own) != (width > 0))
    gtk_tree_view_column_set_visible (own, width > 0);
}

static void
fit_header (GtkTreeViewColumn *column)
{
  int width;

  gtk_widget_get_preferred_width (gtk_tree_view_column_get_button (column), NULL, &width);
  cell_of (column)->header_width = MAX (cell_of (column)->header_width, width);
  widen (column, width);
}

static void
on_header_clicked (GtkTreeViewColumn *column, TsListView *self)
{
  g_signal_emit_by_name (self, "column-clicked", cell_of (column)->column);
}

static void
set_cell_row (GtkTreeViewColumn *column, GtkCellRenderer *renderer, GtkTreeModel *model,
              GtkTreeIter *row, gpointer self)
{
  g_autoptr (GtkTreePath) path = gtk_tree_model_get_path (model, row);

  TS_LIST_CELL (renderer)->row = ts_list_view_row_at (self, path);
}

void
ts_list_columns_add (TsListView *self, const TsListColumn *spec)
{
  g_autoptr (PangoAttrList) attributes = tabular_figures ();

  double alignment = spec->is_number ? 1 : 0;
  TsListCell *cell = g_object_new (TS_TYPE_LIST_CELL, "xalign", alignment, "xpad", CELL_PADDING,
                                   "ypad", 0, "attributes", attributes, "ellipsize",
                                   PANGO_ELLIPSIZE_END, "single-paragraph-mode", TRUE, NULL);
  GtkTreeViewColumn *column = g_object_new (
      GTK_TYPE_TREE_VIEW_COLUMN, "title", spec->title, "sizing", GTK_TREE_VIEW_COLUMN_FIXED,
      "resizable", TRUE, "clickable", spec->is_sortable, "alignment", alignment, NULL);

  cell->list = self;
  cell->spec = *spec;
  cell->column = gtk_tree_view_get_n_columns (self->tree);
  cell->width = gtk_tree_view_column_get_fixed_width (column);
  g_object_set_data (G_OBJECT (column), "cell", cell);
  gtk_tree_view_column_pack_start (column, GTK_CELL_RENDERER (cell), TRUE);
  gtk_tree_view_column_add_attribute (column, GTK_CELL_RENDERER (cell), "text", cell->column);
  if (spec->draw != NULL || spec->get_branch != NULL)
    gtk_tree_view_column_set_cell_data_func (column, GTK_CELL_RENDERER (cell), set_cell_row, self,
                                             NULL);
  g_signal_connect (column, "clicked", G_CALLBACK (on_header_clicked), self);
  gtk_tree_view_append_column (self->tree, column);
  /* This keeps the arrow of sorting beside the title. */
  gtk_widget_set_halign (gtk_bin_get_child (GTK_BIN (gtk_tree_view_column_get_button (column))),
                         spec->is_number ? GTK_ALIGN_END : GTK_ALIGN_START);
  fit_header (column);
  widen (column, measure (self, spec->sample).width);
}

void
ts_list_view_show_sorting (TsListView *self, int column, gboolean descending)
{
  for (int i = 0; i < (int) self->n_columns; i++)
    {
      GtkTreeViewColumn *each = gtk_tree_view_get_column (self->tree, i);

      g_object_set (each, "sort-indicator", i == column, "sort-order",
                    descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING, NULL);
      if (i == column)
        fit_header (each);
    }
  ts_list_fold (self);
}

/* Every cell is given the same height, or a fallback font would make its row taller. */
int
ts_list_columns_row_height (TsListView *self)
{
  int height = measure (self, "0").height;
  int separator;

  for (guint i = 0; i < self->n_columns; i++)
    gtk_cell_renderer_set_fixed_size (
        GTK_CELL_RENDERER (cell_of (gtk_tree_view_get_column (self->tree, i))), -1, height);
  gtk_widget_style_get (GTK_WIDGET (self->tree), "vertical-separator", &separator, NULL);
  return height + separator;
}

void
ts_list_columns_fit (TsListView *self, const GPtrArray *cells)
{
  for (guint i = 0; i < cells->len; i++)
    {
      GtkTreeViewColumn *column =
          gtk_tree_view_get_column (self->tree, (int) (i % self->n_columns));

      widen (column, measure (self, cells->pdata[i]).width
                         + indent_of (cell_of (column), self->top + i / self->n_columns));
    }
}

static GtkTreeViewColumn *
last_column (TsListView *self)
{
  return gtk_tree_view_get_column (self->tree, (int) self->n_columns - 1);
}

gboolean
ts_list_columns_are_tree (TsListView *self)
{
  return cell_of (last_column (self))->spec.get_branch != NULL;
}

gboolean
ts_list_columns_find_expander (TsListView *self, guint64 row, const GdkEventButton *event,
                               gboolean *is_open)
{
  const TsListCell *cell = cell_of (last_column (self));
  TsListBranch branch;
  GdkRectangle area;
  double x;

  if (!ts_list_columns_are_tree (self))
    return FALSE;
  branch = cell->spec.get_branch (self->rows.data, row);
  gtk_tree_view_get_cell_area (self->tree, NULL, last_column (self), &area);
  x = event->x - area.x - indent_of (cell, row);
  *is_open = branch.is_open;
  return branch.has_children && x >= -EXPANDER_WIDTH && x < CELL_PADDING;
}

static int
visible_width (TsListView *self, GtkTreeViewColumn *column)
{
  GdkRectangle cell;
  GdkRectangle view;

  gtk_tree_view_get_visible_rect (self->tree, &view);
  cell = (GdkRectangle){ gtk_tree_view_column_get_x_offset (column), view.y,
                         gtk_tree_view_column_get_width (column), 1 };
  return gdk_rectangle_intersect (&cell, &view, &cell) ? cell.width : 0;
}

/* The whole text of a cell that is too narrow for it, or partly out of view. */
gboolean
ts_list_columns_on_query_tooltip (TsListView *self, int x, int y, gboolean by_keyboard,
                                  GtkTooltip *tooltip)
{
  g_autoptr (GtkTreePath) path = NULL;
  g_autofree char *text = NULL;
  GtkTreeViewColumn *column = NULL;
  GtkTreeIter iter;

  if (by_keyboard
      || !gtk_tree_view_get_tooltip_context (self->tree, &x, &y, FALSE, NULL, &path, &iter)
      || !gtk_tree_view_get_path_at_pos (self->tree, x, y, NULL, &column, NULL, NULL)
      || cell_of (column) == NULL)
    return FALSE;
  gtk_tree_model_get (GTK_TREE_MODEL (self->store), &iter, cell_of (column)->column, &text, -1);
  gtk_tooltip_set_text (tooltip, text);
  gtk_tree_view_set_tooltip_cell (self->tree, tooltip, path, column, NULL);
  return measure (self, text).width > visible_width (self, column);
}
