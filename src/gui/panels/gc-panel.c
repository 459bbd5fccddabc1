/* The GC tab, with three views: pauses, utilisation and scheduler latency. */
#include <glib/gi18n.h>

#include "analysis/gc/gc-stats.h"
#include "analysis/gc/mmu.h"
#include "analysis/gc/pauses.h"
#include "analysis/threads/latency.h"
#include "gui/panels/tabs.h"
#include "gui/widgets/focus-order.h"
#include "gui/widgets/histogram-view.h"
#include "gui/widgets/mmu-view.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/table-view.h"

#define LIST_SHARE 0.64

typedef enum
{
  PAUSES,
  LATENCY,
  UTILISATION,
  N_VIEWS
} View;

struct _TsGcPanel
{
  TsPanel parent_instance;

  GtkStack *stack;
  GtkLabel *summary;
  GtkWidget *pages[N_VIEWS];
  TsTableView *tables[UTILISATION];
  TsHistogramView *histograms[UTILISATION];
  TsTable *listed; /* in the view on show, if that has a histogram */
  View view;
};

G_DEFINE_FINAL_TYPE (TsGcPanel, ts_gc_panel, TS_TYPE_PANEL)

typedef struct
{
  TsTable *table;
  TsHistogram histogram;
  TsDistribution lengths;
  TsDistribution waits; /* for pauses to start */
} Result;

static void
result_free (gpointer data)
{
  Result *result = data;

  g_clear_pointer (&result->table, ts_table_unref);
  g_free (result);
}

static gpointer
copy_options (TsPanel *panel)
{
  return g_memdup2 (&TS_GC_PANEL (panel)->view, sizeof (View));
}

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  View view = *(const View *) options;
  Result *result = g_new0 (Result, 1);

  if (view == PAUSES)
    {
      g_autoptr (GPtrArray) pauses = ts_pauses_list (scope->snapshot, scope->range);
      g_auto (TsGcStats) stats = ts_gc_stats (scope);

      *result = (Result){ ts_pause_table_new (scope, pauses, cancellable),
                          ts_pauses_histogram (pauses), stats.pauses, stats.waits };
    }
  else if (view == UTILISATION)
    result->table = ts_mmu_table_new (scope, cancellable);
  else
    {
      g_autoptr (TsLatency) latency = ts_latency_new (scope, cancellable);

      if (latency != NULL)
        *result =
            (Result){ ts_table_ref (latency->worst), latency->histogram, latency->distribution };
    }
  return result;
}

static void
append_percentiles (GString *text, const char *title, const TsDistribution *of)
{
  if (of->count == 0)
    return;
  g_string_append (text, text->len > 0 ? "\n" : "");
  g_string_append_printf (text, _ ("%s: p50 %s · p90 %s · p99 %s · max %s"), title,
                          ts_format_duration (of->p50).text, ts_format_duration (of->p90).text,
                          ts_format_duration (of->p99).text, ts_format_duration (of->max).text);
}

static char *
summarise (View view, const TsScope *scope, const Result *result)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GError) lack = NULL;

  if (!ts_need_check (view == LATENCY ? TS_NEEDS_SCHEDULER_EVENTS : TS_NEEDS_GC_EVENTS,
                      scope->snapshot, &lack))
    return g_strdup (lack->message);
  if (view == UTILISATION)
    return g_strdup (
        _ ("The least share of any window of time\nthat the collector left to the program"));
  if (result->lengths.count == 0)
    return g_strdup (view == PAUSES ? _ ("No collection begins here.")
                                    : _ ("No wait to run begins here."));
  if (view == LATENCY)
    g_string_append (text, _ ("From runnable to running, less the time that GC took"));
  append_percentiles (text, view == PAUSES ? _ ("Pause") : _ ("Latency"), &result->lengths);
  append_percentiles (text, _ ("Wait"), &result->waits);
  return g_strdup (text->str);
}

