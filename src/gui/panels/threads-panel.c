/* The Threads tab: time by state for each thread or group, beside the selected thread's waits. */
#include <glib/gi18n.h>

#include "analysis/threads/thread-account.h"
#include "analysis/threads/thread-groups.h"
#include "analysis/threads/thread-table.h"
#include "gui/panels/tabs.h"
#include "gui/panels/waits-panel.h"
#include "gui/source/source.h"
#include "gui/tasks/release.h"
#include "gui/widgets/focus-order.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/table-view.h"
#include "gui/widgets/widget-theme.h"
#include "render/timeline/thread-colours.h"

#define BAR_SHARE 0.45 /* of the Lifetime column */
#define LIST_SHARE 0.62

/* A job's options, and its result. Totals serve every search and grouping, so they are handed on.
 */
typedef struct
{
  gboolean is_grouped;
  char *search;
  GRegex *pattern;
  char *group;
  TsThreadTotals *totals;
  TsTable *table;
} Work;

struct _TsThreadsPanel
{
  TsPanel parent_instance;

  GtkPaned *paned;
  GtkEntry *search;
  GtkToggleButton *grouping;
  GtkEntry *pattern;
  GtkWidget *back;
  GtkLabel *count;
  TsTableView *view;

  GRegex *regex; /* the last valid pattern, or NULL */
  char *group;   /* the one that is opened, or NULL */
  TsThreadTotals *totals;
  TsTable *table;
};

G_DEFINE_TYPE (TsThreadsPanel, ts_threads_panel, TS_TYPE_PANEL)

static gboolean
lists_threads (const TsTable *table)
{
  return table != NULL && ts_table_find_column (table, "id") >= 0;
}

static gpointer
copy_options (TsPanel *panel)
{
  TsThreadsPanel *self = TS_THREADS_PANEL (panel);
  TsScope scope = ts_session_get_scope (ts_panel_get_session (panel));
  const TsScope *old = self->totals != NULL ? self->totals->scope : NULL;
  Work *options = g_new0 (Work, 1);

  options->is_grouped = gtk_toggle_button_get_active (self->grouping);
  options->search = g_strdup (gtk_entry_get_text (self->search));
  options->pattern = self->regex != NULL ? g_regex_ref (self->regex) : NULL;
  options->group = g_strdup (self->group);
  if (old != NULL && old->snapshot == scope.snapshot && old->filter == scope.filter
      && ts_range_equal (old->range, scope.range))
    options->totals = ts_thread_totals_ref (self->totals);
  return options;
}

static void
work_free (gpointer data)
{
  Work *work = data;

  g_free (work->search);
  g_clear_pointer (&work->pattern, g_regex_unref);
  g_free (work->group);
  g_clear_pointer (&work->table, ts_table_unref);
  ts_release_in_background (work->totals, (GDestroyNotify) ts_thread_totals_unref);
  g_free (work);
}

static gpointer
compute (const TsScope *scope, gconstpointer data, GCancellable *cancellable)
{
  const Work *options = data;
  TsThreadChoice choice = { options->search, options->is_grouped, options->pattern,
                            options->group };
  Work *result = g_new0 (Work, 1);

  result->totals = options->totals != NULL ? ts_thread_totals_ref (options->totals)
                                           : ts_thread_totals_new (scope, cancellable);
  if (result->totals != NULL)
    result->table = ts_thread_table_new (result->totals, &choice, cancellable);
  return result;
}

static void
select_thread (TsThreadsPanel *self)
{
  guint32 thread = ts_session_get_thread (ts_panel_get_session (TS_PANEL (self)));
  gssize row;

  if (!lists_threads (self->table))
    return;
  row = ts_thread_table_find (self->table, self->totals->threads, thread);
  ts_table_view_select_row (self->view, row >= 0 ? (guint64) row : TS_NO_ROW);
}

