#include "gui/tasks/job.h"
#include "gui/tasks/release.h"
#include "gui/widgets/chart-export.h"
#include "gui/widgets/flame-view-private.h"
#include "gui/widgets/resources.h"
#include "gui/widgets/widget-theme.h"

G_DEFINE_FINAL_TYPE (TsFlameView, ts_flame_view, GTK_TYPE_BOX)

TsFlameGraph
ts_flame_view_graph (TsFlameView *self)
{
  const TsChartStyle *style = ts_widget_get_chart_style (self->area);

  return (TsFlameGraph){
    .profile = self->calls->profile,
    .baseline = self->baseline != NULL ? g_bytes_get_data (self->baseline, NULL) : NULL,
    .search = self->search,
    .boxes = self->boxes,
    .zoom = self->zoom.node,
    .selected = self->selected.node,
    .scroll = round (gtk_adjustment_get_value (self->scroll)),
    .area = style->box,
    .theme = &style->theme,
    .fonts = style->fonts,
  };
}

static void
lay_out (TsFlameView *self)
{
  TsFlameGraph graph;
  double row_height, height;

  gtk_widget_queue_draw (self->area);
  if (self->calls == NULL)
    return;
  graph = ts_flame_view_graph (self);
  g_clear_pointer (&self->boxes, g_array_unref);
  self->boxes = ts_flame_layout (graph.profile, &self->calls->tree, graph.zoom, graph.area.width,
                                 TS_NARROWEST_FLAME_BOX);
  row_height = ts_flame_graph_row_height (graph.fonts);
  height = MAX (graph.area.height, ts_flame_count_rows (self->boxes) * row_height);
  gtk_adjustment_configure (self->scroll, graph.scroll, 0, height, row_height, graph.area.height,
                            graph.area.height);

  /* The scroll bar turns invisible but keeps its room, because showing it would change the layout
   * that made it necessary. */
  gtk_widget_set_opacity (self->scrollbar, height > graph.area.height ? 1 : 0);
}

static gboolean
on_draw (TsFlameView *self, cairo_t *cr)
{
  g_autoptr (TsScene) scene = NULL;
  TsFlameGraph graph;

  if (self->calls == NULL)
    return GDK_EVENT_STOP;
  graph = ts_flame_view_graph (self);
  scene = ts_scene_new ();
  ts_flame_graph_build (&graph, scene);
  ts_widget_paint_scene (self->area, cr, scene);
  return GDK_EVENT_STOP;
}

static TsChart *
make_chart (gpointer data)
{
  TsFlameView *self = data;

  return self->calls != NULL
             ? ts_flame_graph_to_chart (self->calls, self->baseline, self->search, self->zoom.node)
             : NULL;
}

static void
mark_clear (TsFlameMark *mark)
{
  ts_release_in_background (mark->stacks, (GDestroyNotify) ts_stacks_unref);
  *mark = (TsFlameMark){ 0 };
}

static void
mark_set (TsFlameMark *mark, const TsCallTree *calls, guint32 node)
{
  mark_clear (mark);
  *mark = (TsFlameMark){ ts_stacks_ref (calls->profile->stacks), node, node };
}

static void
mark_follow (TsFlameMark *mark, const TsCallTree *calls)
{
  if (calls == NULL)
    mark_clear (mark);
  else if (mark->stacks != NULL)
    mark->node = ts_call_tree_follow (calls, mark->stacks, mark->chosen);
}

static void
describe_selected (TsFlameView *self)
{
  TsFlameGraph graph = ts_flame_view_graph (self);
  g_autofree char *text = ts_flame_graph_describe (&graph, graph.selected);

  atk_object_set_description (gtk_widget_get_accessible (self->area), text);
}

static void
reveal (TsFlameView *self, guint32 node)
{
  TsFlameGraph graph = ts_flame_view_graph (self);
  double row_height = ts_flame_graph_row_height (graph.fonts);
  double top = ts_stacks_node (graph.profile->stacks, node)->depth * row_height;

  gtk_adjustment_clamp_page (self->scroll, top, top + row_height);
}

