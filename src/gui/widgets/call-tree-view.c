#include "gui/widgets/call-tree-view.h"

#include <glib/gi18n.h>

#include "gui/tasks/release.h"
#include "gui/widgets/list-view.h"
#include "profile/flat.h"

#define TOTAL_SHARE_COLUMN 1
#define PLACE_GAP 24
#define LONGEST_PLACE 200

struct _TsCallTreeView
{
  GtkBin parent_instance;

  TsListView *list;
  gboolean is_inverted;
  TsOutline *outline;   /* or NULL */
  gboolean is_arranged; /* by the user */
};

G_DEFINE_FINAL_TYPE (TsCallTreeView, ts_call_tree_view, GTK_TYPE_BIN)

static guint32
node_at (TsCallTreeView *self, guint64 row)
{
  return g_array_index (self->outline->rows, guint32, row);
}

static const TsProfile *
profile_of (TsCallTreeView *self)
{
  return self->outline->calls->profile;
}

static const TsSite *
site_at (TsCallTreeView *self, guint64 row)
{
  return ts_stacks_site_of (profile_of (self)->stacks, node_at (self, row));
}

static double
share_of (const TsProfile *profile, gint64 weight)
{
  return (double) weight / (double) profile->total[TS_ROOT_NODE];
}

static void
add_weight (const TsProfile *profile, gint64 weight, GPtrArray *cells)
{
  g_ptr_array_add (cells,
                   ts_cell_format (ts_cell_integer (weight), ts_weight_cell_unit (profile->unit)));
  g_ptr_array_add (cells,
                   ts_cell_format (ts_cell_real (share_of (profile, weight)), TS_UNIT_SHARE));
}

static char *
format_name (const TsSite *site)
{
  return ts_cell_format (ts_cell_text (ts_text (site->name)), TS_UNIT_TEXT);
}

static void
fetch_rows (gpointer self, guint64 first, guint n_rows, GPtrArray *cells)
{
  const TsProfile *profile = profile_of (self);

  for (guint64 row = first; row < first + n_rows; row++)
    {
      add_weight (profile, profile->total[node_at (self, row)], cells);
      if (!TS_CALL_TREE_VIEW (self)->is_inverted)
        add_weight (profile, profile->self[node_at (self, row)], cells);
      g_ptr_array_add (cells, format_name (site_at (self, row)));
    }
}

static void
draw_share (gpointer self, guint64 row, guint column, cairo_t *cr, const GdkRectangle *area,
            const GdkRGBA *ink)
{
  const TsProfile *profile = profile_of (self);
  const gint64 *weights = column == TOTAL_SHARE_COLUMN ? profile->total : profile->self;

  ts_list_draw_share (share_of (profile, weights[node_at (self, row)]), cr, area, ink);
}

/* Draws the source location right after the name: a column of its own would leave no room for deep
 * stacks. */
static void
draw_place (gpointer self, guint64 row, guint column, cairo_t *cr, const GdkRectangle *area,
            const GdkRGBA *ink)
{
  const TsSite *site = site_at (self, row);
  g_autofree char *name = format_name (site);
  g_autofree char *place = g_strconcat (site->module, "  ", site->location, NULL);
  g_autofree char *line = ts_text_to_line (ts_text (place), LONGEST_PLACE);
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (self, name);
  int width, height;

  pango_layout_get_pixel_size (layout, &width, &height);
  pango_layout_set_text (layout, line, -1);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_width (layout, MAX (0, area->width - width - PLACE_GAP) * PANGO_SCALE);
  cairo_set_source_rgba (cr, ink->red, ink->green, ink->blue, 0.6);
  cairo_move_to (cr, area->x + width + PLACE_GAP, area->y + round ((area->height - height) / 2.0));
  pango_cairo_show_layout (cr, layout);
}

static TsListBranch
get_branch (gpointer data, guint64 row)
{
  TsCallTreeView *self = data;
  guint32 node = node_at (self, row);

  return (TsListBranch){ ts_stacks_node (profile_of (self)->stacks, node)->depth - 1,
                         ts_call_tree_first_child (self->outline->calls, node) != TS_ROOT_NODE,
                         ts_outline_is_open (self->outline, node) };
}

static void
select_node (TsCallTreeView *self, guint32 node)
{
  gssize row = node != TS_ROOT_NODE ? ts_outline_find (self->outline, node) : -1;

  ts_list_view_select (self->list, row >= 0 ? (guint64) row : TS_NO_ROW);
  if (row >= 0)
    ts_list_view_scroll_to (self->list, row);
}

