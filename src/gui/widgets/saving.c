#include "gui/widgets/saving.h"

#include <glib/gi18n-lib.h>

#include "export/destination.h"
#include "gui/tasks/worker.h"
#include "gui/widgets/paths.h"

typedef struct
{
  TsSession *session;
  const TsSaveClass *class;
  gpointer data;
  GtkFileChooser *chooser;
  GtkComboBox *formats;
  GtkToggleButton *include_private; /* or NULL */
} Asking;

typedef struct
{
  const TsSaveClass *class;
  gpointer job;
  guint format;
  char *path;
  GStrv sources;
  TsDestination destination;
} Saving;

static void
asking_free (gpointer data)
{
  Asking *asking = data;

  if (asking->class->free_data != NULL)
    asking->class->free_data (asking->data);
  g_free (asking);
}

static void
saving_free (gpointer data)
{
  g_free (((Saving *) data)->path);
  g_strfreev (((Saving *) data)->sources);
  g_free (data);
}

static void
save_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Saving *saving = data;
  GError *error = NULL;
  g_autoptr (TsOutput) output = ts_destination_open (&saving->destination, saving->path, &error);

  if (output != NULL && saving->class->write (saving->job, saving->format, output, &error))
    ts_output_close (output, &error);
  g_clear_pointer (&output, ts_output_free);
  saving->class->free_job (saving->job);
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
show_failure (TsSession *session, const char *path, const GError *error)
{
  g_autofree char *name = ts_path_display_name (path);
  g_autofree char *title = g_strdup_printf (_ ("Could not save “%s”"), name);
  g_autofree char *cause =
      g_error_matches (error, G_IO_ERROR, G_IO_ERROR_EXISTS) ? g_strdup_printf (
          _ ("%s. Give it another name, or delete that file first"), error->message)
                                                             : g_strdup (error->message);

  ts_session_report_error (session, title, cause);
}

static void
on_saved (GObject *source, GAsyncResult *task, gpointer data)
{
  g_autoptr (TsSession) session = data;
  const Saving *saving = g_task_get_task_data (G_TASK (task));
  g_autoptr (GError) error = NULL;

  if (!g_task_propagate_boolean (G_TASK (task), &error)
      && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    show_failure (session, saving->path, error);
  g_application_release (g_application_get_default ());
}

static void
add_sources (GStrvBuilder *sources, TsSession *session)
{
  if (session != NULL && ts_session_get_path (session) != NULL)
    g_strv_builder_add (sources, ts_session_get_path (session));
  if (session != NULL && ts_session_get_perf_path (session) != NULL)
    g_strv_builder_add (sources, ts_session_get_perf_path (session));
}

static Saving *
saving_new (const Asking *asking, const char *path, guint format)
{
  TsSession *session = asking->session;
  g_autoptr (GStrvBuilder) sources = g_strv_builder_new ();
  Saving *saving = g_new (Saving, 1);

  add_sources (sources, session);
  add_sources (sources, ts_session_get_compared (session));
  *saving = (Saving){ asking->class, asking->class->make_job (asking->data), format,
                      g_strdup (path), g_strv_builder_end (sources) };
  saving->destination = (TsDestination){
    .sources = (const char *const *) saving->sources,
    .is_live = ts_session_get_watch (session) != NULL,
    .includes_private =
        asking->include_private != NULL && gtk_toggle_button_get_active (asking->include_private),
  };
  return saving;
}

static void
save (const Asking *asking, const char *path, guint format)
{
  g_autoptr (GTask) task = NULL;
  Saving *saving = saving_new (asking, path, format);

  ts_session_set_save_folder (asking->session, g_path_get_dirname (path));

  /* Closing the window must not cut the file short. */
  g_application_hold (g_application_get_default ());
  task = g_task_new (NULL, NULL, on_saved, g_object_ref (asking->session));
  g_task_set_task_data (task, saving, saving_free);
  ts_run_on_worker (task, save_thread);
}

static int
find_format (const TsSaveClass *class, const char *name)
{
  const char *dot = strrchr (name, '.');

  if (dot != NULL && class->find_format != NULL)
    return class->find_format (name);
  for (int format = 0; dot != NULL && class->extensions[format] != NULL; format++)
    if (g_ascii_strcasecmp (dot + 1, class->extensions[format]) == 0)
      return format;
  return -1;
}

static char *
with_chosen_extension (const Asking *asking, const char *stem)
{
  return g_strconcat (stem, ".",
                      asking->class->extensions[gtk_combo_box_get_active (asking->formats)], NULL);
}

static void
update_name (Asking *asking)
{
  g_autofree char *stem = gtk_file_chooser_get_current_name (asking->chooser);
  g_autofree char *name = NULL;

  if (find_format (asking->class, stem) >= 0)
    *strrchr (stem, '.') = '\0';
  name = with_chosen_extension (asking, stem);
  gtk_file_chooser_set_current_name (asking->chooser, name);
}

static void
follow_name (Asking *asking)
{
  g_autofree char *name = gtk_file_chooser_get_current_name (asking->chooser);
  int format = name != NULL ? find_format (asking->class, name) : -1;

  if (format < 0)
    return;
  g_signal_handlers_block_by_func (asking->formats, update_name, asking);
  gtk_combo_box_set_active (asking->formats, format);
  g_signal_handlers_unblock_by_func (asking->formats, update_name, asking);
}

/* The chooser has no signal for a change of its name. */
static gboolean
on_key_released (Asking *asking)
{
  follow_name (asking);
  return GDK_EVENT_PROPAGATE;
}

/* An extension that was typed counts for more than the list of formats. */
static void
on_response (Asking *asking, int response)
{
  g_autofree char *path =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_filename (asking->chooser) : NULL;

  if (path != NULL && find_format (asking->class, path) < 0)
    {
      g_autofree char *stem = path;

      path = with_chosen_extension (asking, stem);
      if (g_file_test (path, G_FILE_TEST_EXISTS))
        {
          /* The user has not agreed to replace this one: Save will now ask. */
          update_name (asking);
          return;
        }
    }
  if (path != NULL)
    save (asking, path, find_format (asking->class, path));
  gtk_widget_destroy (GTK_WIDGET (asking->chooser));
}

static GtkWidget *
include_private_new (Asking *asking)
{
  GtkWidget *button =
      gtk_check_button_new_with_mnemonic (_ ("Include _private data: arguments and environment"));

  asking->include_private = GTK_TOGGLE_BUTTON (button);
  return button;
}

static GtkWidget *
extras_new (Asking *asking, GtkWidget *options)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *label = gtk_label_new_with_mnemonic (_ ("_Format"));
  GtkWidget *formats = gtk_combo_box_text_new ();
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  for (const char *const *extension = asking->class->extensions; *extension != NULL; extension++)
    {
      g_autofree char *name = g_ascii_strup (*extension, -1);

      gtk_combo_box_text_append_text (GTK_COMBO_BOX_TEXT (formats), name);
    }
  asking->formats = GTK_COMBO_BOX (formats);
  gtk_combo_box_set_active (asking->formats, 0);
  g_signal_connect_swapped (formats, "changed", G_CALLBACK (update_name), asking);
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), formats);
  atk_object_set_name (gtk_widget_get_accessible (formats), _ ("Format"));
  gtk_widget_set_valign (row, GTK_ALIGN_START);
  gtk_container_add (GTK_CONTAINER (row), label);
  gtk_container_add (GTK_CONTAINER (row), formats);
  gtk_container_add (GTK_CONTAINER (box), row);
  if (options != NULL)
    gtk_container_add (GTK_CONTAINER (box), options);
  if (asking->class->may_hold_private)
    gtk_container_add (GTK_CONTAINER (box), include_private_new (asking));
  gtk_widget_show_all (box);
  return box;
}

