#include "gui/panels/details-pane.h"

#include <glib/gi18n.h>

#include "details/details.h"
#include "gui/panels/events-panel.h"
#include "gui/panels/panels.h"
#include "gui/tasks/job.h"
#include "gui/tasks/release.h"
#include "gui/widgets/actions.h"
#include "gui/widgets/chart-view.h"
#include "gui/widgets/panel.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"

#define MANY_EVENTS 2000000 /* with more, the quick figures are shown before the rest are known */
#define CHART_WIDTH 360
#define ROW_KEY "ts-details-row"
#define WIDEST_VALUE 44 /* characters */

struct _TsDetailsPane
{
  GtkBox parent_instance;

  GtkLabel *title;
  GtkWidget *spinner;
  GtkLabel *peers_title;
  GtkWidget *close;
  GtkContainer *columns;

  GtkNotebook *panels;
  GActionMap *actions; /* NULL once disposed of */
  TsSession *first;
  TsSession *other;     /* or NULL */
  TsSession *session;   /* the one of those two whose item is shown */
  GtkWidget *covered;   /* the page that was in front, or NULL */
  gboolean is_outdated; /* what is on show belongs to the item before */
  gboolean lacks_item;  /* the last job had a live log that had not reached the item */
  char *earlier_filter; /* of threads, while Its Events has set another; or NULL */
  gboolean led_to_events;

  GCancellable *job;
  gboolean awaits_threads;
  TsDetails *details;    /* those on show, or NULL */
  gboolean is_reusable;  /* their history is of the session's snapshot */
  gboolean is_job_stale; /* the snapshot has changed since the job began */
};

G_DEFINE_FINAL_TYPE (TsDetailsPane, ts_details_pane, GTK_TYPE_BOX)

static const char *const peer_actions[TS_N_PEERS] = {
  [TS_PEER_PREVIOUS] = "previous-item",
  [TS_PEER_NEXT] = "next-item",
  [TS_PEER_LONGEST] = "longest-item",
};

static gboolean
has_item (TsSession *session)
{
  return ts_session_get_item (session)->kind != TS_ITEM_NONE;
}

static void
update_actions (TsDetailsPane *self)
{
  const TsDetails *details = self->details;
  GtkWidget *focus = gtk_window_get_focus (GTK_WINDOW (self->actions));
  gboolean has_focus = focus != NULL && gtk_widget_is_ancestor (focus, GTK_WIDGET (self));

  for (TsPeer peer = 0; peer < TS_N_PEERS; peer++)
    ts_action_enable (self->actions, peer_actions[peer],
                      details != NULL && details->peers[peer].kind != TS_ITEM_NONE);
  ts_action_enable (self->actions, "details-back", ts_session_can_step_items (self->session, -1));
  ts_action_enable (self->actions, "details-forward", ts_session_can_step_items (self->session, 1));
  ts_action_enable (self->actions, "item-events", details != NULL && self->session == self->first);
  ts_action_enable (self->actions, "copy-details", details != NULL);
  ts_action_enable (self->actions, "close-details", has_item (self->session));
  if (has_focus && !gtk_widget_has_focus (focus) && has_item (self->session))
    gtk_widget_grab_focus (self->close);
}

static void
on_link (TsDetailsPane *self, GObject *button)
{
  const TsDetailsRow *row = g_object_get_data (button, ROW_KEY);

  if (row->link == TS_LINK_ITEM)
    ts_session_show_item (self->session, &row->target);
  else if (row->link == TS_LINK_TIME)
    ts_session_move_cursor (self->session, row->target.range.start);
  else if (row->link == TS_LINK_SOURCE)
    ts_session_show_source (self->first, row->value);
  else
    g_signal_emit_by_name (self, "show-findings");
}

