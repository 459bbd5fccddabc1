#include "gui/window/perf-offset.h"

#include "base/units.h"
#include "gui/widgets/resources.h"
#include "perf/load.h"

static void
on_response (GtkDialog *dialog, int response, GtkBuilder *parts)
{
  TsSession *session =
      ts_window_get_session (TS_WINDOW (gtk_window_get_transient_for (GTK_WINDOW (dialog))));
  GtkWidget *entry = GTK_WIDGET (gtk_builder_get_object (parts, "entry"));
  g_autofree char *text = g_strstrip (g_strdup (gtk_entry_get_text (GTK_ENTRY (entry))));
  g_autofree char *path = g_strdup (ts_session_get_perf_path (session));
  g_autoptr (GError) error = NULL;
  gint64 offset = 0;

  if (response == GTK_RESPONSE_OK && *text != '\0' && !ts_perf_offset_parse (text, &offset, &error))
    {
      gtk_label_set_text (GTK_LABEL (gtk_builder_get_object (parts, "hint")), error->message);
      gtk_style_context_add_class (gtk_widget_get_style_context (entry), GTK_STYLE_CLASS_ERROR);
      return;
    }
  if (response == GTK_RESPONSE_OK && path != NULL)
    ts_session_add_perf (session, path, *text != '\0' ? &offset : NULL);
  gtk_widget_destroy (GTK_WIDGET (dialog));
}

static void
show_offset (GtkEntry *entry, const gint64 *offset)
{
  g_autofree char *text = offset != NULL ? g_strconcat (*offset < 0 ? "-" : "",
                                                        ts_format_time (ABS (*offset)).text, NULL)
                                         : g_strdup ("");

  gtk_entry_set_text (entry, text);
}

void
ts_perf_offset_ask (TsWindow *window)
{
  GtkBuilder *parts = gtk_builder_new_from_resource (TS_RESOURCE ("perf-offset.ui"));
  GtkWindow *dialog = GTK_WINDOW (gtk_builder_get_object (parts, "dialog"));

  show_offset (GTK_ENTRY (gtk_builder_get_object (parts, "entry")),
               ts_session_get_perf_offset (ts_window_get_session (window)));
  gtk_window_set_transient_for (dialog, GTK_WINDOW (window));
  g_signal_connect (dialog, "response", G_CALLBACK (on_response), parts);
  g_signal_connect_swapped (dialog, "destroy", G_CALLBACK (g_object_unref), parts);
  gtk_widget_show (GTK_WIDGET (dialog));
}
