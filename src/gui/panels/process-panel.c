/* What the log says of the program that wrote it, and of its own condition. */
#include <glib/gi18n.h>

#include "analysis/run/process.h"
#include "gui/panels/tabs.h"
#include "gui/widgets/figures-view.h"
#include "gui/widgets/table-view.h"

#define ENVIRONMENT_ROWS 5
#define ENVIRONMENT_WIDTH 560

struct _TsProcessPanel
{
  TsPanel parent_instance;

  GtkWidget *figures;
  GtkWidget *expander; /* closed at first, because an environment may hold secrets */
  GtkWidget *environment;
};

G_DEFINE_TYPE (TsProcessPanel, ts_process_panel, TS_TYPE_PANEL)

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  TsFigures *figures = ts_figures_new ();

  ts_process_add (figures, scope->snapshot);
  if (ts_snapshot_has (scope->snapshot, TS_EVENT_HEAP_SETTINGS))
    ts_figures_explain_absent (figures, "process.heap_limit_bytes", _ ("none"));
  ts_figures_begin_section (figures, N_ ("Problems in the log"));
  ts_figures_add_table (figures, "problems", ts_problem_table_new (scope->snapshot));
  ts_figures_begin_section (figures, NULL);
  ts_figures_add_table (figures, "environment", ts_environment_table (scope->snapshot));
  return figures;
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer figures)
{
  TsProcessPanel *self = TS_PROCESS_PANEL (panel);
  const TsTable *environment = ts_figures_find (figures, "environment")->table;

  ts_figures_view_set_figures (TS_FIGURES_VIEW (self->figures), figures);
  ts_table_view_set_table (TS_TABLE_VIEW (self->environment),
                           gtk_expander_get_expanded (GTK_EXPANDER (self->expander)) ? environment
                                                                                     : NULL);
  gtk_widget_set_visible (self->expander, environment->n_rows > 0);
}

static void
clear (TsPanel *panel)
{
  gtk_expander_set_expanded (GTK_EXPANDER (TS_PROCESS_PANEL (panel)->expander), FALSE);
}

static void
ts_process_panel_class_init (TsProcessPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  panel_class->ignores_selection = TRUE;
  panel_class->compute = compute;
  panel_class->free_result = (GDestroyNotify) ts_figures_free;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_process_panel_init (TsProcessPanel *self)
{
  GtkWidget *frame = gtk_frame_new (NULL);

  self->figures = ts_figures_view_new ();
  self->expander = gtk_expander_new (_ ("Environment"));
  self->environment = ts_table_view_new (_ ("Environment variables"));
  ts_list_view_fit_rows (ts_table_view_get_list (TS_TABLE_VIEW (self->environment)),
                         ENVIRONMENT_ROWS);
  gtk_widget_set_size_request (self->expander, ENVIRONMENT_WIDTH, -1);
  g_signal_connect_swapped (self->expander, "notify::expanded", G_CALLBACK (ts_panel_recompute),
                            self);
  gtk_container_add (GTK_CONTAINER (frame), self->environment);
  gtk_container_add (GTK_CONTAINER (self->expander), frame);
  ts_figures_view_append (TS_FIGURES_VIEW (self->figures), self->expander);
  ts_panel_set_content (TS_PANEL (self), self->figures);
}
