/* The timeline's geometry: its view, its areas, and which row lies where. */
#include "gui/session/search.h"
#include "gui/timeline/timeline-private.h"
#include "render/timeline/ruler.h"
#include "render/tracks/headline.h"
#include "render/tracks/overview.h"
#include "render/tracks/thread-track.h"

TsFonts *
ts_timeline_get_fonts (TsTimeline *self)
{
  if (self->fonts == NULL)
    self->fonts = ts_fonts_new (gtk_widget_get_pango_context (GTK_WIDGET (self)));
  return self->fonts;
}

int
ts_timeline_scrollbar_width (TsTimeline *self)
{
  int width = 0;

  /* Linked timelines always leave room for a scroll bar, so that their plots are equally wide. */
  if (gtk_widget_get_child_visible (self->scrollbar) || self->partner != NULL)
    gtk_widget_get_preferred_width (self->scrollbar, NULL, &width);
  return width;
}

TsView
ts_timeline_view (TsTimeline *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  TsScope scope = ts_session_get_scope (self->session);
  double gutter = ts_row_layout_gutter_width (ts_timeline_get_fonts (self));
  double width =
      gtk_widget_get_allocated_width (widget) - ts_timeline_scrollbar_width (self) - gutter;

  scope.snapshot = ts_session_get_newest (self->session);
  return (TsView){
    .scope = scope,
    .viewport = { self->navigation.range, gutter, MAX (width, 1),
                  gtk_widget_get_scale_factor (widget) },
    .matches = ts_search_get_matches (ts_search_of (self->session)),
    .theme = &self->theme,
    .fonts = self->fonts,
    .bookmarks = ts_bookmark_store_get_bookmarks (self->store),
    .labels_events = self->labels_events,
    .cache = self->cache,
    .scales = self->scales,
    .thread = ts_session_get_thread (self->session),
    .colour_by = self->colour_by,
    .selection = ts_session_get_selection (self->session),
    .indexed = ts_session_get_snapshot (self->session),
  };
}

TsViewport
ts_timeline_overview_viewport (TsTimeline *self)
{
  TsViewport viewport = ts_timeline_view (self).viewport;

  viewport.range = self->navigation.extent;
  return viewport;
}

TsTimelineAreas
ts_timeline_areas (TsTimeline *self)
{
  TsView view = ts_timeline_view (self);
  double width = view.viewport.x + view.viewport.width;
  TsBox headline = { 0, 0, width, ts_headline_height (&view, width) };
  TsBox overview = { view.viewport.x, headline.height, view.viewport.width,
                     self->lacks_overview ? 0 : ts_overview_height (view.fonts) };
  TsBox ruler = { overview.x, overview.y + overview.height, overview.width,
                  ts_ruler_height (&view) };
  double top = ruler.y + ruler.height;

  return (
      TsTimelineAreas){ headline,
                        overview,
                        ruler,
                        { ruler.x, top, ruler.width,
                          MAX (1, gtk_widget_get_allocated_height (GTK_WIDGET (self)) - top) } };
}

static double
first_row_y (TsTimeline *self, gboolean is_fixed)
{
  return ts_timeline_areas (self).body.y
         - (is_fixed ? 0 : round (gtk_adjustment_get_value (self->scroll)));
}

TsBox
ts_timeline_plot (TsTimeline *self, const TsRow *row)
{
  TsView view = ts_timeline_view (self);

  return ts_row_layout_plot (self->row_layout, row, &view.viewport,
                             first_row_y (self, row->y < self->row_layout->fixed_height));
}

const TsRow *
ts_timeline_row_at (TsTimeline *self, double y)
{
  double depth = y - ts_timeline_areas (self).body.y;

  return ts_row_layout_find_row (self->row_layout,
                                 y - first_row_y (self, depth < self->row_layout->fixed_height));
}

void
ts_timeline_hit (TsTimeline *self, double x, double y, TsHit *hit)
{
  TsView view = ts_timeline_view (self);
  const TsRow *row = ts_timeline_row_at (self, y);

  if (ts_box_contains (ts_timeline_areas (self).headline, x, y))
    ts_headline_hit (&view, ts_session_get_selection (self->session), hit);
  else if (ts_box_contains (ts_timeline_areas (self).ruler, x, y))
    ts_ruler_hit (&view, x, y - ts_timeline_areas (self).ruler.y, hit);
  else if (row != NULL && x < view.viewport.x)
    {
      ts_hit_say (hit, "%s", row->track->title);
      hit->thread = ts_track_get_thread (row->track);
    }
  else if (row != NULL && x < view.viewport.x + view.viewport.width)
    row->track->class->hit (row->track, &view, ts_timeline_plot (self, row), x, y, hit);
}

const TsRow *
ts_timeline_row_of (TsTimeline *self, const TsTrack *track)
{
  for (guint i = 0; i < self->row_layout->rows->len; i++)
    if (ts_row_layout_at (self->row_layout, i)->track == track)
      return ts_row_layout_at (self->row_layout, i);
  return NULL;
}