static void
show_list (TsGcPanel *self, const Result *result)
{
  gint64 count = result->histogram.all.count;
  g_autofree char *caption =
      g_strdup_printf (self->view == PAUSES ? ngettext ("%s pause", "%s pauses", (gulong) count)
                                            : ngettext ("%s wait", "%s waits", (gulong) count),
                       ts_format_count (count).text);

  g_clear_pointer (&self->listed, ts_table_unref);
  self->listed = result->table != NULL ? ts_table_ref (result->table) : NULL;
  ts_table_view_set_table (self->tables[self->view], result->table);
  ts_histogram_view_set (self->histograms[self->view], &result->histogram, caption);
  if (self->view == LATENCY && count > TS_LATENCY_WORST)
    ts_histogram_view_add_note (self->histograms[self->view], _ ("the longest are listed"));
  ts_panel_place_divider (TS_PANEL (self), GTK_PANED (self->pages[self->view]), LIST_SHARE);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsGcPanel *self = TS_GC_PANEL (panel);
  const Result *result = data;
  g_autofree char *summary = summarise (self->view, scope, result);

  gtk_label_set_text (self->summary, summary);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->summary), summary);
  if (self->view == UTILISATION)
    ts_mmu_view_set_curve (TS_MMU_VIEW (self->pages[UTILISATION]), result->table);
  else
    show_list (self, result);
  if (!ts_gc_was_recorded (scope->snapshot)
      && !ts_snapshot_has (scope->snapshot, TS_EVENT_RUN_THREAD))
    ts_panel_show_lack (panel, TS_NEEDS_GC_EVENTS);
}

static void
clear (TsPanel *panel)
{
  TsGcPanel *self = TS_GC_PANEL (panel);

  g_clear_pointer (&self->listed, ts_table_unref);
  gtk_label_set_text (self->summary, "");
  ts_mmu_view_set_curve (TS_MMU_VIEW (self->pages[UTILISATION]), NULL);
  for (View view = 0; view < UTILISATION; view++)
    {
      ts_table_view_set_table (self->tables[view], NULL);
      ts_histogram_view_set (self->histograms[view], &(TsHistogram){ 0 }, "");
    }
}

static void
on_view_changed (TsGcPanel *self)
{
  for (View view = 0; view < N_VIEWS && !gtk_widget_in_destruction (GTK_WIDGET (self->stack));
       view++)
    if (self->pages[view] == gtk_stack_get_visible_child (self->stack))
      {
        self->view = view;
        clear (TS_PANEL (self));
        ts_panel_recompute (TS_PANEL (self));
      }
}

/* Returns the cell's number, or 0 if the log does not say. */
static gint64
number_at (TsGcPanel *self, guint64 place, const char *key)
{
  return MAX (0, ts_table_view_get_cell (self->tables[self->view], place, key).integer);
}

static TsItem
item_at (TsGcPanel *self, guint64 place)
{
  TsTime start = number_at (self, place, "start_ns");
  gint64 thread = number_at (self, place, self->view == PAUSES ? "last_thread" : "thread");
  TsRange range = self->view == PAUSES
                      ? (TsRange){ start - number_at (self, place, "wait_ns"),
                                   start + number_at (self, place, "pause_ns") }
                      : (TsRange){ start, start + number_at (self, place, "latency_ns")
                                              + number_at (self, place, "gc_ns") };

  return (TsItem){ self->view == PAUSES ? TS_ITEM_PAUSE : TS_ITEM_WAIT, range, (guint32) thread,
                   TS_NO_CAP };
}

/* Moving through the list leaves it in front. */
static void
on_row (TsGcPanel *self, guint64 place)
{
  TsSession *session = ts_panel_get_session (TS_PANEL (self));
  TsItem item = item_at (self, place);

  ts_session_set_thread (session, item.thread);
  ts_session_set_cursor (session, number_at (self, place, "start_ns"));
  ts_session_reveal (session, item.range);
}

