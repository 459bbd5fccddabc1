#include "gui/widgets/figures-view.h"

#include <glib/gi18n.h>

#include "gui/widgets/flow.h"
#include "gui/widgets/table-export.h"
#include "gui/widgets/table-view.h"
#include "gui/widgets/widget-theme.h"

#define MAX_TABLE_ROWS 6
#define NUMBER_CHARS 7
#define TEXT_CHARS 60

struct _TsFiguresView
{
  GtkScrolledWindow parent_instance;

  GtkWidget *page; /* the header and the flow */
  GtkWidget *flow;
  const char *const *links; /* or NULL */
  TsFigures *figures;       /* or NULL */
  char *shape;              /* the keys that the widgets were built for */
  GPtrArray *sections;      /* GtkGrid */
  GPtrArray *values;        /* for each figure that has a section, a GtkLabel or a TsTableView */
};

G_DEFINE_TYPE (TsFiguresView, ts_figures_view, GTK_TYPE_SCROLLED_WINDOW)

static GtkWidget *
label_new (const char *text, PangoAttribute *attribute)
{
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  if (attribute != NULL)
    pango_attr_list_insert (attributes, attribute);
  return g_object_new (GTK_TYPE_LABEL, "label", text, "attributes", attributes, "xalign", 0.0,
                       "yalign", 0.0, "visible", TRUE, NULL);
}

static GtkGrid *
add_section (TsFiguresView *self, const char *title)
{
  GtkWidget *grid =
      g_object_new (GTK_TYPE_GRID, "column-spacing", 10, "row-spacing", 1, "visible", TRUE, NULL);

  gtk_grid_attach (GTK_GRID (grid), label_new (title, pango_attr_weight_new (PANGO_WEIGHT_BOLD)), 0,
                   0, 2, 1);
  atk_object_set_name (gtk_widget_get_accessible (grid), title);
  gtk_container_add (GTK_CONTAINER (self->flow), grid);
  gtk_box_reorder_child (GTK_BOX (self->flow), grid, self->sections->len);
  g_ptr_array_add (self->sections, grid);
  return GTK_GRID (grid);
}

static GtkWidget *
add_table (GtkGrid *section, int row, const TsFigure *figure)
{
  GtkWidget *view = ts_table_view_new (_ (figure->section));
  TsListView *list = ts_table_view_get_list (TS_TABLE_VIEW (view));

  ts_list_view_fit_rows (list, MAX_TABLE_ROWS);
  ts_widget_set_class (list, GTK_STYLE_CLASS_FRAME, TRUE);
  gtk_grid_attach (section, view, 0, row, 2, 1);
  return view;
}

static void
on_value_menu (GtkWidget *value, GtkMenu *menu)
{
  ts_table_export_add_to_menu (gtk_widget_get_ancestor (value, TS_TYPE_FIGURES_VIEW), menu);
}

static void
on_link_clicked (GtkWidget *link, const char *key)
{
  g_signal_emit_by_name (gtk_widget_get_ancestor (link, TS_TYPE_FIGURES_VIEW), "figure-activated",
                         key);
}

/* It is a button and not markup, so that it has a name and the palette finds it. */
static GtkWidget *
link_new (GtkWidget *value, const char *key)
{
  GtkWidget *link = g_object_new (GTK_TYPE_BUTTON, "child", value, "relief", GTK_RELIEF_NONE,
                                  "focus-on-click", FALSE, "visible", TRUE, NULL);

  gtk_widget_set_state_flags (link, GTK_STATE_FLAG_LINK, FALSE);
  ts_widget_set_class (link, "ts-figure-link", TRUE);
  g_signal_connect (link, "clicked", G_CALLBACK (on_link_clicked), (gpointer) key);
  return link;
}

static GtkWidget *
add_value (TsFiguresView *self, GtkGrid *section, int row, const TsFigure *figure,
           gboolean among_text)
{
  GtkWidget *title = label_new (_ (figure->title), NULL);
  GtkWidget *value = label_new (NULL, pango_attr_font_features_new ("tnum"));
  gboolean is_link = self->links != NULL && g_strv_contains (self->links, figure->key);

  if (among_text)
    g_object_set (value, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "width-chars",
                  3 * NUMBER_CHARS, "max-width-chars", TEXT_CHARS, NULL);
  else
    g_object_set (value, "xalign", 1.0, "width-chars", NUMBER_CHARS, "hexpand", TRUE, NULL);
  gtk_label_set_selectable (GTK_LABEL (value), !is_link);
  g_signal_connect (value, "populate-popup", G_CALLBACK (on_value_menu), NULL);
  gtk_label_set_mnemonic_widget (GTK_LABEL (title), value);
  gtk_grid_attach (section, title, 0, row, 1, 1);
  gtk_grid_attach (section, is_link ? link_new (value, figure->key) : value, 1, row, 1, 1);
  return value;
}

