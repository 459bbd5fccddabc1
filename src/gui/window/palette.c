/* The command palette: any command, by a few letters of its name. It is built when it is used. */
#include "gui/widgets/actions.h"
#include "gui/widgets/resources.h"
#include "gui/window/commands.h"
#include "gui/window/window-private.h"

enum
{
  COLUMN_TITLE,
  COLUMN_KEYS,
  COLUMN_IS_ENABLED,
  COLUMN_COMMAND
};

/* Best first. */
typedef enum
{
  MATCH_WHOLE,
  MATCH_START,
  MATCH_WORDS,
  MATCH_LETTERS,
  MATCH_NONE
} Match;

typedef struct
{
  GtkWidget *window;
  GtkTreeView *list;
  GtkWidget *empty;
  GPtrArray *commands;
} Palette;

static void
palette_free (gpointer data)
{
  Palette *self = data;

  g_ptr_array_unref (self->commands);
  g_free (self);
}

static Match
match (const char *query, const char *title)
{
  g_autofree char *letters = g_strstrip (g_utf8_casefold (query, -1));
  g_autofree char *folded = g_utf8_casefold (title, -1);
  const char *rest = folded;

  if (g_str_has_prefix (folded, letters))
    return g_str_equal (folded, letters) ? MATCH_WHOLE : MATCH_START;
  if (strchr (letters, '.') == NULL && g_str_match_string (query, title, TRUE))
    return MATCH_WORDS;
  for (const char *letter = letters; *letter != '\0'; letter = g_utf8_next_char (letter))
    if (*letter != ' ')
      {
        rest = g_utf8_strchr (rest, -1, g_utf8_get_char (letter));
        if (rest == NULL)
          return MATCH_NONE;
        rest = g_utf8_next_char (rest);
      }
  return MATCH_LETTERS;
}

static void
select_row (Palette *self, int row)
{
  int n_rows = gtk_tree_model_iter_n_children (gtk_tree_view_get_model (self->list), NULL);
  g_autoptr (GtkTreePath) path = NULL;

  gtk_widget_set_visible (self->empty, n_rows == 0);
  if (n_rows == 0)
    return;
  path = gtk_tree_path_new_from_indices (CLAMP (row, 0, n_rows - 1), -1);
  gtk_tree_view_set_cursor (self->list, path, NULL, FALSE);
}

static void
refill (Palette *self, GtkEntry *entry)
{
  g_autoptr (GtkListStore) store =
      gtk_list_store_new (4, G_TYPE_STRING, G_TYPE_STRING, G_TYPE_BOOLEAN, G_TYPE_POINTER);
  int ends[2 * MATCH_NONE] = { 0 }; /* of the rows of each rank */

  for (guint i = 0; i < self->commands->len; i++)
    {
      TsWindowCommand *command = self->commands->pdata[i];
      Match quality = match (gtk_entry_get_text (entry), command->title);
      guint rank = 2 * quality + !command->is_enabled;

      if (quality == MATCH_NONE)
        continue;
      gtk_list_store_insert_with_values (store, NULL, ends[rank], COLUMN_TITLE, command->title,
                                         COLUMN_KEYS, command->keys, COLUMN_IS_ENABLED,
                                         command->is_enabled, COLUMN_COMMAND, command, -1);
      for (; rank < G_N_ELEMENTS (ends); rank++)
        ends[rank]++;
    }
  gtk_tree_view_set_model (self->list, GTK_TREE_MODEL (store));
  select_row (self, 0);
}

static void
run_selected (Palette *self)
{
  g_autoptr (GPtrArray) commands = g_ptr_array_ref (self->commands); /* to outlive the palette */
  TsWindowCommand *command = NULL;
  GtkTreeModel *model;
  GtkTreeIter row;

  if (gtk_tree_selection_get_selected (gtk_tree_view_get_selection (self->list), &model, &row))
    gtk_tree_model_get (model, &row, COLUMN_COMMAND, &command, -1);
  if (command == NULL || !command->is_enabled)
    {
      gtk_widget_error_bell (self->window);
      return;
    }
  gtk_widget_destroy (self->window);
  ts_window_command_activate (command);
}

/* The arrows move through the list while the entry keeps the focus. */
static gboolean
on_key (Palette *self, const GdkEventKey *event)
{
  g_autoptr (GtkTreePath) path = NULL;

  gtk_tree_view_get_cursor (self->list, &path, NULL);
  if (event->keyval == GDK_KEY_Escape)
    gtk_widget_destroy (self->window);
  else if (event->keyval == GDK_KEY_Return || event->keyval == GDK_KEY_KP_Enter)
    run_selected (self);
  else if (path != NULL && (event->keyval == GDK_KEY_Up || event->keyval == GDK_KEY_Down))
    select_row (self, gtk_tree_path_get_indices (path)[0] + (event->keyval == GDK_KEY_Up ? -1 : 1));
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static void
on_palette (TsWindow *window)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("palette.ui"));
  GObject *entry = gtk_builder_get_object (builder, "entry");
  Palette *self = g_new (Palette, 1);

  *self = (Palette){ GTK_WIDGET (gtk_builder_get_object (builder, "palette")),
                     GTK_TREE_VIEW (gtk_builder_get_object (builder, "list")),
                     GTK_WIDGET (gtk_builder_get_object (builder, "empty")),
                     ts_commands_list (window) };
  g_object_set_data_full (G_OBJECT (self->window), "ts-palette", self, palette_free);
  g_signal_connect_swapped (entry, "changed", G_CALLBACK (refill), self);
  g_signal_connect_swapped (self->list, "row-activated", G_CALLBACK (run_selected), self);
  g_signal_connect_swapped (self->window, "key-press-event", G_CALLBACK (on_key), self);
  refill (self, GTK_ENTRY (entry));
  gtk_window_set_transient_for (GTK_WINDOW (self->window), GTK_WINDOW (window));
  gtk_widget_show (self->window);
}

void
ts_window_init_palette (TsWindow *window)
{
  ts_action_add (window, "palette", NULL, G_CALLBACK (on_palette), window);
}
