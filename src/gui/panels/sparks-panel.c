/* What became of the sparks on each capability, and how long they ran. */
#include <glib/gi18n.h>

#include "analysis/run/sparks.h"
#include "gui/panels/tabs.h"
#include "gui/widgets/histogram-view.h"
#include "gui/widgets/table-view.h"

struct _TsSparksPanel
{
  TsPanel parent_instance;

  GtkWidget *table;
  GtkWidget *stack;
  GtkWidget *histogram;
  GtkWidget *message; /* in place of the histogram */
};

G_DEFINE_FINAL_TYPE (TsSparksPanel, ts_sparks_panel, TS_TYPE_PANEL)

typedef struct
{
  TsTable *table;
  TsHistogram durations;
} Result;

static void
result_free (gpointer data)
{
  Result *result = data;

  g_clear_pointer (&result->table, ts_table_unref);
  g_free (result);
}

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  Result *result = g_new (Result, 1);

  result->table = ts_spark_table_new (scope, cancellable);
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
  return g_strconcat (
      ts_filter_limits_threads (scope->filter) ? _ ("These counts are of all threads. ") : "",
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
  gboolean has_durations = result->durations.all.count > 0;
  g_autofree char *message = why_no_durations (scope);

  ts_table_view_set_table (TS_TABLE_VIEW (self->table), result->table);
  if (has_durations)
    show_durations (self, &result->durations);
  gtk_label_set_text (GTK_LABEL (self->message), message);
  gtk_stack_set_visible_child (GTK_STACK (self->stack),
                               has_durations ? self->histogram : self->message);
  if (!ts_need_is_met (TS_NEEDS_SPARK_COUNTS, scope->snapshot))
    ts_panel_show_lack (panel, TS_NEEDS_SPARK_COUNTS);
}

static void
clear (TsPanel *panel)
{
  ts_table_view_set_table (TS_TABLE_VIEW (TS_SPARKS_PANEL (panel)->table), NULL);
}

static void
build (TsPanel *panel)
{
  TsSparksPanel *self = TS_SPARKS_PANEL (panel);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  self->table = ts_table_view_new (_ ("Sparks by capability"));
  ts_list_view_fit_rows (ts_table_view_get_list (TS_TABLE_VIEW (self->table)), 3);
  self->histogram = ts_histogram_view_new (_ ("Spark durations"), TS_COLOUR_SPARK_USED);
  self->message = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "justify", GTK_JUSTIFY_CENTER,
                                "margin", 12, "max-width-chars", 24, NULL);
  self->stack = gtk_stack_new ();
  gtk_container_add (GTK_CONTAINER (self->stack), self->histogram);
  gtk_container_add (GTK_CONTAINER (self->stack), self->message);
  gtk_container_add (GTK_CONTAINER (box), self->table);
  gtk_box_pack_start (GTK_BOX (box), self->stack, TRUE, TRUE, 0);
  ts_panel_set_content (panel, box);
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
