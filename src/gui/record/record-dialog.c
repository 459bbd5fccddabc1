/* A window has one dialog, made on first use. Closing only hides it, so the program runs on and its
 * output can be read later; closing the window interrupts the program. */
#include "gui/record/record-dialog.h"

#include <glib-unix.h>
#include <glib/gi18n-lib.h>
#include <signal.h>
#include <unistd.h>

#include "gui/record/console.h"
#include "gui/record/record-form.h"
#include "gui/record/trials-dialog.h"
#include "gui/tasks/timer.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"
#include "live/gentle-signal.h"
#include "live/program.h"

#define LOG_POLL_MS 50
#define GRACE_MS 10000

#define TS_TYPE_RECORD_DIALOG (ts_record_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TsRecordDialog, ts_record_dialog, TS, RECORD_DIALOG, GtkDialog)

typedef enum
{
  IDLE,
  CHECKING,
  BUILDING,
  RUNNING,
  STOPPING
} Stage;

/* As in record-dialog.ui. */
enum
{
  RESPONSE_SCALE = 1,
  RESPONSE_TUNE
};

/* The recorded program's process. It outlives a dialog that is destroyed while the program runs. */
typedef struct
{
  TsRecording *recording;
  int console;
  TsProgram *program;
  gboolean is_interrupted;
  gboolean is_terminated; /* this process got SIGTERM, and dies of it once the program has gone */
  guint sigterm_watch;
  guint term_timer;
  guint kill_timer;
} Child;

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
  GCancellable *checking;
  int response;            /* the one that is being checked */
  TsTrialsRequest attempt; /* its flags are NULL unless the dialog is asking for its command */
  char *recorded;          /* the path of the last log */
  Child *child;            /* while the program runs */
  guint log_poll;
};

G_DEFINE_FINAL_TYPE (TsRecordDialog, ts_record_dialog, GTK_TYPE_DIALOG)

static void
enter (TsRecordDialog *self, Stage stage, const char *status)
{
  self->stage = stage;
  gtk_button_set_label (GTK_BUTTON (self->button), stage == STOPPING             ? _ ("Force _Stop")
                                                   : stage >= BUILDING           ? _ ("_Stop")
                                                   : self->attempt.flags != NULL ? _ ("T_ry It…")
                                                                                 : _ ("_Record"));
  ts_widget_set_class (self->button, "suggested-action", stage < BUILDING);
  ts_widget_set_class (self->button, "destructive-action", stage >= BUILDING);
  if (stage == RUNNING)
    gtk_widget_grab_focus (self->button);
  gtk_widget_set_sensitive (GTK_WIDGET (self->form), stage < BUILDING);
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

static void
send_signal (Child *child, int number)
{
  child->is_interrupted |= number == SIGINT;
  kill (child->program->child.pid, number);
}

static void
terminate (Child *child)
{
  send_signal (child, SIGTERM);
}

static gboolean
on_sigterm (gpointer data)
{
  Child *child = data;

  if (!child->is_terminated
      && ts_signal_send_gently (child->program->child.pid, SIGTERM, child->is_interrupted))
    ts_timer_start (&child->term_timer, TS_SIGNAL_GRACE_MS, G_CALLBACK (terminate), child);
  child->is_terminated = TRUE;
  return G_SOURCE_CONTINUE;
}

/* ThreadScope does not exit while it has a child. Its exit would interrupt the program a second
 * time, which makes GHC's runtime drop its buffers, and would cut a perf recording short. */
static Child *
child_new (TsRecording *recording, int console)
{
  Child *child = g_new (Child, 1);

  *child = (Child){ recording, console };
  g_application_hold (g_application_get_default ());
  return child;
}

static void
child_free (Child *child)
{
  g_clear_handle_id (&child->sigterm_watch, g_source_remove);
  g_clear_handle_id (&child->term_timer, g_source_remove);
  g_clear_handle_id (&child->kill_timer, g_source_remove);
  g_clear_pointer (&child->program, ts_program_free);
  ts_recording_free (child->recording);
  /* If another window is still recording, that window's SIGTERM handler catches this. */
  if (child->is_terminated)
    (void) raise (SIGTERM);
  g_free (child);
  g_application_release (g_application_get_default ());
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Child, child_free)

/* NULL if the program ended well, or because it was asked to. */
static char *
describe_failure (TsRecordDialog *self, int status)
{
  if (status == 0 || self->stage == STOPPING)
    return NULL;
  if (status < 0)
    return g_strdup_printf (
        _ ("The program was ended by a signal (%s), so its log may be cut short"),
        g_strsignal (-status));
  return g_strdup_printf (_ ("The program exited with status %d"), status);
}

static void
show_outcome (TsRecordDialog *self, const TsProgram *program, const GError *error)
{
  const TsRecordFiles *files = program->files;
  gboolean has_log = ts_program_has_log (program);
  g_autofree char *failure =
      has_log ? describe_failure (self, program->status) : ts_program_explain_no_log (program);
  g_autofree char *name = g_filename_display_name (files->log_path);
  g_autofree char *done = g_strdup_printf (_ ("Recorded to %s"), name);

  g_free (self->recorded);
  self->recorded = g_canonicalize_filename (files->log_path, NULL);
  if (has_log)
    ts_session_open (self->session, files->log_path);
  if (has_log && files->perf_path != NULL && error == NULL)
    ts_session_add_perf (self->session, files->perf_path, NULL);
  if (error != NULL || failure != NULL)
    fail (self, error != NULL ? error->message : failure);
  else
    {
      enter (self, IDLE, done);
      gtk_widget_hide (GTK_WIDGET (self));
    }
}

static void
on_ended (GObject *source, GAsyncResult *result, gpointer data)
{
  TsRecordDialog *self = data;
  g_autoptr (Child) child = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  self->child = NULL;
  g_clear_handle_id (&self->log_poll, g_source_remove);
  if (!child->is_terminated)
    show_outcome (self, child->program, error);
  else
    enter (self, IDLE, "");
}

static gboolean
follow_once_logging (gpointer data)
{
  TsRecordDialog *self = data;
  const char *path = self->child->program->files->log_path;
  g_autoptr (TsLive) live = NULL;

  if (!ts_program_has_log (self->child->program))
    return G_SOURCE_CONTINUE;
  live = ts_live_follow (path, NULL, NULL);
  if (live != NULL)
    ts_session_watch (self->session, live, path);
  self->log_poll = 0;
  return G_SOURCE_REMOVE;
}

static void
finish_task (GTask *task, GError *error)
{
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
fork_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Child *child = data;
  GError *error = NULL;

  child->program =
      ts_program_new (child->recording, &(TsProgramOptions){ .console = child->console }, &error);
  close (child->console);
  finish_task (task, error);
}

static void
run_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Child *child = data;
  GError *error = NULL;

  if (ts_program_run (child->program, &error))
    ts_program_wait (child->program, &error);
  finish_task (task, error);
}

