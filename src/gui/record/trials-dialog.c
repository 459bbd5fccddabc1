#include "gui/record/trials-dialog.h"

#include <glib/gi18n-lib.h>

#include "api/open.h"
#include "findings/finding.h"
#include "gui/widgets/chart-view.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/table-view.h"
#include "gui/widgets/widget-theme.h"
#include "render/charts/speed-up-plot.h"
#include "trials/scaling.h"
#include "trials/tuning.h"

#define PROGRESS_POLL_MS 100

#define TS_TYPE_TRIALS_DIALOG (ts_trials_dialog_get_type ())
G_DECLARE_FINAL_TYPE (TsTrialsDialog, ts_trials_dialog, TS, TRIALS_DIALOG, GtkDialog)

/* One series of runs. Its task keeps the dialog alive until the program has gone. */
typedef struct
{
  GAsyncQueue *steps; /* of lines */
  TsScaling *scaling;
  TsAttempt *attempt; /* if it ran to its end */
  TsTable *table;
  TsChart *chart;
  char *outcome;
  char *problem; /* the latest */
} Job;

struct _TsTrialsDialog
{
  GtkDialog parent;
  GtkLabel *status;
  GtkWidget *button;
  GtkWidget *results;
  TsTableView *table;
  TsChartView *plot;

  TsTrialsRequest request;
  TsScaling *scaling; /* of the logs that are shown, or NULL */
  TsTable *points;    /* its table */
  GCancellable *stop; /* while it runs */
  Job *job;
  guint poll;
};

G_DEFINE_FINAL_TYPE (TsTrialsDialog, ts_trials_dialog, GTK_TYPE_DIALOG)

static void
job_free (gpointer data)
{
  Job *job = data;

  g_async_queue_unref (job->steps);
  g_clear_pointer (&job->scaling, ts_scaling_free);
  g_clear_pointer (&job->attempt, ts_attempt_free);
  g_clear_pointer (&job->table, ts_table_unref);
  g_clear_pointer (&job->chart, ts_chart_unref);
  g_free (job->outcome);
  g_free (job->problem);
  g_free (job);
}

static void
report (const char *line, gboolean is_problem, gpointer data)
{
  Job *job = data;

  g_async_queue_push (job->steps, g_strdup (line));
  if (!is_problem)
    return;
  g_free (job->problem);
  job->problem = g_strdup_printf (_ ("It %s."), line);
}

static void
present_scaling (Job *job)
{
  job->table = ts_scaling_table (job->scaling);
  job->outcome = ts_scaling_describe (job->table);
  if (job->table->n_rows > 0)
    job->chart = ts_speed_up_chart_new (job->scaling->prediction, job->table);
}

static void
scale (Job *job, const TsRunner *runner, GError **error)
{
  g_autoptr (GArray) caps = ts_scaling_list_usual_caps ();

  job->scaling = ts_scaling_new ();
  ts_scaling_run (job->scaling, runner, &(TsScalingPlan){ caps, NULL, TS_USUAL_SCALING_RUNS },
                  error);
  present_scaling (job);
}

static gboolean
read_log (Job *job, const char *path, GCancellable *cancellable, GError **error)
{
  g_autofree char *name = ts_path_display_name (path);
  g_autoptr (TsSnapshot) log = NULL;

  g_async_queue_push (job->steps, g_strdup_printf (_ ("Reading %s"), name));
  if ((log = ts_open (&(TsRunFiles){ path }, NULL, cancellable, error)) == NULL)
    return FALSE;
  if (ts_scaling_add (job->scaling, &(TsScope){ log, TS_RANGE_ALL }, NULL, cancellable, error))
    return TRUE;
  g_prefix_error (error, "%s: ", name);
  return FALSE;
}

static void
read_logs (Job *job, char **paths, GCancellable *cancellable, GError **error)
{
  job->scaling = ts_scaling_new ();
  while (*paths != NULL && read_log (job, *paths, cancellable, error))
    paths++;
  present_scaling (job);
  if (job->outcome == NULL)
    ts_words_append (&job->outcome,
                     _ ("These logs all have the same -N, so they show no speed-up."));
  ts_words_append (&job->outcome, _ ("A click on a point opens its timeline."));
}

static void
try_flags (Job *job, const TsRunner *runner, const TsTrialsRequest *request, GError **error)
{
  g_autoptr (TsAttempt) attempt = ts_attempt_new (request->flags, error);
  gboolean has_ended = attempt != NULL && ts_attempt_run (attempt, runner, request->n_caps, error);

  job->table = attempt != NULL ? ts_attempt_table (attempt) : NULL;
  if (!has_ended)
    return;
  job->outcome = ts_attempt_describe (attempt);
  job->attempt = g_steal_pointer (&attempt);
}

