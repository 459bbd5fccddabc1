/* A window has one dialog, made on first use. Closing only hides it, so the program runs on and its
 * output can be read later; closing the window interrupts the program. */
#include "gui/record-dialog.h"

#include <glib/gi18n-lib.h>
#include <signal.h>

#include "gui/application.h"
#include "gui/console.h"
#include "gui/record-form.h"
#include "gui/record-perf.h"
#include "gui/widget-theme.h"

#define DIALOG_KEY "ts-record-dialog"
#define LOG_POLL_MS 50
#define GRACE_SECONDS 10

#define TS_TYPE_RECORD_DIALOG (ts_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TsRecordDialog, ts_record_dialog, TS, RECORD_DIALOG, GtkDialog)

typedef enum
{
  IDLE,
  CHECKING,
  RUNNING,
  STOPPING
} Stage;

struct _TsRecordDialog
{
  GtkDialog parent;
  TsRecordForm *form;
  TsConsole *console;
  GtkLabel *status;
  GtkWidget *button;

  TsSession *session;
  GCancellable *closing;
  Stage stage;
  TsRecording *recording;
  GSubprocess *program;
  guint log_poll;
};

G_DEFINE_FINAL_TYPE (TsRecordDialog, ts_record_dialog, GTK_TYPE_DIALOG)

static void
enter (TsRecordDialog *self, Stage stage, const char *status)
{
  self->stage = stage;
  gtk_button_set_label (GTK_BUTTON (self->button), stage == RUNNING    ? _ ("_Stop")
                                                   : stage == STOPPING ? _ ("Force _Stop")
                                                                       : _ ("_Record"));
  ts_widget_set_class (self->button, "suggested-action", stage < RUNNING);
  ts_widget_set_class (self->button, "destructive-action", stage >= RUNNING);
  if (stage == RUNNING)
    gtk_widget_grab_focus (self->button);
  gtk_widget_set_sensitive (GTK_WIDGET (self->form), stage < RUNNING);
  gtk_label_set_text (self->status, status);
  ts_widget_set_class (self->status, "ts-heading", FALSE);
}

static void
fail (TsRecordDialog *self, const char *cause)
{
  enter (self, IDLE, cause);
  ts_widget_set_class (self->status, "ts-heading", TRUE);
  gtk_window_present (GTK_WINDOW (self));
}

/* NULL if the program ended well, or because it was asked to. */
static char *
describe_failure (TsRecordDialog *self)
{
  if (g_subprocess_get_successful (self->program) || self->stage == STOPPING)
    return NULL;
  if (g_subprocess_get_if_signaled (self->program))
    return g_strdup_printf (
        _ ("The program was ended by a signal (%s), so its log may be cut short"),
        g_strsignal (g_subprocess_get_term_sig (self->program)));
  return g_strdup_printf (_ ("The program exited with status %d"),
                          g_subprocess_get_exit_status (self->program));
}

static void
show_outcome (TsRecordDialog *self, const GError *perf_error)
{
  gboolean has_log = ts_recording_has_log (self->recording);
  g_autofree char *failure =
      has_log ? describe_failure (self) : ts_recording_explain_no_log (self->recording);
  g_autofree char *name = g_filename_display_name (self->recording->log_path);
  g_autofree char *done = g_strdup_printf (_ ("Recorded to %s"), name);

  if (has_log)
    ts_session_open (self->session, self->recording->log_path);
  if (has_log && self->recording->perf_path != NULL && perf_error == NULL)
    ts_session_add_perf (self->session, self->recording->perf_path, NULL);
  if (perf_error != NULL || failure != NULL)
    fail (self, perf_error != NULL ? perf_error->message : failure);
  else
    {
      enter (self, IDLE, done);
      gtk_widget_hide (GTK_WIDGET (self));
    }
}

static void
on_ended (GObject *program, GAsyncResult *result, gpointer data)
{
  TsRecordDialog *self = data;
  g_autoptr (GError) error = NULL;

  if (g_async_result_is_tagged (result, G_GNUC_EXTENSION (gpointer) ts_record_perf_async))
    ts_record_perf_finish (result, &error);
  else
    g_subprocess_wait_finish (G_SUBPROCESS (program), result, &error);
  g_application_release (g_application_get_default ());
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  g_clear_handle_id (&self->log_poll, g_source_remove);
  show_outcome (self, error);
  g_clear_object (&self->program);
}

/* Until then the file is missing, or is the last run's. */
static gboolean
follow_once_logging (gpointer data)
{
  TsRecordDialog *self = data;
  g_autoptr (TsLive) live = NULL;

  if (!ts_recording_has_log (self->recording))
    return G_SOURCE_CONTINUE;
  live = ts_live_follow (self->recording->log_path, NULL, NULL);
  if (live != NULL)
    ts_session_watch (self->session, live, self->recording->log_path);
  self->log_poll = 0;
  return G_SOURCE_REMOVE;
}

