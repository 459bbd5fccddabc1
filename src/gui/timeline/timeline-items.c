/* The item whose details are shown: choosing it, bringing it into view, and outlining it. */
#include "gui/timeline/timeline-private.h"
#include "gui/widgets/actions.h"
#include "render/timeline/cap-words.h"
#include "render/timeline/ruler.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/thread-track.h"

#define NARROWEST_OUTLINE 5
#define DEEPEST_LINE 400     /* pixels, so that looking for one stays well within a frame */
#define LEAST_SHOWN_WIDTH 24 /* an item that is in view and this wide needs no zooming */

static TsItem
item_at (TsTimeline *self, double x, double y)
{
  TsView view = ts_timeline_view (self);
  g_auto (TsHit) hit = ts_hit_empty ();
  const TsPause *pause;

  ts_timeline_hit (self, x, y, &hit);
  if (hit.kind == TS_ITEM_NONE)
    return hit.thread != 0 ? ts_item_of_thread (hit.thread) : (TsItem){ TS_ITEM_NONE };
  if (hit.range.start == TS_TIME_NONE)
    hit.range = ts_viewport_times (&view.viewport, x - TS_BIN_WIDTH / 2.0, x + TS_BIN_WIDTH / 2.0);
  pause = hit.kind == TS_ITEM_PAUSE ? ts_view_find_pause (&view, hit.cap, hit.range.start) : NULL;
  return pause != NULL ? ts_item_of_pause (pause)
                       : (TsItem){ hit.kind, hit.range, hit.thread, hit.cap, hit.index };
}

void
ts_timeline_choose_item_at (TsTimeline *self, double x, double y)
{
  TsItem item = item_at (self, x, y);

  ts_session_set_item (self->session, &item);
  ts_timeline_select_thread_at (self, x, y);
}

static gboolean
track_shows (const TsTrack *track, const TsItem *item)
{
  gboolean is_its_cap = ts_track_is_capability (track) && track->cap == item->cap;
  gboolean is_its_thread = item->thread != 0 && ts_track_get_thread (track) == item->thread;

  switch (item->kind)
    {
    case TS_ITEM_RUN:
      return is_its_cap || is_its_thread;
    case TS_ITEM_CAPABILITY:
      return item->cap != TS_NO_CAP ? is_its_cap : g_str_equal (track->id, "activity");
    case TS_ITEM_PAUSE:
      return ts_track_is_capability (track) || g_str_equal (track->id, "activity");
    case TS_ITEM_SPARK:
      return g_str_equal (track->id, "sparks");
    case TS_ITEM_SPAN:
      return is_its_thread || g_str_equal (track->id, "spans");
    case TS_ITEM_BAND:
      return g_str_equal (track->id, "heap-profile");
    default:
      return is_its_thread;
    }
}

static void
outline (TsTimeline *self, cairo_t *cr, const TsViewport *viewport, TsRange range, TsBox row)
{
  double left = round (ts_viewport_x (viewport, range.start));
  double width = round (ts_viewport_x (viewport, range.end)) - left;
  double extra = floor (MAX (0, NARROWEST_OUTLINE - width) / 2);

  /* The wider line in the background's colour sets the outline off from any fill. */
  cairo_rectangle (cr, left - extra, round (row.y) + 1, width + 2 * extra, round (row.height) - 2);
  ts_colour_set_source (self->theme.of[TS_COLOUR_BACKGROUND], cr);
  cairo_set_line_width (cr, 4);
  cairo_stroke_preserve (cr);
  ts_colour_set_source (self->theme.of[TS_COLOUR_TEXT], cr);
  cairo_set_line_width (cr, 2);
  cairo_stroke (cr);
}

static gboolean
is_at (TsTrack *track, const TsView *view, const TsItem *item, TsBox plot, double y)
{
  TsBox box = ts_viewport_box (&view->viewport, item->range, plot);
  g_auto (TsHit) hit = ts_hit_empty ();

  if (box.width >= 1)
    track->class->hit (track, view, plot, box.x + box.width / 2, y, &hit);
  return hit.kind == item->kind && hit.range.start == item->range.start
         && hit.thread == item->thread;
}

/* Sparks and spans lie in lines within their track, and only its hits tell in which. Returns all of
 * @plot if the item is not drawn by itself. */
