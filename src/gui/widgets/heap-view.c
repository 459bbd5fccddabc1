#include "gui/widgets/heap-view.h"

#include <glib/gi18n.h>

#include "base/units.h"
#include "gui/widgets/widget-theme.h"
#include "render/canvas/time-axis.h"
#include "render/timeline/legend.h"

#define MARGIN 6
#define LEGEND_SHARE 0.5 /* of the width, at most */

struct _TsHeapView
{
  GtkDrawingArea parent_instance;

  TsHeapGraph graph;
  TsView view;       /* lay_out () sets its fonts */
  TsBox first_entry; /* the legend runs down from here, and on in more columns */
  guint n_legend_rows;
  guint n_entries;
  guint entry_layers[TS_MOST_BANDS + 2];
};

G_DEFINE_FINAL_TYPE (TsHeapView, ts_heap_view, GTK_TYPE_DRAWING_AREA)

/* The legend begins with the top layer, and leaves out those with nothing in the range. */
static void
list_legend (TsHeapView *self)
{
  const TsHeapStack *stack = self->graph.stack;

  self->n_entries = 0;
  for (guint layer = stack != NULL ? ts_heap_graph_n_layers (&self->graph) : 0; layer-- > 0;)
    {
      int own = ts_heap_stack_find (stack, ts_heap_graph_band (&self->graph, layer));

      if (own < 0 || (stack->in_range >> own & 1) != 0)
        self->entry_layers[self->n_entries++] = layer;
    }
}

static TsBox
entry_box (TsHeapView *self, guint entry)
{
  guint column = entry / self->n_legend_rows;
  TsBox box = self->first_entry;

  box.x += box.width * column;
  box.y += box.height * (entry % self->n_legend_rows);
  return box;
}

static void
lay_out (TsHeapView *self)
{
  const TsChartStyle *style = ts_widget_get_chart_style (GTK_WIDGET (self));
  double width = style->box.width - 2 * MARGIN;
  double height = style->box.height - MARGIN;
  double widest = 0;
  double n_columns;
  double line;

  self->view.fonts = style->fonts;
  line = ts_fonts_height (self->view.fonts);
  for (guint i = 0; i < self->n_entries; i++)
    widest = MAX (
        widest,
        ts_fonts_width (self->view.fonts,
                        ts_heap_graph_legend_entry (&self->graph, self->entry_layers[i]).title));
  self->n_legend_rows = (guint) MAX (1, height / line);
  n_columns = MAX (1, ceil ((double) self->n_entries / self->n_legend_rows));
  widest = floor (MIN (widest + line + 2 * MARGIN, width * LEGEND_SHARE / n_columns));
  width = MAX (1, width - widest * n_columns);
  self->graph.box = (TsBox){ MARGIN, MARGIN, width, MAX (1, height - line) };
  self->first_entry = (TsBox){ width + 2 * MARGIN, MARGIN, widest, line };
  self->view.viewport = (TsViewport){ self->view.viewport.range, MARGIN, width,
                                      gtk_widget_get_scale_factor (GTK_WIDGET (self)) };
}

static void
build_legend (TsHeapView *self, TsScene *scene)
{
  g_autoptr (GArray) one = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry));

  g_array_set_size (one, 1);
  for (guint i = 0; i < self->n_entries; i++)
    {
      guint layer = self->entry_layers[i];
      TsBox box = entry_box (self, i);
      TsLegendEntry entry = ts_heap_graph_legend_entry (&self->graph, layer);

      if (ts_heap_graph_band (&self->graph, layer) == self->graph.marked)
        ts_scene_fill (scene, box,
                       ts_colour_with_alpha (self->view.theme->of[TS_COLOUR_ACCENT], 0.25));
      box.width -= MARGIN;
      entry.title = ts_heap_name_within (entry.title, self->view.fonts, box.width - box.height - 2);
      g_array_index (one, TsLegendEntry, 0) = entry;
      ts_legend_build (one, self->view.fonts, self->view.theme->of[TS_COLOUR_TEXT], box, scene);
    }
}

static void
build_times (TsHeapView *self, TsScene *scene)
{
  TsRange range = self->view.viewport.range;
  TsTime resolution = MAX (1, ts_range_length (range) / 100);
  TsBox box = self->graph.box;

  for (int is_end = 0; is_end <= 1; is_end++)
    {
      TsFormatted time = ts_format_moment (is_end ? range.end : range.start, range.end, resolution);
      double width = MIN (ts_fonts_width (self->view.fonts, time.text), box.width / 2);

      ts_scene_label (scene, box.x + is_end * (box.width - width), box.y + box.height, width,
                      self->view.theme->of[TS_COLOUR_FAINT_TEXT], time.text);
    }
}

static gboolean
ts_heap_view_draw (GtkWidget *widget, cairo_t *cr)
{
  TsHeapView *self = TS_HEAP_VIEW (widget);
  g_autoptr (TsScene) scene = ts_scene_new ();
  g_autoptr (TsFrame) frame = NULL;

  if (self->graph.stack == NULL)
    return GDK_EVENT_STOP;
  lay_out (self);
  frame = ts_frame_new (&self->view);
  ts_heap_graph_build (&self->graph, frame, scene);
  build_times (self, scene);
  build_legend (self, scene);
  ts_widget_paint_scene (widget, cr, scene);
  return GDK_EVENT_STOP;
}

static guint
find_band (TsHeapView *self, double x, double y, TsHit *hit)
{
  if (self->graph.stack == NULL)
    return TS_NO_BAND;
  lay_out (self);
  if (ts_box_contains (self->graph.box, x, y))
    return ts_heap_graph_hit (&self->graph, x, y, hit);
  for (guint i = 0; i < self->n_entries; i++)
    if (ts_box_contains (entry_box (self, i), x, y))
      {
        ts_hit_say (hit, "%s",
                    ts_heap_graph_legend_entry (&self->graph, self->entry_layers[i]).title);
        return ts_heap_graph_band (&self->graph, self->entry_layers[i]);
      }
  return TS_NO_BAND;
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
  self->view.theme = &ts_widget_get_chart_style (GTK_WIDGET (self))->theme;
  self->graph = (TsHeapGraph){ .view = &self->view, .marked = TS_NO_BAND };
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), TRUE);
  gtk_widget_add_events (GTK_WIDGET (self), GDK_POINTER_MOTION_MASK | GDK_ENTER_NOTIFY_MASK
                                                | GDK_LEAVE_NOTIFY_MASK | GDK_BUTTON_PRESS_MASK);
  atk_object_set_name (gtk_widget_get_accessible (GTK_WIDGET (self)), _ ("Heap graph"));
}

void
ts_heap_view_set (TsHeapView *self, const TsHeapStack *stack, TsRange range)
{
  self->graph.stack = stack;
  self->view.scope.snapshot = stack != NULL ? stack->snapshot : NULL;
  self->view.viewport.range = (TsRange){ range.start, MAX (range.end, range.start + 1) };
  ts_heap_view_mark (self, TS_NO_BAND);
}

void
ts_heap_view_mark (TsHeapView *self, guint band)
{
  g_autoptr (GString) legend = g_string_new (NULL);

  self->graph.marked = band;
  list_legend (self);
  for (guint i = 0; i < self->n_entries; i++)
    g_string_append_printf (legend, "%s%s", i > 0 ? ", " : "",
                            ts_heap_graph_legend_entry (&self->graph, self->entry_layers[i]).title);
  atk_object_set_description (gtk_widget_get_accessible (GTK_WIDGET (self)), legend->str);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}
