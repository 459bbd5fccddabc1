#include "gui/widgets/mmu-view.h"

#include <glib/gi18n.h>

#include "gui/widgets/chart-export.h"
#include "gui/widgets/panel.h"
#include "gui/widgets/table-view.h"
#include "gui/widgets/widget-theme.h"
#include "render/charts/mmu-plot.h"

struct _TsMmuView
{
  GtkPaned parent_instance;

  TsTableView *table;
  GtkWidget *area;
  TsTable *curve; /* NULL if it has no rows */
  gsize marked;
};

G_DEFINE_FINAL_TYPE (TsMmuView, ts_mmu_view, GTK_TYPE_PANED)

static TsMmuPlot
plot_of (TsMmuView *self)
{
  const TsChartStyle *style = ts_widget_get_chart_style (self->area);

  return (TsMmuPlot){ self->curve, &style->theme, style->fonts, style->box, self->marked };
}

static gboolean
on_draw (TsMmuView *self, cairo_t *cr)
{
  g_autoptr (TsScene) scene = ts_scene_new ();
  TsMmuPlot plot = plot_of (self);

  if (self->curve == NULL)
    return GDK_EVENT_PROPAGATE;
  ts_mmu_plot_build (&plot, scene);
  ts_widget_paint_scene (self->area, cr, scene);
  return GDK_EVENT_STOP;
}

static gboolean
on_query_tooltip (TsMmuView *self, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  TsMmuPlot plot = plot_of (self);
  g_autofree char *text =
      self->curve != NULL ? ts_mmu_describe (self->curve, ts_mmu_plot_find (&plot, x)) : NULL;

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static TsChart *
make_chart (gpointer data)
{
  TsMmuView *self = data;

  return self->curve != NULL ? ts_mmu_to_chart (self->curve) : NULL;
}

static void
go_to (TsMmuView *self, const TsTable *curve, gsize row)
{
  TsSession *session = ts_panel_find_session (self);
  TsTime start = ts_table_get (curve, row, TS_MMU_START).integer;

  self->marked = row;
  gtk_widget_queue_draw (self->area);
  ts_session_set_cursor (session, start);
  ts_session_reveal (session,
                     (TsRange){ start, start + ts_table_get (curve, row, TS_MMU_WINDOW).integer });
}

static gboolean
on_press (TsMmuView *self, const GdkEventButton *event)
{
  TsMmuPlot plot = plot_of (self);

  if (self->curve == NULL || event->button != GDK_BUTTON_PRIMARY)
    return GDK_EVENT_PROPAGATE;
  go_to (self, self->curve, ts_mmu_plot_find (&plot, event->x));
  ts_table_view_select_row (self->table, self->marked);
  return GDK_EVENT_STOP;
}

static void
on_row (TsMmuView *self, guint64 place)
{
  gsize row;
  const TsTable *curve = ts_table_view_get_row (self->table, place, &row);

  go_to (self, curve, row);
}

static void
ts_mmu_view_finalize (GObject *object)
{
  TsMmuView *self = TS_MMU_VIEW (object);

  g_clear_pointer (&self->curve, ts_table_unref);
  G_OBJECT_CLASS (ts_mmu_view_parent_class)->finalize (object);
}

static void
ts_mmu_view_class_init (TsMmuViewClass *class)
{
  G_OBJECT_CLASS (class)->finalize = ts_mmu_view_finalize;
}

static void
ts_mmu_view_init (TsMmuView *self)
{
  self->table = TS_TABLE_VIEW (ts_table_view_new (_ ("Utilisation by window")));
  self->area = g_object_new (GTK_TYPE_DRAWING_AREA, "visible", TRUE, "has-tooltip", TRUE,
                             "width-request", 300, NULL);
  gtk_widget_add_events (self->area, GDK_BUTTON_PRESS_MASK);
  atk_object_set_role (gtk_widget_get_accessible (self->area), ATK_ROLE_CHART);
  atk_object_set_name (gtk_widget_get_accessible (self->area), _ ("Utilisation curve"));
  g_object_connect (self->area, "swapped-signal::draw", on_draw, self,
                    "swapped-signal::query-tooltip", on_query_tooltip, self,
                    "swapped-signal::button-press-event", on_press, self, NULL);
  g_signal_connect_swapped (ts_table_view_get_list (self->table), "row-focused",
                            G_CALLBACK (on_row), self);
  ts_chart_export_attach (self->area, make_chart, self);
  gtk_paned_pack1 (GTK_PANED (self), GTK_WIDGET (self->table), FALSE, FALSE);
  gtk_paned_pack2 (GTK_PANED (self), self->area, TRUE, FALSE);
  gtk_paned_set_position (GTK_PANED (self), 560);
}

void
ts_mmu_view_set_curve (TsMmuView *self, const TsTable *curve)
{
  g_clear_pointer (&self->curve, ts_table_unref);
  self->curve = curve != NULL && curve->n_rows > 0 ? ts_table_ref (curve) : NULL;
  self->marked = G_MAXSIZE;
  ts_table_view_set_table (self->table, curve);
  gtk_widget_queue_draw (self->area);
}
