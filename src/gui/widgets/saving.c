#include "gui/widgets/saving.h"

#include <glib/gi18n-lib.h>

#include "export/destination.h"
#include "gui/tasks/worker.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"

typedef struct
{
  TsSession *session;
  TsSaveClass class;
  gpointer data; /* NULL once it has become the job */
  GtkFileChooser *chooser;
  GtkComboBox *formats;
  GtkToggleButton *include_private;
} SaveDialog;

typedef struct
{
  TsSaveClass class;
  gpointer job;
  guint format;
  char *path;
  GStrv sources;
  TsDestination destination;
} Saving;

static void
save_dialog_free (gpointer data)
{
  SaveDialog *self = data;

  if (self->data != NULL)
    self->class.free_data (self->data);
  g_free (self);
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

  if (output != NULL && saving->class.write (saving->job, saving->format, output, &error))
    ts_output_close (output, &error);
  g_clear_pointer (&output, ts_output_free);
  if (saving->class.make_job != NULL)
    saving->class.free_job (saving->job);
  else
    saving->class.free_data (saving->job);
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
saving_new (SaveDialog *self, const char *path, guint format)
{
  TsSession *session = self->session;
  g_autoptr (GStrvBuilder) sources = g_strv_builder_new ();
  gpointer job = self->class.make_job != NULL ? self->class.make_job (self->data)
                                              : g_steal_pointer (&self->data);
  Saving *saving = g_new (Saving, 1);

  add_sources (sources, session);
  add_sources (sources, ts_session_get_compared (session));
  *saving = (Saving){ self->class, job, format, g_strdup (path), g_strv_builder_end (sources) };
  saving->destination = (TsDestination){
    .sources = (const char *const *) saving->sources,
    .is_live = ts_session_get_watch (session) != NULL,
    .includes_private = gtk_toggle_button_get_active (self->include_private),
  };
  return saving;
}

static void
save (SaveDialog *self, const char *path, guint format)
{
  g_autoptr (GTask) task = NULL;
  Saving *saving = saving_new (self, path, format);

  ts_session_set_save_folder (self->session, g_path_get_dirname (path));

  /* Closing the window must not cut the file short. */
  g_application_hold (g_application_get_default ());
  task = g_task_new (NULL, NULL, on_saved, g_object_ref (self->session));
  g_task_set_task_data (task, saving, saving_free);
  ts_worker_start (task, save_thread);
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
with_chosen_extension (const SaveDialog *self, const char *stem)
{
  return g_strconcat (stem, ".", self->class.extensions[gtk_combo_box_get_active (self->formats)],
                      NULL);
}

static void
update_name (SaveDialog *self)
{
  g_autofree char *stem = gtk_file_chooser_get_current_name (self->chooser);
  g_autofree char *name = NULL;

  if (find_format (&self->class, stem) >= 0)
    *strrchr (stem, '.') = '\0';
  name = with_chosen_extension (self, stem);
  gtk_file_chooser_set_current_name (self->chooser, name);
}

static void
follow_name (SaveDialog *self)
{
  g_autofree char *name = gtk_file_chooser_get_current_name (self->chooser);
  int format = name != NULL ? find_format (&self->class, name) : -1;

  if (format < 0)
    return;
  g_signal_handlers_block_by_func (self->formats, update_name, self);
  gtk_combo_box_set_active (self->formats, format);
  g_signal_handlers_unblock_by_func (self->formats, update_name, self);
}

/* The chooser has no signal for a change of its name. */
static gboolean
on_key_released (SaveDialog *self)
{
  follow_name (self);
  return GDK_EVENT_PROPAGATE;
}

/* An extension that was typed counts for more than the list of formats. */
static void
on_response (SaveDialog *self, int response)
{
  g_autofree char *path =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_filename (self->chooser) : NULL;

  if (path != NULL && find_format (&self->class, path) < 0)
    {
      g_autofree char *stem = path;

      path = with_chosen_extension (self, stem);
      if (g_file_test (path, G_FILE_TEST_EXISTS))
        {
          /* The user has not agreed to replace this one: Save will now ask. */
          update_name (self);
          return;
        }
    }
  /* The list of extensions may be part of the job, which the worker frees. */
  g_signal_handlers_disconnect_by_data (self->chooser, self);
  if (path != NULL)
    save (self, path, find_format (&self->class, path));
  gtk_widget_destroy (GTK_WIDGET (self->chooser));
}

static void
add_options (SaveDialog *self, GtkWidget *options)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("save-options.ui"));
  GtkWidget *box = GTK_WIDGET (gtk_builder_get_object (builder, "box"));

  self->formats = GTK_COMBO_BOX (gtk_builder_get_object (builder, "formats"));
  self->include_private = GTK_TOGGLE_BUTTON (gtk_builder_get_object (builder, "include_private"));
  for (const char *const *extension = self->class.extensions; *extension != NULL; extension++)
    {
      g_autofree char *name = g_ascii_strup (*extension, -1);

      gtk_combo_box_text_append_text (GTK_COMBO_BOX_TEXT (self->formats), name);
    }
  gtk_combo_box_set_active (self->formats, 0);
  g_signal_connect_swapped (self->formats, "changed", G_CALLBACK (update_name), self);
  gtk_widget_set_visible (GTK_WIDGET (self->include_private), self->class.may_hold_private);
  if (options != NULL)
    gtk_container_add_with_properties (GTK_CONTAINER (box), options, "position", 1, NULL);
  gtk_widget_show_all (box);
  gtk_file_chooser_set_extra_widget (self->chooser, box);
}

static void
suggest_file (const SaveDialog *self, const char *suffix)
{
  TsSession *session = self->session;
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
  name = with_chosen_extension (self, g_strdelimit (stem, "/ ", '-'));
  gtk_file_chooser_set_current_folder (self->chooser, last_folder != NULL ? last_folder : folder);
  gtk_file_chooser_set_current_name (self->chooser, name);
}

void
ts_save_ask (gpointer widget, TsSession *session, const TsSaveClass *class, gpointer data,
             const char *suffix, GtkWidget *options)
{
  GtkWidget *dialog = gtk_file_chooser_dialog_new (
      _ (class->title), GTK_WINDOW (gtk_widget_get_toplevel (widget)), GTK_FILE_CHOOSER_ACTION_SAVE,
      _ ("_Cancel"), GTK_RESPONSE_CANCEL, _ ("_Save"), GTK_RESPONSE_ACCEPT, NULL);
  SaveDialog *self = g_new (SaveDialog, 1);

  *self = (SaveDialog){ session, *class, data, GTK_FILE_CHOOSER (dialog) };
  g_object_set_data_full (G_OBJECT (dialog), "ts-save-dialog", self, save_dialog_free);
  g_object_set (dialog, "modal", TRUE, "destroy-with-parent", TRUE, "do-overwrite-confirmation",
                TRUE, NULL);
  add_options (self, options);
  gtk_dialog_set_default_response (GTK_DIALOG (dialog), GTK_RESPONSE_ACCEPT);
  suggest_file (self, suffix);
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (on_response), self);
  g_signal_connect_swapped (dialog, "key-release-event", G_CALLBACK (on_key_released), self);
  g_signal_connect_swapped (dialog, "selection-changed", G_CALLBACK (follow_name), self);
  gtk_widget_show (dialog);
}
