#include "render/timeline/phase-band.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "index/marker-list.h"
#include "index/markers.h"

#define NARROWEST_NAMED 2.2 /* in lines */
#define TICK_PITCH 4
#define TICK_HEIGHT 3
#define EDGE_REACH 3
#define MAX_LINES 24
#define LINE_ALPHA 0.3
#define MAX_NAME 200
#define NAME_INDENT 3

static char *
name_of (const TsEvent *marker)
{
  return ts_text_to_line (ts_event_payload_text (marker), MAX_NAME);
}

static guint64
count_markers (const TsSnapshot *snapshot, TsRange range)
{
  return ts_markers_count_before (snapshot, range.end)
         - ts_markers_count_before (snapshot, range.start);
}

/* The parts that are out of view count too, so that a pan does not change how a phase is drawn. */
static double
whole_width (const TsViewport *viewport, TsRange range)
{
  return viewport->width * (double) ts_range_length (range)
         / (double) ts_range_length (viewport->range);
}

double
ts_phase_band_height (const TsView *view)
{
  return ts_snapshot_has_phases (view->scope.snapshot) ? ts_fonts_height (view->fonts) + 5 : 0;
}

/* Returns the box that is left for a name. */
static TsBox
build_box (const TsFrame *frame, TsRange range, TsBox band, TsScene *scene)
{
  TsColour edge = frame->colours[TS_COLOUR_MARKER];
  TsBox box = ts_viewport_box (frame->viewport, range, band);
  double left = MIN (floor (box.x), band.x + band.width - 1);

  box = (TsBox){ left, box.y, MAX (floor (box.x + box.width) - left - 1, 1), box.height };
  if (frame->view.theme->palette != TS_PALETTE_BLACK_AND_WHITE)
    ts_scene_fill (scene, box, ts_colour_mix (frame->colours[TS_COLOUR_BACKGROUND], edge, 0.22));
  if (range.start >= frame->viewport->range.start)
    ts_scene_fill (scene, (TsBox){ box.x, box.y, 1, box.height }, edge);
  return (TsBox){ box.x + NAME_INDENT, box.y, box.width - NAME_INDENT, box.height };
}

/* Returns the room that the name leaves. */
static TsBox
build_phase (const TsFrame *frame, TsRange phase, TsBox band, TsScene *scene)
{
  g_autofree char *name = name_of (ts_phase_marker_at (frame->snapshot, phase.start));
  TsBox room = build_box (frame, phase, band, scene);
  double taken = ts_fonts_width (frame->view.fonts, name) + 2 * frame->line_height;

  ts_frame_label (frame, scene, room, frame->colours[TS_COLOUR_TEXT], name);
  return (TsBox){ room.x + taken, room.y, room.width - taken, room.height };
}

/* Programs often end with a marker, whose phase has no room for its name. That goes in the @spare
 * room to its left. */
static void
label_last_marker (const TsFrame *frame, TsRange phase, TsBox spare, TsScene *scene)
{
  g_autofree char *name = name_of (ts_phase_marker_at (frame->snapshot, phase.start));
  g_autofree char *text = g_strdup_printf ("%s →", name);
  double width = ts_fonts_width (frame->view.fonts, text) + 7;

  if (width <= spare.width)
    ts_frame_label (frame, scene,
                    (TsBox){ spare.x + spare.width - width, spare.y, width, spare.height },
                    frame->colours[TS_COLOUR_FAINT_TEXT], text);
}

static gboolean
is_narrow (const TsFrame *frame, TsRange phase)
{
  return whole_width (frame->viewport, phase) < NARROWEST_NAMED * frame->line_height;
}

/* Extends @phase over the narrow phases that follow it in view. A wide phase cannot hide in a step,
 * which is narrower. */
static TsRange
join_narrow_phases (const TsFrame *frame, TsRange phase)
{
  const TsViewport *viewport = frame->viewport;
  TsTime end = MIN (viewport->range.end, ts_phase_at (frame->snapshot, TS_TIME_MAX).end);

  while (phase.end < end)
    {
      TsTime step =
          ts_viewport_time (viewport, ts_viewport_x (viewport, phase.end) + frame->line_height);
      TsRange next = ts_phase_at (frame->snapshot, CLAMP (step, phase.end, end - 1));

      if (!is_narrow (frame, next))
        return (TsRange){ phase.start, next.start };
      phase.end = next.end;
    }
  return phase;
}

/* Several phases in one box, with their number, and with ticks if those can be told apart. */
static void
build_group (const TsFrame *frame, TsRange range, guint64 count, TsBox band, TsScene *scene)
{
  TsBox room = build_box (frame, range, band, scene);
  TsRange shown = ts_range_clamp (range, frame->viewport->range);
  g_autofree char *text = g_strdup_printf (_ ("%s phases"), ts_format_count ((gint64) count).text);

  if (ts_fonts_width (frame->view.fonts, text) + 7 <= room.width)
    ts_frame_label (frame, scene, (TsBox){ room.x, room.y - 1, room.width, room.height },
                    frame->colours[TS_COLOUR_FAINT_TEXT], text);
  if ((double) count * TICK_PITCH > room.width)
    return;
  for (const TsEvent *marker = ts_marker_from (frame->snapshot, shown.start);
       marker != NULL && marker->time < shown.end;
       marker = ts_marker_from (frame->snapshot, marker->time + 1))
    ts_scene_fill (scene,
                   (TsBox){ floor (ts_viewport_x (frame->viewport, marker->time)),
                            band.y + band.height - TICK_HEIGHT, 1, TICK_HEIGHT },
                   frame->colours[TS_COLOUR_MARKER]);
}

