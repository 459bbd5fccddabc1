#include "render/timeline/ruler.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/canvas/time-axis.h"
#include "render/timeline/bookmark-strip.h"
#include "render/timeline/match-marks.h"
#include "render/timeline/phase-band.h"

#define LINES_BETWEEN_STEPS 6
#define GUTTER_PADDING 9
#define LABEL_INDENT 4
#define MINOR_TICK 3

static TsTimeAxis
axis_of (const TsView *view)
{
  return ts_time_axis (view->viewport.range,
                       LINES_BETWEEN_STEPS * ts_fonts_height (view->fonts) / view->viewport.width);
}

static TsTime
first_multiple (TsTime step, TsTime time)
{
  g_assert (step > 0);
  return time % step == 0 ? time : time - time % step + step;
}

static double
axis_height (const TsView *view)
{
  return ts_fonts_height (view->fonts) + 6;
}

double
ts_ruler_height (const TsView *view)
{
  return ts_bookmark_strip_height (view) + axis_height (view) + ts_phase_band_height (view) + 1;
}

TsBox
ts_ruler_axis_box (const TsView *view, TsBox ruler)
{
  return (TsBox){ ruler.x, ruler.y + ts_bookmark_strip_height (view), ruler.width,
                  axis_height (view) };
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
  TsTimeAxis axis = axis_of (&frame->view);
  double bottom = box.y + box.height;

  build_base (frame, &axis, box, scene);
  for (TsTime time = first_multiple (axis.minor, range.start); time < range.end; time += axis.minor)
    {
      double x = floor (ts_viewport_x (frame->viewport, time));
      double length = time % axis.step == 0 ? box.height - 4 : MINOR_TICK;
      TsFormatted label;

      ts_scene_fill (scene, (TsBox){ x, bottom - length, 1, length },
                     frame->colours[TS_COLOUR_UNKNOWN]);
      if (time % axis.step != 0)
        continue;
      label = ts_time_axis_label (&axis, time);
      if (x + LABEL_INDENT + ts_fonts_width (frame->view.fonts, label.text) <= box.x + box.width)
        ts_scene_label (scene, x + LABEL_INDENT, box.y + 2, box.width,
                        frame->colours[TS_COLOUR_FAINT_TEXT], label.text);
    }
}

TsBox
ts_ruler_find_labels_under (const TsView *view, TsBox cover)
{
  TsRange range = view->viewport.range;
  TsTimeAxis axis = axis_of (view);
  double left = cover.x;
  double right = cover.x + cover.width;

  for (TsTime time = first_multiple (axis.step, range.start); time < range.end; time += axis.step)
    {
      double x = floor (ts_viewport_x (&view->viewport, time)) + LABEL_INDENT;
      double end = x + ceil (ts_fonts_width (view->fonts, ts_time_axis_label (&axis, time).text));

      if (x < cover.x + cover.width && end > cover.x)
        {
          left = MIN (left, x);
          right = MAX (right, end);
        }
    }
  return (TsBox){ left, cover.y, right - left, cover.height - MINOR_TICK };
}

void
ts_ruler_build (const TsFrame *frame, TsBox box, TsScene *scene)
{
  TsBox bookmarks = { box.x, box.y, box.width, ts_bookmark_strip_height (&frame->view) };
  TsBox axis = ts_ruler_axis_box (&frame->view, box);
  TsBox phases = { box.x, axis.y + axis.height, box.width, ts_phase_band_height (&frame->view) };

  ts_scene_fill (scene, (TsBox){ 0, box.y, box.x + box.width, box.height },
                 frame->colours[TS_COLOUR_GUTTER]);
  build_axis (frame, axis, scene);
  if (bookmarks.height > 0)
    ts_bookmark_strip_build (frame, bookmarks, scene);
  if (phases.height > 0)
    ts_phase_band_build (frame, phases, scene);
  ts_match_marks_build_strip (frame, axis, scene);
  ts_scene_fill (scene, (TsBox){ 0, box.y + box.height - 1, box.x + box.width, 1 },
                 frame->colours[TS_COLOUR_RULE]);
}

void
ts_ruler_build_grid (const TsFrame *frame, TsBox box, TsScene *scene)
{
  TsTime step = axis_of (&frame->view).step;

  for (TsTime time = first_multiple (step, frame->viewport->range.start);
       time < frame->viewport->range.end; time += step)
    ts_scene_fill (scene,
                   (TsBox){ floor (ts_viewport_x (frame->viewport, time)), box.y, 1, box.height },
                   frame->colours[TS_COLOUR_GRID]);
}

void
ts_ruler_build_marker_lines (const TsFrame *frame, TsBox box, TsScene *scene)
{
  ts_bookmark_strip_build_lines (frame, box, scene);
  ts_phase_band_build_lines (frame, box, scene);
}

TsTime
ts_ruler_snap (const TsView *view, double x, double reach)
{
  TsTime end = ts_bookmark_strip_find_end (view, x, reach);
  const TsEvent *marker = ts_phase_band_find_marker (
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

void
ts_ruler_hit (const TsView *view, double x, double y, TsHit *hit)
{
  if (y < ts_bookmark_strip_height (view))
    hit_bookmark (view, x, hit);
  else if (y < ts_bookmark_strip_height (view) + axis_height (view))
    ts_phase_band_hit_marker (view, x, hit);
  else
    ts_phase_band_hit (view, x, hit);
}
