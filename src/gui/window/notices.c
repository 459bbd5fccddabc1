#include "gui/window/notices.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "gui/widgets/paths.h"
#include "gui/widgets/resources.h"

/* Most logs load within this time, and a bar that appeared only briefly would make the window
 * jump. */
#define LOADING_BAR_DELAY (250 * G_TIME_SPAN_MILLISECOND)

struct _TsNotices
{
  GtkBox parent;

  GtkWidget *error_bar;
  GtkLabel *error_title;
  GtkLabel *error_cause;
  GtkWidget *changed_bar;
  GtkWidget *runs_bar;
  GtkLabel *runs_label;
  GtkWidget *next_run_button;
  GtkWidget *damage_bar;
  GtkLabel *damage_label;
  GtkWidget *cut_bar;
  GtkLabel *cut_label;
  GtkWidget *loading_bar;
  GtkLabel *loading_label;
  GtkWidget *progress_bar;

  gint64 loading_since;  /* 0 while nothing loads */
  gsize n_problems_told; /* so that a bar, once closed, stays closed */
  gboolean has_told_runs;
};

G_DEFINE_FINAL_TYPE (TsNotices, ts_notices, GTK_TYPE_BOX)

static void
show_error (TsNotices *self, const char *title, const char *cause)
{
  gtk_label_set_text (self->error_title, title);
  gtk_label_set_text (self->error_cause, cause);
  gtk_widget_show (self->error_bar);
}

static void
on_failed (TsNotices *self, const char *path, const char *cause)
{
  g_autofree char *name = ts_path_display_name (path);
  g_autofree char *title = g_strdup_printf (_ ("Could not open “%s”"), name);

  show_error (self, title, cause);
}

static void
on_opened (TsNotices *self)
{
  self->n_problems_told = 0;
  self->has_told_runs = FALSE;
  gtk_widget_hide (self->error_bar);
  gtk_widget_hide (self->runs_bar);
  gtk_widget_hide (self->changed_bar);
  gtk_widget_hide (self->damage_bar);
  gtk_widget_hide (self->cut_bar);
}

static const TsProblem *
get_problem (const TsSnapshot *snapshot, gsize position)
{
  return ts_array_at (&snapshot->problems, position);
}

static void
show_damage (TsNotices *self, const TsSnapshot *snapshot, gsize n_places)
{
  g_autoptr (GString) text = g_string_new (get_problem (snapshot, 0)->message);
  guint64 bytes_lost = 0;

  for (gsize i = 0; i < n_places; i++)
    bytes_lost += get_problem (snapshot, i)->bytes_lost;
  if (n_places > 1)
    g_string_append_printf (
        text,
        n_places > TS_MAX_PROBLEMS
            ? _ (". In all, at least %s bytes were lost in %s places or more; see the Process "
                 "panel.")
            : _ (". In all, %s bytes were lost in %s places; see the Process panel."),
        ts_format_count ((gint64) bytes_lost).text, ts_format_count ((gint64) n_places).text);
  gtk_label_set_text (self->damage_label, text->str);
  gtk_widget_show (self->damage_bar);
}

static void
show_runs (TsNotices *self, const TsSnapshot *snapshot, gboolean can_read_again)
{
  g_autofree char *text = g_strdup_printf (
      can_read_again ? _ ("The file holds %u runs, one after another. This is run %u.")
                     : _ ("The input holds %u runs, one after another. This is run %u; for "
                          "another, start ThreadScope with --run and its number."),
      snapshot->n_runs, snapshot->run_number);

  self->has_told_runs = TRUE;
  gtk_label_set_text (self->runs_label, text);
  gtk_widget_set_visible (self->next_run_button, can_read_again);
  gtk_widget_show (self->runs_bar);
}

static void
on_snapshot_changed (TsNotices *self, TsSession *session)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (session);
  gsize n_problems = snapshot->problems.length;

  if (snapshot->n_runs > 1 && !self->has_told_runs)
    show_runs (self, snapshot, ts_session_can_reload (session));
  if (snapshot->state == TS_TRACE_LOADING || n_problems == self->n_problems_told)
    return;
  self->n_problems_told = n_problems;

  /* The cut is the last of a truncated log's problems. */
  if (snapshot->state == TS_TRACE_TRUNCATED)
    {
      gtk_label_set_text (self->cut_label, get_problem (snapshot, --n_problems)->message);
      gtk_widget_show (self->cut_bar);
    }
  if (n_problems > 0)
    show_damage (self, snapshot, n_problems);
}

static void
show_progress (TsNotices *self, const char *path, double progress)
{
  g_autofree char *name = ts_path_display_name (path);
  g_autofree char *text = g_strdup_printf (_ ("Loading “%s”…"), name);

  /* Setting even the same text would lay the window out again. */
  if (!g_str_equal (text, gtk_label_get_text (self->loading_label)))
    gtk_label_set_text (self->loading_label, text);
  gtk_widget_set_visible (self->progress_bar, progress >= 0);
  gtk_progress_bar_set_fraction (GTK_PROGRESS_BAR (self->progress_bar), MAX (progress, 0));
  gtk_widget_show (self->loading_bar);
}

static void
on_loading_changed (TsNotices *self, TsSession *session)
{
  const char *path = ts_session_get_loading_path (session);

  if (path == NULL)
    {
      self->loading_since = 0;
      gtk_widget_hide (self->loading_bar);
    }
  else if (self->loading_since == 0)
    self->loading_since = g_get_monotonic_time ();
  else if (g_get_monotonic_time () - self->loading_since >= LOADING_BAR_DELAY)
    show_progress (self, path, ts_session_get_progress (session));
}

void
ts_notices_follow (TsNotices *self, TsSession *session)
{
  ts_session_listen (session, "opened", G_CALLBACK (on_opened), self);
  ts_session_listen (session, "error", G_CALLBACK (show_error), self);
  ts_session_listen (session, "failed", G_CALLBACK (on_failed), self);
  ts_session_listen (session, "snapshot-changed", G_CALLBACK (on_snapshot_changed), self);
  ts_session_listen (session, "loading-changed", G_CALLBACK (on_loading_changed), self);
  ts_session_listen (session, "file-changed", G_CALLBACK (gtk_widget_show), self->changed_bar);
  g_signal_connect_object (self->next_run_button, "clicked", G_CALLBACK (ts_session_open_next_run),
                           session, G_CONNECT_SWAPPED);
  on_loading_changed (self, session);
}

static void
ts_notices_class_init (TsNoticesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("notices.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsNotices, error_bar);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, error_title);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, error_cause);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, changed_bar);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, runs_bar);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, runs_label);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, next_run_button);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, damage_bar);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, damage_label);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, cut_bar);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, cut_label);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, loading_bar);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, loading_label);
  gtk_widget_class_bind_template_child (widget_class, TsNotices, progress_bar);
  gtk_widget_class_bind_template_callback (widget_class, gtk_widget_hide);
}

/* GTK has no getter for the close button, so it is found as a sibling of the action area. */
void
ts_notices_name_close_button (GtkWidget *bar, gpointer unused)
{
  GtkWidget *row = gtk_widget_get_parent (gtk_info_bar_get_action_area (GTK_INFO_BAR (bar)));
  g_autoptr (GList) children = gtk_container_get_children (GTK_CONTAINER (row));

  for (GList *child = children; child != NULL; child = child->next)
    if (GTK_IS_BUTTON (child->data))
      atk_object_set_name (gtk_widget_get_accessible (child->data), _ ("Close"));
}

static void
ts_notices_init (TsNotices *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_container_foreach (GTK_CONTAINER (self), ts_notices_name_close_button, NULL);
}
