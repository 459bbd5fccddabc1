/* The list of tracks says which view is on, since a stored layout may change it. The widgets and
 * the rows follow it. */
#include "gui/window/bars.h"

#include <glib/gi18n-lib.h>

#include "gui/tasks/job.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"
#include "render/tracks/thread-view.h"

struct _TsViewSwitch
{
  GtkBox parent_instance;
  GtkWidget *popover;
  GtkEntry *pattern;
  GtkLabel *hint;
  char *usual_hint;

  TsTimeline *timeline; /* NULL once disposed of */
  GSimpleAction *is_on;
  GSimpleAction *view;
  GSimpleAction *grouping;
  char *rule;            /* the latest, to come back to */
  GCancellable *sorting; /* NULL unless the rows for it are there, or on their way */
};

G_DEFINE_FINAL_TYPE (TsViewSwitch, ts_view_switch, GTK_TYPE_BOX)

static void
update_tracks (TsViewSwitch *self)
{
  TsScope scope = ts_session_get_scope (ts_timeline_get_session (self->timeline));

  ts_track_list_update (ts_timeline_get_tracks (self->timeline), &scope);
  ts_timeline_tracks_changed (self->timeline);
}

static gpointer
sort_threads (const TsScope *scope, gpointer rule, GCancellable *cancellable, GError **error)
{
  return ts_thread_groups_new (scope, rule, cancellable);
}

static void
on_sorted (gpointer owner, gpointer result, const GError *error)
{
  g_autoptr (TsThreadGroups) groups = result;
  TsViewSwitch *self = owner;

  if (groups == NULL)
    return;
  ts_thread_view_fill (ts_timeline_get_tracks (self->timeline), groups);
  update_tracks (self);
}

static void
follow_tracks (TsViewSwitch *self)
{
  static const TsJobClass job = { sort_threads, on_sorted, g_free,
                                  (GDestroyNotify) ts_thread_groups_free };
  TsScope scope = ts_session_get_scope (ts_timeline_get_session (self->timeline));
  const char *rule = ts_timeline_get_tracks (self->timeline)->grouping;

  if (g_strcmp0 (rule, self->rule) != 0)
    ts_job_stop (&self->sorting);
  if (rule != NULL && self->sorting == NULL)
    {
      g_free (self->rule);
      self->rule = g_strdup (rule);
      if (ts_threads_peek (scope.snapshot) != NULL)
        ts_job_start (&self->sorting, &job, self, &scope, g_strdup (rule));
    }
  g_simple_action_set_state (self->is_on, g_variant_new_boolean (rule != NULL));
  g_simple_action_set_state (self->view, g_variant_new_string (rule != NULL ? "threads" : "caps"));
  g_simple_action_set_state (self->grouping, g_variant_new_printf ("%.1s", self->rule));
}

static void
on_threads_changed (TsViewSwitch *self)
{
  ts_job_stop (&self->sorting);
  follow_tracks (self);
}

static void
set_rule (TsViewSwitch *self, const char *rule)
{
  if (ts_session_get_snapshot (ts_timeline_get_session (self->timeline)) == NULL)
    return;
  ts_thread_view_set_rule (ts_timeline_get_tracks (self->timeline), rule);
  update_tracks (self);
}

static void
on_toggle (TsViewSwitch *self, GVariant *state)
{
  set_rule (self, g_variant_get_boolean (state) ? self->rule : NULL);
}

static void
on_view (TsViewSwitch *self, GVariant *state)
{
  set_rule (self, g_str_equal (g_variant_get_string (state, NULL), "threads") ? self->rule : NULL);
}

static void
set_complaint (TsViewSwitch *self, const char *complaint)
{
  gtk_label_set_text (self->hint, complaint != NULL ? complaint : self->usual_hint);
  ts_widget_set_class (self->pattern, GTK_STYLE_CLASS_ERROR, complaint != NULL);
}

static void
on_pattern_changed (TsViewSwitch *self)
{
  set_complaint (self, NULL);
}

/* Returns the entry's pattern after @prefix. If it is invalid, returns NULL and shows why in the
 * hint. */
