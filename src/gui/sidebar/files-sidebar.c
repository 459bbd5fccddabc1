#include "gui/sidebar/pages.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "analysis/run/time-of-day.h"
#include "base/units.h"
#include "gui/tasks/job.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"
#include "index/glance.h"

enum
{
  COLUMN_PATH,
  COLUMN_NAME,
  COLUMN_TOOLTIP,
  COLUMN_FACTS,
  COLUMN_WEIGHT
};

typedef struct
{
  char *path;
  char *name;
  char *sort_key;
  gint64 size;
  gint64 modified; /* in seconds since 1970 */
} Entry;

struct _TsFilesSidebar
{
  GtkBox parent;

  GtkLabel *folder_label;
  GtkTreeView *list;
  GtkListStore *store;
  GtkWidget *scale_button;

  TsSession *session;
  char *folder;
  GFileMonitor *monitor;
  GCancellable *listing;
  GArray *entries;
  GHashTable *facts; /* by key_of () an entry: its second line */
  GCancellable *glancing;
  guint next_glance;      /* the index of an entry */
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
  entry.modified = status.st_mtime;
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

static char *
key_of (const Entry *entry)
{
  return g_strdup_printf ("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %s", entry->size,
                          entry->modified, entry->path);
}

static const char *
find_facts (TsFilesSidebar *self, const Entry *entry)
{
  g_autofree char *key = key_of (entry);

  return g_hash_table_lookup (self->facts, key);
}

static void
set_row (TsFilesSidebar *self, GtkTreeIter *row, const Entry *entry)
{
  gboolean is_open = g_strcmp0 (entry->path, ts_session_get_path (self->session)) == 0;
  const char *facts = find_facts (self, entry);
  g_autofree char *tooltip = g_markup_printf_escaped ("%s (%s)\n%s", entry->name,
                                                      ts_format_bytes ((double) entry->size).text,
                                                      facts != NULL ? facts : "…");

  gtk_list_store_set (self->store, row, COLUMN_PATH, entry->path, COLUMN_NAME, entry->name,
                      COLUMN_TOOLTIP, tooltip, COLUMN_FACTS, facts != NULL ? facts : "…",
                      COLUMN_WEIGHT, is_open ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL, -1);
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

static gpointer
read_facts (const TsScope *scope, gpointer path, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsSnapshot) log = ts_glance (path, cancellable);
  g_autoptr (GDateTime) start = log != NULL ? ts_time_of_day (log, log->span.start) : NULL;
  g_autofree char *date = NULL;
  GStatBuf status;

  if (log == NULL)
    return g_strdup (_ ("Cannot be read"));
  if (start == NULL && g_stat (path, &status) == 0)
    start = g_date_time_new_from_unix_local (status.st_mtime);
  date = start != NULL ? g_date_time_format (start, "%F %R") : g_strdup ("");
  if (log->n_caps == 0)
    return g_strdup_printf ("%s · %s", ts_format_duration (ts_range_length (log->span)).text, date);
  return g_strdup_printf ("-N%u · %s · %s", log->n_caps,
                          ts_format_duration (ts_range_length (log->span)).text, date);
}

static void glance_at_next (TsFilesSidebar *self);

static void
on_facts_read (gpointer sidebar, gpointer facts, const GError *error)
{
  TsFilesSidebar *self = sidebar;
  const Entry *entry = &g_array_index (self->entries, Entry, self->next_glance);
  GtkTreeIter row;

  g_hash_table_insert (self->facts, key_of (entry), facts);
  if (gtk_tree_model_iter_nth_child (GTK_TREE_MODEL (self->store), &row, NULL,
                                     (int) self->next_glance))
    set_row (self, &row, entry);
  glance_at_next (self);
}

static void
glance_at_next (TsFilesSidebar *self)
{
  static const TsJobClass job = { read_facts, on_facts_read, g_free, g_free };

  for (; self->next_glance < self->entries->len; self->next_glance++)
    {
      const Entry *entry = &g_array_index (self->entries, Entry, self->next_glance);

      if (find_facts (self, entry) == NULL)
        {
          ts_job_start (&self->glancing, &job, self, NULL, g_strdup (entry->path));
          return;
        }
    }
}

static void
on_folder_listed (gpointer sidebar, gpointer result, const GError *error)
{
  TsFilesSidebar *self = sidebar;

  ts_job_stop (&self->glancing);
  g_clear_pointer (&self->entries, g_array_unref);
  self->entries = result;
  self->next_glance = 0;
  if (self->entries != NULL)
    {
      set_rows (self, self->entries);
      glance_at_next (self);
    }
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
  ts_job_stop (&self->glancing);
  g_clear_pointer (&self->entries, g_array_unref);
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
on_selection_changed (TsFilesSidebar *self, GtkTreeSelection *selection)
{
  gtk_widget_set_sensitive (self->scale_button,
                            gtk_tree_selection_count_selected_rows (selection) > 1);
}

static void
add_path (GtkTreeModel *model, GtkTreePath *place, GtkTreeIter *row, gpointer paths)
{
  g_autofree char *path = NULL;

  gtk_tree_model_get (model, row, COLUMN_PATH, &path, -1);
  g_variant_builder_add (paths, "^ay", path);
}

static void
on_scale (TsFilesSidebar *self)
{
  GVariantBuilder paths;

  g_variant_builder_init (&paths, G_VARIANT_TYPE_BYTESTRING_ARRAY);
  gtk_tree_selection_selected_foreach (gtk_tree_view_get_selection (self->list), add_path, &paths);
  g_action_group_activate_action (gtk_widget_get_action_group (GTK_WIDGET (self), "win"),
                                  "scale-logs", g_variant_builder_end (&paths));
}

static void
ts_files_sidebar_finalize (GObject *object)
{
  g_hash_table_unref (TS_FILES_SIDEBAR (object)->facts);
  G_OBJECT_CLASS (ts_files_sidebar_parent_class)->finalize (object);
}

static void
ts_files_sidebar_class_init (TsFilesSidebarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ts_files_sidebar_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("files-sidebar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsFilesSidebar, folder_label);
  gtk_widget_class_bind_template_child (widget_class, TsFilesSidebar, list);
  gtk_widget_class_bind_template_child (widget_class, TsFilesSidebar, store);
  gtk_widget_class_bind_template_child (widget_class, TsFilesSidebar, scale_button);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_scale);
}

static void
ts_files_sidebar_init (TsFilesSidebar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->facts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

GtkWidget *
ts_files_sidebar_new (TsSession *session)
{
  TsFilesSidebar *self = g_object_new (TS_TYPE_FILES_SIDEBAR, NULL);

  self->session = session;
  g_signal_connect_object (gtk_tree_view_get_selection (self->list), "changed",
                           G_CALLBACK (on_selection_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "map", G_CALLBACK (enter_folder), NULL);
  g_signal_connect (self, "unmap", G_CALLBACK (leave_folder), NULL);
  ts_session_listen (session, "opened", G_CALLBACK (enter_folder), self);
  ts_session_listen (session, "failed", G_CALLBACK (enter_folder), self);
  return GTK_WIDGET (self);
}
