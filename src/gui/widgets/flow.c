#include "gui/widgets/flow.h"

#include "gui/widgets/focus-order.h"

#define MIN_GAP 20
#define MAX_GAP 40
#define LINE_GAP 10
#define ROOMY 560 /* a child is squeezed into this much rather than moved to the next line */

/* GtkBox is used only to hold the children; their layout is done here. */
struct _TsFlow
{
  GtkBox parent_instance;
};

G_DEFINE_TYPE (TsFlow, ts_flow, GTK_TYPE_BOX)

static GList *
visible_children (GtkWidget *flow)
{
  g_autoptr (GList) all = gtk_container_get_children (GTK_CONTAINER (flow));
  GList *visible = NULL;

  for (GList *child = all; child != NULL; child = child->next)
    if (gtk_widget_get_visible (child->data))
      visible = g_list_append (visible, child->data);
  return visible;
}

static GtkAllocation
child_size (GtkWidget *child, int room)
{
  GtkAllocation size = { 0 };
  int least;

  gtk_widget_get_preferred_width (child, &least, &size.width);
  size.width = MAX (least, MIN (size.width, room));
  gtk_widget_get_preferred_height_for_width (child, size.width, NULL, &size.height);
  return size;
}

/* The first child that does not fit on the line of @first, and the @gap for those that do. */
static GList *
break_line (GList *first, int width, int *gap)
{
  int used = child_size (first->data, width).width;
  int n_gaps = 0;
  GList *child = first->next;

  for (; child != NULL; child = child->next, n_gaps++)
    {
      int more =
          child_size (child->data, MAX (width - used - (n_gaps + 1) * MIN_GAP, MIN (width, ROOMY)))
              .width;

      if (used + more + (n_gaps + 1) * MIN_GAP > width)
        break;
      used += more;
    }
  *gap = MIN ((width - used) / MAX (n_gaps, 1), MAX_GAP);
  return child;
}

/* Returns the height. The children are moved only if there is an @origin. */
static int
arrange (GtkWidget *flow, int width, const GtkAllocation *origin)
{
  g_autoptr (GList) children = visible_children (flow);
  int bottom = 0;

  for (GList *child = children; child != NULL;)
    {
      int x = 0, y = child == children ? 0 : bottom + LINE_GAP, gap;

      for (GList *end = break_line (child, width, &gap); child != NULL && child != end;
           child = child->next)
        {
          GtkAllocation place = child_size (child->data, width - x);

          if (origin != NULL)
            gtk_widget_size_allocate (child->data, &(GtkAllocation){ origin->x + x, origin->y + y,
                                                                     place.width, place.height });
          x += place.width + gap;
          bottom = MAX (bottom, y + place.height);
        }
    }
  return bottom;
}

static GtkSizeRequestMode
ts_flow_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ts_flow_get_width (GtkWidget *widget, int *minimum, int *natural)
{
  g_autoptr (GList) children = visible_children (widget);

  *minimum = *natural = 0;
  for (GList *child = children; child != NULL; child = child->next)
    {
      int least, wanted;

      gtk_widget_get_preferred_width (child->data, &least, &wanted);
      *minimum = MAX (*minimum, least);
      *natural += wanted + (child != children ? MAX_GAP : 0);
    }
}

static void
ts_flow_get_width_for_height (GtkWidget *widget, int height, int *minimum, int *natural)
{
  ts_flow_get_width (widget, minimum, natural);
}

static void
ts_flow_get_height_for_width (GtkWidget *widget, int width, int *minimum, int *natural)
{
  *minimum = *natural = arrange (widget, width, NULL);
}

static void
ts_flow_get_height (GtkWidget *widget, int *minimum, int *natural)
{
  *minimum = *natural = arrange (widget, G_MAXINT16, NULL);
}

static void
ts_flow_size_allocate (GtkWidget *widget, GtkAllocation *allocation)
{
  gtk_widget_set_allocation (widget, allocation);
  arrange (widget, allocation->width, allocation);
  gtk_widget_set_clip (widget, allocation);
}

static gboolean
ts_flow_draw (GtkWidget *widget, cairo_t *cr)
{
  return GTK_WIDGET_CLASS (g_type_class_peek (GTK_TYPE_CONTAINER))->draw (widget, cr);
}

static void
ts_flow_class_init (TsFlowClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  widget_class->get_request_mode = ts_flow_get_request_mode;
  widget_class->get_preferred_width = ts_flow_get_width;
  widget_class->get_preferred_width_for_height = ts_flow_get_width_for_height;
  widget_class->get_preferred_height = ts_flow_get_height;
  widget_class->get_preferred_height_for_width = ts_flow_get_height_for_width;
  widget_class->get_preferred_height_and_baseline_for_width = NULL;
  widget_class->size_allocate = ts_flow_size_allocate;
  widget_class->draw = ts_flow_draw;
}

static void
ts_flow_init (TsFlow *self)
{
  ts_focus_in_order (self);
}
