/* Stands in for a file manager: a square in the top left corner, from which FILE can be dragged. */
#include <gtk/gtk.h>

static void
on_data_wanted (GtkWidget *window, GdkDragContext *context, GtkSelectionData *data, guint info,
                guint time, char *uri)
{
  gtk_selection_data_set_uris (data, (char *[]){ uri, NULL });
}

static gboolean
on_mapped (GtkWidget *window, GdkEvent *event, gpointer unused)
{
  g_print ("ready\n");
  return GDK_EVENT_PROPAGATE;
}

int
main (int argc, char **argv)
{
  GtkWidget *window;

  gtk_init (&argc, &argv);
  window = gtk_window_new (GTK_WINDOW_POPUP);
  gtk_window_set_default_size (GTK_WINDOW (window), 200, 200);
  gtk_drag_source_set (window, GDK_BUTTON1_MASK, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_source_add_uri_targets (window);
  g_signal_connect (window, "drag-data-get", G_CALLBACK (on_data_wanted),
                    g_filename_to_uri (argv[1], NULL, NULL));
  g_signal_connect (window, "map-event", G_CALLBACK (on_mapped), NULL);
  gtk_widget_show (window);
  gtk_main ();
}