static char *
take_pattern (TsViewSwitch *self, const char *prefix)
{
  g_autofree char *pattern = g_strstrip (g_strdup (gtk_entry_get_text (self->pattern)));
  g_autoptr (GError) error = NULL;
  g_autoptr (GRegex) regex = ts_thread_pattern_compile (pattern, &error);

  if (regex == NULL || pattern[0] == '\0')
    {
      set_complaint (self, error != NULL ? error->message : NULL);
      gtk_entry_grab_focus_without_selecting (self->pattern);
      return NULL;
    }
  gtk_widget_hide (self->popover);
  gtk_widget_grab_focus (GTK_WIDGET (self->timeline));
  return g_strconcat (prefix, pattern, NULL);
}

static void
on_group_by_pattern (TsViewSwitch *self)
{
  g_autofree char *rule = take_pattern (self, (char[]){ TS_GROUP_BY_MATCH, '\0' });

  if (rule != NULL)
    set_rule (self, rule);
}

static void
on_add_row (TsViewSwitch *self)
{
  g_autofree char *id = take_pattern (self, "group-");

  if (id != NULL)
    ts_timeline_act_on_track (self->timeline, "show-track", id);
}

static void
on_grouping (TsViewSwitch *self, GVariant *state)
{
  const char *rule = g_variant_get_string (state, NULL);

  if (rule[0] == TS_GROUP_BY_MATCH)
    on_group_by_pattern (self);
  else
    set_rule (self, rule);
}

static void
on_popover_shown (TsViewSwitch *self)
{
  if (self->rule[0] == TS_GROUP_BY_MATCH)
    gtk_entry_set_text (self->pattern, self->rule + 1);
}

static void
dispose (GObject *object)
{
  TsViewSwitch *self = TS_VIEW_SWITCH (object);

  ts_job_stop (&self->sorting);
  if (self->timeline != NULL)
    {
      g_signal_handlers_disconnect_by_data (ts_timeline_get_session (self->timeline), self);
      g_signal_handlers_disconnect_by_data (self->timeline, self);
    }
  g_clear_object (&self->timeline);
  G_OBJECT_CLASS (ts_view_switch_parent_class)->dispose (object);
  g_clear_pointer (&self->rule, g_free);
  g_clear_pointer (&self->usual_hint, g_free);
}

static void
ts_view_switch_class_init (TsViewSwitchClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("view-switch.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsViewSwitch, popover);
  gtk_widget_class_bind_template_child (widget_class, TsViewSwitch, pattern);
  gtk_widget_class_bind_template_child (widget_class, TsViewSwitch, hint);
  gtk_widget_class_bind_template_callback (widget_class, on_group_by_pattern);
  gtk_widget_class_bind_template_callback (widget_class, on_pattern_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_popover_shown);
  gtk_widget_class_bind_template_callback (widget_class, on_add_row);
}

static void
ts_view_switch_init (TsViewSwitch *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->usual_hint = g_strdup (gtk_label_get_text (self->hint));
  self->rule = g_strdup_printf ("%c", TS_GROUP_IF_MANY);
}

/* The timeline's action group owns the action. */
static GSimpleAction *
add_action (TsViewSwitch *self, const char *name, const GVariantType *type, GVariant *state,
            GCallback change)
{
  GActionMap *actions = G_ACTION_MAP (ts_timeline_get_actions (self->timeline));
  g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (name, type, state);

  g_signal_connect_object (action, "change-state", change, self, G_CONNECT_SWAPPED);
  g_action_map_add_action (actions, G_ACTION (action));
  return G_SIMPLE_ACTION (g_action_map_lookup_action (actions, name));
}

GtkWidget *
ts_view_switch_new (TsTimeline *timeline)
{
  TsViewSwitch *self = g_object_new (TS_TYPE_VIEW_SWITCH, NULL);
  TsSession *session = ts_timeline_get_session (timeline);

  self->timeline = g_object_ref (timeline);
  self->is_on =
      add_action (self, "thread-view", NULL, g_variant_new_boolean (FALSE), G_CALLBACK (on_toggle));
  self->view = add_action (self, "view", G_VARIANT_TYPE_STRING, g_variant_new_string ("caps"),
                           G_CALLBACK (on_view));
  self->grouping = add_action (self, "grouping", G_VARIANT_TYPE_STRING,
                               g_variant_new_string (self->rule), G_CALLBACK (on_grouping));
  g_signal_connect_swapped (timeline, "tracks-changed", G_CALLBACK (follow_tracks), self);
  g_signal_connect_swapped (session, "snapshot-changed", G_CALLBACK (on_threads_changed), self);
  g_signal_connect_swapped (session, "filter-changed", G_CALLBACK (on_threads_changed), self);
  return GTK_WIDGET (self);
}
