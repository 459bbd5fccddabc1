#include "gui/source/source-settings.h"

#include <glib/gi18n-lib.h>

#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/settings.h"
#include "gui/widgets/widget-theme.h"

#define EDITOR_KEY "editor-command"

GStrv
ts_source_folders (void)
{
  GSettings *settings = ts_settings_for (TS_SOURCE_FOLDERS_KEY);

  return settings != NULL ? g_settings_get_strv (settings, TS_SOURCE_FOLDERS_KEY)
                          : g_new0 (char *, 1);
}

char *
ts_editor_template (void)
{
  GSettings *settings = ts_settings_for (EDITOR_KEY);

  return settings != NULL ? g_strstrip (g_settings_get_string (settings, EDITOR_KEY))
                          : g_strdup ("");
}

/* A folder that is added goes first, so that it wins over older ones. */
static gboolean
set_folder (const char *folder, gboolean is_wanted)
{
  GSettings *settings = ts_settings_for (TS_SOURCE_FOLDERS_KEY);
  g_auto (GStrv) old = ts_source_folders ();
  g_autoptr (GPtrArray) folders = g_ptr_array_new ();

  if (is_wanted)
    g_ptr_array_add (folders, (char *) folder);
  for (char **other = old; *other != NULL; other++)
    if (!g_str_equal (*other, folder))
      g_ptr_array_add (folders, *other);
  g_ptr_array_add (folders, NULL);
  return settings != NULL
         && g_settings_set_strv (settings, TS_SOURCE_FOLDERS_KEY,
                                 (const char *const *) folders->pdata);
}

static void
on_folder_chosen (GtkFileChooser *chooser, int response, TsSession *session)
{
  g_autofree char *folder =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_filename (chooser) : NULL;

  if (folder == NULL)
    return;
  if (!g_utf8_validate (folder, -1, NULL))
    ts_session_report_error (session, _ ("Cannot add the folder"), _ ("Its name is not UTF-8."));
  else if (!set_folder (folder, TRUE))
    ts_session_report_error (session, _ ("Cannot add the folder"),
                             _ ("The settings cannot be saved."));
}

void
ts_source_ask_for_folder (TsPanel *pane)
{
  TsSession *session = ts_panel_get_session (pane);
  g_autofree char *log_path = g_canonicalize_filename (ts_session_get_path (session), NULL);
  g_autofree char *log_folder = g_path_get_dirname (log_path);
  GtkFileChooser *chooser =
      ts_file_chooser_new (pane, _ ("Add Source Folder"), GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);

  gtk_file_chooser_set_current_folder (chooser, log_folder);
  g_signal_connect (chooser, "response", G_CALLBACK (on_folder_chosen), session);
  g_object_set (chooser, "accept-label", _ ("_Add"), NULL);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
on_remove (GtkLabel *label)
{
  g_autofree char *folder = g_strdup (gtk_label_get_text (label));

  set_folder (folder, FALSE);
}

static GtkWidget *
folder_row_new (const char *folder)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", folder, "tooltip-text", folder, "xalign", 0.0,
                    "ellipsize", PANGO_ELLIPSIZE_START, "max-width-chars", 1, NULL);
  GtkWidget *button = gtk_button_new_from_icon_name ("list-remove-symbolic", GTK_ICON_SIZE_BUTTON);
  g_autofree char *name = g_strdup_printf (_ ("Remove %s"), folder);

  atk_object_set_name (gtk_widget_get_accessible (button), name);
  gtk_widget_set_tooltip_text (button, name);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_remove), label);
  gtk_box_pack_start (GTK_BOX (row), label, TRUE, TRUE, 0);
  gtk_container_add (GTK_CONTAINER (row), button);
  gtk_widget_show_all (row);
  return row;
}

static void
list_folders (GtkContainer *list)
{
  g_auto (GStrv) folders = ts_source_folders ();

  ts_container_clear (list);
  for (char **folder = folders; *folder != NULL; folder++)
    gtk_container_add (list, folder_row_new (*folder));
}

GtkWidget *
ts_source_settings_new (TsPanel *pane)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource (TS_RESOURCE ("source-settings.ui"));
  GObject *popover = gtk_builder_get_object (builder, "popover");
  GObject *list = gtk_builder_get_object (builder, "folders");
  GObject *editor = gtk_builder_get_object (builder, "editor");
  GSettings *settings = ts_settings_for (EDITOR_KEY);

  g_signal_connect_swapped (gtk_builder_get_object (builder, "add"), "clicked",
                            G_CALLBACK (ts_source_ask_for_folder), pane);
  g_signal_connect_swapped (editor, "activate", G_CALLBACK (gtk_widget_hide), popover);
  gtk_widget_set_sensitive (GTK_WIDGET (editor), settings != NULL);
  if (settings != NULL)
    {
      g_settings_bind (settings, EDITOR_KEY, editor, "text", G_SETTINGS_BIND_DEFAULT);
      g_signal_connect_object (settings, "changed::" TS_SOURCE_FOLDERS_KEY,
                               G_CALLBACK (list_folders), list, G_CONNECT_SWAPPED);
    }
  list_folders (GTK_CONTAINER (list));
  return GTK_WIDGET (g_object_ref (popover));
}
