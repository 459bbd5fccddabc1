/* What became of the sparks on each capability, the longest of them, and how long all ran. */
#include <glib/gi18n.h>

#include "analysis/run/spark-counts.h"
#include "analysis/run/sparks.h"
#include "gui/panels/tabs.h"
#include "gui/widgets/focus-order.h"
#include "gui/widgets/histogram-view.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/table-view.h"

#define TABLE_SHARE 0.64

struct _TsSparksPanel
{
  TsPanel parent_instance;

  GtkPaned *paned;
  GtkWidget *switcher;
  GtkStack *tables;
  TsTableView *counts;
  TsTableView *longest;
  GtkStack *side;
  GtkWidget *histogram;
  GtkWidget *message; /* in place of the histogram */
};

G_DEFINE_FINAL_TYPE (TsSparksPanel, ts_sparks_panel, TS_TYPE_PANEL)

typedef struct
{
  TsTable *counts;
  TsTable *longest;
  TsHistogram durations;
} Result;

static void
result_free (gpointer data)
{
  Result *result = data;

  g_clear_pointer (&result->counts, ts_table_unref);
  g_clear_pointer (&result->longest, ts_table_unref);
  g_free (result);
}

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  Result *result = g_new (Result, 1);

  result->counts = ts_spark_table_new (scope, cancellable);
  result->longest = ts_longest_spark_table_new (scope, cancellable);
  result->durations = ts_spark_durations (scope, cancellable);
  return result;
}

static char *
why_no_durations (const TsScope *scope)
{
  if (ts_need_is_met (TS_NEEDS_SPARK_EVENTS, scope->snapshot))
    return g_strdup (ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, scope->snapshot)
                         ? _ ("No spark begins here and runs to its end.")
                         : ts_need_advise (TS_NEEDS_SPARK_EVENTS));
  return g_strconcat (ts_filter_limits_threads (scope->filter)
                          ? _ ("These counts are of all threads, and move only at collections. ")
                          : _ ("These counts move only at collections. "),
                      ts_need_advise (TS_NEEDS_SPARK_EVENTS), NULL);
}

static void
show_durations (TsSparksPanel *self, const TsHistogram *durations)
{
  const TsBin *all = &durations->all;
  g_autofree char *caption = g_strdup_printf (
      ngettext ("%s spark ran for %s", "%s sparks ran for %s", (gulong) all->count),
      ts_format_count (all->count).text, ts_format_duration (all->total).text);

  ts_histogram_view_set (TS_HISTOGRAM_VIEW (self->histogram), durations, caption);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsSparksPanel *self = TS_SPARKS_PANEL (panel);
  const Result *result = data;
  gboolean has_events = ts_need_is_met (TS_NEEDS_SPARK_EVENTS, scope->snapshot);
  gboolean has_durations = result->durations.all.count > 0;
  g_autofree char *message = why_no_durations (scope);

  ts_table_view_set_table (self->counts, result->counts);
  ts_table_view_set_table (self->longest, result->longest);
  gtk_widget_set_visible (self->switcher, has_events);
  if (!has_events)
    gtk_stack_set_visible_child (self->tables, GTK_WIDGET (self->counts));
  if (has_durations)
    show_durations (self, &result->durations);
  gtk_label_set_text (GTK_LABEL (self->message), message);
  gtk_stack_set_visible_child (self->side, has_durations ? self->histogram : self->message);
  ts_panel_place_divider (panel, self->paned, TABLE_SHARE);
  if (!ts_need_is_met (TS_NEEDS_SPARK_COUNTS, scope->snapshot))
    ts_panel_show_lack (panel, TS_NEEDS_SPARK_COUNTS);
  else if (!ts_snapshot_has_sparks (scope->snapshot))
    ts_panel_show_advice (panel, _ ("The program made no sparks"), "");
}

static void
clear (TsPanel *panel)
{
  ts_table_view_set_table (TS_SPARKS_PANEL (panel)->counts, NULL);
  ts_table_view_set_table (TS_SPARKS_PANEL (panel)->longest, NULL);
}

static TsItem
spark_at (TsSparksPanel *self, guint64 place)
{
  TsRange range = { ts_table_view_get_cell (self->longest, place, "start_ns").integer,
                    ts_table_view_get_cell (self->longest, place, "end_ns").integer };

  return (TsItem){ TS_ITEM_SPARK, range,
                   (guint32) ts_table_view_get_cell (self->longest, place, "thread").integer,
                   TS_NO_CAP };
}

static void
on_spark_chosen (TsSparksPanel *self, guint64 place)
{
  TsSession *session = ts_panel_get_session (TS_PANEL (self));
  TsItem spark = spark_at (self, place);

  ts_session_set_thread (session, spark.thread);
  ts_session_set_cursor (session, spark.range.start);
  ts_session_reveal (session, spark.range);
}

static void
on_spark_activated (TsSparksPanel *self, guint64 place)
{
  TsItem spark = spark_at (self, place);

  ts_session_show_item (ts_panel_get_session (TS_PANEL (self)), &spark);
}

static TsTableView *
add_table (TsSparksPanel *self, const char *id, const char *title, const char *name)
{
  GtkWidget *table = ts_table_view_new (name);

  gtk_widget_show (table);
  gtk_stack_add_titled (self->tables, table, id, title);
  return TS_TABLE_VIEW (table);
}

static void
build (TsPanel *panel)
{
  static const TsTableLook look = { { "duration_ns", "elapsed_ns", "start_ns", "cap", "stolen_from",
                                      "thread" } };
  TsSparksPanel *self = TS_SPARKS_PANEL (panel);
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("sparks-panel.ui"));

  self->paned = GTK_PANED (gtk_builder_get_object (builder, "content"));
  self->switcher = GTK_WIDGET (gtk_builder_get_object (builder, "switcher"));
  self->tables = GTK_STACK (gtk_builder_get_object (builder, "tables"));
  self->side = GTK_STACK (gtk_builder_get_object (builder, "side"));
  self->message = GTK_WIDGET (gtk_builder_get_object (builder, "message"));
  self->counts = add_table (self, "counts", _ ("Counts"), _ ("Sparks by capability"));
  self->longest = add_table (self, "longest", _ ("Longest"), _ ("Longest sparks"));
  self->histogram = ts_histogram_view_new (_ ("Spark durations"), TS_COLOUR_SPARK_USED);
  gtk_container_add (GTK_CONTAINER (self->side), self->histogram);
  ts_table_view_set_look (self->longest, &look);
  g_signal_connect_swapped (ts_table_view_get_list (self->longest), "row-focused",
                            G_CALLBACK (on_spark_chosen), self);
  g_signal_connect_swapped (ts_table_view_get_list (self->longest), "row-activated",
                            G_CALLBACK (on_spark_activated), self);
  ts_focus_in_order (GTK_WIDGET (self->paned));
  ts_panel_set_content (panel, GTK_WIDGET (self->paned));
}

static void
ts_sparks_panel_class_init (TsSparksPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  panel_class->build = build;
  panel_class->compute = compute;
  panel_class->free_result = result_free;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_sparks_panel_init (TsSparksPanel *self)
{
}
