#include "gui/panels/events-panel.h"

#include <glib/gi18n-lib.h>

#include "gui/export/exports.h"
#include "gui/session/search.h"
#include "gui/source/source.h"
#include "gui/tasks/release.h"
#include "gui/widgets/list-view.h"
#include "gui/widgets/resources.h"

#define MAX_TIES 256 /* how far past its time's first row a match is looked for */

struct _TsEventsPanel
{
  TsPanel parent_instance;

  TsListView *view;
  GtkLabel *count;
  GtkToggleButton *only_selection;
  GtkToggleButton *only_matches;
  GtkWidget *export;

  TsMatches *matches;  /* those that were last asked to be listed, or NULL */
  TsEventList *whole;  /* of the whole run, so that a new selection needs no worker */
  TsEventList *listed; /* its part on show */
  gboolean is_loading;
};

G_DEFINE_FINAL_TYPE (TsEventsPanel, ts_events_panel, TS_TYPE_PANEL)

static TsSession *
session_of (TsEventsPanel *self)
{
  return ts_panel_get_session (TS_PANEL (self));
}

/* The list may hold the last reference to a log, so it is freed on another thread. */
static void
release_list (gpointer list)
{
  ts_release_in_background (list, (GDestroyNotify) ts_event_list_unref);
}

static void
fetch_rows (gpointer list, guint64 first, guint n_rows, GPtrArray *cells)
{
  g_autoptr (TsTable) table = ts_event_list_table (list, first, n_rows, TRUE);

  for (gsize row = 0; row < table->n_rows; row++)
    {
      guint name = ts_table_get (table, row, TS_EVENT_COLUMN_LABEL).text.length > 0
                       ? TS_EVENT_COLUMN_LABEL
                       : TS_EVENT_COLUMN_THREAD;
      const guint shown[] = { TS_EVENT_COLUMN_TIME, TS_EVENT_COLUMN_CAP, name, TS_EVENT_COLUMN_TYPE,
                              TS_EVENT_COLUMN_TEXT };

      for (gsize i = 0; i < G_N_ELEMENTS (shown); i++)
        g_ptr_array_add (cells, ts_cell_format (ts_table_get (table, row, shown[i]),
                                                table->columns[shown[i]].spec.unit));
    }
}

/* Its time is TS_TIME_NONE if there is no such row. */
static TsEvent
event_at (TsEventsPanel *self, guint64 row)
{
  g_autoptr (GArray) events = ts_event_list_read (self->listed, row, 1);

  return events->len > 0 ? g_array_index (events, TsEvent, 0) : (TsEvent){ .time = TS_TIME_NONE };
}

/* Selects the row at the cursor. If several rows have that time and one has the focus, it keeps
 * it. */
static guint64
select_cursor_row (TsEventsPanel *self)
{
  TsTime cursor = ts_session_get_cursor (session_of (self));
  guint64 n_rows = ts_event_list_count (self->listed);
  guint64 row = ts_list_view_get_focused_row (self->view);

  if (cursor != TS_TIME_NONE && event_at (self, row).time == cursor)
    return row;
  row = cursor != TS_TIME_NONE && n_rows > 0 ? ts_event_list_find_time (self->listed, cursor)
                                             : TS_NO_ROW;
  if (row == n_rows)
    row--;
  ts_list_view_select (self->view, row);
  return row;
}

static gboolean
is_on_show (TsEventsPanel *self)
{
  return self->listed != NULL && gtk_widget_get_mapped (GTK_WIDGET (self));
}

static void
follow_cursor (TsEventsPanel *self)
{
  guint64 row = is_on_show (self) ? select_cursor_row (self) : TS_NO_ROW;

  if (row != TS_NO_ROW)
    ts_list_view_scroll_to (self->view, row);
}

