/* Decides when a panel computes. Any change of the scope marks the panel stale and calls
 * advance (). That starts a job only if the panel is on screen, no job is running, and the pause
 * after the last one is over; whatever ends one of those conditions calls advance () again. So a
 * drag shows a stream of results, each a little out of date. Once the selection has rested for
 * SETTLE_MS, a job for an older selection is cancelled, and the final one starts at once. */
#include "gui/widgets/panel.h"

#include <glib/gi18n.h>

#include "gui/tasks/release.h"
#include "gui/tasks/timer.h"
#include "gui/tasks/worker.h"

#define SESSION_KEY "ts-session"
#define PAUSE_MS 30    /* between jobs, so that a drag leaves time to draw */
#define SETTLE_MS 150  /* a selection that rests this long is the one that was meant */
#define SPINNER_MS 400 /* a shorter wait is not worth a flicker */

typedef struct
{
  TsPanelClass *class;
  TsScope *scope;
  gpointer options;
  gpointer result;
  gint64 started_us;
} Job;

typedef struct
{
  TsSession *session;
  GtkStack *stack;
  GtkContainer *content;
  GtkLabel *title;
  GtkLabel *advice;
  GtkWidget *spinner;

  gboolean is_unbuilt;
  gboolean is_disposed;
  gboolean is_stale; /* no job has begun since the last change */
  gboolean is_empty;
  GCancellable *running;
  guint pause_timer;
  guint settle_timer;
  guint spinner_timer;
} TsPanelPrivate;

enum
{
  PROP_SESSION = 1
};

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TsPanel, ts_panel, GTK_TYPE_OVERLAY)

static void advance (TsPanel *self);

static void
job_free (gpointer data)
{
  Job *job = data;

  if (job->result != NULL)
    job->class->free_result (job->result);
  if (job->options != NULL && job->class->free_options != NULL)
    job->class->free_options (job->options);
  ts_release_scope (job->scope);
  g_free (job);
}

/* Without the resize, GtkStack may never lay out the page that it switches to. */
static void
show_page (TsPanelPrivate *priv, const char *name)
{
  if (g_strcmp0 (gtk_stack_get_visible_child_name (priv->stack), name) == 0)
    return;
  gtk_stack_set_visible_child_name (priv->stack, name);
  gtk_widget_queue_resize (GTK_WIDGET (priv->stack));
}

static void
show_message (TsPanelPrivate *priv, const char *title, const char *advice)
{
  gtk_label_set_text (priv->title, title);
  gtk_label_set_text (priv->advice, advice);
  show_page (priv, "message");
}

static void
end_wait (TsPanelPrivate *priv)
{
  g_clear_handle_id (&priv->spinner_timer, g_source_remove);
  gtk_widget_hide (priv->spinner);
}

static void
on_computed (GObject *source, GAsyncResult *task, gpointer data)
{
  TsPanel *self = TS_PANEL (source);
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);
  g_autoptr (GCancellable) cancellable = g_steal_pointer (&priv->running);
  Job *job = data;
  gint64 pause_ms = PAUSE_MS;

  g_clear_handle_id (&priv->settle_timer, g_source_remove);
  if (!g_cancellable_is_cancelled (cancellable))
    {
      /* While the log loads, pause four times as long as the job took, to leave the cores to the
       * loader. */
      if (job->scope->snapshot->state == TS_TRACE_LOADING)
        pause_ms = CLAMP ((g_get_monotonic_time () - job->started_us) / 250, PAUSE_MS, 1000);
      ts_timer_start (&priv->pause_timer, pause_ms, G_CALLBACK (advance), self);
      priv->is_empty = FALSE;
      end_wait (priv);
      job->class->show (self, job->scope, job->result);
      if (!priv->is_empty)
        show_page (priv, "content");
    }
  job_free (job);
  advance (self);
}

static void
compute_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;

  job->result = job->class->compute (job->scope, job->options, cancellable);
  g_task_return_boolean (task, TRUE);
}