/* @done takes @child. */
static void
start_task (TsRecordDialog *self, Child *child, GTaskThreadFunc work, GAsyncReadyCallback done)
{
  g_autoptr (GTask) task = g_task_new (NULL, self->closing, done, self);

  g_task_set_task_data (task, child, NULL);
  g_task_run_in_thread (task, work);
}

static char *
describe_files (const TsRecordFiles *files)
{
  g_autofree char *name = g_filename_display_name (files->log_path);
  g_autofree char *previous = NULL;

  if (files->previous_log == NULL)
    return g_strdup_printf (_ ("Recording to %s"), name);
  previous = g_filename_display_basename (files->previous_log);
  return g_strdup_printf (_ ("Recording to %s. The previous log is now %s"), name, previous);
}

static void
on_forked (GObject *source, GAsyncResult *result, gpointer data)
{
  TsRecordDialog *self = data;
  g_autoptr (Child) child = g_task_get_task_data (G_TASK (result));
  g_autoptr (GError) error = NULL;
  g_autofree char *status = NULL;

  if (!g_task_propagate_boolean (G_TASK (result), &error))
    {
      if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        fail (self, error->message);
      return;
    }
  status = describe_files (child->program->files);
  self->child = g_steal_pointer (&child);
  self->child->sigterm_watch = g_unix_signal_add (SIGTERM, on_sigterm, self->child);
  start_task (self, self->child, run_thread, on_ended);
  if (ts_record_form_is_live (self->form))
    self->log_poll = g_timeout_add (LOG_POLL_MS, follow_once_logging, self);
  enter (self, RUNNING, status);
}

static void
open_trials (TsRecordDialog *self, TsRecording *recording)
{
  TsTrialsRequest request = { self->response == RESPONSE_SCALE ? TS_TRIALS_SCALE : TS_TRIALS_TUNE };
  guint n_caps = ts_record_form_count_caps (self->form);

  if (self->response == GTK_RESPONSE_ACCEPT)
    {
      request = self->attempt;
      self->attempt.flags = NULL;
    }
  request.recording = recording;
  request.n_caps = n_caps > 0 ? n_caps : request.n_caps;
  enter (self, IDLE, "");
  gtk_widget_hide (GTK_WIDGET (self));
  gtk_window_present (
      ts_trials_dialog_new (gtk_window_get_transient_for (GTK_WINDOW (self)), request));
}

