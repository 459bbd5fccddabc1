/* Draws the timeline widget. The headline, overview, ruler and rows are painted into an image that
 * is kept, and are painted again only when marked stale. Each draw copies that image to the screen
 * and adds the selection, the cursor, the chosen item's outline and the focus, so moving those
 * never rebuilds a track. */
#include "base/units.h"
#include "gui/timeline/timeline-private.h"
#include "render/canvas/painter.h"
#include "render/timeline/ruler.h"
#include "render/tracks/headline.h"
#include "render/tracks/overview.h"
#include "render/tracks/profile-track.h"

#define NARROWEST_WINDOW 5
#define LENGTH_PADDING 5
#define STRONG_TINT 0.35
#define FAINT_TINT 0.1 /* more would turn one state's colour into another's */

static void
size_image (TsTimeline *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  int scale = gtk_widget_get_scale_factor (widget);
  int width = gtk_widget_get_allocated_width (widget) * scale;
  int height = gtk_widget_get_allocated_height (widget) * scale;

  if (self->image != NULL && cairo_image_surface_get_width (self->image) == width
      && cairo_image_surface_get_height (self->image) == height)
    return;
  g_clear_pointer (&self->image, cairo_surface_destroy);
  self->image = gdk_window_create_similar_image_surface (gtk_widget_get_window (widget),
                                                         CAIRO_FORMAT_RGB24, width, height, scale);
  self->is_overview_stale = self->is_body_stale = TRUE;
}

static TsBox
with_gutter (TsBox area)
{
  return (TsBox){ 0, area.y, area.x + area.width, area.height };
}

static void
paint_scene (TsTimeline *self, TsBox area)
{
  ts_paint_image (self->scene, &self->theme, self->fonts, self->image, with_gutter (area));
  ts_scene_clear (self->scene);
}

static void
paint_overview (TsTimeline *self, TsView view, TsBox area)
{
  g_autoptr (TsFrame) frame = NULL;

  view.viewport = ts_timeline_overview_viewport (self);
  view.scales = NULL;
  frame = ts_frame_new (&view);
  ts_overview_build (frame, area, self->scene);
  paint_scene (self, area);
}

static void
paint_body (TsTimeline *self, const TsView *view, const TsTimelineAreas *areas)
{
  g_autoptr (TsFrame) frame = ts_frame_new (view);
  TsBox fixed = with_gutter (areas->body);
  TsBox rest = fixed;

  fixed.height = self->row_layout->fixed_height;
  rest.y += fixed.height;
  rest.height -= fixed.height;

  ts_ruler_build (frame, areas->ruler, self->scene);
  paint_scene (self, areas->ruler);
  ts_row_layout_build (self->row_layout, frame, rest,
                       fixed.height + round (gtk_adjustment_get_value (self->scroll)), self->scene);
  paint_scene (self, rest);
  if (fixed.height == 0)
    return;
  ts_row_layout_build (self->row_layout, frame, fixed, 0, self->scene);
  paint_scene (self, fixed);
}

/* Building a frame may reveal that a row needs more height, or that the compared timeline needs
 * other scales. */
static void
follow_up (TsTimeline *self)
{
  if (ts_row_layout_is_outgrown (self->row_layout))
    gtk_widget_queue_resize (GTK_WIDGET (self));
  if (self->scales != NULL && ts_shared_scales_end_frame (self->scales))
    {
      self->partner->is_body_stale = TRUE;
      gtk_widget_queue_draw (GTK_WIDGET (self->partner));
    }
}

static void
fill (cairo_t *cr, TsBox box, TsColour colour)
{
  ts_colour_set_source (colour, cr);
  cairo_rectangle (cr, floor (box.x), box.y, floor (box.x + box.width) - floor (box.x), box.height);
  cairo_fill (cr);
}

static void
draw_line (cairo_t *cr, const TsViewport *viewport, TsTime time, TsBox area, TsColour colour)
{
  if (time >= viewport->range.start && time <= viewport->range.end)
    fill (cr,
          (TsBox){ MIN (ts_viewport_x (viewport, time), area.x + area.width - 1), area.y, 1,
                   area.height },
          colour);
}

static void
draw_marks (TsTimeline *self, cairo_t *cr, const TsViewport *viewport, TsBox area, double tint)
{
  TsRange selection = ts_session_get_selection (self->session);
  TsColour accent = self->theme.of[TS_COLOUR_ACCENT];

  if (ts_range_length (selection) > 0)
    {
      fill (cr, ts_viewport_box (viewport, selection, area), ts_colour_with_alpha (accent, tint));
      draw_line (cr, viewport, selection.start, area, accent);
      draw_line (cr, viewport, selection.end, area, accent);
    }
  draw_line (cr, viewport, ts_session_get_cursor (self->session), area,
             self->theme.of[TS_COLOUR_TEXT]);
}

/* Writes the selection's length on the axis: within the selection if it fits, or else beside it.
 * The ruler's marks go between that and the times that it hides. */