/* The cursor alone cannot tell a match from other events of its time. */
static void
on_search_stepped (TsEventsPanel *self, TsSearch *search)
{
  g_autoptr (GArray) events = NULL;
  TsEvent match;
  guint64 first;

  if (!is_on_show (self) || ts_search_get_current (search) < 0)
    return;
  match = ts_matches_get (ts_search_get_matches (search), ts_search_get_current (search)).event;
  first = ts_event_list_find_time (self->listed, match.time);
  events = ts_event_list_read (self->listed, first, MAX_TIES);
  for (guint i = 0; i < events->len; i++)
    {
      const TsEvent *event = &g_array_index (events, TsEvent, i);

      if (event->time == match.time && event->cap == match.cap && event->kind == match.kind
          && event->thread == match.thread && event->payload == match.payload)
        {
          ts_list_view_select (self->view, first + i);
          ts_list_view_scroll_to (self->view, first + i);
          return;
        }
    }
}

static void
on_row_focused (TsEventsPanel *self, guint64 row)
{
  TsEvent event = event_at (self, row);

  if (event.time == TS_TIME_NONE)
    return;
  ts_session_move_cursor (session_of (self), event.time);
  ts_session_set_thread (session_of (self), event.thread);
}

static void
on_row_activated (TsEventsPanel *self, guint64 row)
{
  TsTime time = event_at (self, row).time;

  ts_session_reveal (session_of (self), (TsRange){ time, time });
}

static void
show_count (TsEventsPanel *self, gboolean is_narrowed)
{
  guint64 n_rows = ts_event_list_count (self->listed);
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text,
                   self->matches != NULL
                       ? g_dngettext (GETTEXT_PACKAGE, "%s match", "%s matches", n_rows)
                       : g_dngettext (GETTEXT_PACKAGE, "%s event", "%s events", n_rows),
                   ts_format_count ((gint64) n_rows).text);
  if (is_narrowed)
    g_string_append_printf (text, " · %s", _ ("in the selection"));
  if (ts_session_get_filter (session_of (self)) != NULL)
    g_string_append_printf (text, " · %s", _ ("filtered"));
  if (self->is_loading)
    g_string_append_printf (text, " · %s", _ ("so far"));
  gtk_label_set_text (self->count, text->str);
}

static void
list_rows (TsEventsPanel *self)
{
  TsScope scope = ts_session_get_scope (session_of (self));
  gboolean is_narrowed =
      gtk_toggle_button_get_active (self->only_selection) && !ts_scope_is_whole (&scope);
  TsRange range = is_narrowed ? scope.range : ts_snapshot_narrow (scope.snapshot, TS_RANGE_ALL);

  self->listed = ts_event_list_narrow (self->whole, range);
  ts_list_view_set_rows (self->view, (TsListRows){ ts_event_list_count (self->listed), fetch_rows,
                                                   self->listed, release_list });
  show_count (self, is_narrowed);
}