static void
let_go (TsThreadsPanel *self)
{
  ts_release_in_background (g_steal_pointer (&self->table), (GDestroyNotify) ts_table_unref);
  ts_release_in_background (g_steal_pointer (&self->totals),
                            (GDestroyNotify) ts_thread_totals_unref);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsThreadsPanel *self = TS_THREADS_PANEL (panel);
  const Work *result = data;
  gsize n_rows = result->table->n_rows;
  g_autofree char *count =
      g_strdup_printf (lists_threads (result->table) ? ngettext ("%s thread", "%s threads", n_rows)
                                                     : ngettext ("%s group", "%s groups", n_rows),
                       ts_format_count ((gint64) n_rows).text);

  ts_table_view_set_table (self->view, result->table);
  let_go (self);
  self->totals = ts_thread_totals_ref (result->totals);
  self->table = ts_table_ref (result->table);
  /* A result for what was typed before must not hide the complaint. */
  if (gtk_entry_get_icon_name (self->pattern, GTK_ENTRY_ICON_SECONDARY) == NULL
      || !gtk_toggle_button_get_active (self->grouping))
    gtk_label_set_text (self->count, count);
  ts_panel_place_divider (panel, self->paned, LIST_SHARE);
  select_thread (self);
  if (ts_threads_peek (scope->snapshot)->table.length == 0)
    ts_panel_show_lack (panel, TS_NEEDS_SCHEDULER_EVENTS);
}

/* Takes @group. */
static void
open_group (TsThreadsPanel *self, char *group)
{
  g_free (self->group);
  self->group = group;
  gtk_widget_set_visible (self->back, group != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->pattern),
                          group == NULL && gtk_toggle_button_get_active (self->grouping));
  ts_panel_recompute (TS_PANEL (self));
}

static void
close_group (TsThreadsPanel *self)
{
  open_group (self, NULL);
}

static void
clear (TsPanel *panel)
{
  TsThreadsPanel *self = TS_THREADS_PANEL (panel);

  ts_table_view_set_table (self->view, NULL);
  let_go (self);
  close_group (self);
}

static void
on_pattern_changed (TsThreadsPanel *self)
{
  const char *text = gtk_entry_get_text (self->pattern);
  g_autoptr (GError) error = NULL;
  GRegex *regex = *text != '\0' ? ts_thread_pattern_compile (text, &error) : NULL;

  gtk_entry_set_icon_from_icon_name (self->pattern, GTK_ENTRY_ICON_SECONDARY,
                                     error != NULL ? "dialog-warning-symbolic" : NULL);
  if (error != NULL)
    {
      gtk_entry_set_icon_tooltip_text (self->pattern, GTK_ENTRY_ICON_SECONDARY, error->message);
      gtk_label_set_text (self->count, _ ("Invalid pattern"));
      return;
    }
  g_clear_pointer (&self->regex, g_regex_unref);
  self->regex = regex;
  close_group (self);
}

static guint32
thread_at (TsThreadsPanel *self, guint64 place)
{
  return (guint32) ts_table_view_get_cell (self->view, place, "id").integer;
}

static void
on_row_focused (TsThreadsPanel *self, guint64 place)
{
  if (lists_threads (self->table))
    ts_session_set_thread (ts_panel_get_session (TS_PANEL (self)), thread_at (self, place));
}

static void
on_row_activated (TsThreadsPanel *self, guint64 place)
{
  if (lists_threads (self->table))
    {
      TsItem item = ts_item_of_thread (thread_at (self, place));

      ts_panel_show_thread_row (TS_PANEL (self), item.thread);
      ts_session_show_item (ts_panel_get_session (TS_PANEL (self)), &item);
    }
  else
    open_group (self, ts_text_to_utf8 (ts_table_view_get_cell (self->view, place, "label").text));
}

static double
time_at (const TsTable *table, gsize row, const char *key)
{
  return (double) ts_table_get (table, row, ts_table_find_column (table, key)).integer;
}

