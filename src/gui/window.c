#include "gui/window.h"

struct _TsWindow
{
  GtkApplicationWindow parent;
};

G_DEFINE_FINAL_TYPE (TsWindow, ts_window, GTK_TYPE_APPLICATION_WINDOW)

static void
ts_window_class_init (TsWindowClass *klass)
{
}

static void
ts_window_init (TsWindow *self)
{
  gtk_window_set_default_size (GTK_WINDOW (self), 1280, 800);
}

GtkWidget *
ts_window_new (GtkApplication *application, TsSession *session)
{
  GtkWidget *self = g_object_new (TS_TYPE_WINDOW, "application", application, NULL);
  GtkWidget *views = gtk_paned_new (GTK_ORIENTATION_VERTICAL);

  g_object_set_data_full (G_OBJECT (self), "session", g_object_ref (session), g_object_unref);
  gtk_container_add (GTK_CONTAINER (self), views);
  gtk_widget_show_all (views);
  return self;
}
