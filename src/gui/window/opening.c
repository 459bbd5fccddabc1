#include "gui/window/opening.h"

#include <glib/gi18n-lib.h>

#include "gui/widgets/actions.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"
#include "gui/window/recent-list.h"
#include "gui/window/window-private.h"
#include "perf/load.h"

#define EXAMPLE "example.eventlog"

char *
ts_opening_take_perf (GPtrArray *paths)
{
  guint n_recordings = 0;
  guint place = 0;

  for (guint i = 0; i < paths->len; i++)
    if (ts_is_perf_file (paths->pdata[i]))
      {
        n_recordings++;
        place = i;
      }
  return n_recordings == 1 && paths->len == 2 ? g_ptr_array_steal_index (paths, place) : NULL;
}

static void
open_in_new_window (TsWindow *beside, const char *path)
{
  g_autoptr (TsSession) session = ts_session_new ();

  ts_session_open (session, path);
  gtk_widget_show (ts_window_new (gtk_window_get_application (GTK_WINDOW (beside)), session));
}

/* A perf recording joins the log that is open. */
static void
open_here (TsWindow *window, const char *path)
{
  if (ts_is_perf_file (path))
    ts_session_add_perf (ts_window_get_session (window), path, NULL);
  else
    ts_session_open (ts_window_get_session (window), path);
}

char *
ts_opening_path_of (TsWindow *window, const char *uri)
{
  g_autoptr (GFile) file = g_file_new_for_uri (uri);
  g_autofree char *name = g_utf8_make_valid (uri, -1);
  g_autofree char *title = g_strdup_printf (_ ("Could not open “%s”"), name);
  char *path = g_file_get_path (file);

  if (path == NULL)
    ts_session_report_error (ts_window_get_session (window), title,
                             _ ("This is not a file on this computer. Save a copy, and open that"));
  return path;
}

/* The first of several goes into @window, and each of the others into a new one. */
static void
open_uris (TsWindow *window, char **uris)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *perf = NULL;

  for (gsize i = 0; uris != NULL && uris[i] != NULL; i++)
    {
      char *path = ts_opening_path_of (window, uris[i]);

      if (path != NULL)
        g_ptr_array_add (paths, path);
    }
  perf = ts_opening_take_perf (paths);
  if (paths->len > 0)
    open_here (window, paths->pdata[0]);
  if (perf != NULL)
    open_here (window, perf);
  for (guint i = 1; i < paths->len; i++)
    open_in_new_window (window, paths->pdata[i]);
}

static void
on_dropped (TsWindow *window, GdkDragContext *context, int x, int y, GtkSelectionData *data)
{
  g_auto (GStrv) uris = gtk_selection_data_get_uris (data);

  open_uris (window, uris);
}

static void
on_chosen (GtkFileChooser *chooser, int response, TsWindow *window)
{
  GSList *uris = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_uris (chooser) : NULL;
  g_autoptr (GPtrArray) list = g_ptr_array_new_with_free_func (g_free);

  for (GSList *uri = uris; uri != NULL; uri = uri->next)
    g_ptr_array_add (list, uri->data);
  g_ptr_array_add (list, NULL);
  g_slist_free (uris);
  open_uris (window, (char **) list->pdata);
}

void
ts_opening_choose (TsWindow *window, const char *title, GtkFileFilter *filter, gboolean takes_many,
                   GCallback on_response)
{
  TsSession *session = ts_window_get_session (window);
  g_autofree char *folder = ts_session_can_reload (session)
                                ? g_path_get_dirname (ts_session_get_path (session))
                                : g_get_current_dir ();
  GtkFileChooser *chooser = ts_file_chooser_new (window, title, GTK_FILE_CHOOSER_ACTION_OPEN);
  GtkFileFilter *all_files = gtk_file_filter_new ();

  gtk_file_filter_set_name (all_files, _ ("All files"));
  gtk_file_filter_add_pattern (all_files, "*");
  gtk_file_chooser_add_filter (chooser, filter);
  gtk_file_chooser_add_filter (chooser, all_files);
  gtk_file_chooser_set_select_multiple (chooser, takes_many);
  gtk_file_chooser_set_current_folder (chooser, folder);

  g_signal_connect (chooser, "response", on_response, window);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
on_open (TsWindow *window)
{
  ts_opening_choose (window, _ ("Open an Eventlog"), ts_any_filter_new (), TRUE,
                     G_CALLBACK (on_chosen));
}

static void
on_open_path (TsWindow *window, GVariant *path)
{
  open_here (window, g_variant_get_bytestring (path));
}

/* Unpacked into the cache, it is a file like any other, wherever the program is installed. */
static gboolean
unpack_example (const char *path, GError **error)
{
  g_autoptr (GBytes) log =
      g_resources_lookup_data (TS_RESOURCE (EXAMPLE), G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) unpacked = g_file_load_bytes (file, NULL, NULL, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  /* Writing it again would tell other windows that it has changed. */
  if (unpacked != NULL && g_bytes_equal (log, unpacked))
    return TRUE;
  g_mkdir_with_parents (folder, 0700);
  return g_file_set_contents (path, g_bytes_get_data (log, NULL), (gssize) g_bytes_get_size (log),
                              error);
}

static void
on_open_example (TsWindow *window)
{
  g_autofree char *path = g_build_filename (g_get_user_cache_dir (), "threadscope", EXAMPLE, NULL);
  g_autoptr (GError) error = NULL;

  if (unpack_example (path, &error))
    ts_session_open (ts_window_get_session (window), path);
  else
    ts_session_report_error (ts_window_get_session (window), _ ("Could not unpack the example"),
                             error->message);
}

static void
update_actions (GActionMap *window, TsSession *session)
{
  ts_action_enable (window, "reload", ts_session_can_reload (session));
  ts_action_enable (window, "cancel", ts_session_get_loading_path (session) != NULL);
}

static gboolean
remember_idle (gpointer path)
{
  ts_recent_list_remember (path);
  return G_SOURCE_REMOVE;
}

/* After the first frame, which should not wait for the desktop's list to be read. */
static void
remember_log (TsSession *session)
{
  if (ts_session_can_reload (session))
    g_idle_add_full (G_PRIORITY_LOW, remember_idle, g_strdup (ts_session_get_path (session)),
                     g_free);
}

void
ts_opening_attach (TsWindow *window)
{
  TsSession *session = ts_window_get_session (window);

  ts_action_add (window, "open", NULL, G_CALLBACK (on_open), window);
  ts_action_add (window, "open-path", "ay", G_CALLBACK (on_open_path), window);
  ts_action_add (window, "open-example", NULL, G_CALLBACK (on_open_example), window);
  ts_action_add (window, "reload", NULL, G_CALLBACK (ts_session_reload), session);
  ts_action_add (window, "cancel", NULL, G_CALLBACK (ts_session_cancel), session);
  update_actions (G_ACTION_MAP (window), session);
  ts_session_listen (session, "loading-changed", G_CALLBACK (update_actions), window);
  g_signal_connect (session, "opened", G_CALLBACK (remember_log), NULL);

  gtk_drag_dest_set (GTK_WIDGET (window), GTK_DEST_DEFAULT_ALL, NULL, 0, GDK_ACTION_COPY);
  gtk_drag_dest_add_uri_targets (GTK_WIDGET (window));
  g_signal_connect (window, "drag-data-received", G_CALLBACK (on_dropped), NULL);
}
