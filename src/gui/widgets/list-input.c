/* The keys, mouse, clipboard and context menu of a TsListView. The tree view's own would stop at
 * the rows on screen. */
#include <glib/gi18n.h>

#include "base/units.h"
#include "gui/widgets/list-view-private.h"

#define WHEEL_ROWS 3
#define MAX_COPIED_ROWS 50000

static void
refuse_copy (TsListView *self)
{
  GtkWidget *dialog = gtk_message_dialog_new (
      GTK_WINDOW (gtk_widget_get_toplevel (GTK_WIDGET (self))),
      GTK_DIALOG_MODAL | GTK_DIALOG_DESTROY_WITH_PARENT, GTK_MESSAGE_INFO, GTK_BUTTONS_CLOSE,
      _ ("Nothing was copied. Select at most %s rows."), ts_format_count (MAX_COPIED_ROWS).text);

  g_signal_connect (dialog, "response", G_CALLBACK (gtk_widget_destroy), NULL);
  gtk_widget_show (dialog);
}

/* Copies the selected rows with tabs between the cells, as spreadsheets expect. */
static void
copy_rows (TsListView *self)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) text = g_string_new (NULL);

  if (ts_row_set_count (self->selected) > MAX_COPIED_ROWS)
    {
      refuse_copy (self);
      return;
    }
  for (guint i = 0; i < self->selected->len; i++)
    {
      TsRowRange range = g_array_index (self->selected, TsRowRange, i);

      self->rows.fetch (self->rows.data, range.start, range.end - range.start, cells);
    }
  for (guint i = 0; i < cells->len; i++)
    {
      g_string_append (text, cells->pdata[i]);
      g_string_append_c (text, (i + 1) % self->n_columns == 0 ? '\n' : '\t');
    }
  if (text->len > 0)
    gtk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self), GDK_SELECTION_CLIPBOARD),
                            text->str, (int) text->len);
}

static void
select_all (TsListView *self)
{
  if (self->rows.n_rows == 0)
    return;
  ts_row_set_add (self->selected, (TsRowRange){ 0, self->rows.n_rows });
  ts_list_view_mirror (self);
}

static void
toggle_row (TsListView *self, guint64 row)
{
  if (ts_row_set_has (self->selected, row))
    ts_row_set_remove (self->selected, (TsRowRange){ row, row + 1 });
  else
    ts_row_set_add (self->selected, (TsRowRange){ row, row + 1 });
}

/* Shift selects from the anchor, and Ctrl keeps what was selected. */
static void
focus_row (TsListView *self, guint64 row, GdkModifierType modifiers)
{
  if (!(modifiers & GDK_SHIFT_MASK) || self->anchor == TS_NO_ROW)
    self->anchor = row;
  if (!(modifiers & GDK_CONTROL_MASK))
    g_array_set_size (self->selected, 0);
  if (!(modifiers & GDK_CONTROL_MASK) || (modifiers & GDK_SHIFT_MASK))
    ts_row_set_add (self->selected,
                    (TsRowRange){ MIN (row, self->anchor), MAX (row, self->anchor) + 1 });
  self->focus = row;
  ts_list_view_mirror (self);
  g_signal_emit_by_name (self, "row-focused", row);
}

static void
add_menu_item (TsListView *self, GtkWidget *menu, const char *label,
               void (*activate) (TsListView *))
{
  GtkWidget *item = gtk_menu_item_new_with_mnemonic (label);

  g_signal_connect_swapped (item, "activate", G_CALLBACK (activate), self);
  gtk_menu_shell_append (GTK_MENU_SHELL (menu), item);
}

static GtkMenu *
menu_new (TsListView *self, guint64 row)
{
  GtkWidget *menu = gtk_menu_new ();

  gtk_menu_attach_to_widget (GTK_MENU (menu), GTK_WIDGET (self), NULL);
  add_menu_item (self, menu, _ ("_Copy"), copy_rows);
  add_menu_item (self, menu, _ ("Select _All"), select_all);
  g_signal_emit_by_name (self, "populate-menu", menu, row);
  ts_list_folding_add_to_menu (self, GTK_MENU (menu));
  g_signal_connect (menu, "selection-done", G_CALLBACK (gtk_widget_destroy), NULL);
  gtk_widget_show_all (menu);
  return GTK_MENU (menu);
}

