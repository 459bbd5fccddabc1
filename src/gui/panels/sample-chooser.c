#include "gui/panels/sample-chooser.h"

#define ROWS_KEY "ts-rows"
#define LONGEST_TITLE 24

static void
on_changed (GtkComboBox *chooser, TsSession *session)
{
  const char *id = gtk_combo_box_get_active_id (chooser);

  if (id != NULL)
    ts_session_set_samples (session, (TsSampleSource) g_ascii_strtoll (id, NULL, 10));
}

/* Returns an id and then a title for each kind of samples. */
static GStrv
list_rows (const TsSnapshot *snapshot)
{
  g_autoptr (GArray) sources = ts_sample_sources (snapshot);
  GStrv rows = g_new0 (char *, 2 * (gsize) sources->len + 1);

  for (gsize i = 0; i < sources->len; i++)
    {
      TsSampleSource source = g_array_index (sources, TsSampleSource, i);

      rows[2 * i] = g_strdup_printf ("%d", source);
      rows[2 * i + 1] =
          ts_text_to_line (ts_text (ts_sample_source_title (source, snapshot)), LONGEST_TITLE);
    }
  return rows;
}

/* Rows that are the same stay, because the list may be open. */
static void
set_rows (GtkComboBoxText *chooser, GStrv rows)
{
  const char *const *old = g_object_get_data (G_OBJECT (chooser), ROWS_KEY);

  if (old == NULL || !g_strv_equal (old, (const char *const *) rows))
    {
      gtk_combo_box_text_remove_all (chooser);
      for (gsize i = 0; rows[i] != NULL; i += 2)
        gtk_combo_box_text_append (chooser, rows[i], rows[i + 1]);
    }
  g_object_set_data_full (G_OBJECT (chooser), ROWS_KEY, rows, (GDestroyNotify) g_strfreev);
}

void
ts_sample_chooser_update (GtkComboBoxText *chooser, TsSession *session)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (session);
  g_autofree char *id = g_strdup_printf ("%d", ts_session_get_samples (session));

  g_signal_handlers_disconnect_by_func (chooser, on_changed, session);
  set_rows (chooser, list_rows (snapshot));
  gtk_combo_box_set_active_id (GTK_COMBO_BOX (chooser), id);
  gtk_widget_set_visible (GTK_WIDGET (chooser), snapshot->perf != NULL || snapshot->prof != NULL);
  g_signal_connect_object (chooser, "changed", G_CALLBACK (on_changed), session, 0);
}