static void
suggest_file (const Asking *asking, const char *suffix)
{
  TsSession *session = asking->session;
  gboolean is_file = ts_session_can_reload (session);
  const char *last_folder = ts_session_get_save_folder (session);
  g_autofree char *folder =
      is_file ? g_path_get_dirname (ts_session_get_path (session)) : g_get_current_dir ();
  g_autofree char *log =
      is_file ? ts_path_display_name (ts_session_get_path (session)) : g_strdup ("run");
  char *extension = g_strrstr (log, ".eventlog");
  g_autofree char *stem = NULL;
  g_autofree char *name = NULL;

  if (extension != NULL && extension != log)
    *extension = '\0';
  stem = g_strjoin ("-", log, suffix, NULL);
  name = with_chosen_extension (asking, g_strdelimit (stem, "/ ", '-'));
  gtk_file_chooser_set_current_folder (asking->chooser, last_folder != NULL ? last_folder : folder);
  gtk_file_chooser_set_current_name (asking->chooser, name);
}

void
ts_save_ask (gpointer widget, TsSession *session, const TsSaveClass *class, gpointer data,
             const char *suffix, GtkWidget *options)
{
  GtkWidget *dialog = gtk_file_chooser_dialog_new (
      _ (class->title), GTK_WINDOW (gtk_widget_get_toplevel (widget)), GTK_FILE_CHOOSER_ACTION_SAVE,
      _ ("_Cancel"), GTK_RESPONSE_CANCEL, _ ("_Save"), GTK_RESPONSE_ACCEPT, NULL);
  Asking *asking = g_new (Asking, 1);

  *asking = (Asking){ session, class, data, GTK_FILE_CHOOSER (dialog) };
  g_object_set_data_full (G_OBJECT (dialog), "ts-asking", asking, asking_free);
  g_object_set (dialog, "modal", TRUE, "destroy-with-parent", TRUE, "do-overwrite-confirmation",
                TRUE, "extra-widget", extras_new (asking, options), NULL);
  gtk_dialog_set_default_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  suggest_file (asking, suffix);
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (on_response), asking);
  g_signal_connect_swapped (dialog, "key-release-event", G_CALLBACK (on_key_released), asking);
  g_signal_connect_swapped (dialog, "selection-changed", G_CALLBACK (follow_name), asking);
  gtk_widget_show (dialog);
}