GtkMenu *
ts_list_view_menu_new (TsListView *self)
{
  return self->rows.n_rows > 0 ? menu_new (self, self->focus != TS_NO_ROW ? self->focus : self->top)
                               : NULL;
}

static gboolean
on_popup_menu (TsListView *self)
{
  g_autoptr (GtkTreePath) path = NULL;
  GdkRectangle area;

  if (self->rows.n_rows == 0)
    return FALSE;
  if (self->focus == TS_NO_ROW)
    ts_list_view_select (self, self->top);
  ts_list_view_scroll_to (self, self->focus);
  gtk_tree_view_get_cursor (self->tree, &path, NULL);
  gtk_tree_view_get_cell_area (self->tree, path, NULL, &area);
  gtk_menu_popup_at_rect (menu_new (self, self->focus), gtk_tree_view_get_bin_window (self->tree),
                          &area, GDK_GRAVITY_SOUTH_WEST, GDK_GRAVITY_NORTH_WEST, NULL);
  return TRUE;
}

static gboolean
on_button_press (TsListView *self, GdkEventButton *event)
{
  g_autoptr (GtkTreePath) path = NULL;
  gboolean is_open;
  guint64 row;

  if (event->window != gtk_tree_view_get_bin_window (self->tree))
    return GDK_EVENT_PROPAGATE;
  gtk_widget_grab_focus (GTK_WIDGET (self->tree));
  if (!gtk_tree_view_get_path_at_pos (self->tree, (int) event->x, (int) event->y, &path, NULL, NULL,
                                      NULL))
    return GDK_EVENT_STOP;
  row = ts_list_view_row_at (self, path);
  if (gdk_event_triggers_context_menu ((GdkEvent *) event))
    {
      if (!ts_row_set_has (self->selected, row))
        ts_list_view_select (self, row);
      gtk_menu_popup_at_pointer (menu_new (self, row), (GdkEvent *) event);
    }
  else if (ts_list_columns_find_expander (self, row, event, &is_open))
    {
      if (event->type == GDK_BUTTON_PRESS)
        g_signal_emit_by_name (self, "row-opened", row, !is_open);
    }
  else if (event->button == GDK_BUTTON_PRIMARY && event->type == GDK_2BUTTON_PRESS)
    g_signal_emit_by_name (self, "row-activated", row);
  else if (event->button == GDK_BUTTON_PRIMARY && event->type == GDK_BUTTON_PRESS)
    {
      if (event->state & GDK_CONTROL_MASK)
        toggle_row (self, row);
      focus_row (self, row, event->state);
    }
  return GDK_EVENT_STOP;
}

/* The tree view's bindings turn every navigation key into this signal. */
static gboolean
on_move_cursor (TsListView *self, GtkMovementStep step, int count)
{
  gint64 n_rows = (gint64) self->rows.n_rows;
  gint64 stride = step == GTK_MOVEMENT_PAGES         ? self->page
                  : step == GTK_MOVEMENT_BUFFER_ENDS ? n_rows
                                                     : 1;
  GdkModifierType modifiers = 0;
  gint64 row;

  if (step == GTK_MOVEMENT_VISUAL_POSITIONS || step == GTK_MOVEMENT_LOGICAL_POSITIONS
      || !gtk_widget_is_focus (GTK_WIDGET (self->tree)) || n_rows == 0)
    return FALSE;
  g_signal_stop_emission_by_name (self->tree, "move-cursor");
  gtk_get_current_event_state (&modifiers);
  if (step == GTK_MOVEMENT_BUFFER_ENDS)
    modifiers &= ~GDK_CONTROL_MASK;
  if (self->focus == 0 && step == GTK_MOVEMENT_DISPLAY_LINES && count < 0
      && !(modifiers & GDK_SHIFT_MASK))
    gtk_widget_grab_focus (
        gtk_tree_view_column_get_button (gtk_tree_view_get_column (self->tree, 0)));
  row = self->focus != TS_NO_ROW ? (gint64) self->focus : (gint64) self->top - count;
  row = CLAMP (row + count * stride, 0, n_rows - 1);
  gtk_adjustment_clamp_page (self->position, (double) row, (double) row + 1);
  focus_row (self, row, modifiers);
  return TRUE;
}

