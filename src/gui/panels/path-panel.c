/* The critical path of the selection, and the speed-up that it allows. Within a selection, the path
 * ends with the selected thread, as it does in the timeline's row. */
#include <glib/gi18n.h>

#include "analysis/path/path-tables.h"
#include "gui/panels/tabs.h"
#include "gui/widgets/chart-view.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/table-view.h"
#include "render/charts/speed-up-plot.h"

#define TABLE_SHARE 0.58

static const struct
{
  const char *key;
  const char *title;
  const char *name;
  TsTableLook look;
} pages[] = {
  { "threads", N_ ("Threads"), N_ ("Threads on the critical path") },
  { "parts", N_ ("Causes"), N_ ("Time on the critical path"), { { "title", "time_ns", "share" } } },
  { "prediction", N_ ("Prediction"), N_ ("Time to expect") },
};

struct _TsPathPanel
{
  TsPanel parent_instance;

  GtkPaned *paned;
  GtkLabel *totals;
  GtkLabel *limits;
  TsTableView *tables[G_N_ELEMENTS (pages)];
  TsChartView *plot;
};

G_DEFINE_FINAL_TYPE (TsPathPanel, ts_path_panel, TS_TYPE_PANEL)

typedef struct
{
  TsFigures *figures;
  char *limits;
} Result;

static void
result_free (gpointer data)
{
  ts_figures_free (((Result *) data)->figures);
  g_free (((Result *) data)->limits);
  g_free (data);
}

static gpointer
copy_options (TsPanel *panel)
{
  TsSession *session = ts_panel_get_session (panel);

  return GUINT_TO_POINTER (ts_range_length (ts_session_get_selection (session)) > 0
                               ? ts_session_get_thread (session)
                               : 0);
}

static gpointer
compute (const TsScope *scope, gconstpointer thread, GCancellable *cancellable)
{
  g_autoptr (TsPath) path = ts_path_new (scope, GPOINTER_TO_UINT (thread), cancellable);

  if (path == NULL)
    return NULL;
  return g_memdup2 (&(Result){ ts_path_figures (path, scope->snapshot),
                               ts_path_describe_limits (path, scope->snapshot) },
                    sizeof (Result));
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer data)
{
  TsPathPanel *self = TS_PATH_PANEL (panel);
  const Result *result = data;
  g_autofree char *work = ts_figure_format (ts_figures_find (result->figures, "work_ns"));
  g_autofree char *chain = ts_figure_format (ts_figures_find (result->figures, "chain_ns"));
  g_autofree char *ratio = ts_figure_format (ts_figures_find (result->figures, "parallelism"));
  g_autofree char *totals =
      g_strdup_printf (_ ("Work %s · longest chain %s · parallelism %s"), work, chain, ratio);

  gtk_label_set_text (self->totals, totals);
  gtk_label_set_text (self->limits, result->limits);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->limits), result->limits);
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    ts_table_view_set_table (self->tables[i],
                             ts_figures_find (result->figures, pages[i].key)->table);
  ts_chart_view_take (
      self->plot,
      ts_speed_up_chart_new (ts_figures_find (result->figures, "prediction")->table, NULL));
  ts_panel_place_divider (panel, self->paned, TABLE_SHARE);
  if (!ts_need_is_met (TS_NEEDS_SCHEDULER_EVENTS, scope->snapshot))
    ts_panel_show_lack (panel, TS_NEEDS_SCHEDULER_EVENTS);
}

static void
clear (TsPanel *panel)
{
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    ts_table_view_set_table (TS_PATH_PANEL (panel)->tables[i], NULL);
  ts_chart_view_take (TS_PATH_PANEL (panel)->plot, NULL);
}

static void
on_thread_activated (TsPathPanel *self, guint64 place)
{
  guint32 thread = (guint32) ts_table_view_get_cell (self->tables[0], place, "id").integer;

  ts_session_show_item (ts_panel_get_session (TS_PANEL (self)),
                        &(TsItem){ TS_ITEM_THREAD, .thread = thread, .cap = TS_NO_CAP });
}

static void
build (TsPanel *panel)
{
  TsPathPanel *self = TS_PATH_PANEL (panel);
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource (TS_RESOURCE ("path-panel.ui"));

  self->paned = GTK_PANED (gtk_builder_get_object (builder, "content"));
  self->totals = GTK_LABEL (gtk_builder_get_object (builder, "totals"));
  self->limits = GTK_LABEL (gtk_builder_get_object (builder, "limits"));
  self->plot = g_object_new (TS_TYPE_CHART_VIEW, "vexpand", TRUE, NULL);
  gtk_container_add (GTK_CONTAINER (gtk_builder_get_object (builder, "side")),
                     GTK_WIDGET (self->plot));
  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      self->tables[i] = TS_TABLE_VIEW (ts_table_view_new (_ (pages[i].name)));
      ts_table_view_set_look (self->tables[i], &pages[i].look);
      gtk_widget_show (GTK_WIDGET (self->tables[i]));
      gtk_stack_add_titled (GTK_STACK (gtk_builder_get_object (builder, "tables")),
                            GTK_WIDGET (self->tables[i]), pages[i].key, _ (pages[i].title));
    }
  g_signal_connect_swapped (ts_table_view_get_list (self->tables[0]), "row-activated",
                            G_CALLBACK (on_thread_activated), self);
  ts_session_listen (ts_panel_get_session (panel), "thread-changed",
                     G_CALLBACK (ts_panel_recompute), self);
  ts_panel_set_content (panel, GTK_WIDGET (self->paned));
}

static void
ts_path_panel_class_init (TsPathPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  panel_class->needs_threads = TRUE;
  panel_class->build = build;
  panel_class->copy_options = copy_options;
  panel_class->compute = compute;
  panel_class->free_result = result_free;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_path_panel_init (TsPathPanel *self)
{
}
