#include "gui/panels/table-panel.h"

#include <glib/gi18n.h>

#include "gui/source/source.h"
#include "gui/widgets/table-view.h"

struct _TsTablePanel
{
  TsPanel parent_instance;

  const TsTableSpec *spec;
  TsTableView *table;
};

G_DEFINE_FINAL_TYPE (TsTablePanel, ts_table_panel, TS_TYPE_PANEL)

static gpointer
copy_options (TsPanel *panel)
{
  return (gpointer) TS_TABLE_PANEL (panel)->spec;
}

static gpointer
compute (const TsScope *scope, gconstpointer spec, GCancellable *cancellable)
{
  return ts_table_build (spec, scope, NULL, cancellable, NULL);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer table)
{
  ts_table_view_set_table (TS_TABLE_PANEL (panel)->table, table);
}

static void
clear (TsPanel *panel)
{
  ts_table_view_set_table (TS_TABLE_PANEL (panel)->table, NULL);
}

static void
on_row_activated (TsTablePanel *self, guint64 place)
{
  TsText cell = ts_table_view_get_cell (self->table, place, "location").text;
  g_autofree char *location = cell.bytes != NULL ? ts_text_to_utf8 (cell) : NULL;

  if (location != NULL)
    ts_session_show_source (ts_panel_get_session (TS_PANEL (self)), location);
}

static void
follow_log (TsPanel *panel)
{
  const TsSnapshot *snapshot = ts_session_get_snapshot (ts_panel_get_session (panel));

  gtk_widget_set_visible (GTK_WIDGET (panel),
                          snapshot != NULL
                              && ts_need_is_met (TS_TABLE_PANEL (panel)->spec->needs, snapshot));
}

static void
ts_table_panel_class_init (TsTablePanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  panel_class->copy_options = copy_options;
  panel_class->compute = compute;
  panel_class->free_result = (GDestroyNotify) ts_table_unref;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_table_panel_init (TsTablePanel *self)
{
}

GtkWidget *
ts_table_panel_new (TsSession *session, const TsTableSpec *spec)
{
  TsTablePanel *self =
      g_object_new (TS_TYPE_TABLE_PANEL, "session", session, "no-show-all", TRUE, NULL);
  TsListView *list;

  self->spec = spec;
  self->table = TS_TABLE_VIEW (ts_table_view_new (_ (spec->summary)));
  list = ts_table_view_get_list (self->table);
  for (guint i = 0; i < spec->n_columns; i++)
    if (g_str_equal (spec->columns[i].key, "location"))
      {
        ts_source_follow_list (list);
        g_signal_connect_swapped (list, "row-activated", G_CALLBACK (on_row_activated), self);
      }
  ts_panel_set_content (TS_PANEL (self), GTK_WIDGET (self->table));
  ts_session_listen (session, "snapshot-changed", G_CALLBACK (follow_log), self);
  follow_log (TS_PANEL (self));
  return GTK_WIDGET (self);
}