static void
list_from_cursor (TsEventsPanel *self)
{
  if (self->whole == NULL || !gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;
  list_rows (self);
  ts_list_view_scroll_to (self->view, 0);
  follow_cursor (self);
}

static void
on_selection_changed (TsEventsPanel *self)
{
  if (gtk_toggle_button_get_active (self->only_selection))
    list_from_cursor (self);
}

static void
on_map (TsEventsPanel *self)
{
  on_selection_changed (self);
  follow_cursor (self);
}

static void
on_matches_changed (TsEventsPanel *self)
{
  const TsMatches *matches = gtk_toggle_button_get_active (self->only_matches)
                                 ? ts_search_get_matches (ts_search_of (session_of (self)))
                                 : NULL;

  if (matches == self->matches)
    return;
  ts_release_matches (self->matches);
  self->matches = matches != NULL ? ts_matches_ref (matches) : NULL;
  ts_panel_recompute (TS_PANEL (self));
}

static gpointer
copy_options (TsPanel *panel)
{
  TsEventsPanel *self = TS_EVENTS_PANEL (panel);

  return self->matches != NULL ? ts_matches_ref (self->matches) : NULL;
}

static gpointer
compute (const TsScope *scope, gconstpointer matches, GCancellable *cancellable)
{
  return ts_event_list_new (scope, matches, cancellable);
}

/* While a log is still arriving, the user's place in the list must be kept. */
static void
show (TsPanel *panel, const TsScope *scope, gpointer list)
{
  TsEventsPanel *self = TS_EVENTS_PANEL (panel);
  gboolean keeps_place =
      self->whole != NULL
      && (self->is_loading || ts_event_list_count (self->whole) == ts_event_list_count (list));

  release_list (self->whole);
  self->whole = ts_event_list_ref (list);
  self->is_loading = scope->snapshot->state == TS_TRACE_LOADING;
  if (keeps_place)
    {
      list_rows (self);
      select_cursor_row (self);
    }
  else
    list_from_cursor (self);
}

static void
clear (TsPanel *panel)
{
  TsEventsPanel *self = TS_EVENTS_PANEL (panel);

  self->listed = NULL;
  g_clear_pointer (&self->whole, release_list);
  g_clear_pointer (&self->matches, ts_release_matches);
  ts_list_view_set_rows (self->view, (TsListRows){ 0 });
}

void
ts_events_panel_narrow (TsEventsPanel *self)
{
  gtk_toggle_button_set_active (self->only_selection, TRUE);
}

void
ts_events_panel_export (TsEventsPanel *self)
{
  if (self->listed != NULL)
    ts_events_export_ask (GTK_BUTTON (self->export), self->listed);
}

static void
on_export_clicked (TsEventsPanel *self, GtkButton *button)
{
  if (!ts_events_export_stop (button))
    ts_events_panel_export (self);
}

static void
build (TsPanel *panel)
{
  TsEventsPanel *self = TS_EVENTS_PANEL (panel);
  TsSession *session = session_of (self);
  const TsListColumn columns[] = {
    { .title = _ ("Time"), .sample = "00.000 000 000 s", .is_number = TRUE },
    { .title = _ ("HEC"), .is_number = TRUE },
    { .title = _ ("Thread"), .sample = "worker-000" },
    { .title = _ ("Type"), .sample = "create-spark-thread" },
    { .title = _ ("Event") },
  };
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("events-panel.ui"));
  GtkWidget *content = GTK_WIDGET (gtk_builder_get_object (builder, "content"));

  self->count = GTK_LABEL (gtk_builder_get_object (builder, "count"));
  self->only_selection = GTK_TOGGLE_BUTTON (gtk_builder_get_object (builder, "only_selection"));
  self->only_matches = GTK_TOGGLE_BUTTON (gtk_builder_get_object (builder, "only_matches"));
  self->export = GTK_WIDGET (gtk_builder_get_object (builder, "export"));
  self->view = TS_LIST_VIEW (ts_list_view_new (_ ("Event list")));
  ts_list_view_set_columns (self->view, columns, G_N_ELEMENTS (columns));
  gtk_box_pack_start (GTK_BOX (content), GTK_WIDGET (self->view), TRUE, TRUE, 0);
  ts_panel_set_content (panel, content);
  g_signal_connect (self, "map", G_CALLBACK (on_map), NULL);
  ts_source_follow_list (self->view);
  g_signal_connect_swapped (self->view, "row-focused", G_CALLBACK (on_row_focused), self);
  g_signal_connect_swapped (self->view, "row-activated", G_CALLBACK (on_row_activated), self);
  g_signal_connect_swapped (self->only_selection, "toggled", G_CALLBACK (list_from_cursor), self);
  g_signal_connect_swapped (self->only_matches, "toggled", G_CALLBACK (on_matches_changed), self);
  g_signal_connect_swapped (self->export, "clicked", G_CALLBACK (on_export_clicked), self);
  g_signal_connect_swapped (session, "cursor-changed", G_CALLBACK (follow_cursor), panel);
  g_signal_connect_swapped (session, "selection-changed", G_CALLBACK (on_selection_changed), panel);
  g_signal_connect_object (ts_search_of (session), "changed", G_CALLBACK (on_matches_changed),
                           panel, G_CONNECT_SWAPPED);
  g_signal_connect_object (ts_search_of (session), "stepped", G_CALLBACK (on_search_stepped), panel,
                           G_CONNECT_SWAPPED);
}

static void
ts_events_panel_class_init (TsEventsPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  panel_class->ignores_selection = TRUE;
  panel_class->copy_options = copy_options;
  panel_class->free_options = ts_release_matches;
  panel_class->build = build;
  panel_class->compute = compute;
  panel_class->free_result = release_list;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_events_panel_init (TsEventsPanel *self)
{
}
