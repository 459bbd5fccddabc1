#include "gui/window/second-run.h"

#include <glib/gi18n.h>

#include "compare/alignment.h"
#include "gui/tasks/job.h"
#include "gui/tasks/release.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/resources.h"
#include "gui/window/bars.h"
#include "gui/window/notices.h"
#include "render/timeline/navigation.h"

struct _TsSecondRun
{
  GtkBox parent_instance;

  GtkBox *bar;
  GtkComboBoxText *alignment;
  TsNotices *notices;

  TsTimeline *first; /* NULL once disposed of */
  TsTimeline *timeline;
  TsSession *session;
  GArray *alignments; /* for the items after "Start", or NULL */
  GCancellable *aligning;
  GCancellable *filtering;
};

G_DEFINE_FINAL_TYPE (TsSecondRun, ts_second_run, GTK_TYPE_BOX)

/* Cancels the previous job. A new one starts only if both runs are loaded. It has the scope of
 * this run, and that of the first as its input. */
static void
start_job (TsSecondRun *self, GCancellable **job, const TsJobClass *class)
{
  TsScope first = ts_session_get_scope (ts_timeline_get_session (self->first));
  TsScope second = ts_session_get_scope (self->session);

  ts_job_stop (job);
  if (ts_threads_peek (first.snapshot) != NULL && ts_threads_peek (second.snapshot) != NULL)
    ts_job_start (job, class, self, &second, ts_scope_copy (&first));
}

static void
align (TsSecondRun *self)
{
  const TsSnapshot *first = ts_session_get_snapshot (ts_timeline_get_session (self->first));
  const TsSnapshot *second = ts_session_get_snapshot (self->session);
  int item = gtk_combo_box_get_active (GTK_COMBO_BOX (self->alignment));
  TsTime offset = 0;

  if (item > 0)
    offset = g_array_index (self->alignments, TsAlignment, item - 1).offset;
  else if (first != NULL && second != NULL)
    offset = ts_snapshot_whole_view (second).start - ts_snapshot_whole_view (first).start;
  ts_timeline_link (self->first, self->timeline, offset);
}

static gpointer
find_alignments (const TsScope *scope, gpointer first, GCancellable *cancellable, GError **error)
{
  return ts_alignments_new (((TsScope *) first)->snapshot, scope->snapshot, cancellable);
}

/* The chosen marker stays chosen after a reload. */
static void
on_alignments_found (gpointer owner, gpointer result, const GError *error)
{
  TsSecondRun *self = owner;
  GArray *alignments = result;
  g_autofree char *chosen = NULL;

  if (alignments == NULL)
    return;
  chosen = g_strdup (gtk_combo_box_get_active_id (GTK_COMBO_BOX (self->alignment)));
  g_signal_handlers_block_by_func (self->alignment, align, self);
  gtk_combo_box_text_remove_all (self->alignment);
  g_clear_pointer (&self->alignments, g_array_unref);
  self->alignments = alignments;
  gtk_combo_box_text_append (self->alignment, NULL, _ ("Start"));
  for (guint i = 0; i < alignments->len; i++)
    {
      const char *marker = g_array_index (alignments, TsAlignment, i).marker;

      gtk_combo_box_text_append (self->alignment, marker, marker);
    }
  if (chosen == NULL || !gtk_combo_box_set_active_id (GTK_COMBO_BOX (self->alignment), chosen))
    gtk_combo_box_set_active (GTK_COMBO_BOX (self->alignment), 0);
  g_signal_handlers_unblock_by_func (self->alignment, align, self);
  align (self);
}

static gpointer
copy_filter (const TsScope *scope, gpointer first, GCancellable *cancellable, GError **error)
{
  const TsFilter *model = ((TsScope *) first)->filter;

  return model == NULL ? NULL
                       : ts_filter_new (scope->snapshot, model->caps_text, model->threads_text,
                                        cancellable, NULL);
}

static void
on_filter_copied (gpointer self, gpointer result, const GError *error)
{
  g_autoptr (TsFilter) filter = result;

  ts_session_set_filter (TS_SECOND_RUN (self)->session, filter);
}