static TsBox
find_line (TsTimeline *self, TsTrack *track, const TsView *view, const TsItem *item, TsBox plot)
{
  TsBox line = { plot.x, plot.y + self->item_line.y, plot.width, self->item_line.height };

  /* The search is slow, and a pan seldom changes its answer. */
  if (line.height > 0 && is_at (track, view, item, plot, line.y + 2)
      && is_at (track, view, item, plot, line.y + line.height - 3))
    return line;
  line.height = 0;
  for (int depth = 0; depth < MIN (plot.height, DEEPEST_LINE); depth += 2)
    if (is_at (track, view, item, plot, plot.y + depth))
      {
        line.y = line.height == 0 ? plot.y + depth - 2 : line.y;
        line.height = plot.y + depth + 3 - line.y;
      }
    else if (line.height > 0)
      break;
  self->item_line = (TsBox){ .y = line.y - plot.y, .height = line.height };
  return line.height > 0 ? line : plot;
}

/* Adjacent rows share one outline. If no row shows the item, its time is outlined across all. */
static void
outline_rows (TsTimeline *self, cairo_t *cr, const TsView *view, const TsItem *item, TsBox body)
{
  guint n_rows = self->row_layout->rows->len;
  gboolean is_shown = FALSE;

  for (guint first = 0, end = 0; first < n_rows; first = ++end)
    {
      TsBox top, bottom;

      while (end < n_rows && track_shows (ts_row_layout_at (self->row_layout, end)->track, item))
        end++;
      if (end == first)
        continue;
      is_shown = TRUE;
      top = ts_timeline_plot (self, ts_row_layout_at (self->row_layout, first));
      bottom = ts_timeline_plot (self, ts_row_layout_at (self->row_layout, end - 1));
      if (end == first + 1 && (item->kind == TS_ITEM_SPARK || item->kind == TS_ITEM_SPAN))
        top = bottom =
            find_line (self, ts_row_layout_at (self->row_layout, first)->track, view, item, top);
      /* Rows scroll away under those that are pinned. */
      if (ts_row_layout_at (self->row_layout, first)->y >= self->row_layout->fixed_height)
        top.y = MAX (top.y, body.y + self->row_layout->fixed_height);
      top.height = bottom.y + bottom.height - top.y;
      if (top.height > 0)
        outline (self, cr, &view->viewport, item->range, top);
    }
  if (!is_shown)
    outline (self, cr, &view->viewport, item->range, body);
}

void
ts_timeline_draw_item (TsTimeline *self, cairo_t *cr, const TsView *view,
                       const TsTimelineAreas *areas)
{
  const TsItem *item = ts_session_get_item (self->session);
  gboolean is_on_ruler = item->kind == TS_ITEM_MARKER || item->kind == TS_ITEM_PHASE;
  TsBox area = is_on_ruler ? areas->ruler : areas->body;
  TsBox axis = ts_ruler_axis_box (view, areas->ruler);

  /* A thread has no one place. It is selected, and so has a colour of its own. */
  if (item->kind == TS_ITEM_NONE || item->kind == TS_ITEM_THREAD
      || item->range.end < view->viewport.range.start
      || item->range.start > view->viewport.range.end)
    return;
  cairo_save (cr);
  cairo_rectangle (cr, area.x, area.y, area.width, area.height);
  cairo_clip (cr);
  if (is_on_ruler)
    outline (self, cr, &view->viewport, item->range,
             (TsBox){ .y = axis.y + axis.height,
                      .height = area.y + area.height - axis.y - axis.height });
  else
    outline_rows (self, cr, view, item, area);
  cairo_restore (cr);
}

void
ts_timeline_show_item (TsTimeline *self)
{
  TsItem item = *ts_session_get_item (self->session);
  TsViewport viewport = ts_timeline_view (self).viewport;
  gboolean is_in_view =
      ts_range_contains (viewport.range, item.range.start) && item.range.end <= viewport.range.end;
  double width =
      ts_viewport_x (&viewport, item.range.end) - ts_viewport_x (&viewport, item.range.start);

  if (item.kind != TS_ITEM_THREAD
      && (!is_in_view || (ts_range_length (item.range) > 0 && width < LEAST_SHOWN_WIDTH)))
    ts_session_reveal (self->session, item.range);
  for (guint i = 0; i < self->row_layout->rows->len; i++)
    if (track_shows (ts_row_layout_at (self->row_layout, i)->track, &item))
      {
        ts_timeline_scroll_to (self, ts_row_layout_at (self->row_layout, i)->track);
        break;
      }
}

static void
on_details (TsTimeline *self)
{
  ts_timeline_choose_item_at (self, ts_timeline_focus_x (self), ts_timeline_focus_y (self));
  if (ts_session_get_item (self->session)->kind == TS_ITEM_NONE)
    gtk_widget_error_bell (GTK_WIDGET (self));
}

void
ts_timeline_init_items (TsTimeline *self)
{
  ts_action_add (self->actions, "details", NULL, G_CALLBACK (on_details), self);
}
