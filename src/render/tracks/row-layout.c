/* Gives each shown track a row, and builds the rows that are in view.
 *
 * Every track has a least, a natural and a most height. One number from -1 to 1, the stretch,
 * places all rows at the same point between those, and is chosen so that they fill the room. A
 * height that the user has set is kept as it is. If even the least heights do not fit, the timeline
 * scrolls; pinned rows then stay at the top, unless they would take most of the room. */
#include "render/tracks/row-layout.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/timeline/match-marks.h"
#include "render/timeline/ruler.h"
#include "render/tracks/arrows.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/pause-frames.h"

#define MOST_FIXED 0.7 /* the share of the room that pinned rows may take */
#define CLEAR_CAP 2.2  /* the lines that a capability needs to show threads' names */

TsRowLayout *
ts_row_layout_new (void)
{
  TsRowLayout *layout = g_new0 (TsRowLayout, 1);

  layout->rows = g_array_new (FALSE, FALSE, sizeof (TsRow));
  return layout;
}

void
ts_row_layout_free (TsRowLayout *layout)
{
  g_array_unref (layout->rows);
  g_free (layout);
}

double
ts_row_layout_gutter_width (TsFonts *fonts)
{
  return MAX (ts_fonts_width (fonts, "0000.000 000 00 s"),
              ts_fonts_width (fonts, _ ("Spark conversion 00")))
         + 12;
}

/* @stretch goes from -1 for the least height, through 0 for the natural one, to 1 for the most. */
static double
height_at (TsHeights heights, double stretch)
{
  return heights.natural
         + stretch
               * (stretch < 0 ? heights.natural - heights.least : heights.most - heights.natural);
}

static double
stretch_to_fill (TsHeights sum, double room)
{
  double give = room < sum.natural ? sum.natural - sum.least : sum.most - sum.natural;

  return room > 0 && give > 0 ? CLAMP ((room - sum.natural) / give, -1, 1) : 0;
}

static TsRow *
row_at (TsRowLayout *layout, guint index)
{
  return &g_array_index (layout->rows, TsRow, index);
}

/* Rounding many low rows down to whole pixels leaves spare room. Share it among the rows that are
 * tall enough to show text. */
static void
share_spare_room (TsRowLayout *layout, double spare)
{
  guint n_tall = 0;

  for (guint i = 0; i < layout->rows->len; i++)
    n_tall += row_at (layout, i)->height >= layout->line_height;
  for (guint i = 0; spare > 0 && i < layout->rows->len; i++)
    if (row_at (layout, i)->height >= layout->line_height && row_at (layout, i)->track->height == 0)
      row_at (layout, i)->height += floor (MIN (spare / n_tall, layout->line_height));
}

static void
add_rows (TsRowLayout *layout, const TsTrackList *tracks, gboolean pinned)
{
  for (guint i = 0; i < tracks->tracks->len; i++)
    {
      TsRow row = { ts_track_list_at (tracks, i) };

      if (ts_track_is_shown (row.track) && row.track->is_pinned == pinned)
        g_array_append_val (layout->rows, row);
    }
}

/* A row that grows to fit its text would squeeze the capabilities flat. So they keep as many lines
 * between them as that row has; this returns the lines for each. */
static double
lines_to_keep (const TsRowLayout *layout)
{
  guint n_caps = 0;
  guint n_lines = 0;

  for (guint i = 0; i < layout->rows->len; i++)
    {
      const TsTrack *track = ts_row_layout_at (layout, i)->track;

      n_caps += ts_track_is_capability (track);
      if (track->height == 0 && track->n_lines > track->class->heights.least)
        n_lines = MAX (n_lines, track->n_lines);
    }
  return n_caps == 0 || layout->is_tight ? 0 : MIN ((double) n_lines / n_caps, CLEAR_CAP);
}