static void
on_prepared (GObject *source, GAsyncResult *result, gpointer data)
{
  TsRecordDialog *self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TsRecording) recording = ts_record_form_prepare_finish (result, &error);
  int console;

  g_application_release (g_application_get_default ());
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  g_clear_object (&self->checking);
  if (recording != NULL && (self->response != GTK_RESPONSE_ACCEPT || self->attempt.flags != NULL))
    {
      open_trials (self, g_steal_pointer (&recording));
      return;
    }
  console = recording != NULL ? ts_console_open (self->console, &error) : -1;
  if (console < 0)
    fail (self, error->message);
  else
    {
      enter (self, CHECKING, "");
      start_task (self, child_new (g_steal_pointer (&recording), console), fork_thread, on_forked);
    }
}

/* The application is held, so that a build tool is ended before the process is. */
static void
check (TsRecordDialog *self, int response)
{
  g_autoptr (GError) error = NULL;
  int console =
      ts_record_form_needs_build (self->form) ? ts_console_open (self->console, &error) : 0;

  if (console < 0)
    {
      fail (self, error->message);
      return;
    }
  self->response = response;
  self->checking = g_cancellable_new ();
  enter (self, console > 0 ? BUILDING : CHECKING, console > 0 ? _ ("Building the program") : "");
  g_application_hold (g_application_get_default ());
  ts_record_form_prepare_async (self->form, console, self->checking, on_prepared, self);
}

static void
stop_checking (TsRecordDialog *self)
{
  g_cancellable_cancel (self->checking);
  g_clear_object (&self->checking);
}

static void
on_hidden (TsRecordDialog *self)
{
  if (self->attempt.flags == NULL)
    return;
  stop_checking (self);
  g_clear_pointer (&self->attempt.flags, g_free);
  enter (self, IDLE, "");
}

static void
ts_record_dialog_response (GtkDialog *dialog, int response)
{
  TsRecordDialog *self = TS_RECORD_DIALOG (dialog);

  if (response != GTK_RESPONSE_ACCEPT && response < RESPONSE_SCALE)
    gtk_widget_hide (GTK_WIDGET (self));
  else if (self->stage == IDLE)
    check (self, response);
  else if (self->stage == BUILDING)
    {
      stop_checking (self);
      enter (self, IDLE, _ ("The build was stopped"));
    }
  else if (self->stage == RUNNING)
    {
      send_signal (self->child, SIGINT);
      enter (self, STOPPING,
             _ ("Waiting for the program to stop. Forcing it loses the events not yet written"));
    }
  else if (self->stage == STOPPING)
    send_signal (self->child, SIGKILL);
}

static void
force_exit (Child *child)
{
  send_signal (child, SIGKILL);
}

static void
leave_program (TsRecordDialog *self)
{
  Child *child = g_steal_pointer (&self->child);

  if (!child->is_interrupted && !child->is_terminated)
    send_signal (child, SIGINT);
  ts_timer_start (&child->kill_timer, GRACE_MS, G_CALLBACK (force_exit), child);
}

static void
ts_record_dialog_destroy (GtkWidget *widget)
{
  TsRecordDialog *self = TS_RECORD_DIALOG (widget);

  g_cancellable_cancel (self->closing);
  stop_checking (self);
  g_clear_pointer (&self->attempt.flags, g_free);
  g_clear_pointer (&self->recorded, g_free);
  g_clear_handle_id (&self->log_poll, g_source_remove);
  if (self->child != NULL)
    leave_program (self);
  g_clear_object (&self->closing);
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
  g_signal_connect (self, "hide", G_CALLBACK (on_hidden), NULL);
  g_signal_connect (self, "delete-event", G_CALLBACK (gtk_widget_hide_on_delete), NULL);
}

GtkWindow *
ts_record_dialog_new (GtkWindow *parent, TsSession *session)
{
  TsRecordDialog *self =
      g_object_new (TS_TYPE_RECORD_DIALOG, "use-header-bar", TRUE, "transient-for", parent, NULL);

  self->session = session;
  return GTK_WINDOW (self);
}

void
ts_record_dialog_try (GtkWindow *dialog, TsTrialsRequest attempt)
{
  TsRecordDialog *self = TS_RECORD_DIALOG (dialog);
  g_autofree char *flags = attempt.flags;
  g_autofree char *question = g_strdup_printf (_ ("To try +RTS %s, give the program that wrote "
                                                  "this log. A command is never taken from a log."),
                                               flags);

  if (self->stage == IDLE)
    {
      g_free (self->attempt.flags);
      self->attempt = attempt;
      self->attempt.flags = g_steal_pointer (&flags);
      enter (self, IDLE, question);
      if (g_strcmp0 (self->recorded, ts_session_get_path (self->session)) == 0)
        check (self, GTK_RESPONSE_ACCEPT);
    }
  if (self->stage != CHECKING)
    gtk_window_present (dialog);
}