static void
start_job (TsPanel *self, const TsScope *scope)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);
  Job *job = g_new0 (Job, 1);
  g_autoptr (GTask) task = NULL;

  job->class = TS_PANEL_GET_CLASS (self);
  job->scope = ts_scope_copy (scope);
  job->options = job->class->copy_options != NULL ? job->class->copy_options (self) : NULL;
  job->started_us = g_get_monotonic_time ();
  priv->is_stale = FALSE;
  priv->running = g_cancellable_new ();
  task = g_task_new (self, priv->running, on_computed, job);
  g_task_set_task_data (task, job, NULL);
  g_task_set_priority (task, G_PRIORITY_DEFAULT_IDLE); /* a frame that is due comes first */
  ts_worker_start (task, compute_thread);
}

/* Starts a job, if one is due and nothing stands in its way. */
static void
advance (TsPanel *self)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);
  TsPanelClass *class = TS_PANEL_GET_CLASS (self);
  TsScope scope;

  if (!priv->is_stale || priv->is_disposed || ts_session_get_snapshot (priv->session) == NULL
      || !(gtk_widget_get_mapped (GTK_WIDGET (self))
           || (class->works_unseen != NULL && class->works_unseen (self))))
    return;
  ts_timer_start (&priv->spinner_timer, SPINNER_MS, G_CALLBACK (gtk_widget_show), priv->spinner);
  if (priv->running != NULL || priv->pause_timer != 0)
    return;
  scope = ts_session_get_scope (priv->session);
  if (class->ignores_selection)
    scope.range = scope.snapshot->extent;
  if (!ts_snapshot_has_eventlog (scope.snapshot) && !class->reads_perf)
    {
      end_wait (priv);
      ts_panel_show_advice (self, _ ("This needs an eventlog"),
                            _ ("Open the run’s eventlog, and add this perf recording to it."));
    }
  else if (class->needs_threads && ts_threads_peek (scope.snapshot) == NULL)
    show_message (priv, _ ("Waiting for the threads to be indexed"), "");
  else
    start_job (self, &scope);
}

static void
on_scope_changed (TsPanel *self)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);

  priv->is_stale = TRUE;
  advance (self);
}

static void
on_selection_changed (TsPanel *self)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);

  g_clear_handle_id (&priv->settle_timer, g_source_remove);
  if (priv->running != NULL)
    ts_timer_start (&priv->settle_timer, SETTLE_MS, G_CALLBACK (ts_panel_recompute), self);
  on_scope_changed (self);
}

static void
forget_log (TsPanel *self)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);

  g_cancellable_cancel (priv->running);
  show_message (priv, "", "");
  if (TS_PANEL_GET_CLASS (self)->clear != NULL && !priv->is_unbuilt)
    TS_PANEL_GET_CLASS (self)->clear (self);
}

static void
ts_panel_map (GtkWidget *widget)
{
  TsPanel *self = TS_PANEL (widget);
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);

  if (priv->is_unbuilt)
    TS_PANEL_GET_CLASS (self)->build (self);
  priv->is_unbuilt = FALSE;
  gtk_widget_show (GTK_WIDGET (priv->stack));
  GTK_WIDGET_CLASS (ts_panel_parent_class)->map (widget);
  advance (self);
}

static void
ts_panel_unmap (GtkWidget *widget)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (TS_PANEL (widget));

  priv->is_stale |= priv->running != NULL;
  g_cancellable_cancel (priv->running);
  g_clear_handle_id (&priv->spinner_timer, g_source_remove);
  GTK_WIDGET_CLASS (ts_panel_parent_class)->unmap (widget);

  /* Hide the content, or GTK would go on styling and measuring a page that is behind another. */
  if (!gtk_widget_get_child_visible (widget))
    gtk_widget_hide (GTK_WIDGET (priv->stack));
}

static void
ts_panel_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (TS_PANEL (object));

  priv->session = g_value_dup_object (value);
}

static void
ts_panel_constructed (GObject *object)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (TS_PANEL (object));
  TsSession *session = priv->session;

  G_OBJECT_CLASS (ts_panel_parent_class)->constructed (object);
  priv->is_unbuilt = TS_PANEL_GET_CLASS (object)->build != NULL;
  g_signal_connect_swapped (session, "opened", G_CALLBACK (forget_log), object);
  g_signal_connect_swapped (session, "snapshot-changed", G_CALLBACK (on_scope_changed), object);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (ts_panel_recompute), object);
  if (!TS_PANEL_GET_CLASS (object)->ignores_selection)
    g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (on_selection_changed),
                              object);
}

