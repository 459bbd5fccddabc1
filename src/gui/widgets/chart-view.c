#include "gui/widgets/chart-view.h"

#include <glib/gi18n.h>
#include <math.h>

#include "gui/widgets/chart-export.h"
#include "gui/widgets/widget-theme.h"

struct _TsChartView
{
  GtkDrawingArea parent_instance;

  TsChart *chart;
};

G_DEFINE_FINAL_TYPE (TsChartView, ts_chart_view, GTK_TYPE_DRAWING_AREA)

static gboolean
ts_chart_view_draw (GtkWidget *widget, cairo_t *cr)
{
  const TsChart *chart = TS_CHART_VIEW (widget)->chart;
  TsChartArea area = ts_widget_get_chart_area (widget);
  g_autoptr (TsScene) scene = ts_scene_new ();

  if (chart == NULL)
    return GDK_EVENT_PROPAGATE;
  chart->class->build (chart->data, &area, scene);
  ts_widget_paint_scene (widget, cr, scene);
  return GDK_EVENT_STOP;
}

static GtkSizeRequestMode
ts_chart_view_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ts_chart_view_get_height_for_width (GtkWidget *widget, int width, int *least, int *natural)
{
  const TsChart *chart = TS_CHART_VIEW (widget)->chart;
  const TsChartStyle *style = ts_widget_get_chart_style (widget);
  TsChartArea area = { &style->theme, style->fonts, { .width = width, .height = G_MAXINT }, 1 };

  *least = *natural = chart != NULL && chart->class->measure != NULL
                          ? (int) ceil (chart->class->measure (chart->data, &area))
                          : 0;
}

static TsChart *
ref_chart (gpointer data)
{
  const TsChart *chart = TS_CHART_VIEW (data)->chart;

  return chart != NULL ? ts_chart_ref (chart) : NULL;
}

static void
ts_chart_view_finalize (GObject *object)
{
  g_clear_pointer (&TS_CHART_VIEW (object)->chart, ts_chart_unref);
  G_OBJECT_CLASS (ts_chart_view_parent_class)->finalize (object);
}

static void
ts_chart_view_class_init (TsChartViewClass *class)
{
  G_OBJECT_CLASS (class)->finalize = ts_chart_view_finalize;
  GTK_WIDGET_CLASS (class)->draw = ts_chart_view_draw;
  GTK_WIDGET_CLASS (class)->get_request_mode = ts_chart_view_get_request_mode;
  GTK_WIDGET_CLASS (class)->get_preferred_height_for_width = ts_chart_view_get_height_for_width;
  gtk_widget_class_set_accessible_role (GTK_WIDGET_CLASS (class), ATK_ROLE_CHART);
}

static void
ts_chart_view_init (TsChartView *self)
{
  gtk_widget_add_events (GTK_WIDGET (self), GDK_BUTTON_PRESS_MASK);
  ts_chart_export_attach (GTK_WIDGET (self), ref_chart, self);
}

void
ts_chart_view_take (TsChartView *self, TsChart *chart)
{
  g_autofree char *axes = chart != NULL
                              ? g_strdup_printf (_ ("%s\nUp: %s\nAcross: %s"), chart->title,
                                                 chart->y_label, chart->x_label)
                              : NULL;

  g_clear_pointer (&self->chart, ts_chart_unref);
  self->chart = chart;
  if (chart != NULL)
    atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self)), chart->title);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), axes);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

int
ts_chart_view_find_row (TsChartView *self, double x, double y)
{
  TsChartArea area = ts_widget_get_chart_area (GTK_WIDGET (self));

  return self->chart != NULL && self->chart->class->find_row != NULL
             ? self->chart->class->find_row (self->chart->data, &area, (TsPoint){ x, y })
             : -1;
}
