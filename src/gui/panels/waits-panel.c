#include "gui/panels/waits-panel.h"

#include <glib/gi18n.h>

#include "analysis/threads/thread-waits.h"
#include "gui/tasks/release.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/table-view.h"
#include "tables/list.h"

/* A job's options, and its result. A history serves every selection, so it is handed on. */
typedef struct
{
  guint32 thread;
  TsThreadHistory *history;
  TsThreadWaits waits;
} Work;

struct _TsWaitsPanel
{
  TsPanel parent_instance;

  GtkLabel *heading;
  GtkButton *follow;
  TsTableView *view;
  TsThreadHistory *history;
  TsSnapshot *snapshot; /* that it was built from */
};

G_DEFINE_TYPE (TsWaitsPanel, ts_waits_panel, TS_TYPE_PANEL)

void
ts_panel_show_thread_row (TsPanel *panel, guint32 thread)
{
  GActionGroup *actions = gtk_widget_get_action_group (GTK_WIDGET (panel), "timeline");

  if (actions != NULL)
    g_action_group_activate_action (actions, "show-track",
                                    g_variant_new_printf ("thread-%u", thread));
}

static gpointer
copy_options (TsPanel *panel)
{
  TsWaitsPanel *self = TS_WAITS_PANEL (panel);
  TsSession *session = ts_panel_get_session (panel);
  Work *options = g_new0 (Work, 1);

  options->thread = ts_session_get_thread (session);
  if (self->history != NULL && self->history->id == options->thread
      && self->snapshot == ts_session_get_snapshot (session))
    options->history = ts_thread_history_ref (self->history);
  return options;
}

static void
work_free (gpointer data)
{
  Work *work = data;

  ts_release_in_background (work->history, (GDestroyNotify) ts_thread_history_unref);
  g_clear_pointer (&work->waits.table, ts_table_unref);
  g_free (work);
}

static gpointer
compute (const TsScope *scope, gconstpointer data, GCancellable *cancellable)
{
  const Work *options = data;
  Work *result = g_new0 (Work, 1);

  result->thread = options->thread;
  if (options->history != NULL)
    result->history = ts_thread_history_ref (options->history);
  else if (options->thread != 0)
    result->history =
        ts_thread_history_new (ts_threads_peek (scope->snapshot), options->thread, cancellable);
  if (result->history != NULL)
    result->waits = ts_thread_waits (result->history, scope, cancellable);
  else
    result->waits.table =
        ts_table_build (ts_tables_find ("waits", NULL), scope, NULL, cancellable, NULL);
  return result;
}

/* The whole of the focused wait, of which the list may show a part. */
static gboolean
get_wait (TsWaitsPanel *self, TsThreadInterval *interval)
{
  guint64 place = ts_list_view_get_focused_row (ts_table_view_get_list (self->view));
  TsTime start;

  if (self->history == NULL || place == TS_NO_ROW)
    return FALSE;
  start = ts_table_view_get_cell (self->view, place, "start_ns").integer;
  *interval =
      ts_thread_history_interval (self->history, ts_thread_history_find (self->history, start));
  return TRUE;
}

static void
update_follow (TsWaitsPanel *self)
{
  TsThreadInterval interval = { 0 };

  gtk_widget_set_sensitive (GTK_WIDGET (self->follow),
                            get_wait (self, &interval)
                                && ts_thread_interval_cause (&interval) != 0);
  gtk_button_set_label (self->follow, interval.owner != 0 ? _ ("Go to Owner") : _ ("Go to Waker"));
}

static void
on_wait_focused (TsWaitsPanel *self)
{
  TsThreadInterval interval;

  update_follow (self);
  if (get_wait (self, &interval))
    ts_session_set_cursor (ts_panel_get_session (TS_PANEL (self)), interval.range.start);
}

static void
reveal (TsWaitsPanel *self, TsRange wait)
{
  TsTime margin = ts_range_length (wait) / 4;

  ts_panel_show_thread_row (TS_PANEL (self), self->history->id);
  ts_session_reveal (
      ts_panel_get_session (TS_PANEL (self)),
      ts_range_clamp ((TsRange){ wait.start - margin, wait.end + margin }, self->snapshot->span));
}

static void
on_wait_activated (TsWaitsPanel *self)
{
  TsThreadInterval interval;

  if (!get_wait (self, &interval))
    return;
  reveal (self, interval.range);
  ts_session_show_item (ts_panel_get_session (TS_PANEL (self)),
                        &(TsItem){ TS_ITEM_WAIT, interval.range, self->history->id, interval.cap });
}

