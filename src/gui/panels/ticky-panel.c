#include "gui/panels/ticky-panel.h"

#include <glib/gi18n.h>

#include "gui/source/source.h"
#include "gui/widgets/table-view.h"
#include "profile/ticky.h"

struct _TsTickyPanel
{
  TsPanel parent_instance;

  TsTableView *table;
};

G_DEFINE_FINAL_TYPE (TsTickyPanel, ts_ticky_panel, TS_TYPE_PANEL)

static gpointer
compute (const TsScope *scope, gconstpointer options, GCancellable *cancellable)
{
  return ts_ticky_table_new (scope, cancellable);
}

static void
show (TsPanel *panel, const TsScope *scope, gpointer table)
{
  ts_table_view_set_table (TS_TICKY_PANEL (panel)->table, table);
}

static void
clear (TsPanel *panel)
{
  ts_table_view_set_table (TS_TICKY_PANEL (panel)->table, NULL);
}

static void
on_row_activated (TsTickyPanel *self, guint64 place)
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

  gtk_widget_set_visible (GTK_WIDGET (panel), snapshot != NULL && ts_ticky_is_logged (snapshot));
}

static void
ts_ticky_panel_constructed (GObject *object)
{
  TsTickyPanel *self = TS_TICKY_PANEL (object);
  TsListView *list;

  G_OBJECT_CLASS (ts_ticky_panel_parent_class)->constructed (object);
  self->table = TS_TABLE_VIEW (ts_table_view_new (_ ("Ticky counters")));
  list = ts_table_view_get_list (self->table);
  ts_source_follow_list (list);
  g_signal_connect_swapped (list, "row-activated", G_CALLBACK (on_row_activated), self);
  ts_panel_set_content (TS_PANEL (self), GTK_WIDGET (self->table));
  gtk_widget_set_no_show_all (GTK_WIDGET (self), TRUE);
  g_signal_connect_object (ts_panel_get_session (TS_PANEL (self)), "snapshot-changed",
                           G_CALLBACK (follow_log), self, G_CONNECT_SWAPPED);
  follow_log (TS_PANEL (self));
}

static void
ts_ticky_panel_class_init (TsTickyPanelClass *class)
{
  TsPanelClass *panel_class = TS_PANEL_CLASS (class);

  G_OBJECT_CLASS (class)->constructed = ts_ticky_panel_constructed;
  panel_class->compute = compute;
  panel_class->free_result = (GDestroyNotify) ts_table_unref;
  panel_class->show = show;
  panel_class->clear = clear;
}

static void
ts_ticky_panel_init (TsTickyPanel *self)
{
}
