#include "gui/window/recent-list.h"

#include <glib/gi18n-lib.h>

#include "gui/widgets/paths.h"
#include "gui/widgets/widget-theme.h"

#define MAX_FILES 6
#define MAX_LABEL_CHARS 30

/* The file chooser records whatever was picked; this group has only what proved to be a log. */
#define GROUP "threadscope"

/* NULL if there is nowhere to keep the list. GTK would warn, rather than make the folder. */
static GtkRecentManager *
get_manager (void)
{
  return g_mkdir_with_parents (g_get_user_data_dir (), 0700) == 0
             ? gtk_recent_manager_get_default ()
             : NULL;
}

void
ts_recent_list_remember (const char *path)
{
  /* GTK 3 drops the groups if the lowest byte of the first one's address is 0, so ours is put at an
   * odd address. */
  static _Alignas(2) char padded_group[] = " " GROUP;
  GtkRecentManager *manager = get_manager ();
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);
  GtkRecentData data = {
    .mime_type = "application/x-ghc-eventlog",
    .app_name = "ThreadScope",
    .app_exec = "threadscope %f",
    .groups = (char *[]){ padded_group + 1, NULL },
  };

  if (manager != NULL && uri != NULL)
    gtk_recent_manager_add_full (manager, uri, &data);
}

static void
close_popover (GtkWidget *button)
{
  GtkWidget *popover = gtk_widget_get_ancestor (button, GTK_TYPE_POPOVER);

  if (popover != NULL)
    gtk_popover_popdown (GTK_POPOVER (popover));
}

static GtkWidget *
create_label (const char *text, PangoEllipsizeMode ellipsize)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", ellipsize, "max-width-chars",
                       MAX_LABEL_CHARS, NULL);
}

static GtkWidget *
create_button (const char *path)
{
  g_autofree char *name = ts_path_display_name (path);
  g_autofree char *folder = ts_path_display_folder (path);
  g_autofree char *whole_path = g_filename_display_name (path);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "relief", GTK_RELIEF_NONE, "tooltip-text",
                                    whole_path, "action-target", g_variant_new_bytestring (path),
                                    "action-name", "win.open-path", NULL);
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 18);
  GtkWidget *folder_label = create_label (folder, PANGO_ELLIPSIZE_START);

  ts_widget_set_class (folder_label, "dim-label", TRUE);
  gtk_box_pack_start (GTK_BOX (row), create_label (name, PANGO_ELLIPSIZE_MIDDLE), FALSE, FALSE, 0);
  gtk_box_pack_end (GTK_BOX (row), folder_label, FALSE, FALSE, 0);
  gtk_container_add (GTK_CONTAINER (button), row);
  atk_object_set_name (gtk_widget_get_accessible (button), name);
  g_signal_connect (button, "clicked", G_CALLBACK (close_popover), NULL);
  return button;
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  time_t first = gtk_recent_info_get_modified ((GtkRecentInfo *) a);
  time_t second = gtk_recent_info_get_modified ((GtkRecentInfo *) b);

  return (first < second) - (first > second);
}

void
ts_recent_list_fill (GtkWidget *box)
{
  GtkRecentManager *manager = get_manager ();
  g_autolist (GtkRecentInfo) items =
      manager != NULL ? gtk_recent_manager_get_items (manager) : NULL;
  guint n_files = 0;

  ts_container_clear (box);
  items = g_list_sort (g_list_reverse (items), compare_newest_first);
  for (GList *item = items; item != NULL && n_files < MAX_FILES; item = item->next)
    {
      g_autofree char *path =
          g_filename_from_uri (gtk_recent_info_get_uri (item->data), NULL, NULL);

      if (path == NULL || !gtk_recent_info_has_group (item->data, GROUP)
          || !gtk_recent_info_exists (item->data))
        continue;
      gtk_container_add (GTK_CONTAINER (box), create_button (path));
      n_files++;
    }
  if (n_files == 0)
    {
      GtkWidget *hint =
          g_object_new (GTK_TYPE_LABEL, "label", _ ("The logs you open will be listed here."),
                        "xalign", 0.0, NULL);

      ts_widget_set_class (hint, GTK_STYLE_CLASS_DIM_LABEL, TRUE);
      gtk_container_add (GTK_CONTAINER (box), hint);
    }
  gtk_widget_show_all (box);
}
