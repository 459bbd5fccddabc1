#include "gui/window/search-completion.h"

#include "query/query.h"

/* The names for the word before the caret, which begins at character @start. */
static GStrv
complete_at_caret (GtkEntry *entry, int *start)
{
  const char *text = gtk_entry_get_text (entry);
  const char *caret =
      g_utf8_offset_to_pointer (text, gtk_editable_get_position (GTK_EDITABLE (entry)));
  TsQueryPlace word;
  GStrv names = ts_query_complete (text, caret - text, &word);

  *start = (int) g_utf8_pointer_to_offset (text, text + word.start);
  return names;
}

static void
on_changed (GtkEntry *entry, GtkListStore *store)
{
  int start;
  g_auto (GStrv) names = complete_at_caret (entry, &start);

  gtk_list_store_clear (store);
  for (gsize i = 0; names[i] != NULL; i++)
    gtk_list_store_insert_with_values (store, NULL, -1, 0, names[i], -1);
}

static gboolean
accept_every_row (GtkEntryCompletion *completion, const char *key, GtkTreeIter *row, gpointer data)
{
  return TRUE;
}

static gboolean
on_chosen (GtkEntryCompletion *completion, GtkTreeModel *model, GtkTreeIter *row, GtkEntry *entry)
{
  GtkEditable *editable = GTK_EDITABLE (entry);
  g_autofree char *name = NULL;
  int position;

  g_strfreev (complete_at_caret (entry, &position));
  gtk_tree_model_get (model, row, 0, &name, -1);
  gtk_editable_delete_text (editable, position, gtk_editable_get_position (editable));
  gtk_editable_insert_text (editable, name, -1, &position);
  gtk_editable_set_position (editable, position);

  /* With the caret in its place, a field's values can be offered in turn. */
  g_signal_emit_by_name (entry, "changed");
  return TRUE;
}

void
ts_search_completion_attach (GtkEntry *entry)
{
  g_autoptr (GtkListStore) store = gtk_list_store_new (1, G_TYPE_STRING);
  g_autoptr (GtkEntryCompletion) completion = gtk_entry_completion_new ();

  g_signal_connect_object (entry, "changed", G_CALLBACK (on_changed), store, 0);
  gtk_entry_completion_set_model (completion, GTK_TREE_MODEL (store));
  gtk_entry_completion_set_text_column (completion, 0);
  gtk_entry_completion_set_match_func (completion, accept_every_row, NULL, NULL);
  g_signal_connect (completion, "match-selected", G_CALLBACK (on_chosen), entry);
  gtk_entry_set_completion (entry, completion);
}