void
ts_flame_view_zoom (TsFlameView *self, guint32 node)
{
  double depth = ts_stacks_node (self->calls->profile->stacks, node)->depth;

  mark_set (&self->zoom, self->calls, node);
  lay_out (self);
  gtk_adjustment_set_value (
      self->scroll,
      (depth - 1) * ts_flame_graph_row_height (ts_widget_get_chart_style (self->area)->fonts));
  ts_flame_bar_show_crumbs (self);
}

void
ts_flame_view_select (TsFlameView *self, guint32 node)
{
  mark_set (&self->selected, self->calls, node);
  describe_selected (self);
  reveal (self, node);
  gtk_widget_queue_draw (self->area);
  if (node != TS_ROOT_NODE)
    g_signal_emit_by_name (self, "site-chosen",
                           ts_stacks_site_of (self->calls->profile->stacks, node));
}

static void
ts_flame_view_dispose (GObject *object)
{
  TsFlameView *self = TS_FLAME_VIEW (object);

  ts_job_stop (&self->searching);
  G_OBJECT_CLASS (ts_flame_view_parent_class)->dispose (object);
  mark_clear (&self->zoom);
  mark_clear (&self->selected);
  g_clear_pointer (&self->calls, ts_call_tree_unref);
  g_clear_pointer (&self->baseline, g_bytes_unref);
  g_clear_pointer (&self->boxes, g_array_unref);
  g_clear_pointer (&self->search, ts_site_search_unref);
}

static void
ts_flame_view_class_init (TsFlameViewClass *class)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  G_OBJECT_CLASS (class)->dispose = ts_flame_view_dispose;
  g_signal_new ("site-chosen", G_TYPE_FROM_CLASS (class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 1, G_TYPE_POINTER);
  gtk_widget_class_set_template_from_resource (widget_class, TS_RESOURCE ("flame-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TsFlameView, crumbs);
  gtk_widget_class_bind_template_child (widget_class, TsFlameView, matched);
  gtk_widget_class_bind_template_child (widget_class, TsFlameView, entry);
  gtk_widget_class_bind_template_child (widget_class, TsFlameView, area);
  gtk_widget_class_bind_template_child (widget_class, TsFlameView, scrollbar);
  gtk_widget_class_bind_template_child (widget_class, TsFlameView, scroll);
}

static void
ts_flame_view_init (TsFlameView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  atk_object_set_role (gtk_widget_get_accessible (self->area), ATK_ROLE_CHART);
  g_signal_connect_swapped (self->area, "draw", G_CALLBACK (on_draw), self);
  g_signal_connect_swapped (self->area, "size-allocate", G_CALLBACK (lay_out), self);
  g_signal_connect_swapped (self->entry, "changed", G_CALLBACK (ts_flame_bar_search), self);
  g_signal_connect_object (self->scroll, "value-changed", G_CALLBACK (gtk_widget_queue_draw),
                           self->area, G_CONNECT_SWAPPED);
  ts_flame_input_connect (self);
  ts_chart_export_attach (self->area, make_chart, self);
}

void
ts_flame_view_set (TsFlameView *self, const TsCallTree *calls, GBytes *baseline)
{
  g_autoptr (GBytes) old_baseline = self->baseline;
  TsCallTree *old_calls = self->calls;

  self->calls = calls != NULL ? ts_call_tree_ref (calls) : NULL;
  ts_release_in_background (old_calls, (GDestroyNotify) ts_call_tree_unref);
  self->baseline = baseline != NULL ? g_bytes_ref (baseline) : NULL;
  mark_follow (&self->zoom, calls);
  mark_follow (&self->selected, calls);
  lay_out (self);
  ts_flame_bar_show_crumbs (self);
  ts_flame_bar_search (self);
  if (calls != NULL)
    describe_selected (self);
}