static GtkWidget *
value_new (TsDetailsPane *self, const TsDetailsRow *row)
{
  GtkWidget *value = g_object_new (GTK_TYPE_LABEL, "label", row->value, "xalign", 0.0, "ellipsize",
                                   PANGO_ELLIPSIZE_END, "max-width-chars", WIDEST_VALUE, NULL);
  g_autofree char *name = g_strdup_printf ("%s: %s", row->label, row->value);

  /* Figures and times are short, and must never be cut. */
  if (row->column != TS_DETAILS_CAUSES)
    gtk_label_set_ellipsize (GTK_LABEL (value), PANGO_ELLIPSIZE_NONE);
  else if (g_utf8_strlen (row->value, -1) > WIDEST_VALUE / 2)
    gtk_widget_set_tooltip_text (value, row->value);
  /* The sidebar has the findings of the first run only. */
  if (row->link != TS_LINK_NONE && (row->link != TS_LINK_FINDING || self->session == self->first))
    {
      value = g_object_new (GTK_TYPE_BUTTON, "child", value, "relief", GTK_RELIEF_NONE, "halign",
                            GTK_ALIGN_START, "focus-on-click", FALSE, NULL);
      ts_widget_set_class (value, "ts-details-link", TRUE);
      gtk_widget_set_state_flags (value, GTK_STATE_FLAG_LINK, FALSE);
      g_object_set_data (G_OBJECT (value), ROW_KEY, (gpointer) row);
      g_signal_connect_swapped (value, "clicked", G_CALLBACK (on_link), self);
    }
  atk_object_set_name (gtk_widget_get_accessible (value), name);
  return value;
}

static void
add_column (TsDetailsPane *self, TsDetailsColumn column)
{
  GtkGrid *grid = NULL;
  const char *last_label = NULL;
  int line = 0;

  for (guint i = 0; i < self->details->rows->len; i++)
    {
      const TsDetailsRow *row = ts_details_row (self->details, i);
      GtkWidget *label;

      /* A chart needs the room of one column. */
      if ((self->details->chart != NULL ? MIN (row->column, TS_DETAILS_CAUSES) : row->column)
          != column)
        continue;
      if (grid == NULL)
        {
          grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "row-spacing", 3, "valign",
                               GTK_ALIGN_START, NULL);
          gtk_container_add (self->columns, GTK_WIDGET (grid));
        }
      label = g_object_new (GTK_TYPE_LABEL, "label",
                            g_strcmp0 (row->label, last_label) != 0 ? row->label : "", "xalign",
                            0.0, NULL);
      last_label = row->label;
      ts_widget_set_class (label, "dim-label", TRUE);
      gtk_grid_attach (grid, label, 0, line, 1, 1);
      gtk_grid_attach (grid, value_new (self, row), 1, line++, 1, 1);
    }
}

static void
add_chart (TsDetailsPane *self)
{
  TsChartView *view = g_object_new (TS_TYPE_CHART_VIEW, "hexpand", TRUE, "width-request",
                                    CHART_WIDTH, "valign", GTK_ALIGN_START, NULL);

  ts_widget_set_session (view, self->session);
  gtk_container_add (self->columns, GTK_WIDGET (view));
  ts_chart_view_take (view, ts_chart_ref (self->details->chart));
}

/* Takes @details, which may be NULL. */
static void
set_details (TsDetailsPane *self, TsDetails *details)
{
  const char *peers_title = details != NULL ? details->peers_title : NULL;

  if (gtk_container_get_focus_child (self->columns) != NULL)
    gtk_widget_grab_focus (self->close);
  ts_container_clear (self->columns);
  ts_release_in_background (self->details, (GDestroyNotify) ts_details_free);
  self->details = details;
  gtk_label_set_text (self->title, details != NULL ? details->title : _ ("Reading the log…"));
  gtk_label_set_text (self->peers_title, peers_title != NULL ? peers_title : "");
  if (details != NULL && details->chart != NULL)
    add_chart (self);
  for (TsDetailsColumn column = 0; details != NULL && column < TS_N_DETAILS_COLUMNS; column++)
    add_column (self, column);
  gtk_widget_show_all (GTK_WIDGET (self->columns));
  update_actions (self);
}

static gpointer
work (const TsScope *scope, gpointer request, GCancellable *cancellable, GError **error)
{
  return ts_details_new (scope, request, cancellable);
}

static void
free_request (gpointer data)
{
  g_clear_pointer (&((TsDetailsRequest *) data)->history, ts_thread_history_unref);
  g_free (data);
}

static void on_done (gpointer owner, gpointer result, const GError *error);

static void
start_job (TsDetailsPane *self, gboolean is_quick)
{
  static const TsJobClass job = { work, on_done, free_request, (GDestroyNotify) ts_details_free };
  TsScope scope = ts_session_get_scope (self->session);
  TsDetailsRequest request = { *ts_session_get_item (self->session), is_quick };

  if (self->details != NULL && self->is_reusable && self->details->history != NULL)
    request.history = ts_thread_history_ref (self->details->history);
  self->is_job_stale = FALSE;
  self->lacks_item = scope.snapshot->state == TS_TRACE_LOADING
                     && request.item.range.end > scope.snapshot->known_until;
  ts_job_start (&self->job, &job, self, &scope, g_memdup2 (&request, sizeof request));
}