static TsHeights
heights_of (const TsRowLayout *layout, const TsTrack *track)
{
  double lines = track->height / layout->line_height;
  TsHeights usual = track->class->heights;

  if (track->height > 0)
    return (TsHeights){ lines, lines, lines };
  if (ts_track_is_capability (track))
    usual.least = MAX (usual.least, layout->cap_lines);
  return (TsHeights){ MAX (usual.least, layout->is_tight ? 0 : track->n_lines),
                      MAX (usual.natural, track->n_lines), MAX (usual.most, track->n_lines) };
}

gboolean
ts_row_layout_is_outgrown (const TsRowLayout *layout)
{
  for (guint i = 0; i < layout->rows->len; i++)
    {
      const TsRow *row = ts_row_layout_at (layout, i);

      if (row->height < floor (heights_of (layout, row->track).least * layout->line_height))
        return TRUE;
    }
  return FALSE;
}

static void
share_room (TsRowLayout *layout, double room)
{
  TsHeights sum = { 0 };
  double stretch;

  for (guint i = 0; i < layout->rows->len; i++)
    {
      TsHeights heights = heights_of (layout, row_at (layout, i)->track);

      sum = (TsHeights){ sum.least + heights.least, sum.natural + heights.natural,
                         sum.most + heights.most };
    }
  stretch = stretch_to_fill (sum, room / layout->line_height);
  for (guint i = 0; i < layout->rows->len; i++)
    {
      TsRow *row = row_at (layout, i);

      row->height = MAX (TS_LOWEST_ROW, floor (height_at (heights_of (layout, row->track), stretch)
                                                   * layout->line_height
                                               + 1e-6));
      room -= row->height;
    }
  share_spare_room (layout, room);
}

void
ts_row_layout_update (TsRowLayout *layout, const TsTrackList *tracks, const TsFonts *fonts,
                      double room)
{
  layout->line_height = ts_fonts_height (fonts);
  g_array_set_size (layout->rows, 0);
  add_rows (layout, tracks, TRUE);
  add_rows (layout, tracks, FALSE);
  layout->cap_lines = lines_to_keep (layout);
  share_room (layout, room);
  layout->height = layout->fixed_height = 0;
  for (guint i = 0; i < layout->rows->len; i++)
    {
      row_at (layout, i)->y = layout->height;
      layout->height += row_at (layout, i)->height;
      if (row_at (layout, i)->track->is_pinned)
        layout->fixed_height = layout->height <= MOST_FIXED * room ? layout->height : 0;
    }
}

const TsRow *
ts_row_layout_find_row (const TsRowLayout *layout, double y)
{
  for (guint i = 0; y >= 0 && i < layout->rows->len; i++)
    if (y < ts_row_layout_at (layout, i)->y + ts_row_layout_at (layout, i)->height)
      return ts_row_layout_at (layout, i);
  return NULL;
}

TsBox
ts_row_layout_plot (const TsRowLayout *layout, const TsRow *row, const TsViewport *viewport,
                    double top)
{
  double padding = row->height >= 1.25 * layout->line_height ? 2 : 0;

  return (TsBox){ viewport->x, top + row->y + padding, viewport->width, row->height - padding - 1 };
}

/* If rows are lower than a line of text, only every second, fourth or eighth is named. */
static void
build_name (const TsRowLayout *layout, const TsRow *row, const TsFrame *frame, double top,
            TsScene *scene)
{
  TsBox box = { 3, top + row->y, frame->viewport->x - 3, row->height - 1 };
  guint turn = 1;

  while (turn * row->height < layout->line_height - 1)
    turn *= 2;
  if (turn > 1)
    {
      const TsRow *last = row + turn - 1;

      if (row->track->cap % turn != 0 || last > ts_row_layout_at (layout, layout->rows->len - 1)
          || last->height != row->height)
        return;
      box.height = turn * row->height - 1;
    }
  ts_frame_label (frame, scene, box, frame->colours[TS_COLOUR_TEXT], row->track->title);
}