static void
follow_filter (TsSecondRun *self)
{
  static const TsJobClass job = { copy_filter, on_filter_copied, ts_release_scope,
                                  ts_release_filter };

  start_job (self, &self->filtering, &job);
}

static void
on_snapshot_changed (TsSecondRun *self)
{
  static const TsJobClass job = { find_alignments, on_alignments_found, ts_release_scope,
                                  (GDestroyNotify) g_array_unref };

  align (self);
  start_job (self, &self->aligning, &job);
  follow_filter (self);
}

static void
on_reload (TsSession *session)
{
  if (ts_session_can_reload (session))
    ts_session_reload (session);
}

/* The buttons of these bars are about this run, and not the window's. */
static void
follow_notices (TsSecondRun *self)
{
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();

  ts_action_add (actions, "reload", NULL, G_CALLBACK (on_reload), self->session);
  ts_action_add (actions, "cancel", NULL, G_CALLBACK (ts_session_cancel), self->session);
  gtk_widget_insert_action_group (GTK_WIDGET (self->notices), "win", G_ACTION_GROUP (actions));
  ts_notices_follow (self->notices, self->session);
}

static void
dispose (GObject *object)
{
  TsSecondRun *self = TS_SECOND_RUN (object);

  if (self->first != NULL)
    {
      g_signal_handlers_disconnect_by_data (ts_timeline_get_session (self->first), self);
      g_signal_handlers_disconnect_by_data (self->session, self);
      g_signal_handlers_disconnect_by_data (self->alignment, self);
      ts_timeline_unlink (g_steal_pointer (&self->first));
      ts_session_stop (self->session);
    }
  ts_job_stop (&self->aligning);
  ts_job_stop (&self->filtering);
  G_OBJECT_CLASS (ts_second_run_parent_class)->dispose (object);
  g_clear_pointer (&self->alignments, g_array_unref);
  g_clear_object (&self->session);
}

static void
ts_second_run_class_init (TsSecondRunClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = dispose;
  g_type_ensure (TS_TYPE_NOTICES);
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("second-run.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsSecondRun, bar);
  gtk_widget_class_bind_template_child (widget_class, TsSecondRun, alignment);
  gtk_widget_class_bind_template_child (widget_class, TsSecondRun, notices);
}

static void
ts_second_run_init (TsSecondRun *self)
{
  g_autoptr (GList) cells = NULL;

  gtk_widget_init_template (GTK_WIDGET (self));
  atk_object_set_role (gtk_widget_get_accessible (GTK_WIDGET (self->bar)), ATK_ROLE_TOOL_BAR);
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self->bar)), _ ("Second run"));
  cells = gtk_cell_layout_get_cells (GTK_CELL_LAYOUT (self->alignment));
  g_object_set (cells->data, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 24, NULL);
  g_signal_connect_swapped (self->alignment, "changed", G_CALLBACK (align), self);
}

GtkWidget *
ts_second_run_new (TsTimeline *first, TsSession *session, GtkWidget *heading)
{
  TsSecondRun *self = g_object_new (TS_TYPE_SECOND_RUN, NULL);
  TsSession *first_session = ts_timeline_get_session (first);
  GtkWidget *view_switch;

  self->first = first;
  self->session = g_object_ref (session);
  self->timeline = TS_TIMELINE (ts_timeline_new (session));
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self->timeline)),
                       _ ("Second timeline"));
  gtk_container_add (GTK_CONTAINER (self), GTK_WIDGET (self->timeline));
  view_switch = ts_view_switch_new (self->timeline);
  gtk_widget_show (view_switch);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "timeline",
                                  ts_timeline_get_actions (self->timeline));
  gtk_container_add_with_properties (GTK_CONTAINER (self->bar), view_switch, "position", 0, NULL);
  gtk_container_add_with_properties (GTK_CONTAINER (self->bar), heading, "position", 0, NULL);
  follow_notices (self);
  g_signal_connect_swapped (session, "snapshot-changed", G_CALLBACK (on_snapshot_changed), self);
  g_signal_connect_swapped (first_session, "snapshot-changed", G_CALLBACK (on_snapshot_changed),
                            self);
  g_signal_connect_swapped (first_session, "filter-changed", G_CALLBACK (follow_filter), self);
  return GTK_WIDGET (self);
}