static void
tune (Job *job, const TsRunner *runner, guint n_caps, GError **error)
{
  TsTuningPlan plan = ts_tuning_usual_plan ();
  g_autoptr (TsTuning) tuning = NULL;
  g_autofree char *outcome = NULL;
  g_autofree char *options = NULL;

  plan.n_caps = n_caps;
  tuning = ts_tuning_new (&plan);
  ts_tuning_run (tuning, runner, error);
  job->table = ts_tuning_table (tuning);
  outcome = ts_tuning_describe (tuning);
  options = ts_tuning_format_options (tuning);
  job->outcome = g_strjoin ("\n", outcome, options, NULL);
}

static void
run_program (Job *job, const TsTrialsRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr (TsRunner) runner =
      ts_runner_new (&(TsRunner){ request->recording->command, request->recording->folder,
                                  cancellable, report, job },
                     error);

  if (runner == NULL)
    return;
  if (request->kind == TS_TRIALS_SCALE)
    scale (job, runner, error);
  else if (request->kind == TS_TRIALS_TUNE)
    tune (job, runner, request->n_caps, error);
  else
    try_flags (job, runner, request, error);
}

static void
work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const TsTrialsRequest *request = &TS_TRIALS_DIALOG (source)->request;
  Job *job = data;
  g_autoptr (GError) error = NULL;

  if (request->kind == TS_TRIALS_LOGS)
    read_logs (job, request->logs, cancellable, &error);
  else
    run_program (job, request, cancellable, &error);
  if (error != NULL)
    {
      g_free (job->outcome);
      job->outcome =
          g_strdup (g_cancellable_is_cancelled (cancellable) ? _ ("Stopped before the last run.")
                                                             : error->message);
    }
  else if (job->problem != NULL)
    ts_words_append (&job->outcome, job->problem);
  g_task_return_boolean (task, TRUE);
}

static gboolean
show_progress (gpointer data)
{
  TsTrialsDialog *self = data;

  for (char *line; (line = g_async_queue_try_pop (self->job->steps)) != NULL; g_free (line))
    gtk_label_set_text (self->status, line);
  return G_SOURCE_CONTINUE;
}

static void
show_button (TsTrialsDialog *self)
{
  gtk_button_set_label (GTK_BUTTON (self->button), self->stop != NULL ? _ ("_Stop") : _ ("_Start"));
  gtk_widget_set_visible (self->button, self->stop != NULL || self->request.kind != TS_TRIALS_LOGS);
  ts_widget_set_class (self->button, "suggested-action", self->stop == NULL);
  ts_widget_set_class (self->button, "destructive-action", self->stop != NULL);
}

static void
on_done (GObject *source, GAsyncResult *result, gpointer data)
{
  TsTrialsDialog *self = TS_TRIALS_DIALOG (source);
  Job *job = g_steal_pointer (&self->job);

  g_clear_object (&self->stop);
  g_application_release (g_application_get_default ());
  /* Only destroying the dialog has ended the poll by now. */
  if (self->poll == 0)
    return;
  g_clear_handle_id (&self->poll, g_source_remove);
  show_button (self);
  gtk_label_set_text (self->status, job->outcome != NULL ? job->outcome : "");
  gtk_widget_set_visible (self->results, job->table != NULL && job->table->n_rows > 0);
  ts_table_view_set_table (self->table, job->table);
  ts_chart_view_take (self->plot, g_steal_pointer (&job->chart));
  if (self->request.kind == TS_TRIALS_LOGS)
    {
      self->scaling = g_steal_pointer (&job->scaling);
      self->points = g_steal_pointer (&job->table);
    }
  if (job->attempt != NULL)
    self->request.compare (gtk_window_get_transient_for (GTK_WINDOW (self)),
                           g_steal_pointer (&job->attempt));
}

static void
open_point (TsTrialsDialog *self, const TsTable *table, gsize row)
{
  guint n_caps =
      (guint) ts_table_get (table, row, (guint) ts_table_find_column (table, "capabilities"))
          .integer;
  const char *path = self->request.logs[ts_scaling_find_median (self->scaling, n_caps)];

  g_action_group_activate_action (G_ACTION_GROUP (gtk_window_get_transient_for (GTK_WINDOW (self))),
                                  "open-path", g_variant_new_bytestring (path));
}

static void
on_row_activated (TsTrialsDialog *self, guint64 place)
{
  gsize row;
  const TsTable *table = ts_table_view_get_row (self->table, place, &row);

  if (self->scaling != NULL)
    open_point (self, table, row);
}

static gboolean
on_plot_pressed (TsTrialsDialog *self, const GdkEventButton *event)
{
  int row = ts_chart_view_find_row (self->plot, event->x, event->y);

  if (self->scaling == NULL || row < 0 || event->button != GDK_BUTTON_PRIMARY
      || event->type != GDK_BUTTON_PRESS)
    return GDK_EVENT_PROPAGATE;
  ts_table_view_select_row (self->table, (guint64) row);
  open_point (self, self->points, (gsize) row);
  return GDK_EVENT_STOP;
}

