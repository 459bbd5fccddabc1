#include "gui/widgets/heap-view.h"

#include <glib/gi18n.h>

#include "gui/widgets/chart-export.h"
#include "gui/widgets/widget-theme.h"
#include "render/charts/heap-plot.h"

struct _TsHeapView
{
  GtkDrawingArea parent_instance;

  TsHeapPlot plot; /* its stack may be NULL */
};

G_DEFINE_FINAL_TYPE (TsHeapView, ts_heap_view, GTK_TYPE_DRAWING_AREA)

static gboolean
ts_heap_view_draw (GtkWidget *widget, cairo_t *cr)
{
  TsHeapView *self = TS_HEAP_VIEW (widget);
  g_autoptr (TsScene) scene = ts_scene_new ();
  TsChartArea area = ts_widget_get_chart_area (widget);

  if (self->plot.stack == NULL)
    return GDK_EVENT_STOP;
  ts_heap_plot_build (&self->plot, &area, scene);
  ts_widget_paint_scene (widget, cr, scene);
  return GDK_EVENT_STOP;
}

static TsChart *
make_chart (gpointer data)
{
  TsHeapView *self = data;

  return self->plot.stack != NULL ? ts_heap_plot_to_chart (&self->plot) : NULL;
}

static guint
find_band (TsHeapView *self, double x, double y, TsHit *hit)
{
  TsChartArea area = ts_widget_get_chart_area (GTK_WIDGET (self));

  return self->plot.stack != NULL ? ts_heap_plot_hit (&self->plot, &area, x, y, hit) : TS_NO_BAND;
}

static gboolean
ts_heap_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean from_keyboard,
                            GtkTooltip *tooltip)
{
  g_auto (TsHit) hit = ts_hit_empty ();

  find_band (TS_HEAP_VIEW (widget), x, y, &hit);
  gtk_tooltip_set_text (tooltip, hit.text->str);
  return hit.text->len > 0;
}

static gboolean
point_at (GtkWidget *widget, double x, double y)
{
  g_auto (TsHit) hit = ts_hit_empty ();

  find_band (TS_HEAP_VIEW (widget), x, y, &hit);
  g_string_replace (hit.text, "\n", " · ", 0);
  g_signal_emit_by_name (widget, "pointed", hit.text->len > 0 ? hit.text->str : NULL);
  return GDK_EVENT_PROPAGATE;
}

static gboolean
ts_heap_view_motion (GtkWidget *widget, GdkEventMotion *event)
{
  return point_at (widget, event->x, event->y);
}

static gboolean
ts_heap_view_enter (GtkWidget *widget, GdkEventCrossing *event)
{
  return point_at (widget, event->x, event->y);
}

static gboolean
ts_heap_view_leave (GtkWidget *widget, GdkEventCrossing *event)
{
  g_signal_emit_by_name (widget, "pointed", NULL);
  return GDK_EVENT_PROPAGATE;
}

static gboolean
ts_heap_view_press (GtkWidget *widget, GdkEventButton *event)
{
  g_auto (TsHit) hit = ts_hit_empty ();
  guint band;

  if (event->button != GDK_BUTTON_PRIMARY || event->type != GDK_BUTTON_PRESS)
    return GDK_EVENT_PROPAGATE;
  band = find_band (TS_HEAP_VIEW (widget), event->x, event->y, &hit);
  g_signal_emit_by_name (widget, "band-clicked", band == TS_OTHER_BANDS ? TS_NO_BAND : band);
  return GDK_EVENT_STOP;
}

static void
ts_heap_view_class_init (TsHeapViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  widget_class->draw = ts_heap_view_draw;
  widget_class->query_tooltip = ts_heap_view_query_tooltip;
  widget_class->motion_notify_event = ts_heap_view_motion;
  widget_class->enter_notify_event = ts_heap_view_enter;
  widget_class->leave_notify_event = ts_heap_view_leave;
  widget_class->button_press_event = ts_heap_view_press;
  /* It takes no focus: the list beside it chooses bands from the keyboard. */
  gtk_widget_class_set_accessible_role (widget_class, ATK_ROLE_IMAGE);
  g_signal_new ("band-clicked", TS_TYPE_HEAP_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_UINT);
  g_signal_new ("pointed", TS_TYPE_HEAP_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                1, G_TYPE_STRING);
}

static void
ts_heap_view_init (TsHeapView *self)
{
  self->plot.marked = TS_NO_BAND;
  ts_chart_export_attach (GTK_WIDGET (self), make_chart, self);
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_widget_add_events (GTK_WIDGET (self), GDK_POINTER_MOTION_MASK | GDK_ENTER_NOTIFY_MASK
                                                | GDK_LEAVE_NOTIFY_MASK | GDK_BUTTON_PRESS_MASK);
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self)), _ ("Heap graph"));
}

void
ts_heap_view_set (TsHeapView *self, const TsHeapStack *stack, TsRange range, TsHeapStyle style)
{
  self->plot.look.style = style;
  self->plot.stack = stack;
  self->plot.range = (TsRange){ range.start, MAX (range.end, range.start + 1) };
  ts_heap_view_mark (self, TS_NO_BAND);
}

void
ts_heap_view_mark (TsHeapView *self, guint band)
{
  g_autofree char *legend = NULL;

  self->plot.marked = band;
  legend = self->plot.stack != NULL ? ts_heap_plot_describe (&self->plot) : g_strdup ("");
  atk_object_set_description (gtk_widget_get_accessible (GTK_WIDGET (self)), legend);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
