#include "render/timeline/bookmark-strip.h"

#include <glib/gi18n-lib.h>

#define POLE_WIDTH 2
#define NAME_PADDING 6
#define HIT_REACH 4

static gboolean
is_in_view (const TsView *view, TsTime time)
{
  return time >= view->viewport.range.start && time <= view->viewport.range.end;
}

static gboolean
meets_view (const TsView *view, const TsBookmark *bookmark)
{
  return bookmark->range.end >= view->viewport.range.start
         && bookmark->range.start <= view->viewport.range.end;
}

static double
x_of (const TsView *view, TsTime time)
{
  const TsViewport *viewport = &view->viewport;

  return floor (
      CLAMP (ts_viewport_x (viewport, time), viewport->x, viewport->x + viewport->width - 1));
}

/* A name has the room up to the next bookmark that is in view. */
static double
room_for_name (const TsView *view, guint index)
{
  double x = x_of (view, ts_bookmarks_at (view->bookmarks, index)->range.start);

  for (guint i = index + 1; i < view->bookmarks->len; i++)
    if (meets_view (view, ts_bookmarks_at (view->bookmarks, i)))
      return x_of (view, ts_bookmarks_at (view->bookmarks, i)->range.start) - x;
  return view->viewport.x + view->viewport.width - x;
}

double
ts_bookmark_strip_height (const TsView *view)
{
  return ts_bookmarks_count (view->bookmarks) > 0 ? ts_fonts_height (view->fonts) + 6 : 0;
}

/* A range is a bracket under its name, which stays legible in black and white. */
static void
build_bookmark (const TsFrame *frame, guint index, TsBox strip, TsScene *scene)
{
  const TsView *view = &frame->view;
  const TsBookmark *bookmark = ts_bookmarks_at (view->bookmarks, index);
  TsColour colour = frame->colours[TS_COLOUR_BOOKMARK];
  double left = x_of (view, bookmark->range.start);
  double right = x_of (view, bookmark->range.end);
  double floor_y = strip.y + strip.height - 4;

  if (is_in_view (view, bookmark->range.start))
    ts_scene_fill (scene, (TsBox){ left, strip.y + 1, POLE_WIDTH, strip.height - 2 }, colour);
  if (right > left)
    ts_scene_fill (scene, (TsBox){ left, floor_y, right - left + 1, 3 }, colour);
  ts_frame_label (frame, scene,
                  (TsBox){ left + POLE_WIDTH, strip.y, room_for_name (view, index) - POLE_WIDTH,
                           floor_y - strip.y },
                  colour, bookmark->name);
}

void
ts_bookmark_strip_build (const TsFrame *frame, TsBox strip, TsScene *scene)
{
  ts_frame_label_gutter (frame, scene, strip, TS_COLOUR_TEXT, _ ("Bookmarks"));
  for (guint i = 0; i < ts_bookmarks_count (frame->view.bookmarks); i++)
    if (meets_view (&frame->view, ts_bookmarks_at (frame->view.bookmarks, i)))
      build_bookmark (frame, i, strip, scene);
}

static void
build_line (const TsFrame *frame, TsTime time, TsBox box, TsScene *scene)
{
  if (is_in_view (&frame->view, time))
    ts_scene_fill (scene, (TsBox){ x_of (&frame->view, time), box.y, 1, box.height },
                   frame->colours[TS_COLOUR_BOOKMARK]);
}

void
ts_bookmark_strip_build_lines (const TsFrame *frame, TsBox box, TsScene *scene)
{
  for (guint i = 0; i < ts_bookmarks_count (frame->view.bookmarks); i++)
    {
      TsRange range = ts_bookmarks_at (frame->view.bookmarks, i)->range;

      build_line (frame, range.start, box, scene);
      if (range.end > range.start)
        build_line (frame, range.end, box, scene);
    }
}

static const TsBookmark *
find_by_end (const TsView *view, double x, double reach, TsTime *end)
{
  const TsBookmark *nearest = NULL;

  *end = TS_TIME_NONE;
  for (guint i = 0; i < 2 * ts_bookmarks_count (view->bookmarks); i++)
    {
      const TsBookmark *bookmark = ts_bookmarks_at (view->bookmarks, i / 2);
      TsTime time = i % 2 == 0 ? bookmark->range.start : bookmark->range.end;
      double distance = fabs (ts_viewport_x (&view->viewport, time) - x);

      if (is_in_view (view, time) && distance <= reach)
        {
          nearest = bookmark;
          reach = distance;
          *end = time;
        }
    }
  return nearest;
}

TsTime
ts_bookmark_strip_find_end (const TsView *view, double x, double reach)
{
  TsTime end;

  find_by_end (view, x, reach, &end);
  return end;
}

static gboolean
covers (const TsView *view, guint index, double x)
{
  const TsBookmark *bookmark = ts_bookmarks_at (view->bookmarks, index);
  double left = x_of (view, bookmark->range.start);

  return meets_view (view, bookmark) && x >= left
         && (x <= x_of (view, bookmark->range.end)
             || x - left <= MIN (room_for_name (view, index),
                                 ts_fonts_width (view->fonts, bookmark->name) + NAME_PADDING));
}

const TsBookmark *
ts_bookmark_strip_find (const TsView *view, double x)
{
  TsTime end;
  const TsBookmark *found = find_by_end (view, x, HIT_REACH, &end);

  for (guint i = ts_bookmarks_count (view->bookmarks); found == NULL && i > 0; i--)
    if (covers (view, i - 1, x))
      found = ts_bookmarks_at (view->bookmarks, i - 1);
  return found;
}