static void
start (TsTrialsDialog *self)
{
  g_autoptr (GTask) task = NULL;

  self->stop = g_cancellable_new ();
  self->job = g_memdup2 (&(Job){ g_async_queue_new_full (g_free) }, sizeof (Job));
  self->poll = g_timeout_add (PROGRESS_POLL_MS, show_progress, self);
  task = g_task_new (self, self->stop, on_done, NULL);
  g_task_set_task_data (task, self->job, job_free);
  g_application_hold (g_application_get_default ());
  g_task_run_in_thread (task, work);
  show_button (self);
}

static void
ts_trials_dialog_response (GtkDialog *dialog, int response)
{
  TsTrialsDialog *self = TS_TRIALS_DIALOG (dialog);

  if (response != GTK_RESPONSE_ACCEPT)
    gtk_widget_destroy (GTK_WIDGET (self));
  else if (self->stop != NULL)
    g_cancellable_cancel (self->stop);
  else
    start (self);
}

static void
ts_trials_dialog_destroy (GtkWidget *widget)
{
  TsTrialsDialog *self = TS_TRIALS_DIALOG (widget);

  g_cancellable_cancel (self->stop);
  g_clear_handle_id (&self->poll, g_source_remove);
  GTK_WIDGET_CLASS (ts_trials_dialog_parent_class)->destroy (widget);
}

static void
ts_trials_dialog_finalize (GObject *object)
{
  TsTrialsDialog *self = TS_TRIALS_DIALOG (object);

  g_clear_pointer (&self->request.recording, ts_recording_free);
  g_free (self->request.flags);
  g_strfreev (self->request.logs);
  g_clear_pointer (&self->scaling, ts_scaling_free);
  g_clear_pointer (&self->points, ts_table_unref);
  G_OBJECT_CLASS (ts_trials_dialog_parent_class)->finalize (object);
}

static void
ts_trials_dialog_class_init (TsTrialsDialogClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = ts_trials_dialog_finalize;
  widget_class->destroy = ts_trials_dialog_destroy;
  GTK_DIALOG_CLASS (class)->response = ts_trials_dialog_response;
  g_type_ensure (TS_TYPE_CHART_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("trials-dialog.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsTrialsDialog, status);
  gtk_widget_class_bind_template_child (widget_class, TsTrialsDialog, button);
  gtk_widget_class_bind_template_child (widget_class, TsTrialsDialog, results);
  gtk_widget_class_bind_template_child (widget_class, TsTrialsDialog, plot);
}

static void
ts_trials_dialog_init (TsTrialsDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->table = TS_TABLE_VIEW (ts_table_view_new (_ ("Results")));
  gtk_widget_set_size_request (GTK_WIDGET (self->table), -1, 130);
  gtk_box_pack_start (GTK_BOX (self->results), GTK_WIDGET (self->table), TRUE, TRUE, 0);
  gtk_widget_show (GTK_WIDGET (self->table));
  g_signal_connect_swapped (ts_table_view_get_list (self->table), "row-activated",
                            G_CALLBACK (on_row_activated), self);
  g_signal_connect_swapped (self->plot, "button-press-event", G_CALLBACK (on_plot_pressed), self);
  show_button (self);
}

static char *
describe_request (const TsTrialsRequest *request)
{
  g_autofree char *words = g_strjoinv (" ", request->recording->command);
  g_autofree char *command = g_filename_display_name (words);
  g_autofree char *how =
      request->kind == TS_TRIALS_SCALE
          ? g_strdup (_ ("three times each on 1, 2, 4… capabilities, up to the machine’s cores"))
      : request->kind == TS_TRIALS_TUNE
          ? g_strdup (_ ("again and again for up to a minute, to find its fastest runtime flags"))
          : g_strdup_printf (_ ("%d times with +RTS %s and %d times without"), TS_ATTEMPT_RUNS,
                             request->flags, TS_ATTEMPT_RUNS);

  return g_strdup_printf (_ ("This runs the command below %s. Its output is discarded. Start only "
                             "if it is safe to repeat.\n\n%s"),
                          how, command);
}

GtkWindow *
ts_trials_dialog_new (GtkWindow *parent, TsTrialsRequest request)
{
  static const char *const titles[] = { N_ ("Measure the Speed-up"),
                                        N_ ("Tune the Runtime’s Flags"), N_ ("Try the Advice"),
                                        N_ ("Speed-up") };
  TsTrialsDialog *self =
      g_object_new (TS_TYPE_TRIALS_DIALOG, "use-header-bar", TRUE, "transient-for", parent, "title",
                    _ (titles[request.kind]), NULL);
  g_autofree char *notice = request.recording != NULL ? describe_request (&request) : NULL;

  self->request = request;
  gtk_widget_set_visible (GTK_WIDGET (self->plot),
                          request.kind == TS_TRIALS_SCALE || request.kind == TS_TRIALS_LOGS);
  if (request.kind == TS_TRIALS_ATTEMPT)
    gtk_window_set_default_size (GTK_WINDOW (self), 640, 260);
  gtk_widget_grab_focus (self->button);
  if (notice != NULL)
    gtk_label_set_text (self->status, notice);
  else
    start (self);
  return GTK_WINDOW (self);
}