static void
rebuild (TsFiguresView *self, const GPtrArray *figures)
{
  const TsFigure *first = NULL; /* of the section */
  GtkGrid *section = NULL;
  int row = 0;

  for (guint i = 0; i < self->sections->len; i++)
    gtk_widget_destroy (self->sections->pdata[i]);
  g_ptr_array_set_size (self->sections, 0);
  g_ptr_array_set_size (self->values, 0);
  for (guint i = 0; i < figures->len; i++)
    {
      const TsFigure *figure = figures->pdata[i];

      if (first == NULL || !g_str_equal (first->section, figure->section))
        {
          first = figure;
          section = add_section (self, _ (figure->section));
          row = 0;
        }
      row++;
      g_ptr_array_add (self->values,
                       figure->table != NULL
                           ? add_table (section, row, figure)
                           : add_value (self, section, row, figure, first->unit == TS_UNIT_TEXT));
    }
}

/* A number's column never narrows, so the sections hold still during a drag. */
static void
keep_width (GtkWidget *label)
{
  int width;

  gtk_widget_get_preferred_width (label, &width, NULL);
  gtk_widget_set_size_request (label, width, -1);
}

static void
show_value (GtkWidget *label, const TsFigure *figure)
{
  GtkWidget *parent = gtk_widget_get_parent (label);
  gboolean is_null = ts_cell_is_null (figure->value, figure->unit);
  g_autofree char *text = is_null ? g_strdup (_ ("not recorded")) : ts_figure_format (figure);
  g_autofree char *exact = ts_figure_format_exactly (figure);

  gtk_widget_set_tooltip_text (label, exact);
  if (g_str_equal (text, gtk_label_get_text (GTK_LABEL (label))))
    return;
  gtk_label_set_text (GTK_LABEL (label), text);
  if (GTK_IS_BUTTON (parent))
    {
      g_autofree char *name = g_strdup_printf (_ ("%s: %s"), _ (figure->title), text);

      atk_object_set_name (gtk_widget_get_accessible (parent), name);
      gtk_widget_set_sensitive (parent, !is_null && figure->unit != TS_UNIT_TEXT);
    }
  ts_widget_set_class (label, GTK_STYLE_CLASS_DIM_LABEL, is_null);
  keep_width (label);
}

static void
show_table (GtkWidget *view, const TsTable *table)
{
  ts_table_view_set_table (TS_TABLE_VIEW (view), table);
  gtk_widget_set_visible (view, table->n_rows > 0);

  /* A table that is alone in its section is shown and hidden together with the heading. */
  if (gtk_grid_get_child_at (GTK_GRID (gtk_widget_get_parent (view)), 0, 1) == view)
    gtk_widget_set_visible (gtk_widget_get_parent (view), table->n_rows > 0);
}

/* The view itself takes the focus first. Otherwise showing its tab would focus a value, and select
 * that text. */
static gboolean
ts_figures_view_focus (GtkWidget *widget, GtkDirectionType direction)
{
  gboolean is_forward = direction == GTK_DIR_TAB_FORWARD || direction == GTK_DIR_DOWN;

  if (is_forward && gtk_widget_is_focus (widget))
    return gtk_widget_child_focus (TS_FIGURES_VIEW (widget)->page, direction);
  if (!is_forward || gtk_container_get_focus_child (GTK_CONTAINER (widget)) != NULL)
    return GTK_WIDGET_CLASS (ts_figures_view_parent_class)->focus (widget, direction);
  gtk_widget_grab_focus (widget);
  return TRUE;
}

static gboolean
ts_figures_view_draw (GtkWidget *widget, cairo_t *cr)
{
  GTK_WIDGET_CLASS (ts_figures_view_parent_class)->draw (widget, cr);
  if (gtk_widget_has_visible_focus (widget))
    gtk_render_focus (gtk_widget_get_style_context (widget), cr, 0, 0,
                      gtk_widget_get_allocated_width (widget),
                      gtk_widget_get_allocated_height (widget));
  return GDK_EVENT_PROPAGATE;
}

