/* Fits a TsListView's columns to its width. Text is shortened first; then the last columns are
 * folded away, behind a header that counts them and the blank ones. Unfolded, the list scrolls
 * sideways. */
#include <glib/gi18n.h>

#include "gui/widgets/list-view-private.h"

#define FILLER_WIDTH 24 /* its header must have room for the padding */
#define COUNT_WIDTH 72  /* of that header, when it counts folded columns */
#define NAME_SHARE 0.4  /* the share of the room that the first text column may keep */
#define LEAST_TEXT 140  /* the width that any other text column may keep */
#define FEWEST_COLUMNS 2

/* Returns how many columns fit @room, with the least that each can do with in @widths. */
static guint
count_fitting (const TsListWidth *wanted, guint n_columns, gboolean has_blanks, int room,
               int *widths)
{
  int text_width = MAX (LEAST_TEXT, (int) (NAME_SHARE * room));
  guint n_fitting = MIN (n_columns, FEWEST_COLUMNS);

  for (guint i = 0; i < n_columns; i++)
    {
      widths[i] = CLAMP (text_width, wanted[i].least, wanted[i].natural);
      text_width = wanted[i].is_text ? LEAST_TEXT : text_width;
      room -= widths[i];
      if (room >= (has_blanks || i + 1 < n_columns ? COUNT_WIDTH : 0))
        n_fitting = MAX (n_fitting, i + 1);
    }
  return n_fitting;
}

/* Gives what is left of @room to the shortened columns in turn, or takes what is missing from them.
 * Returns what is left then. */
static int
share_room (const TsListWidth *wanted, guint n_shown, int room, int *widths)
{
  for (guint i = 0; i < n_shown; i++)
    room -= widths[i];
  for (guint i = 0; i < n_shown; i++)
    {
      int width = CLAMP (widths[i] + room, wanted[i].least, wanted[i].natural);

      room -= width - widths[i];
      widths[i] = width;
    }
  return room;
}

static void
show_count (TsListView *self, guint n_folded)
{
  GtkWidget *header = gtk_tree_view_column_get_button (self->filler);
  g_autofree char *count = n_folded > 0 ? g_strdup_printf (_ ("%u more"), n_folded) : NULL;
  const char *title = self->is_unfolded ? "«" : count != NULL ? count : "";
  g_autofree char *hint = NULL;

  if (g_strcmp0 (gtk_tree_view_column_get_title (self->filler), title) == 0)
    return;
  if (self->is_unfolded)
    hint = g_strdup (_ ("Fold the columns that are blank or do not fit"));
  else if (n_folded > 0)
    hint = g_strdup_printf (ngettext ("Show %u more column", "Show %u more columns", n_folded),
                            n_folded);
  g_object_set (self->filler, "title", title, "clickable", hint != NULL, "fixed-width",
                hint != NULL ? COUNT_WIDTH : FILLER_WIDTH, NULL);
  gtk_widget_set_tooltip_text (header, hint);
  atk_object_set_name (gtk_widget_get_accessible (header), hint != NULL ? hint : "");
}

static gboolean
is_folded_as_blank (const TsListView *self, guint column)
{
  return !self->is_unfolded && column < 64 && (self->blank_columns >> column & 1) != 0;
}

void
ts_list_fold (TsListView *self)
{
  int room =
      (int) gtk_adjustment_get_page_size (gtk_scrolled_window_get_hadjustment (self->scroller));
  g_autofree TsListWidth *wanted = g_new0 (TsListWidth, self->n_columns);
  g_autofree int *widths = g_new0 (int, self->n_columns);
  gboolean fills = self->max_rows == 0;
  gboolean folds = self->filler != NULL && fills && !self->is_unfolded && room > 1;
  guint n_shown = 0; /* the two arrays leave out the blank columns */
  int spare = FILLER_WIDTH;

  for (guint i = 0; i < self->n_columns; i++)
    if (!is_folded_as_blank (self, i))
      {
        wanted[n_shown] = ts_list_columns_get_wanted (self, i);
        widths[n_shown] = wanted[n_shown].natural;
        n_shown++;
      }
  if (folds)
    {
      n_shown = count_fitting (wanted, n_shown, n_shown < self->n_columns, room, widths);
      spare = share_room (wanted, n_shown, room - (n_shown < self->n_columns ? COUNT_WIDTH : 0),
                          widths);
    }
  for (guint i = 0, next = 0; i < self->n_columns; i++)
    ts_list_columns_set_width (
        self, i, !is_folded_as_blank (self, i) && next < n_shown ? widths[next++] : 0);
  if (self->filler == NULL)
    return;
  show_count (self, self->n_columns - n_shown);

  /* The filler takes the spare width, which would otherwise push the last numbers far from their
   * row. */
  gtk_tree_view_column_set_visible (
      self->filler, self->is_unfolded || n_shown < self->n_columns
                        || (fills && spare >= FILLER_WIDTH && !wanted[n_shown - 1].is_text));
  /* A scroll bar must not appear for a moment between a resize and the next folding. */
  gtk_scrolled_window_set_policy (self->scroller,
                                  folds && spare >= 0 ? GTK_POLICY_EXTERNAL : GTK_POLICY_AUTOMATIC,
                                  GTK_POLICY_EXTERNAL);
}

void
ts_list_view_set_blank_columns (TsListView *self, guint64 columns)
{
  if (columns == self->blank_columns)
    return;
  self->blank_columns = columns;
  ts_list_fold (self);
}

static void
toggle (TsListView *self)
{
  self->is_unfolded = !self->is_unfolded;
  ts_list_fold (self);
}

void
ts_list_folding_add_filler (TsListView *self)
{
  self->filler = g_object_new (GTK_TYPE_TREE_VIEW_COLUMN, "sizing", GTK_TREE_VIEW_COLUMN_FIXED,
                               "fixed-width", FILLER_WIDTH, NULL);
  g_signal_connect_swapped (self->filler, "clicked", G_CALLBACK (toggle), self);
  gtk_tree_view_append_column (self->tree, self->filler);
}

void
ts_list_folding_add_to_menu (TsListView *self, GtkMenu *menu)
{
  GtkWidget *item;

  if (self->filler == NULL)
    return;
  item = gtk_check_menu_item_new_with_mnemonic (_ ("All Columns in _Full"));
  gtk_check_menu_item_set_active (GTK_CHECK_MENU_ITEM (item), self->is_unfolded);
  g_signal_connect_swapped (item, "toggled", G_CALLBACK (toggle), self);
  gtk_menu_shell_append (GTK_MENU_SHELL (menu), item);
}
