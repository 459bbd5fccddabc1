#include "gui/sidebar/pages.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "base/units.h"
#include "gui/tasks/job.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"

enum
{
  COLUMN_PATH,
  COLUMN_NAME,
  COLUMN_TOOLTIP,
  COLUMN_SIZE,
  COLUMN_WEIGHT
};

typedef struct
{
  char *path;
  char *name;
  char *sort_key;
  gint64 size;
} Entry;

struct _TsFilesSidebar
{
  GtkBox parent;

  GtkLabel *folder_label;
  GtkTreeView *list;
  GtkListStore *store;

  TsSession *session;
  char *folder;
  GFileMonitor *monitor;
  GCancellable *listing;
  gboolean should_reveal; /* the open log's row, once the listing is in */
};

G_DEFINE_FINAL_TYPE (TsFilesSidebar, ts_files_sidebar, GTK_TYPE_BOX)

static void
entry_clear (gpointer data)
{
  Entry *entry = data;

  g_free (entry->path);
  g_free (entry->name);
  g_free (entry->sort_key);
}

static int
compare_entries (gconstpointer a, gconstpointer b)
{
  return strcmp (((const Entry *) a)->sort_key, ((const Entry *) b)->sort_key);
}

static void
add_entry (GArray *entries, const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  GStatBuf status;
  Entry entry;

  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return;
  entry.name = ts_path_display_name (path);
  entry.sort_key = g_utf8_collate_key_for_filename (entry.name, -1);
  entry.size = status.st_size;
  entry.path = g_steal_pointer (&path);
  g_array_append_val (entries, entry);
}

static gpointer
read_folder (const TsScope *scope, gpointer folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GDir) names = g_dir_open (folder, 0, error);
  GArray *entries;

  if (names == NULL)
    return NULL;
  entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_set_clear_func (entries, entry_clear);
  for (const char *name;
       !g_cancellable_is_cancelled (cancellable) && (name = g_dir_read_name (names)) != NULL;)
    if (ts_path_is_log (name))
      add_entry (entries, folder, name);
  g_array_sort (entries, compare_entries);
  return entries;
}

static void
set_row (TsFilesSidebar *self, GtkTreeIter *row, const Entry *entry)
{
  gboolean is_open = g_strcmp0 (entry->path, ts_session_get_path (self->session)) == 0;
  g_autofree char *tooltip = g_markup_escape_text (entry->name, -1);

  gtk_list_store_set (self->store, row, COLUMN_PATH, entry->path, COLUMN_NAME, entry->name,
                      COLUMN_TOOLTIP, tooltip, COLUMN_SIZE,
                      ts_format_bytes ((double) entry->size).text, COLUMN_WEIGHT,
                      is_open ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL, -1);
  if (is_open && self->should_reveal)
    {
      g_autoptr (GtkTreePath) place = gtk_tree_model_get_path (GTK_TREE_MODEL (self->store), row);

      gtk_tree_view_set_cursor (self->list, place, NULL, FALSE);
    }
}

/* Rows are reused, so that the list keeps its place while a log in the folder grows. */
static void
set_rows (TsFilesSidebar *self, const GArray *entries)
{
  GtkTreeModel *model = GTK_TREE_MODEL (self->store);
  GtkTreeIter row;

  if (gtk_tree_model_iter_n_children (model, NULL) != (int) entries->len)
    self->should_reveal = TRUE;
  while (gtk_tree_model_iter_nth_child (model, &row, NULL, (int) entries->len))
    gtk_list_store_remove (self->store, &row);
  if (self->should_reveal)
    gtk_tree_selection_unselect_all (gtk_tree_view_get_selection (self->list));
  for (guint i = 0; i < entries->len; i++)
    {
      if (!gtk_tree_model_iter_nth_child (model, &row, NULL, (int) i))
        gtk_list_store_append (self->store, &row);
      set_row (self, &row, &g_array_index (entries, Entry, i));
    }
  self->should_reveal = FALSE;
}

static void
on_folder_listed (gpointer sidebar, gpointer result, const GError *error)
{
  TsFilesSidebar *self = sidebar;
  g_autoptr (GArray) entries = result;

  if (entries != NULL)
    set_rows (self, entries);
  else
    {
      gtk_list_store_clear (self->store);
      gtk_label_set_text (self->folder_label, _ ("The folder cannot be read"));
      gtk_widget_set_tooltip_text (GTK_WIDGET (self->folder_label), error->message);
    }
}

static void
list_folder (TsFilesSidebar *self)
{
  static const TsJobClass job = { read_folder, on_folder_listed, g_free,
                                  (GDestroyNotify) g_array_unref };

  ts_job_start (&self->listing, &job, self, NULL, g_strdup (self->folder));
}

static void
on_folder_changed (TsFilesSidebar *self, GFile *file)
{
  if (ts_path_is_log (g_file_peek_path (file)))
    list_folder (self);
}

static void
leave_folder (TsFilesSidebar *self)
{
  ts_job_stop (&self->listing);
  if (self->monitor != NULL)
    g_file_monitor_cancel (self->monitor);
  g_clear_object (&self->monitor);
  g_clear_pointer (&self->folder, g_free);
}

/* A pipe has no folder, so the working directory stands in. */
static void
enter_folder (TsFilesSidebar *self)
{
  g_autofree char *path = NULL;
  g_autofree char *name = NULL;
  g_autoptr (GFile) folder = NULL;

  leave_folder (self);
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  path = g_canonicalize_filename (
      ts_session_can_reload (self->session) ? ts_session_get_path (self->session) : "-", NULL);
  name = ts_path_display_folder (path);
  gtk_label_set_text (self->folder_label, name);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->folder_label), name);

  self->folder = g_path_get_dirname (path);
  self->should_reveal = TRUE;
  folder = g_file_new_for_path (self->folder);
  self->monitor = g_file_monitor_directory (folder, G_FILE_MONITOR_NONE, NULL, NULL);
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_folder_changed), self,
                             G_CONNECT_SWAPPED);
  list_folder (self);
}

static void
on_row_activated (TsFilesSidebar *self, GtkTreePath *place)
{
  g_autofree char *path = NULL;
  GtkTreeIter row;

  if (!gtk_tree_model_get_iter (GTK_TREE_MODEL (self->store), &row, place))
    return;
  gtk_tree_model_get (GTK_TREE_MODEL (self->store), &row, COLUMN_PATH, &path, -1);
  if (g_strcmp0 (path, ts_session_get_path (self->session)) != 0)
    ts_session_open (self->session, path);
}

static void
ts_files_sidebar_class_init (TsFilesSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("files-sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsFilesSidebar, folder_label);
  gtk_widget_class_bind_template_child (widget_class, TsFilesSidebar, list);
  gtk_widget_class_bind_template_child (widget_class, TsFilesSidebar, store);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
ts_files_sidebar_init (TsFilesSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

GtkWidget *
ts_files_sidebar_new (TsSession *session)
{
  TsFilesSidebar *self = g_object_new (TS_TYPE_FILES_SIDEBAR, NULL);

  self->session = session;
  g_signal_connect (self, "map", G_CALLBACK (enter_folder), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (leave_folder), NULL);
  ts_session_listen (session, "opened", G_CALLBACK (enter_folder), self);
  ts_session_listen (session, "failed", G_CALLBACK (enter_folder), self);
  return GTK_WIDGET (self);
}