void
ts_phase_band_build (const TsFrame *frame, TsBox band, TsScene *scene)
{
  const TsSnapshot *snapshot = frame->snapshot;
  const TsEvent *first = ts_marker_from (snapshot, 0);
  TsRange last = ts_phase_at (snapshot, TS_TIME_MAX);
  TsRange shown = ts_range_clamp ((TsRange){ first != NULL ? first->time : last.end, last.end },
                                  frame->viewport->range);
  TsBox spare = ts_viewport_box (frame->viewport, (TsRange){ 0, shown.start }, band);

  ts_frame_label_gutter (frame, scene, band, TS_COLOUR_TEXT, _ ("Phases"));
  band = (TsBox){ band.x, band.y + 1, band.width, band.height - 2 };
  for (TsTime time = shown.start; time < shown.end;)
    {
      TsRange phase = ts_phase_at (snapshot, time);
      TsRange joined = is_narrow (frame, phase) ? join_narrow_phases (frame, phase) : phase;

      if (joined.end > phase.end)
        build_group (frame, joined, count_markers (snapshot, joined), band, scene);
      else if (phase.start == last.start && is_narrow (frame, phase))
        {
          build_box (frame, phase, band, scene);
          label_last_marker (frame, phase, spare, scene);
        }
      else
        spare = build_phase (frame, phase, band, scene);
      time = MAX (joined.end, time + 1);
    }
}

void
ts_phase_band_build_lines (const TsFrame *frame, TsBox box, TsScene *scene)
{
  TsRange range = frame->viewport->range;
  double last_x = -1;

  if (count_markers (frame->snapshot, range) > MAX_LINES)
    return;
  for (const TsEvent *marker = ts_marker_from (frame->snapshot, range.start);
       marker != NULL && marker->time < range.end;
       marker = ts_marker_from (frame->snapshot, marker->time + 1))
    {
      double x = floor (ts_viewport_x (frame->viewport, marker->time));

      if (x > last_x)
        ts_scene_fill (scene, (TsBox){ x, box.y, 1, box.height },
                       ts_colour_with_alpha (frame->colours[TS_COLOUR_MARKER], LINE_ALPHA));
      last_x = x;
    }
}

static double
distance_to (const TsView *view, const TsEvent *marker, double x)
{
  return marker != NULL && marker->time >= view->viewport.range.start
                 && marker->time <= view->viewport.range.end
             ? fabs (ts_viewport_x (&view->viewport, marker->time) - x)
             : G_MAXDOUBLE;
}

const TsEvent *
ts_phase_band_find_marker (const TsView *view, double x, double reach)
{
  TsTime time = ts_viewport_time (&view->viewport, x);
  const TsEvent *before = ts_phase_marker_at (view->scope.snapshot, time);
  const TsEvent *after = ts_marker_from (view->scope.snapshot, time + 1);
  const TsEvent *nearest =
      distance_to (view, before, x) <= distance_to (view, after, x) ? before : after;

  return distance_to (view, nearest, x) <= reach ? nearest : NULL;
}

static void
describe (const TsEvent *marker, TsItemKind kind, TsRange range, TsHit *hit)
{
  g_autofree char *name = name_of (marker);

  ts_hit_say (hit, kind == TS_ITEM_PHASE ? _ ("Phase: %s") : _ ("Marker: %s"), name);
  ts_hit_set_range (hit, range);
  hit->kind = kind;
  hit->cap = marker->cap;
  hit->thread = kind == TS_ITEM_MARKER ? marker->thread : 0;
}

void
ts_phase_band_hit_marker (const TsView *view, double x, TsHit *hit)
{
  const TsEvent *marker = ts_phase_band_find_marker (view, x, 2 * EDGE_REACH);

  if (marker != NULL)
    describe (marker, TS_ITEM_MARKER, (TsRange){ marker->time, marker->time }, hit);
}

void
ts_phase_band_hit (const TsView *view, double x, TsHit *hit)
{
  const TsSnapshot *snapshot = view->scope.snapshot;
  TsTime time = ts_viewport_time (&view->viewport, x);
  const TsEvent *marker = ts_phase_marker_at (snapshot, time);
  TsRange phase = ts_phase_at (snapshot, time);
  /* A narrow phase keeps its middle. */
  double reach = MIN (EDGE_REACH, whole_width (&view->viewport, phase) / 4);

  if (x < view->viewport.x)
    return;
  if (marker == NULL || time >= phase.end || ts_phase_band_find_marker (view, x, reach) != NULL)
    ts_phase_band_hit_marker (view, x, hit);
  else
    describe (marker, TS_ITEM_PHASE, phase, hit);
}