static void
on_follow (TsWaitsPanel *self)
{
  TsSession *session = ts_panel_get_session (TS_PANEL (self));
  TsThreadInterval interval;

  if (!get_wait (self, &interval) || ts_thread_interval_cause (&interval) == 0)
    return;
  reveal (self, interval.range);
  ts_panel_show_thread_row (TS_PANEL (self), ts_thread_interval_cause (&interval));
  ts_session_set_cursor (session, interval.owner != 0 ? interval.range.start : interval.range.end);
  ts_session_set_thread (session, ts_thread_interval_cause (&interval));
}

static void
clear (TsPanel *panel)
{
  TsWaitsPanel *self = TS_WAITS_PANEL (panel);

  ts_release_in_background (g_steal_pointer (&self->history),
                            (GDestroyNotify) ts_thread_history_unref);
  ts_release_snapshot (g_steal_pointer (&self->snapshot));
}

static char *
heading_text (const char *name, const TsThreadWaits *waits)
{
  g_autofree char *total = waits->gc > 0 ? g_strdup_printf (_ ("%s (%s of it stopped by GC)"),
                                                            ts_format_duration (waits->total).text,
                                                            ts_format_duration (waits->gc).text)
                                         : g_strdup (ts_format_duration (waits->total).text);

  if (waits->count == 0)
    return g_strdup_printf (_ ("%s did not wait"), name);
  if (waits->count > waits->table->n_rows)
    return g_strdup_printf (_ ("%s waited %s in %s waits; these are the longest %s"), name, total,
                            ts_format_count ((gint64) waits->count).text,
                            ts_format_count ((gint64) waits->table->n_rows).text);
  return g_strdup_printf (
      ngettext ("%s waited %s in %s wait", "%s waited %s in %s waits", waits->count), name, total,
      ts_format_count ((gint64) waits->count).text);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsWaitsPanel *self = TS_WAITS_PANEL (panel);
  const Work *result = data;
  g_autofree char *name =
      result->history != NULL
          ? ts_threads_full_name (ts_threads_peek (scope->snapshot), result->thread)
          : NULL;
  g_autofree char *heading =
      name != NULL ? heading_text (name, &result->waits)
                   : g_strdup (_ ("Who waited for whom. Select a thread to list its waits"));

  /* Rows that linger while the new ones are sorted would be looked up in the wrong history. */
  if (result->history != self->history)
    ts_table_view_set_table (self->view, NULL);
  clear (panel);
  if (result->history != NULL)
    {
      self->history = ts_thread_history_ref (result->history);
      self->snapshot = ts_snapshot_ref (scope->snapshot);
    }
  gtk_label_set_text (self->heading, heading);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->heading), heading);
  ts_table_view_set_table (self->view, result->waits.table);
  ts_table_view_select_row (self->view, result->history != NULL ? 0 : TS_NO_ROW);
  gtk_widget_set_visible (GTK_WIDGET (self->follow), result->history != NULL);
  update_follow (self);
}

static void
ts_waits_panel_class_init (TsWaitsPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  panel_class->needs_threads = TRUE;
  panel_class->copy_options = copy_options;
  panel_class->free_options = work_free;
  panel_class->compute = compute;
  panel_class->free_result = work_free;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_waits_panel_init (TsWaitsPanel *self)
{
  /* In a narrow panel, the last columns are folded away. */
  static const TsTableLook look = { .keys = { "total_ns", "*" } };
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("waits-panel.ui"));
  GtkWidget *box = GTK_WIDGET (gtk_builder_get_object (builder, "content"));
  TsListView *list;

  self->heading = GTK_LABEL (gtk_builder_get_object (builder, "heading"));
  self->follow = GTK_BUTTON (gtk_builder_get_object (builder, "follow"));
  self->view = TS_TABLE_VIEW (ts_table_view_new (_ ("Waits")));
  ts_table_view_set_look (self->view, &look);
  list = ts_table_view_get_list (self->view);
  gtk_box_pack_start (GTK_BOX (box), GTK_WIDGET (self->view), TRUE, TRUE, 0);
  g_signal_connect_swapped (self->follow, "clicked", G_CALLBACK (on_follow), self);
  g_signal_connect_swapped (list, "row-focused", G_CALLBACK (on_wait_focused), self);
  g_signal_connect_swapped (list, "row-activated", G_CALLBACK (on_wait_activated), self);
  ts_panel_set_content (TS_PANEL (self), box);
}