static void
build_empty (const TsFrame *frame, TsBox box, TsScene *scene)
{
  const char *text = frame->snapshot->state == TS_TRACE_LOADING ? _ ("Waiting for events…")
                     : frame->snapshot->perf != NULL            ? _ ("All tracks are hidden.")
                     : frame->snapshot->n_events == 0           ? _ ("This log has no events.")
                     : ts_kind_set_meets (frame->snapshot->kinds,
                                          TS_KINDS (TS_EVENT_RUN_THREAD, TS_EVENT_TIME_SAMPLE))
                         ? _ ("All tracks are hidden.")
                         : _ ("This log has no scheduler or GC events. +RTS -l records them.");
  double x = MAX (frame->viewport->x,
                  frame->viewport->x
                      + (frame->viewport->width - ts_fonts_width (frame->view.fonts, text)) / 2);

  ts_frame_label (frame, scene, (TsBox){ x, box.y, box.width - x, box.height },
                  frame->colours[TS_COLOUR_FAINT_TEXT], text);
}

void
ts_row_layout_build (const TsRowLayout *layout, TsFrame *frame, TsBox box, double scroll,
                     TsScene *scene)
{
  double gutter = frame->viewport->x;
  double top = box.y - scroll;

  ts_scene_fill (scene, (TsBox){ gutter, box.y, box.width - gutter, box.height },
                 frame->colours[TS_COLOUR_BACKGROUND]);
  ts_scene_fill (scene, (TsBox){ 0, box.y, gutter, box.height }, frame->colours[TS_COLOUR_GUTTER]);
  ts_scene_fill (scene, (TsBox){ gutter - 1, box.y, 1, box.height },
                 frame->colours[TS_COLOUR_RULE]);
  if (layout->rows->len == 0)
    build_empty (frame, box, scene);
  else
    ts_ruler_build_grid (frame, box, scene);

  /* Build from the bottom up: Activity is at the top, and reuses the sums of the capabilities below
   * it. */
  for (guint i = layout->rows->len; i > 0; i--)
    {
      const TsRow *row = ts_row_layout_at (layout, i - 1);
      gboolean is_low = row->height < layout->line_height && i < layout->rows->len
                        && row[1].height == row->height;

      if ((row->y >= scroll + box.height || row->y + row->height + layout->line_height <= scroll)
          && (frame->view.scales == NULL || !row->track->class->shares_scales))
        continue;
      if (row->track->is_pinned)
        ts_scene_fill (scene, (TsBox){ 0, top + row->y, 3, row->height },
                       frame->colours[TS_COLOUR_ACCENT]);
      build_name (layout, row, frame, top, scene);
      row->track->class->build (row->track, frame,
                                ts_row_layout_plot (layout, row, frame->viewport, top), scene);
      ts_match_marks_build_row (frame, row->track->cap,
                                ts_row_layout_plot (layout, row, frame->viewport, top), scene);
      ts_scene_fill (
          scene, (TsBox){ is_low ? gutter - 4 : 0, top + row->y + row->height - 1, box.width, 1 },
          frame->colours[is_low ? TS_COLOUR_GRID : TS_COLOUR_RULE]);
    }
  ts_pause_frames_build (layout, frame, top, scene);
  ts_ruler_build_marker_lines (frame, box, scene);
  ts_arrows_build (layout, frame, box, scroll, scene);
}

void
ts_row_layout_prepare (const TsRowLayout *layout, const TsView *view, GCancellable *cancellable)
{
  g_autoptr (TsScene) scene = ts_scene_new ();
  TsBox all = { 0, 0, view->viewport.x + view->viewport.width, layout->height };

  g_ptr_array_unref (ts_track_cache_begin (view->cache, &view->scope, FALSE));
  do
    {
      g_autoptr (TsFrame) frame = ts_frame_new (view);

      ts_scene_clear (scene);
      ts_row_layout_build (layout, frame, all, 0, scene);
    }
  while (ts_track_cache_fill (view->cache, cancellable));
}