static void
draw_ruler_marks (TsTimeline *self, cairo_t *cr, const TsView *view, TsBox ruler)
{
  TsRange selection = ts_session_get_selection (self->session);
  TsFonts *fonts = ts_fonts_in_style (view->fonts, TS_TEXT_BOLD);
  TsFormatted length = ts_format_duration (ts_range_length (selection));
  TsBox label = ts_ruler_axis_box (view, ruler);
  TsBox selected = ts_viewport_box (&view->viewport, selection, label);
  double right = selected.x + selected.width;

  if (ts_range_length (ts_range_clamp (selection, view->viewport.range)) == 0)
    {
      draw_marks (self, cr, &view->viewport, ruler, STRONG_TINT);
      return;
    }
  label.width = ceil (ts_fonts_width (fonts, length.text)) + 2 * LENGTH_PADDING;
  label.x = floor (label.width <= selected.width ? selected.x + (selected.width - label.width) / 2
                   : right + label.width <= ruler.x + ruler.width ? right + 1
                                                                  : selected.x - label.width);
  fill (cr, ts_ruler_find_labels_under (view, label), self->theme.of[TS_COLOUR_GUTTER]);
  draw_marks (self, cr, &view->viewport, ruler, STRONG_TINT);
  fill (cr, label, self->theme.of[TS_COLOUR_TEXT]);
  ts_colour_set_source (self->theme.of[TS_COLOUR_BACKGROUND], cr);
  cairo_move_to (cr, label.x + LENGTH_PADDING,
                 label.y + floor ((label.height - ts_fonts_height (fonts)) / 2));
  ts_fonts_draw (fonts, cr, length.text, label.width);
  cairo_new_path (cr);
}

/* Outlines the visible range on the overview, and dims the rest. */
static void
draw_window (TsTimeline *self, cairo_t *cr, const TsViewport *overview, TsBox area)
{
  TsBox window = ts_viewport_box (overview, self->navigation.range, area);
  TsColour veil = ts_colour_with_alpha (self->theme.of[TS_COLOUR_GUTTER], 0.65);
  double width = MAX (NARROWEST_WINDOW, round (window.width));
  double x =
      round (CLAMP (window.x + (window.width - width) / 2, area.x, area.x + area.width - width));

  if (self->lacks_overview || ts_range_equal (self->navigation.range, self->navigation.extent))
    return;
  fill (cr, (TsBox){ area.x, area.y, x - area.x, area.height - 1 }, veil);
  fill (cr, (TsBox){ x + width, area.y, area.x + area.width - x - width, area.height - 1 }, veil);
  ts_colour_set_source (self->theme.of[TS_COLOUR_TEXT], cr);
  cairo_set_line_width (cr, 1);
  cairo_rectangle (cr, x + 0.5, area.y + 0.5, width - 1, area.height - 1);
  cairo_stroke (cr);
}

/* Draws the focus ring around the widget, and around the title of the focused row. */
static void
draw_focus (TsTimeline *self, cairo_t *cr, TsBox body)
{
  GtkStyleContext *style = gtk_widget_get_style_context (GTK_WIDGET (self));
  const TsRow *row = ts_timeline_focused_row (self);
  TsBox plot;

  gtk_render_focus (style, cr, 0, 0, body.x + body.width, body.y + body.height);
  if (row == NULL)
    return;
  plot = ts_timeline_plot (self, row);
  gtk_render_focus (style, cr, 0, MAX (plot.y, body.y), body.x,
                    plot.height - MAX (0, body.y - plot.y));
}

void
ts_timeline_draw (TsTimeline *self, cairo_t *cr)
{
  GtkWidget *widget = GTK_WIDGET (self);
  TsView view = ts_timeline_view (self);
  TsViewport overview = ts_timeline_overview_viewport (self);
  TsTimelineAreas areas = ts_timeline_areas (self);
  TsBox below = { areas.ruler.x, areas.ruler.y, areas.ruler.width,
                  areas.ruler.height + areas.body.height };
  double right = below.x + below.width;
  double bottom = below.y + below.height;

  size_image (self);
  /* An overview that reads the track cache must be built in the same frame as the rows. */
  if ((ts_activity_is_sampled (view.scope.snapshot) || view.colour_by != TS_COLOUR_BY_STATE
       || view.thread != 0 || ts_filter_limits_threads (view.scope.filter))
      && (self->is_overview_stale || self->is_body_stale))
    self->is_overview_stale = self->is_body_stale = TRUE;
  if (self->is_body_stale)
    ts_timeline_begin_cache_frame (self);
  if ((self->is_headline_stale || self->is_body_stale) && areas.headline.height > 0)
    {
      ts_headline_build (&view, ts_session_get_selection (self->session), areas.headline,
                         self->scene);
      paint_scene (self, areas.headline);
    }
  if (self->is_overview_stale && !self->lacks_overview)
    paint_overview (self, view, areas.overview);
  if (self->is_body_stale)
    {
      paint_body (self, &view, &areas);
      ts_timeline_fill_cache (self);
      follow_up (self);
    }
  self->is_headline_stale = self->is_overview_stale = self->is_body_stale = FALSE;

  cairo_set_source_surface (cr, self->image, 0, 0);
  cairo_rectangle (cr, 0, 0, right, bottom);
  cairo_fill (cr);
  fill (cr, (TsBox){ right, 0, gtk_widget_get_allocated_width (widget) - right, bottom },
        self->theme.of[TS_COLOUR_GUTTER]);
  draw_window (self, cr, &overview, areas.overview);
  draw_marks (self, cr, &overview, areas.overview, FAINT_TINT);
  draw_ruler_marks (self, cr, &view, areas.ruler);
  draw_marks (self, cr, &view.viewport, areas.body, FAINT_TINT);
  ts_timeline_draw_item (self, cr, &view, &areas);
  if (gtk_widget_has_visible_focus (widget))
    draw_focus (self, cr, areas.body);
}