static void
ts_figures_view_finalize (GObject *object)
{
  TsFiguresView *self = TS_FIGURES_VIEW (object);

  g_clear_pointer (&self->figures, ts_figures_free);
  g_free (self->shape);
  g_ptr_array_unref (self->sections);
  g_ptr_array_unref (self->values);
  G_OBJECT_CLASS (ts_figures_view_parent_class)->finalize (object);
}

static void
ts_figures_view_class_init (TsFiguresViewClass *class)
{
  G_OBJECT_CLASS (class)->finalize = ts_figures_view_finalize;
  GTK_WIDGET_CLASS (class)->draw = ts_figures_view_draw;
  GTK_WIDGET_CLASS (class)->focus = ts_figures_view_focus;
  g_signal_new ("figure-activated", TS_TYPE_FIGURES_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ts_figures_view_init (TsFiguresView *self)
{
  self->sections = g_ptr_array_new ();
  self->values = g_ptr_array_new ();
}

GtkWidget *
ts_figures_view_new (void)
{
  TsFiguresView *self = g_object_new (TS_TYPE_FIGURES_VIEW, "visible", TRUE, NULL);

  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self)), _ ("Figures"));
  self->flow = g_object_new (TS_TYPE_FLOW, "visible", TRUE, "margin-start", 12, "margin-end", 12,
                             "margin-top", 6, "margin-bottom", 6, NULL);
  self->page =
      g_object_new (GTK_TYPE_BOX, "visible", TRUE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  gtk_box_pack_end (GTK_BOX (self->page), self->flow, TRUE, TRUE, 0);
  gtk_container_add (GTK_CONTAINER (self), self->page);
  /* A page that goes on below should say so before the pointer comes. */
  gtk_scrolled_window_set_overlay_scrolling (GTK_SCROLLED_WINDOW (self), FALSE);
  gtk_container_set_focus_vadjustment (
      GTK_CONTAINER (self->page), gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (self)));
  return GTK_WIDGET (self);
}

void
ts_figures_view_set_figures (TsFiguresView *self, const TsFigures *figures)
{
  g_autoptr (GPtrArray) shown = g_ptr_array_new ();
  g_autoptr (GString) shape = g_string_new (NULL);

  g_clear_pointer (&self->figures, ts_figures_free);
  self->figures = figures != NULL ? ts_figures_copy (figures) : NULL;
  for (guint i = 0; figures != NULL && i < figures->items->len; i++)
    if (ts_figures_at (figures, i)->section != NULL)
      {
        g_ptr_array_add (shown, (gpointer) ts_figures_at (figures, i));
        g_string_append_printf (shape, "%s ", ts_figures_at (figures, i)->key);
      }
  if (g_strcmp0 (shape->str, self->shape) != 0)
    {
      g_free (self->shape);
      self->shape = g_strdup (shape->str);
      rebuild (self, shown);
    }
  for (guint i = 0; i < shown->len; i++)
    {
      const TsFigure *figure = shown->pdata[i];

      if (figure->table != NULL)
        show_table (self->values->pdata[i], figure->table);
      else
        show_value (self->values->pdata[i], figure);
    }
}

TsFigures *
ts_figures_view_copy_figures (TsFiguresView *self)
{
  return self->figures != NULL ? ts_figures_copy (self->figures) : NULL;
}

void
ts_figures_view_set_links (TsFiguresView *self, const char *const *keys)
{
  self->links = keys;
}

void
ts_figures_view_set_header (TsFiguresView *self, GtkWidget *header)
{
  gtk_box_pack_start (GTK_BOX (self->page), header, FALSE, FALSE, 0);
  ts_widget_set_class (self->flow, "ts-minor-figures", TRUE);
}

void
ts_figures_view_append (TsFiguresView *self, GtkWidget *widget)
{
  gtk_container_add (GTK_CONTAINER (self->flow), widget);
}

void
ts_figures_explain_absent (TsFigures *figures, const char *prefix, const char *text)
{
  for (guint i = 0; i < figures->items->len; i++)
    {
      TsFigure *figure = &g_array_index (figures->items, TsFigure, i);

      if (g_str_has_prefix (figure->key, prefix) && ts_cell_is_null (figure->value, figure->unit))
        {
          figure->unit = TS_UNIT_TEXT;
          figure->value = ts_cell_text (ts_text (text));
        }
    }
}
