#include "render/timeline/ruler.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "index/markers.h"
#include "render/canvas/time-axis.h"
#include "render/timeline/bookmark-strip.h"
#include "render/timeline/match-marks.h"

#define LINES_BETWEEN_STEPS 6
#define GUTTER_PADDING 9
#define MARKER_PITCH 2
#define MAX_MARKER_LINES 40
#define MAX_MARKER_TEXT 200

static TsTimeAxis
axis_of (const TsFrame *frame)
{
  return ts_time_axis (frame->viewport->range,
                       LINES_BETWEEN_STEPS * frame->line_height / frame->viewport->width);
}

static TsTime
first_multiple (TsTime step, TsTime time)
{
  g_assert (step > 0);
  return time % step == 0 ? time : time - time % step + step;
}

/* Returns the next marker in view that is far enough from @marker to be told from it. Without
 * @marker, returns the first in view. */
static const TsEvent *
next_drawn_marker (const TsView *view, const TsEvent *marker)
{
  const TsViewport *viewport = &view->viewport;
  TsTime from = marker == NULL
                    ? viewport->range.start
                    : MAX (marker->time + 1,
                           ts_viewport_time (viewport, ts_viewport_x (viewport, marker->time)
                                                           + MARKER_PITCH));
  const TsEvent *next = ts_marker_from (view->scope.snapshot, from);

  return next != NULL && next->time < viewport->range.end ? next : NULL;
}

static double
marker_strip_height (const TsView *view)
{
  return ts_snapshot_has (view->scope.snapshot, TS_EVENT_MARKER) ? ts_fonts_height (view->fonts) + 2
                                                                 : 0;
}

double
ts_ruler_height (const TsView *view)
{
  return ts_bookmark_strip_height (view) + marker_strip_height (view)
         + ts_fonts_height (view->fonts) + 7;
}

/* Draws a marker's name in @room, or else in the @spare width to its left. Returns where the free
 * room begins. */
static double
label_marker (const TsFrame *frame, const TsEvent *marker, TsBox room, double spare, TsScene *scene)
{
  g_autofree char *text = NULL;
  double width;

  if (MAX (room.width + 2, spare) <= frame->line_height)
    return room.x;
  text = ts_text_to_line (ts_event_payload_text (marker), MAX_MARKER_TEXT);
  width = ts_fonts_width (frame->view.fonts, text) + 7;
  if (width > room.width && spare > room.width)
    room = (TsBox){ room.x - 2 - MIN (width, spare), room.y, MIN (width, spare), room.height };
  ts_frame_label (frame, scene, room, frame->colours[TS_COLOUR_MARKER], text);
  return room.x + MIN (width, room.width);
}

static void
build_markers (const TsFrame *frame, TsBox strip, TsScene *scene)
{
  TsColour colour = frame->colours[TS_COLOUR_MARKER];
  double taken = strip.x;

  ts_frame_label_gutter (frame, scene, strip, TS_COLOUR_TEXT, _ ("Markers"));
  for (const TsEvent *marker = next_drawn_marker (&frame->view, NULL), *next; marker != NULL;
       marker = next)
    {
      double x = floor (ts_viewport_x (frame->viewport, marker->time));
      double room;

      next = next_drawn_marker (&frame->view, marker);
      room =
          (next != NULL ? ts_viewport_x (frame->viewport, next->time) : strip.x + strip.width) - x;
      ts_scene_fill (scene,
                     (TsBox){ x, strip.y + 1, room > 2 * MARKER_PITCH ? 2 : 1, strip.height - 1 },
                     colour);
      taken = label_marker (frame, marker, (TsBox){ x + 2, strip.y, room - 2, strip.height },
                            next == NULL ? x - taken : 0, scene);
    }
}

/* Draws the time that the labels are offsets from. It is given in seconds if days and hours would
 * not fit. */
static void
build_base (const TsFrame *frame, const TsTimeAxis *axis, TsBox box, TsScene *scene)
{
  TsFormatted base = ts_format_moment (axis->base, axis->base, axis->grain);

  if (ts_fonts_width (frame->view.fonts, base.text) + GUTTER_PADDING > box.x)
    base = ts_format_time_in (axis->base, axis->base, axis->grain);
  ts_frame_label_gutter (frame, scene, box, TS_COLOUR_TEXT,
                         axis->base > 0 ? base.text : _ ("Time"));
}

static void
build_axis (const TsFrame *frame, TsBox box, TsScene *scene)
{
  TsRange range = frame->viewport->range;
  TsTimeAxis axis = axis_of (frame);
  double bottom = box.y + box.height;

  build_base (frame, &axis, box, scene);
  for (TsTime time = first_multiple (axis.minor, range.start); time < range.end; time += axis.minor)
    {
      double x = floor (ts_viewport_x (frame->viewport, time));
      double length = time % axis.step == 0 ? box.height - 4 : 3;
      TsFormatted label;

      ts_scene_fill (scene, (TsBox){ x, bottom - length, 1, length },
                     frame->colours[TS_COLOUR_UNKNOWN]);
      if (time % axis.step != 0)
        continue;
      label = ts_time_axis_label (&axis, time);
      if (x + 4 + ts_fonts_width (frame->view.fonts, label.text) <= box.x + box.width)
        ts_scene_label (scene, x + 4, box.y + 2, box.width, frame->colours[TS_COLOUR_FAINT_TEXT],
                        label.text);
    }
}

