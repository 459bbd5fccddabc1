#include "gui/window/bars.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "gui/tasks/job.h"
#include "gui/tasks/release.h"
#include "gui/tasks/timer.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"

#define TYPING_PAUSE_MS 300
#define LONGEST_TITLE 40

struct _TsFilterButton
{
  GtkMenuButton parent_instance;
  TsSession *session;
  TsWindow *window;
  GtkEntry *caps;
  GtkEntry *threads;
  GtkLabel *outcome;
  GCancellable *building;
  guint typing_timer;
  gboolean awaits_threads;
  gboolean closes_when_done;
};

G_DEFINE_FINAL_TYPE (TsFilterButton, ts_filter_button, GTK_TYPE_MENU_BUTTON)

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
  ts_action_enable (self->window, "clear-filter", filter != NULL);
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

/* @data has the text of the capabilities, and then that of the threads. */
static gpointer
build (const TsScope *scope, gpointer data, GCancellable *cancellable, GError **error)
{
  GStrv texts = data;

  return ts_filter_new (scope->snapshot, texts[0], texts[1], cancellable, error);
}

static void
on_built (gpointer self, gpointer result, const GError *error)
{
  g_autoptr (TsFilter) filter = result;

  if (filter != NULL)
    finish (self, filter);
  else
    gtk_label_set_text (TS_FILTER_BUTTON (self)->outcome, error->message);
}

static void
apply (TsFilterButton *self, gboolean closes)
{
  static const TsJobClass job = { build, on_built, (GDestroyNotify) g_strfreev, ts_release_filter };
  g_autofree char *caps = g_strstrip (g_strdup (gtk_entry_get_text (self->caps)));
  g_autofree char *threads = g_strstrip (g_strdup (gtk_entry_get_text (self->threads)));
  TsScope scope = ts_session_get_scope (self->session);

  stop (self);
  self->closes_when_done = closes;
  if (scope.snapshot == NULL || (caps[0] == '\0' && threads[0] == '\0'))
    {
      finish (self, NULL);
      return;
    }
  gtk_label_set_text (self->outcome, _ ("Looking…"));
  self->awaits_threads = threads[0] != '\0' && ts_threads_peek (scope.snapshot) == NULL;
  if (!self->awaits_threads)
    ts_job_start (&self->building, &job, self, &scope,
                  g_strdupv ((char *[]){ caps, threads, NULL }));
}

static void
on_typing_paused (TsFilterButton *self)
{
  apply (self, FALSE);
}

static void
on_typed (TsFilterButton *self)
{
  stop (self);
  ts_timer_start (&self->typing_timer, TYPING_PAUSE_MS, G_CALLBACK (on_typing_paused), self);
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

GtkWidget *
ts_filter_button_new (TsWindow *window)
{
  TsFilterButton *self = g_object_new (TS_TYPE_FILTER_BUTTON, NULL);

  self->window = window;
  self->session = ts_window_get_session (window);
  ts_session_listen (self->session, "opened", G_CALLBACK (clear), self);
  ts_session_listen (self->session, "snapshot-changed", G_CALLBACK (on_snapshot_changed), self);
  ts_action_add (window, "filter", NULL, G_CALLBACK (on_filter), self);
  ts_action_add (window, "filter-caps", "s", G_CALLBACK (on_filter_caps), self);
  ts_action_add (window, "filter-threads", "s", G_CALLBACK (on_filter_threads), self);
  ts_action_add (window, "clear-filter", NULL, G_CALLBACK (clear), self);
  show_filter (self);
  return GTK_WIDGET (self);
}
