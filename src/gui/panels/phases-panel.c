/* The phases of the whole run, whatever is selected, since its rows are a way to select. The tab is
 * there only for a log that has markers. */
#include <glib/gi18n.h>

#include "analysis/run/phases.h"
#include "gui/panels/tabs.h"
#include "gui/widgets/table-view.h"
#include "index/markers.h"

struct _TsPhasesPanel
{
  TsPanel parent_instance;

  TsTableView *table;
};

G_DEFINE_FINAL_TYPE (TsPhasesPanel, ts_phases_panel, TS_TYPE_PANEL)

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  return ts_table_build (&ts_phases_table, scope, NULL, cancellable, NULL);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer table)
{
  ts_table_view_set_table (TS_PHASES_PANEL (panel)->table, table);
  if (table == NULL || ((const TsTable *) table)->n_rows == 0)
    ts_panel_show_lack (panel, TS_NEEDS_MARKERS);
}

static void
clear (TsPanel *panel)
{
  ts_table_view_set_table (TS_PHASES_PANEL (panel)->table, NULL);
}

static TsRange
phase_of_row (TsPhasesPanel *self, guint64 place)
{
  return ts_phase_at (ts_session_get_snapshot (ts_panel_get_session (TS_PANEL (self))),
                      ts_table_view_get_cell (self->table, place, "start_ns").integer);
}

static void
on_row_focused (TsPhasesPanel *self, guint64 place)
{
  ts_panel_select_aside (TS_PANEL (self), phase_of_row (self, place));
}

static void
on_row_activated (TsPhasesPanel *self, guint64 place)
{
  on_row_focused (self, place);
  ts_session_reveal (ts_panel_get_session (TS_PANEL (self)), phase_of_row (self, place));
}

static void
build (TsPanel *panel)
{
  TsPhasesPanel *self = TS_PHASES_PANEL (panel);

  self->table = TS_TABLE_VIEW (ts_table_view_new (_ ("Phases of the run")));
  g_object_connect (ts_table_view_get_list (self->table), "swapped-signal::row-focused",
                    on_row_focused, self, "swapped-signal::row-activated", on_row_activated, self,
                    NULL);
  ts_panel_set_content (panel, GTK_WIDGET (self->table));
}

static void
follow_log (TsPanel *panel)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (ts_panel_get_session (panel));

  gtk_widget_set_visible (GTK_WIDGET (panel),
                          snapshot != NULL && ts_need_is_met (TS_NEEDS_MARKERS, snapshot));
}

static void
ts_phases_panel_constructed (GObject *object)
{
  TsPanel *panel = TS_PANEL (object);

  G_OBJECT_CLASS (ts_phases_panel_parent_class)->constructed (object);
  ts_session_listen (ts_panel_get_session (panel), "snapshot-changed", G_CALLBACK (follow_log),
                     panel);
  follow_log (panel);
}

static void
ts_phases_panel_class_init (TsPhasesPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  G_OBJECT_CLASS (class)->constructed = ts_phases_panel_constructed;
  panel_class->ignores_selection = TRUE;
  panel_class->build = build;
  panel_class->compute = compute;
  panel_class->free_result = (GDestroyNotify) ts_table_unref;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_phases_panel_init (TsPhasesPanel *self)
{
  gtk_widget_set_no_show_all (GTK_WIDGET (self), TRUE);
}
