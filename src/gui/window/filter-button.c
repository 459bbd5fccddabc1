#include "gui/window/filter-button.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "gui/tasks/job.h"
#include "gui/tasks/release.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"

#define TYPING_PAUSE_MS 300
#define LONGEST_TITLE 40

struct _TsFilterButton
{
  GtkMenuButton parent_instance;
  TsSession *session;
  GSimpleAction *clear_action;
  GtkEntry *caps;
  GtkEntry *threads;
  GtkLabel *outcome;
  GCancellable *building;
  guint typing_timer;
  gboolean awaits_threads;
  gboolean closes_when_done;
};

typedef struct
{
  TsScope *scope;
  char *caps;
  char *threads;
} Request;

G_DEFINE_FINAL_TYPE (TsFilterButton, ts_filter_button, GTK_TYPE_MENU_BUTTON)

static void
request_free (gpointer data)
{
  Request *request = data;

  ts_release_scope (request->scope);
  g_free (request->caps);
  g_free (request->threads);
  g_free (request);
}

static void
stop (TsFilterButton *self)
{
  g_clear_handle_id (&self->typing_timer, g_source_remove);
  ts_job_stop (&self->building);
  self->awaits_threads = FALSE;
}

static void
show_filter (TsFilterButton *self)
{
  const TsFilter *filter = ts_session_get_filter (self->session);
  g_autofree char *description = filter != NULL ? ts_filter_describe (filter) : NULL;
  g_autofree char *line =
      ts_text_to_line (ts_text (filter != NULL ? description : ""), LONGEST_TITLE);
  g_autofree char *title =
      filter != NULL ? g_strdup_printf (_ ("Only %s"), line) : g_strdup (_ ("Filter"));
  g_autofree char *count = NULL;

  gtk_button_set_label (GTK_BUTTON (self), title);
  gtk_button_set_relief (GTK_BUTTON (self), filter != NULL ? GTK_RELIEF_NORMAL : GTK_RELIEF_NONE);
  ts_widget_set_class (self, GTK_STYLE_CLASS_SUGGESTED_ACTION, filter != NULL);
  g_simple_action_set_enabled (self->clear_action, filter != NULL);
  if (ts_filter_limits_threads (filter))
    count = g_strdup_printf (ngettext ("%s thread", "%s threads", filter->threads->size),
                             ts_format_count ((gint64) filter->threads->size).text);
  gtk_label_set_text (self->outcome,
                      count != NULL ? count : _ ("Tracks, panels and exports follow the filter."));
}

static void
finish (TsFilterButton *self, const TsFilter *filter)
{
  ts_session_set_filter (self->session, filter);
  show_filter (self);
  if (self->closes_when_done)
    gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self), FALSE);
}

static void
build_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Request *request = data;
  GError *error = NULL;
  TsFilter *filter = ts_filter_new (request->scope->snapshot, request->caps, request->threads,
                                    cancellable, &error);

  if (filter == NULL)
    g_task_return_error (task, error);
  else
    g_task_return_pointer (task, filter, (GDestroyNotify) ts_filter_unref);
}

/* Disposing cancels the task, so it needs no reference to the button. */
static void
on_built (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsFilter) filter = g_task_propagate_pointer (G_TASK (result), &error);
  TsFilterButton *self = data;

  if (filter != NULL)
    finish (self, filter);
  else if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    gtk_label_set_text (self->outcome, error->message);
}

