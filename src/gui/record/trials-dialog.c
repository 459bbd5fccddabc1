#include "gui/record/trials-dialog.h"

#include <glib/gi18n-lib.h>

#include "findings/finding.h"
#include "gui/widgets/chart-view.h"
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

  TsTrialsKind kind;
  TsRecording *recording;
  guint n_caps;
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
scale (Job *job, const TsRunner *runner, GError **error)
{
  g_autoptr (TsScaling) scaling = ts_scaling_new ();
  g_autoptr (GArray) caps = ts_scaling_list_usual_caps ();

  ts_scaling_run (scaling, runner, &(TsScalingPlan){ caps, NULL, TS_USUAL_SCALING_RUNS }, error);
  job->table = ts_scaling_table (scaling);
  job->outcome = ts_scaling_describe (job->table);
  if (job->table->n_rows > 0)
    job->chart = ts_speed_up_chart_new (scaling->prediction, job->table);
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
work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const TsTrialsDialog *self = source;
  Job *job = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (TsRunner) runner = ts_runner_new (
      &(TsRunner){ self->recording->command, self->recording->folder, cancellable, report, job },
      &error);

  if (runner != NULL && self->kind == TS_TRIALS_SCALE)
    scale (job, runner, &error);
  else if (runner != NULL)
    tune (job, runner, self->n_caps, &error);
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
  ts_recording_free (TS_TRIALS_DIALOG (object)->recording);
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
  show_button (self);
}

GtkWindow *
ts_trials_dialog_new (GtkWindow *parent, TsTrialsKind kind, TsRecording *recording, guint n_caps)
{
  TsTrialsDialog *self = g_object_new (
      TS_TYPE_TRIALS_DIALOG, "use-header-bar", TRUE, "transient-for", parent, "title",
      kind == TS_TRIALS_SCALE ? _ ("Measure the Speed-up") : _ ("Tune the Runtime’s Flags"), NULL);
  g_autofree char *name = g_filename_display_basename (recording->program);
  g_autofree char *notice = g_strdup_printf (
      kind == TS_TRIALS_SCALE
          ? _ ("This runs %s three times each on 1, 2, 4… capabilities, up to the machine’s cores. "
               "Its output is discarded. Start only if it is safe to repeat.")
          : _ ("This runs %s again and again for up to a minute, to find its fastest runtime "
               "flags. Its output is discarded. Start only if it is safe to repeat."),
      name);

  self->kind = kind;
  self->recording = recording;
  self->n_caps = n_caps;
  gtk_label_set_text (self->status, notice);
  gtk_widget_set_visible (GTK_WIDGET (self->plot), kind == TS_TRIALS_SCALE);
  gtk_widget_grab_focus (self->button);
  return GTK_WINDOW (self);
}