static void
paint_states (GtkWidget *view, const TsTable *table, gsize row, cairo_t *cr,
              const GdkRectangle *area)
{
  static const struct
  {
    const char *key;
    guint part;
  } parts[] = { { "running_ns", TS_THREAD_RUNNING },       { "runnable_ns", TS_THREAD_RUNNABLE },
                { "blocked_ns", TS_THREAD_BLOCKED_OTHER }, { "foreign_ns", TS_THREAD_FOREIGN },
                { "gc_ns", TS_THREAD_STOPPED_BY_GC },      { "unknown_ns", TS_THREAD_UNKNOWN } };
  TsTheme theme = ts_widget_read_theme (view, TS_PALETTE_COLOUR);
  double lifetime = time_at (table, row, "lifetime_ns");
  gboolean is_manager = ts_label_names_manager (
      ts_table_get (table, row, ts_table_find_column (table, "label")).text);
  double left = area->x;

  for (gsize i = 0; lifetime > 0 && i < G_N_ELEMENTS (parts); i++)
    {
      double right = left + area->width * BAR_SHARE * time_at (table, row, parts[i].key) / lifetime;

      ts_colour_set_source (theme.of[ts_thread_state_colour (parts[i].part, is_manager)], cr);
      cairo_rectangle (cr, round (left), area->y + 3, round (right) - round (left),
                       area->height - 6);
      cairo_fill (cr);
      left = right;
    }
}

static void
build (TsPanel *panel)
{
  static const TsTableLook look = { .paint = paint_states,
                                    .painted_key = "lifetime_ns",
                                    .painted_sample = "00.0 ms 00.0 ms" };
  TsThreadsPanel *self = TS_THREADS_PANEL (panel);
  TsSession *session = ts_panel_get_session (panel);
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("threads-panel.ui"));
  GtkWidget *waits = g_object_new (TS_TYPE_WAITS_PANEL, "session", session, NULL);
  TsListView *list;

  self->paned = GTK_PANED (gtk_builder_get_object (builder, "paned"));
  ts_focus_in_order (self->paned);
  self->search = GTK_ENTRY (gtk_builder_get_object (builder, "search"));
  self->grouping = GTK_TOGGLE_BUTTON (gtk_builder_get_object (builder, "grouping"));
  self->pattern = GTK_ENTRY (gtk_builder_get_object (builder, "pattern"));
  self->back = GTK_WIDGET (gtk_builder_get_object (builder, "back"));
  self->count = GTK_LABEL (gtk_builder_get_object (builder, "count"));
  self->view = TS_TABLE_VIEW (ts_table_view_new (_ ("Time by thread")));
  list = ts_table_view_get_list (self->view);
  ts_table_view_set_look (self->view, &look);
  gtk_box_pack_start (GTK_BOX (gtk_paned_get_child1 (self->paned)), GTK_WIDGET (self->view), TRUE,
                      TRUE, 0);
  g_signal_connect_swapped (self->search, "changed", G_CALLBACK (ts_panel_recompute), self);
  g_signal_connect_swapped (self->grouping, "toggled", G_CALLBACK (close_group), self);
  g_signal_connect_swapped (self->pattern, "changed", G_CALLBACK (on_pattern_changed), self);
  g_signal_connect_swapped (self->back, "clicked", G_CALLBACK (close_group), self);
  ts_source_follow_list (list);
  g_signal_connect_swapped (list, "row-focused", G_CALLBACK (on_row_focused), self);
  g_signal_connect_swapped (list, "row-activated", G_CALLBACK (on_row_activated), self);
  ts_panel_set_content (panel, GTK_WIDGET (self->paned));
  gtk_paned_pack2 (self->paned, waits, TRUE, FALSE);
  ts_session_listen (session, "thread-changed", G_CALLBACK (ts_panel_recompute), waits);
  g_signal_connect_swapped (session, "thread-changed", G_CALLBACK (select_thread), self);
}

static void
ts_threads_panel_finalize (GObject *object)
{
  g_clear_pointer (&TS_THREADS_PANEL (object)->regex, g_regex_unref);
  G_OBJECT_CLASS (ts_threads_panel_parent_class)->finalize (object);
}

static void
ts_threads_panel_class_init (TsThreadsPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  G_OBJECT_CLASS (class)->finalize = ts_threads_panel_finalize;
  panel_class->needs_threads = TRUE;
  panel_class->copy_options = copy_options;
  panel_class->free_options = work_free;
  panel_class->build = build;
  panel_class->compute = compute;
  panel_class->free_result = work_free;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_threads_panel_init (TsThreadsPanel *self)
{
}