static void
on_done (gpointer owner, gpointer result, const GError *error)
{
  TsDetailsPane *self = owner;

  self->is_outdated = FALSE;
  set_details (self, result);
  self->is_reusable = !self->is_job_stale;
  if (self->details != NULL && self->details->is_partial)
    start_job (self, FALSE);
  else
    g_object_set (self->spinner, "active", FALSE, NULL);
}

/* A small log answers at once, so what is on show stays until then and nothing flickers. */
static void
request_details (TsDetailsPane *self)
{
  gboolean is_large = ts_session_get_snapshot (self->session)->n_events > MANY_EVENTS;

  ts_job_stop (&self->job);
  self->awaits_threads = ts_session_get_threads (self->session) == NULL;
  g_object_set (self->spinner, "active", is_large || self->awaits_threads, NULL);
  if (self->awaits_threads)
    set_details (self, NULL);
  else
    start_job (self, is_large);
}

static GtkWidget *
front_page (TsDetailsPane *self)
{
  return gtk_notebook_get_nth_page (self->panels, gtk_notebook_get_current_page (self->panels));
}

static void
turn_to (TsDetailsPane *self, GtkWidget *page)
{
  gtk_notebook_set_current_page (self->panels, gtk_notebook_page_num (self->panels, page));
}

static void
filter_threads (TsDetailsPane *self, const char *text)
{
  g_action_group_activate_action (G_ACTION_GROUP (self->actions), "filter-threads",
                                  g_variant_new_string (text));
}

static void
restore_filter (TsDetailsPane *self)
{
  g_autofree char *text = g_steal_pointer (&self->earlier_filter);

  if (text != NULL)
    filter_threads (self, text);
}

static void
close_pane (TsDetailsPane *self)
{
  gboolean is_in_front = front_page (self) == GTK_WIDGET (self)
                         || (self->led_to_events && TS_IS_EVENTS_PANEL (front_page (self)));

  ts_job_stop (&self->job);
  self->awaits_threads = self->led_to_events = FALSE;
  g_object_set (self->spinner, "active", FALSE, NULL);
  if (is_in_front)
    turn_to (self, self->covered != NULL && gtk_widget_get_visible (self->covered)
                       ? self->covered
                       : gtk_notebook_get_nth_page (self->panels, 0));
  gtk_widget_hide (GTK_WIDGET (self));
  restore_filter (self);
  set_details (self, NULL);
}

/* The list of events follows the cursor, so for a user who has chosen it, it answers the click. */
static void
come_to_front (TsDetailsPane *self)
{
  GtkWidget *front = front_page (self);
  gboolean led_there = TS_IS_EVENTS_PANEL (front) && self->led_to_events;

  gtk_widget_show (GTK_WIDGET (self));
  if (front == GTK_WIDGET (self)
      || (TS_IS_EVENTS_PANEL (front) && !led_there && self->session == self->first))
    return;
  if (!led_there)
    self->covered = front;
  self->led_to_events = FALSE;
  turn_to (self, GTK_WIDGET (self));
}

static void
on_item_changed (TsDetailsPane *self, TsSession *session)
{
  TsSession *before = self->session;

  if (!has_item (session))
    {
      if (session == before)
        close_pane (self);
      return;
    }
  self->session = session;
  if (session != before)
    {
      ts_session_set_item (before, NULL);
      set_details (self, NULL);
    }
  self->is_outdated = TRUE;
  come_to_front (self);
  request_details (self);
  update_actions (self);
}

static void
on_snapshot_changed (TsDetailsPane *self, TsSession *session)
{
  if (session != self->session)
    return;
  self->is_reusable = FALSE;
  self->is_job_stale = TRUE;
  if (self->awaits_threads || (self->lacks_item && has_item (session)))
    request_details (self);
}

/* Another log has no use for the filter of the last. */
static void
on_opened (TsDetailsPane *self, TsSession *session)
{
  if (session == self->first)
    g_clear_pointer (&self->earlier_filter, g_free);
  on_item_changed (self, session);
}

static void
follow (TsDetailsPane *self, TsSession *session)
{
  ts_session_listen (session, "opened", G_CALLBACK (on_opened), self);
  ts_session_listen (session, "item-changed", G_CALLBACK (on_item_changed), self);
  ts_session_listen (session, "snapshot-changed", G_CALLBACK (on_snapshot_changed), self);
}

static void
on_peer (TsDetailsPane *self, GVariant *parameter, GAction *action)
{
  for (TsPeer peer = 0; peer < TS_N_PEERS && !self->is_outdated; peer++)
    if (g_str_equal (g_action_get_name (action), peer_actions[peer]))
      ts_session_show_item (self->session, &self->details->peers[peer]);
}