static void
ts_panel_dispose (GObject *object)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (TS_PANEL (object));

  g_signal_handlers_disconnect_by_data (priv->session, object);
  if (!priv->is_disposed)
    {
      priv->is_disposed = TRUE;
      forget_log (TS_PANEL (object));
    }
  g_clear_handle_id (&priv->pause_timer, g_source_remove);
  g_clear_handle_id (&priv->settle_timer, g_source_remove);
  g_clear_handle_id (&priv->spinner_timer, g_source_remove);
  G_OBJECT_CLASS (ts_panel_parent_class)->dispose (object);
}

static void
ts_panel_finalize (GObject *object)
{
  g_object_unref (ts_panel_get_session (TS_PANEL (object)));
  G_OBJECT_CLASS (ts_panel_parent_class)->finalize (object);
}

static void
ts_panel_class_init (TsPanelClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->set_property = ts_panel_set_property;
  object_class->constructed = ts_panel_constructed;
  object_class->dispose = ts_panel_dispose;
  object_class->finalize = ts_panel_finalize;
  widget_class->map = ts_panel_map;
  widget_class->unmap = ts_panel_unmap;
  g_object_class_install_property (
      object_class, PROP_SESSION,
      g_param_spec_object ("session", NULL, NULL, TS_TYPE_SESSION,
                           G_PARAM_WRITABLE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_set_template_from_resource (widget_class, "/org/haskell/ThreadScope/panel.ui");
  gtk_widget_class_bind_template_child_private (widget_class, TsPanel, stack);
  gtk_widget_class_bind_template_child_private (widget_class, TsPanel, content);
  gtk_widget_class_bind_template_child_private (widget_class, TsPanel, title);
  gtk_widget_class_bind_template_child_private (widget_class, TsPanel, advice);
  gtk_widget_class_bind_template_child_private (widget_class, TsPanel, spinner);
}

static void
ts_panel_init (TsPanel *self)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_hide (GTK_WIDGET (priv->stack));
  priv->is_stale = TRUE;
}

TsSession *
ts_panel_get_session (TsPanel *self)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);

  return priv->session;
}

void
ts_panel_set_content (TsPanel *self, GtkWidget *content)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);

  gtk_box_pack_start (GTK_BOX (priv->content), content, TRUE, TRUE, 0);
  gtk_widget_show_all (content);
}

void
ts_panel_recompute (TsPanel *self)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);

  g_cancellable_cancel (priv->running);
  on_scope_changed (self);
}

void
ts_panel_select_aside (TsPanel *self, TsRange range)
{
  TsSession *session = ts_panel_get_session (self);

  g_signal_handlers_block_matched (session, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, self);
  ts_session_set_selection (session, range);
  g_signal_handlers_unblock_matched (session, G_SIGNAL_MATCH_DATA, 0, 0, NULL, NULL, self);
}

void
ts_panel_show_advice (TsPanel *self, const char *title, const char *advice)
{
  TsPanelPrivate *priv = ts_panel_get_instance_private (self);

  priv->is_empty = TRUE;
  show_message (priv, title, advice);
}

void
ts_panel_show_lack (TsPanel *self, TsNeed need)
{
  ts_panel_show_advice (self, ts_need_describe_lack (need), ts_need_advise (need));
}

void
ts_panel_place_divider (TsPanel *self, GtkPaned *paned, double share)
{
  int width = gtk_widget_get_allocated_width (GTK_WIDGET (self));
  gboolean is_placed;

  g_object_get (paned, "position-set", &is_placed, NULL);
  if (!is_placed && width > 1)
    gtk_paned_set_position (paned, (int) (width * share));
}

TsSession *
ts_panel_find_session (gpointer widget)
{
  while (g_object_get_data (widget, SESSION_KEY) == NULL && !TS_IS_PANEL (widget))
    widget = gtk_widget_get_parent (widget);
  return TS_IS_PANEL (widget) ? ts_panel_get_session (widget)
                              : g_object_get_data (widget, SESSION_KEY);
}

void
ts_widget_set_session (gpointer widget, TsSession *session)
{
  g_object_set_data_full (widget, SESSION_KEY, g_object_ref (session), g_object_unref);
}