static gboolean
on_key_press (TsListView *self, GdkEventKey *event)
{
  guint modifiers = event->state & gtk_accelerator_get_default_mod_mask ();
  guint key = gdk_keyval_to_lower (event->keyval);

  if (!gtk_widget_is_focus (GTK_WIDGET (self->tree)) || self->rows.n_rows == 0)
    return GDK_EVENT_PROPAGATE;
  if (modifiers == GDK_CONTROL_MASK && (key == GDK_KEY_c || key == GDK_KEY_Insert))
    copy_rows (self);
  else if (modifiers == GDK_CONTROL_MASK && key == GDK_KEY_a)
    select_all (self);
  else if (key == GDK_KEY_space)
    {
      guint64 row = self->focus != TS_NO_ROW ? self->focus : self->top;

      toggle_row (self, row);
      focus_row (self, row, modifiers);
    }
  else if ((key == GDK_KEY_Left || key == GDK_KEY_Right) && (modifiers & ~GDK_SHIFT_MASK) == 0
           && ts_list_columns_are_tree (self))
    g_signal_emit_by_name (self, "row-opened", self->focus != TS_NO_ROW ? self->focus : self->top,
                           key == GDK_KEY_Right);
  else if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && self->focus != TS_NO_ROW)
    g_signal_emit_by_name (self, "row-activated", self->focus);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static gboolean
on_scroll (TsListView *self, GdkEventScroll *event)
{
  double before = gtk_adjustment_get_value (self->position);
  double dx = 0;
  double dy = (event->direction == GDK_SCROLL_DOWN) - (event->direction == GDK_SCROLL_UP);

  if (event->direction == GDK_SCROLL_SMOOTH)
    gdk_event_get_scroll_deltas ((GdkEvent *) event, &dx, &dy);
  if ((event->state & GDK_SHIFT_MASK) || ABS (dy) <= ABS (dx))
    return GDK_EVENT_PROPAGATE;
  gtk_adjustment_set_value (self->position, before + dy * WHEEL_ROWS);

  /* At its end, a list lets the page around it scroll. */
  if (gtk_adjustment_get_value (self->position) == before)
    gtk_propagate_event (gtk_widget_get_parent (GTK_WIDGET (self)), (GdkEvent *) event);
  return GDK_EVENT_STOP;
}

/* Assistive technology selects and activates in the tree view itself. */
static void
on_tree_selection_changed (TsListView *self, GtkTreeSelection *selection)
{
  g_autolist (GtkTreePath) paths = NULL;

  if (self->is_mirroring || self->store == NULL)
    return;
  paths = gtk_tree_selection_get_selected_rows (selection, NULL);
  g_array_set_size (self->selected, 0);
  for (GList *path = paths; path != NULL; path = path->next)
    {
      self->focus = self->anchor = ts_list_view_row_at (self, path->data);
      toggle_row (self, self->focus);
    }
  if (paths != NULL)
    g_signal_emit_by_name (self, "row-focused", self->focus);
}

static void
on_tree_row_activated (TsListView *self, GtkTreePath *path)
{
  g_signal_emit_by_name (self, "row-activated", ts_list_view_row_at (self, path));
}

void
ts_list_input_connect (TsListView *self)
{
  gtk_widget_add_events (GTK_WIDGET (self->tree), GDK_SCROLL_MASK | GDK_SMOOTH_SCROLL_MASK);
  g_signal_connect_swapped (self->tree, "button-press-event", G_CALLBACK (on_button_press), self);
  g_signal_connect_swapped (self->tree, "key-press-event", G_CALLBACK (on_key_press), self);
  g_signal_connect_swapped (self->tree, "move-cursor", G_CALLBACK (on_move_cursor), self);
  g_signal_connect_swapped (self->tree, "scroll-event", G_CALLBACK (on_scroll), self);
  g_signal_connect_swapped (self->tree, "popup-menu", G_CALLBACK (on_popup_menu), self);
  g_signal_connect_swapped (self->tree, "row-activated", G_CALLBACK (on_tree_row_activated), self);
  g_signal_connect_swapped (gtk_tree_view_get_selection (self->tree), "changed",
                            G_CALLBACK (on_tree_selection_changed), self);
}