static void
apply (TsFilterButton *self, gboolean closes)
{
  g_autofree char *caps = g_strstrip (g_strdup (gtk_entry_get_text (self->caps)));
  g_autofree char *threads = g_strstrip (g_strdup (gtk_entry_get_text (self->threads)));
  TsScope scope = ts_session_get_scope (self->session);
  Request request;

  stop (self);
  self->closes_when_done = closes;
  if (scope.snapshot == NULL || (caps[0] == '\0' && threads[0] == '\0'))
    {
      finish (self, NULL);
      return;
    }
  gtk_label_set_text (self->outcome, _ ("Looking…"));
  self->awaits_threads = threads[0] != '\0' && ts_threads_peek (scope.snapshot) == NULL;
  if (self->awaits_threads)
    return;
  request =
      (Request){ ts_scope_copy (&scope), g_steal_pointer (&caps), g_steal_pointer (&threads) };
  ts_job_start (&self->building, (TsJobClass){ build_thread, on_built, request_free }, NULL,
                g_memdup2 (&request, sizeof request), self);
}

static gboolean
on_typing_paused (gpointer data)
{
  TsFilterButton *self = data;

  self->typing_timer = 0;
  apply (self, FALSE);
  return G_SOURCE_REMOVE;
}

static void
on_typed (TsFilterButton *self)
{
  stop (self);
  self->typing_timer = g_timeout_add (TYPING_PAUSE_MS, on_typing_paused, self);
}

static void
on_entered (TsFilterButton *self)
{
  apply (self, TRUE);
}

static void
on_snapshot_changed (TsFilterButton *self)
{
  if (self->awaits_threads)
    apply (self, self->closes_when_done);
}

static void
clear (TsFilterButton *self)
{
  gtk_entry_set_text (self->caps, "");
  gtk_entry_set_text (self->threads, "");
  apply (self, TRUE);
}

static void
on_filter (TsFilterButton *self)
{
  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (self), TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->threads));
}

static void
on_filter_caps (TsFilterButton *self, GVariant *text)
{
  gtk_entry_set_text (self->caps, g_variant_get_string (text, NULL));
  apply (self, TRUE);
}

static void
on_filter_threads (TsFilterButton *self, GVariant *text)
{
  gtk_entry_set_text (self->threads, g_variant_get_string (text, NULL));
  apply (self, TRUE);
}

static void
dispose (GObject *object)
{
  TsFilterButton *self = TS_FILTER_BUTTON (object);

  if (self->session != NULL)
    g_signal_handlers_disconnect_by_data (self->session, self);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (ts_filter_button_parent_class)->dispose (object);
  stop (self);
}

static void
ts_filter_button_class_init (TsFilterButtonClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("filter-button.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsFilterButton, caps);
  gtk_widget_class_bind_template_child (widget_class, TsFilterButton, threads);
  gtk_widget_class_bind_template_child (widget_class, TsFilterButton, outcome);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_bind_template_callback (widget_class, on_entered);
}

static void
ts_filter_button_init (TsFilterButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* The window keeps the action. */
static GSimpleAction *
add_action (TsFilterButton *self, TsWindow *window, const char *name, const GVariantType *parameter,
            GCallback callback)
{
  GSimpleAction *action = g_simple_action_new (name, parameter);

  g_signal_connect_object (action, "activate", callback, self, G_CONNECT_SWAPPED);
  g_action_map_add_action (G_ACTION_MAP (window), G_ACTION (action));
  g_object_unref (action);
  return action;
}

GtkWidget *
ts_filter_button_new (TsWindow *window)
{
  TsFilterButton *self = g_object_new (TS_TYPE_FILTER_BUTTON, NULL);

  self->session = g_object_ref (ts_window_get_session (window));
  g_signal_connect_swapped (self->session, "opened", G_CALLBACK (clear), self);
  g_signal_connect_swapped (self->session, "snapshot-changed", G_CALLBACK (on_snapshot_changed),
                            self);
  add_action (self, window, "filter", NULL, G_CALLBACK (on_filter));
  add_action (self, window, "filter-caps", G_VARIANT_TYPE_STRING, G_CALLBACK (on_filter_caps));
  add_action (self, window, "filter-threads", G_VARIANT_TYPE_STRING,
              G_CALLBACK (on_filter_threads));
  self->clear_action = add_action (self, window, "clear-filter", NULL, G_CALLBACK (clear));
  show_filter (self);
  return GTK_WIDGET (self);
}