static void
on_row_activated (TsGcPanel *self, guint64 place)
{
  TsItem item = item_at (self, place);

  ts_session_show_item (ts_panel_get_session (TS_PANEL (self)), &item);
}

/* The first column of both lists is the start time. Pauses are sorted by it, and waits are few
 * enough to scan. */
static guint64
find_row (const TsTable *table, View view, TsTime start)
{
  gsize low = 0;

  for (gsize high = table->n_rows; view == PAUSES && low < high;)
    if (ts_table_get (table, (low + high) / 2, 0).integer < start)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  for (gsize row = low; row < MIN (table->n_rows, low + TS_LATENCY_WORST); row++)
    if (ts_table_get (table, row, 0).integer == start)
      return row;
  return TS_NO_ROW;
}

static void
on_bar (TsGcPanel *self)
{
  TsTime start = ts_session_get_cursor (ts_panel_get_session (TS_PANEL (self)));

  if (self->listed != NULL)
    ts_table_view_select_row (self->tables[self->view], find_row (self->listed, self->view, start));
}

static GtkWidget *
list_page_new (TsGcPanel *self, View view, const char *list_name, const char *chart_name,
               TsColourId colour_id)
{
  GtkWidget *paned = gtk_paned_new (GTK_ORIENTATION_HORIZONTAL);
  GtkWidget *table = ts_table_view_new (list_name);
  GtkWidget *histogram = ts_histogram_view_new (chart_name, colour_id);

  self->tables[view] = TS_TABLE_VIEW (table);
  self->histograms[view] = TS_HISTOGRAM_VIEW (histogram);
  g_signal_connect_swapped (ts_table_view_get_list (self->tables[view]), "row-focused",
                            G_CALLBACK (on_row), self);
  g_signal_connect_swapped (ts_table_view_get_list (self->tables[view]), "row-activated",
                            G_CALLBACK (on_row_activated), self);
  g_signal_connect_swapped (histogram, "bar-chosen", G_CALLBACK (on_bar), self);
  gtk_widget_set_size_request (histogram, 280, -1);
  ts_focus_in_order (paned);
  gtk_paned_pack1 (GTK_PANED (paned), table, TRUE, FALSE);
  gtk_paned_pack2 (GTK_PANED (paned), histogram, TRUE, FALSE);
  gtk_widget_show (paned);
  return paned;
}

static void
build (TsPanel *panel)
{
  TsGcPanel *self = TS_GC_PANEL (panel);
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("gc-panel.ui"));

  self->stack = GTK_STACK (gtk_builder_get_object (builder, "stack"));
  self->summary = GTK_LABEL (gtk_builder_get_object (builder, "summary"));
  self->pages[PAUSES] =
      list_page_new (self, PAUSES, _ ("List of pauses"), _ ("Pause lengths"), TS_COLOUR_GC_WORK);
  self->pages[LATENCY] =
      list_page_new (self, LATENCY, _ ("Longest waits"), _ ("Latencies"), TS_COLOUR_RUNNABLE);
  self->pages[UTILISATION] = g_object_new (TS_TYPE_MMU_VIEW, "visible", TRUE, NULL);
  gtk_stack_add_titled (self->stack, self->pages[PAUSES], "pauses", _ ("Pauses"));
  gtk_stack_add_titled (self->stack, self->pages[UTILISATION], "utilisation", _ ("Utilisation"));
  gtk_stack_add_titled (self->stack, self->pages[LATENCY], "latency", _ ("Latency"));
  ts_panel_set_content (panel, GTK_WIDGET (gtk_builder_get_object (builder, "content")));
  g_signal_connect_swapped (self->stack, "notify::visible-child", G_CALLBACK (on_view_changed),
                            self);
}

static void
ts_gc_panel_class_init (TsGcPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  panel_class->needs_threads = TRUE;
  panel_class->copy_options = copy_options;
  panel_class->free_options = g_free;
  panel_class->build = build;
  panel_class->compute = compute;
  panel_class->free_result = result_free;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_gc_panel_init (TsGcPanel *self)
{
}