static gboolean
start (TsRecordDialog *self, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autofree char *name = g_filename_display_name (self->recording->log_path);
  g_autofree char *status = g_strdup_printf (_ ("Recording to %s"), name);

  if (ts_console_connect (self->console, launcher, error))
    self->program = ts_recording_launch (self->recording, launcher, error);
  if (self->program == NULL)
    return FALSE;
  /* Closing the window must not cut a perf recording short. */
  g_application_hold (g_application_get_default ());
  if (self->recording->perf_path != NULL)
    ts_record_perf_async (self->recording, self->program, self->closing, on_ended, self);
  else
    g_subprocess_wait_async (self->program, self->closing, on_ended, self);
  if (ts_record_form_is_live (self->form))
    self->log_poll = g_timeout_add (LOG_POLL_MS, follow_once_logging, self);
  enter (self, RUNNING, status);
  return TRUE;
}

static void
on_prepared (GObject *source, GAsyncResult *result, gpointer data)
{
  TsRecordDialog *self = data;
  g_autoptr (GError) error = NULL;
  TsRecording *recording = ts_record_form_prepare_finish (result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  g_clear_pointer (&self->recording, ts_recording_free);
  self->recording = recording;
  if (recording == NULL || !start (self, &error))
    fail (self, error->message);
}

static void
ts_record_dialog_response (GtkDialog *dialog, int response)
{
  TsRecordDialog *self = TS_RECORD_DIALOG (dialog);

  if (response != GTK_RESPONSE_ACCEPT)
    gtk_widget_hide (GTK_WIDGET (self));
  else if (self->stage == IDLE)
    {
      enter (self, CHECKING, "");
      ts_record_form_prepare_async (self->form, self->closing, on_prepared, self);
    }
  else if (self->stage == RUNNING)
    {
      g_subprocess_send_signal (self->program, SIGINT);
      enter (self, STOPPING,
             _ ("Waiting for the program to stop. Forcing it loses the events not yet written"));
    }
  else if (self->stage == STOPPING)
    g_subprocess_force_exit (self->program);
}

static void
on_left (GObject *program, GAsyncResult *result, gpointer application)
{
  g_application_release (application);
}

static gboolean
force_exit (gpointer program)
{
  g_subprocess_force_exit (program);
  return G_SOURCE_REMOVE;
}

/* This process stays until the program has gone: its own end would be a second interrupt, on which
 * the runtime gives up its buffers. */
static void
leave_program (TsRecordDialog *self)
{
  if (self->stage == RUNNING)
    g_subprocess_send_signal (self->program, SIGINT);
  g_application_hold (g_application_get_default ());
  g_subprocess_wait_async (self->program, NULL, on_left, g_application_get_default ());
  g_timeout_add_seconds_full (G_PRIORITY_DEFAULT, GRACE_SECONDS, force_exit,
                              g_object_ref (self->program), g_object_unref);
}

static void
ts_record_dialog_destroy (GtkWidget *widget)
{
  TsRecordDialog *self = TS_RECORD_DIALOG (widget);

  g_cancellable_cancel (self->closing);
  g_clear_handle_id (&self->log_poll, g_source_remove);
  if (self->program != NULL)
    leave_program (self);
  g_clear_object (&self->program);
  g_clear_object (&self->closing);
  g_clear_pointer (&self->recording, ts_recording_free);
  GTK_WIDGET_CLASS (ts_record_dialog_parent_class)->destroy (widget);
}

static void
ts_record_dialog_class_init (TsRecordDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  widget_class->destroy = ts_record_dialog_destroy;
  GTK_DIALOG_CLASS (class)->response = ts_record_dialog_response;
  g_type_ensure (TS_TYPE_CONSOLE);
  g_type_ensure (TS_TYPE_RECORD_FORM);
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("record-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsRecordDialog, form);
  gtk_widget_class_bind_template_child (widget_class, TsRecordDialog, console);
  gtk_widget_class_bind_template_child (widget_class, TsRecordDialog, status);
  gtk_widget_class_bind_template_child (widget_class, TsRecordDialog, button);
}

static void
ts_record_dialog_init (TsRecordDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->closing = g_cancellable_new ();
  g_signal_connect (self, "delete-event", G_CALLBACK (gtk_widget_hide_on_delete), NULL);
}

static void
on_record (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  TsRecordDialog *self = g_object_get_data (window, DIALOG_KEY);

  if (self == NULL)
    {
      self = g_object_new (TS_TYPE_RECORD_DIALOG, "use-header-bar", TRUE, "transient-for", window,
                           NULL);
      self->session = ts_window_get_session (window);
      g_object_set_data (window, DIALOG_KEY, self);
    }
  gtk_window_present (GTK_WINDOW (self));
}

void
ts_record_dialog_attach (TsWindow *window)
{
  static const GActionEntry actions[] = { { "record", on_record } };

  g_action_map_add_action_entries (G_ACTION_MAP (window), actions, G_N_ELEMENTS (actions), window);
}