static void
show_rows (TsCallTreeView *self, guint32 selected)
{
  ts_list_view_set_rows (self->list,
                         (TsListRows){ self->outline->rows->len, fetch_rows, self, NULL });
  select_node (self, selected);
}

static void
on_row_focused (TsCallTreeView *self, guint64 row)
{
  g_signal_emit_by_name (self, "site-chosen", site_at (self, row));
}

static void
move_to (TsCallTreeView *self, guint32 node)
{
  if (node == TS_ROOT_NODE)
    return;
  select_node (self, node);
  on_row_focused (self, ts_list_view_get_focused_row (self->list));
}

/* Opening a row that is already open moves the focus to its child, and closing a closed one moves
 * it to its parent. */
static void
on_row_opened (TsCallTreeView *self, guint64 row, gboolean opens)
{
  TsListBranch branch = get_branch (self, row);
  guint32 node = node_at (self, row);
  GdkModifierType modifiers = 0;

  gtk_get_current_event_state (&modifiers);
  if (opens && (modifiers & GDK_SHIFT_MASK) != 0)
    ts_outline_open_hot_path (self->outline, node);
  else if (branch.has_children && branch.is_open != opens)
    ts_outline_set_open (self->outline, node, opens);
  else
    {
      move_to (self, opens ? ts_call_tree_first_child (self->outline->calls, node)
                           : ts_stacks_node (profile_of (self)->stacks, node)->parent);
      return;
    }
  self->is_arranged = TRUE;
  show_rows (self, node);
}

static void
on_row_activated (TsCallTreeView *self, guint64 row)
{
  TsListBranch branch = get_branch (self, row);

  if (branch.has_children)
    on_row_opened (self, row, !branch.is_open);
}

static void
ts_call_tree_view_finalize (GObject *object)
{
  g_clear_pointer (&TS_CALL_TREE_VIEW (object)->outline, ts_outline_free);
  G_OBJECT_CLASS (ts_call_tree_view_parent_class)->finalize (object);
}

static void
ts_call_tree_view_class_init (TsCallTreeViewClass *class)
{
  G_OBJECT_CLASS (class)->finalize = ts_call_tree_view_finalize;
  g_signal_new ("site-chosen", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_POINTER);
}

static void
ts_call_tree_view_init (TsCallTreeView *self)
{
}

GtkWidget *
ts_call_tree_view_new (const char *name, gboolean is_inverted)
{
  TsCallTreeView *self = g_object_new (TS_TYPE_CALL_TREE_VIEW, NULL);
  TsListColumn columns[] = {
    { .title = _ ("Total"), .sample = "00,000", .is_number = TRUE },
    /* xgettext:no-c-format */
    { .title = _ ("Total %"), .sample = "100.0%", .is_number = TRUE, .draw = draw_share },
    { .title = _ ("Self"), .sample = "00,000", .is_number = TRUE },
    /* xgettext:no-c-format */
    { .title = _ ("Self %"), .sample = "100.0%", .is_number = TRUE, .draw = draw_share },
    { .title = _ ("Name"), .draw = draw_place, .get_branch = get_branch },
  };
  guint n_columns = G_N_ELEMENTS (columns);

  if (is_inverted)
    {
      columns[TOTAL_SHARE_COLUMN + 1] = columns[n_columns - 1];
      n_columns = TOTAL_SHARE_COLUMN + 2;
    }
  self->is_inverted = is_inverted;
  self->list = TS_LIST_VIEW (ts_list_view_new (name));
  ts_list_view_set_columns (self->list, columns, n_columns);
  gtk_container_add (GTK_CONTAINER (self), GTK_WIDGET (self->list));
  g_signal_connect_swapped (self->list, "row-focused", G_CALLBACK (on_row_focused), self);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (on_row_activated), self);
  g_signal_connect_swapped (self->list, "row-opened", G_CALLBACK (on_row_opened), self);
  return GTK_WIDGET (self);
}

void
ts_call_tree_view_set (TsCallTreeView *self, const TsCallTree *calls)
{
  guint64 row = ts_list_view_get_focused_row (self->list);
  TsOutline *old = self->outline;

  if (calls != NULL)
    {
      guint32 selected = row != TS_NO_ROW ? ts_call_tree_follow (calls, profile_of (self)->stacks,
                                                                 node_at (self, row))
                                          : TS_ROOT_NODE;

      self->outline = ts_outline_new (calls, self->is_arranged ? old : NULL);
      show_rows (self, selected);
    }
  else
    {
      ts_list_view_set_rows (self->list, (TsListRows){ 0 });
      self->outline = NULL;
      self->is_arranged = FALSE;
    }
  ts_release_in_background (old, (GDestroyNotify) ts_outline_free);
}