void
ts_ruler_build (const TsFrame *frame, TsBox box, TsScene *scene)
{
  TsBox bookmarks = { box.x, box.y, box.width, ts_bookmark_strip_height (&frame->view) };
  TsBox markers = { box.x, box.y + bookmarks.height, box.width,
                    marker_strip_height (&frame->view) };
  double strips = bookmarks.height + markers.height;

  ts_scene_fill (scene, (TsBox){ 0, box.y, box.x + box.width, box.height },
                 frame->colours[TS_COLOUR_GUTTER]);
  build_axis (frame, (TsBox){ box.x, box.y + strips, box.width, box.height - strips - 1 }, scene);
  if (bookmarks.height > 0)
    ts_bookmark_strip_build (frame, bookmarks, scene);
  if (markers.height > 0)
    build_markers (frame, markers, scene);
  ts_match_marks_build_strip (frame, box, scene);
  ts_scene_fill (scene, (TsBox){ 0, box.y + box.height - 1, box.x + box.width, 1 },
                 frame->colours[TS_COLOUR_RULE]);
}

void
ts_ruler_build_grid (const TsFrame *frame, TsBox box, TsScene *scene)
{
  TsTime step = axis_of (frame).step;

  for (TsTime time = first_multiple (step, frame->viewport->range.start);
       time < frame->viewport->range.end; time += step)
    ts_scene_fill (scene,
                   (TsBox){ floor (ts_viewport_x (frame->viewport, time)), box.y, 1, box.height },
                   frame->colours[TS_COLOUR_GRID]);
}

void
ts_ruler_build_marker_lines (const TsFrame *frame, TsBox box, TsScene *scene)
{
  double xs[MAX_MARKER_LINES];
  guint n_lines = 0;

  ts_bookmark_strip_build_lines (frame, box, scene);
  for (const TsEvent *marker = NULL; (marker = next_drawn_marker (&frame->view, marker)) != NULL;)
    {
      if (n_lines == MAX_MARKER_LINES)
        return;
      xs[n_lines++] = floor (ts_viewport_x (frame->viewport, marker->time));
    }
  for (guint i = 0; i < n_lines; i++)
    ts_scene_fill (scene, (TsBox){ xs[i], box.y, 1, box.height },
                   ts_colour_with_alpha (frame->colours[TS_COLOUR_MARKER], 0.6));
}

static const TsEvent *
find_marker (const TsView *view, double x, double reach)
{
  const TsEvent *nearest = NULL;

  for (int offset = (int) -reach; offset <= reach; offset++)
    {
      const TsEvent *marker =
          ts_marker_from (view->scope.snapshot, ts_viewport_time (&view->viewport, x + offset));
      double distance =
          marker != NULL ? fabs (ts_viewport_x (&view->viewport, marker->time) - x) : G_MAXDOUBLE;

      if (distance <= reach
          && (nearest == NULL
              || distance < fabs (ts_viewport_x (&view->viewport, nearest->time) - x)))
        nearest = marker;
    }
  return nearest;
}

TsTime
ts_ruler_snap (const TsView *view, double x, double reach)
{
  TsTime end = ts_bookmark_strip_find_end (view, x, reach);
  const TsEvent *marker = find_marker (
      view, x, end != TS_TIME_NONE ? fabs (ts_viewport_x (&view->viewport, end) - x) : reach);

  return marker != NULL ? marker->time : end;
}

static void
hit_bookmark (const TsView *view, double x, TsHit *hit)
{
  const TsBookmark *bookmark = ts_bookmark_strip_find (view, x);

  if (bookmark == NULL)
    return;
  ts_hit_say (hit, _ ("Bookmark: %s"), bookmark->name);
  ts_hit_set_range (hit, bookmark->range);
}

static void
hit_marker (const TsView *view, double x, TsHit *hit)
{
  const TsEvent *marker = find_marker (view, x, 6);
  g_autofree char *text =
      marker != NULL ? ts_text_to_line (ts_event_payload_text (marker), MAX_MARKER_TEXT) : NULL;

  if (marker == NULL)
    return;
  ts_hit_say (hit, _ ("Marker: %s"), text);
  hit->thread = marker->thread;
  ts_hit_set_range (hit, (TsRange){ marker->time, marker->time });
}

void
ts_ruler_hit (const TsView *view, double x, double y, TsHit *hit)
{
  if (y < ts_bookmark_strip_height (view))
    hit_bookmark (view, x, hit);
  else
    hit_marker (view, x, hit);
}
