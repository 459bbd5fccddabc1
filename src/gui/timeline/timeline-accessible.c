/* Gives assistive software each row of the timeline as a child with a name and a place. */
#include <gtk/gtk-a11y.h>

#include "gui/timeline/timeline-private.h"

G_DECLARE_FINAL_TYPE (TsRowAccessible, ts_row_accessible, TS, ROW_ACCESSIBLE, AtkObject)

struct _TsRowAccessible
{
  AtkObject parent_instance;
  GtkAccessible *owner; /* weak */
  guint index;
};

typedef struct
{
  GtkContainerAccessible parent_instance;
  GPtrArray *rows; /* TsRowAccessible, made on demand; each stands for whatever is at its index */
} TsTimelineAccessible;

typedef GtkContainerAccessibleClass TsTimelineAccessibleClass;

static void component_init (AtkComponentIface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (TsRowAccessible, ts_row_accessible, ATK_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (ATK_TYPE_COMPONENT, component_init))
G_DEFINE_FINAL_TYPE (TsTimelineAccessible, ts_timeline_accessible, GTK_TYPE_CONTAINER_ACCESSIBLE)

static TsTimeline *
timeline_of (GtkAccessible *accessible)
{
  return accessible != NULL ? (TsTimeline *) gtk_accessible_get_widget (accessible) : NULL;
}

static const TsRow *
row_of (gpointer object)
{
  TsRowAccessible *self = object;
  TsTimeline *timeline = timeline_of (self->owner);

  return timeline != NULL && self->index < timeline->row_layout->rows->len
             ? ts_row_layout_at (timeline->row_layout, self->index)
             : NULL;
}

static const char *
row_get_name (AtkObject *object)
{
  return row_of (object) != NULL ? row_of (object)->track->title : "";
}

static AtkObject *
row_get_parent (AtkObject *object)
{
  return (AtkObject *) TS_ROW_ACCESSIBLE (object)->owner;
}

static int
row_get_index (AtkObject *object)
{
  return (int) TS_ROW_ACCESSIBLE (object)->index;
}

static AtkStateSet *
row_ref_state_set (AtkObject *object)
{
  AtkStateType shown[] = { ATK_STATE_VISIBLE, ATK_STATE_SHOWING, ATK_STATE_ENABLED,
                           ATK_STATE_SENSITIVE };
  AtkStateSet *states = atk_state_set_new ();

  if (row_of (object) != NULL)
    atk_state_set_add_states (states, shown, G_N_ELEMENTS (shown));
  return states;
}

static void
row_get_extents (AtkComponent *component, int *x, int *y, int *width, int *height,
                 AtkCoordType origin)
{
  GtkAccessible *owner = TS_ROW_ACCESSIBLE (component)->owner;
  const TsRow *row = row_of (component);
  TsBox plot;

  *x = *y = *width = *height = -1;
  if (row == NULL)
    return;
  plot = ts_timeline_plot (timeline_of (owner), row);
  if (origin == ATK_XY_PARENT)
    *x = *y = 0;
  else
    atk_component_get_extents (ATK_COMPONENT (owner), x, y, width, height, origin);
  if (*x == G_MININT) /* not on the screen */
    return;
  *x += (int) plot.x;
  *y += (int) plot.y;
  *width = (int) plot.width;
  *height = (int) plot.height;
}

static void
component_init (AtkComponentIface *iface)
{
  iface->get_extents = row_get_extents;
}

static void
row_finalize (GObject *object)
{
  g_clear_weak_pointer (&TS_ROW_ACCESSIBLE (object)->owner);
  G_OBJECT_CLASS (ts_row_accessible_parent_class)->finalize (object);
}

static void
ts_row_accessible_class_init (TsRowAccessibleClass *class)
{
  G_OBJECT_CLASS (class)->finalize = row_finalize;
  class->parent_class.get_name = row_get_name;
  class->parent_class.get_parent = row_get_parent;
  class->parent_class.get_index_in_parent = row_get_index;
  class->parent_class.ref_state_set = row_ref_state_set;
}

static void
ts_row_accessible_init (TsRowAccessible *self)
{
  ATK_OBJECT (self)->role = ATK_ROLE_CHART;
}

static int
get_n_children (AtkObject *object)
{
  TsTimeline *timeline = timeline_of (GTK_ACCESSIBLE (object));

  return timeline != NULL ? (int) timeline->row_layout->rows->len : 0;
}

static AtkObject *
ref_child (AtkObject *object, int index)
{
  GPtrArray *rows = ((TsTimelineAccessible *) object)->rows;

  if (index < 0 || index >= get_n_children (object))
    return NULL;
  while (rows->len <= (guint) index)
    {
      TsRowAccessible *row = g_object_new (ts_row_accessible_get_type (), NULL);

      g_set_weak_pointer (&row->owner, GTK_ACCESSIBLE (object));
      row->index = rows->len;
      g_ptr_array_add (rows, row);
    }
  return g_object_ref (g_ptr_array_index (rows, index));
}

/* Screen readers cache names and children, so every row is announced as removed and then as
 * added. */
static void
on_tracks_changed (AtkObject *object)
{
  GPtrArray *rows = ((TsTimelineAccessible *) object)->rows;

  if (rows->len == 0)
    return;
  for (guint i = rows->len; i > 0; i--)
    {
      g_signal_emit_by_name (object, "children-changed::remove", i - 1,
                             g_ptr_array_index (rows, i - 1));
      g_ptr_array_remove_index (rows, i - 1);
    }
  for (int i = 0; i < get_n_children (object); i++)
    {
      AtkObject *row = ref_child (object, i);

      g_signal_emit_by_name (object, "children-changed::add", i, row);
      g_object_unref (row);
    }
}

static void
initialize (AtkObject *object, gpointer timeline)
{
  ATK_OBJECT_CLASS (ts_timeline_accessible_parent_class)->initialize (object, timeline);
  object->role = ATK_ROLE_CANVAS;
  g_signal_connect_object (timeline, "tracks-changed", G_CALLBACK (on_tracks_changed), object,
                           G_CONNECT_SWAPPED);
}

static void
finalize (GObject *object)
{
  g_ptr_array_unref (((TsTimelineAccessible *) object)->rows);
  G_OBJECT_CLASS (ts_timeline_accessible_parent_class)->finalize (object);
}

static void
ts_timeline_accessible_class_init (TsTimelineAccessibleClass *class)
{
  G_OBJECT_CLASS (class)->finalize = finalize;
  ATK_OBJECT_CLASS (class)->initialize = initialize;
  ATK_OBJECT_CLASS (class)->get_n_children = get_n_children;
  ATK_OBJECT_CLASS (class)->ref_child = ref_child;
}

static void
ts_timeline_accessible_init (TsTimelineAccessible *self)
{
  self->rows = g_ptr_array_new_with_free_func (g_object_unref);
}