static void
on_back (TsDetailsPane *self)
{
  ts_session_step_items (self->session, -1);
}

static void
on_forward (TsDetailsPane *self)
{
  ts_session_step_items (self->session, 1);
}

/* The selection includes the event that ends the item. A thread's events are found by a filter. */
static void
on_events (TsDetailsPane *self)
{
  const TsFilter *filter = ts_session_get_filter (self->session);
  TsItem item = self->details->item;
  g_autofree char *id = g_strdup_printf ("%u", item.thread);

  if (self->is_outdated)
    return;
  if (item.kind == TS_ITEM_THREAD)
    {
      if (self->earlier_filter == NULL)
        self->earlier_filter = g_strdup (filter != NULL ? filter->threads_text : "");
      filter_threads (self, id);
    }
  else
    {
      restore_filter (self);
      ts_session_set_cursor (self->session, item.range.start);
    }
  ts_session_select_for_item (self->session, ts_range_length (item.range) > 0
                                                 ? (TsRange){ item.range.start, item.range.end + 1 }
                                                 : (TsRange){ 0 });
  self->led_to_events = TRUE;
  ts_events_panel_narrow (TS_EVENTS_PANEL (ts_panels_show (GTK_WIDGET (self->panels), "events")));
}

static void
on_copy (TsDetailsPane *self)
{
  g_autofree char *text = ts_details_to_text (self->details);

  gtk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self), GDK_SELECTION_CLIPBOARD),
                          text, -1);
}

static void
on_close (TsDetailsPane *self)
{
  ts_session_dismiss_item (self->session);
}

static void
dispose (GObject *object)
{
  TsDetailsPane *self = TS_DETAILS_PANE (object);

  ts_job_stop (&self->job);
  self->actions = NULL;
  if (self->first != NULL)
    g_signal_handlers_disconnect_by_data (self->first, self);
  if (self->other != NULL)
    g_signal_handlers_disconnect_by_data (self->other, self);
  g_clear_object (&self->first);
  g_clear_object (&self->other);
  g_clear_pointer (&self->earlier_filter, g_free);
  G_OBJECT_CLASS (ts_details_pane_parent_class)->dispose (object);
  g_clear_pointer (&self->details, ts_details_free);
}

static void
ts_details_pane_class_init (TsDetailsPaneClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = dispose;
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("details-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsDetailsPane, title);
  gtk_widget_class_bind_template_child (widget_class, TsDetailsPane, spinner);
  gtk_widget_class_bind_template_child (widget_class, TsDetailsPane, peers_title);
  gtk_widget_class_bind_template_child (widget_class, TsDetailsPane, close);
  gtk_widget_class_bind_template_child (widget_class, TsDetailsPane, columns);
  g_signal_new ("show-findings", TS_TYPE_DETAILS_PANE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
}

static void
ts_details_pane_init (TsDetailsPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

TsDetailsPane *
ts_details_pane_attach (GtkNotebook *panels, TsSession *session, GActionMap *actions)
{
  TsDetailsPane *self = g_object_new (TS_TYPE_DETAILS_PANE, NULL);

  self->panels = panels;
  self->actions = actions;
  self->session = self->first = g_object_ref (session);
  for (TsPeer peer = 0; peer < TS_N_PEERS; peer++)
    ts_action_add (actions, peer_actions[peer], NULL, G_CALLBACK (on_peer), self);
  ts_action_add (actions, "details-back", NULL, G_CALLBACK (on_back), self);
  ts_action_add (actions, "details-forward", NULL, G_CALLBACK (on_forward), self);
  ts_action_add (actions, "item-events", NULL, G_CALLBACK (on_events), self);
  ts_action_add (actions, "copy-details", NULL, G_CALLBACK (on_copy), self);
  ts_action_add (actions, "close-details", NULL, G_CALLBACK (on_close), self);
  gtk_notebook_append_page (panels, GTK_WIDGET (self), gtk_label_new (_ ("Details")));
  follow (self, session);
  set_details (self, NULL);
  return self;
}

void
ts_details_pane_set_other (TsDetailsPane *self, TsSession *other)
{
  if (self->actions == NULL)
    return;
  if (self->other != NULL)
    {
      ts_session_set_item (self->other, NULL);
      g_signal_handlers_disconnect_by_data (self->other, self);
    }
  self->session = self->first;
  g_set_object (&self->other, other);
  if (other != NULL)
    follow (self, other);
}
