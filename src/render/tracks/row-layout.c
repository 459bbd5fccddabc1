/* Gives each shown track a row, and builds the rows that are in view. If the rows do not fit, the
 * timeline scrolls; pinned rows then stay at the top, unless they would take most of the room. */
#include "render/tracks/row-layout.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "render/timeline/legend.h"
#include "render/timeline/match-marks.h"
#include "render/timeline/navigation.h"
#include "render/timeline/ruler.h"
#include "render/tracks/activity-track.h"
#include "render/tracks/arrows.h"
#include "render/tracks/cap-track.h"
#include "render/tracks/pause-frames.h"
#include "render/tracks/row-heights.h"
#include "render/tracks/thread-track.h"

#define MOST_FIXED 0.7  /* the share of the room that pinned rows may take */
#define TALL_ROW 2      /* in lines: the title of a taller row is at its top */
#define LOWEST_SPACED 6 /* in pixels: gaps between lower rows would look like stripes */
#define MARGIN 6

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

static TsRow *
row_at (TsRowLayout *layout, guint index)
{
  return &g_array_index (layout->rows, TsRow, index);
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

/* Whether the row at @index is explained by the same header as the one before it. */
static gboolean
continues_header (const TsRowLayout *layout, guint index)
{
  const TsTrack *track = ts_row_layout_at (layout, index)->track;
  const TsTrack *before = index > 0 ? ts_row_layout_at (layout, index - 1)->track : NULL;

  return before != NULL && track->class->has_header && before->class->has_header
         && track->is_pinned == before->is_pinned && track->group != NULL && before->group != NULL;
}

static double
header_height (const TsRowLayout *layout, guint index)
{
  const TsTrack *track = ts_row_layout_at (layout, index)->track;

  return track->class->has_header && !continues_header (layout, index) && !layout->is_tight
             ? MAX (track->n_header_lines, 1) * (layout->line_height + TS_LEGEND_LEADING)
             : 0;
}

gboolean
ts_row_layout_is_outgrown (const TsRowLayout *layout)
{
  for (guint i = 0; i < layout->rows->len; i++)
    {
      const TsRow *row = ts_row_layout_at (layout, i);

      if (row->is_collapsed != row->track->is_collapsed || row->header != header_height (layout, i)
          || row->n_lines != row->track->n_lines)
        return TRUE;
    }
  return FALSE;
}

void
ts_row_layout_update (TsRowLayout *layout, const TsTrackList *tracks, const TsFonts *fonts,
                      double room)
{
  layout->line_height = ts_fonts_height (fonts);
  g_array_set_size (layout->rows, 0);
  add_rows (layout, tracks, TRUE);
  add_rows (layout, tracks, FALSE);
  for (guint i = 0; i < layout->rows->len; i++)
    {
      row_at (layout, i)->header = header_height (layout, i);
      row_at (layout, i)->is_collapsed = row_at (layout, i)->track->is_collapsed;
      row_at (layout, i)->n_lines = row_at (layout, i)->track->n_lines;
    }
  ts_row_heights_share (layout, room);
  layout->height = layout->fixed_height = 0;
  for (guint i = 0; i < layout->rows->len; i++)
    {
      TsRow *row = row_at (layout, i);

      row->y = layout->height + row->header;
      layout->height = row->y + row->height;
      if (row->track->is_pinned)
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
  double gap = row->height >= LOWEST_SPACED ? 1 : 0;

  return (TsBox){ viewport->x, top + row->y + padding, viewport->width,
                  row->height - padding - gap };
}

/* Returns the x at which a title in @box must end, to keep clear of the figures that its track has
 * put in the gutter. Those are among the labels from @first on. */
static double
find_title_end (const TsScene *scene, guint first, TsBox box, double line_height)
{
  double end = box.x + box.width;

  for (guint i = first; i < scene->labels->len; i++)
    {
      const TsLabel *label = &g_array_index (scene->labels, TsLabel, i);

      if (label->x > 2 * MARGIN && fabs (label->y - box.y) < 0.7 * line_height)
        end = MIN (end, label->x - 3);
    }
  return end;
}

/* If rows are lower than a line of text, only every second, fourth or eighth is named. */
static void
build_name (const TsRowLayout *layout, const TsRow *row, const TsFrame *frame, double top,
            guint first_label, TsScene *scene)
{
  double line = layout->line_height;
  TsBox box = { MARGIN, top + row->y, frame->viewport->x - MARGIN - 3, row->height - 1 };
  gboolean is_capability = ts_track_is_capability (row->track);
  guint turn = 1;

  while (turn * row->height < layout->line_height - 1)
    turn *= 2;
  if (turn > 1)
    {
      const TsRow *last = row + turn - 1;

      if (row->track->cap % turn != 0 || last > ts_row_layout_at (layout, layout->rows->len - 1)
          || last->height != row->height)
        return;
      box.height = line - 4; /* the text's top is level with the row that it names */
    }
  /* A thread's name stays beside its states, above its spans. */
  if (ts_track_get_thread (row->track) != 0 && row->track->n_lines > 0)
    box.height = MIN (box.height, 1.7 * line);
  if (row->height >= TALL_ROW * line && !is_capability && ts_track_get_thread (row->track) == 0)
    box.y = ts_row_layout_plot (layout, row, frame->viewport, top).y;
  else
    box.y += (box.height - line) / 2 + (row->height >= 1.25 * line && !is_capability);
  ts_scene_label (scene, box.x, box.y, find_title_end (scene, first_label, box, line) - box.x,
                  frame->colours[TS_COLOUR_TEXT], row->track->title)
      ->style = row->track->class == &ts_activity_track ? TS_TEXT_BOLD : TS_TEXT_PLAIN;
}

/* Draws the legend of the row at @first and of those that share its header. */
static void
build_header (const TsRowLayout *layout, guint first, const TsFrame *frame, double top,
              TsScene *scene)
{
  const TsRow *row = ts_row_layout_at (layout, first);
  g_autoptr (GArray) legend = g_array_new (FALSE, FALSE, sizeof (TsLegendEntry));
  TsBox box = { frame->viewport->x + 2, top + row->y - row->header + TS_LEGEND_LEADING - 1,
                frame->viewport->width - 2, row->header };
  guint end = first;
  double height;

  do
    {
      TsTrack *track = ts_row_layout_at (layout, end)->track;

      track->class->list_legend (track, frame->view.theme, legend);
    }
  while (++end < layout->rows->len && continues_header (layout, end));
  for (guint i = legend->len; i-- > 0;)
    if (g_array_index (legend, TsLegendEntry, i).swatch == TS_SWATCH_TICK)
      g_array_remove_index (legend, i);
  height =
      ts_legend_build (legend, frame->view.fonts, frame->colours[TS_COLOUR_FAINT_TEXT], box, scene);
  row->track->n_header_lines = (guint) ceil (height / (layout->line_height + TS_LEGEND_LEADING));
  for (guint i = first; i < end; i++)
    ts_row_layout_at (layout, i)->track->shows_legend = height <= box.height;
}

/* Rows of one kind are set apart only by space. A faint rule marks where another kind begins. */
static gboolean
needs_rule (const TsRow *row, const TsRow *above)
{
  if (ts_track_is_capability (row->track))
    return !ts_track_is_capability (above->track) && above->track->class != &ts_activity_track;
  if (row->track->class->has_header)
    return row->header > 0;
  return row->track->group == NULL || g_strcmp0 (row->track->group, above->track->group) != 0;
}

static void
build_row (const TsRowLayout *layout, guint index, TsFrame *frame, double top, TsScene *scene)
{
  const TsRow *row = ts_row_layout_at (layout, index);
  TsBox plot = ts_row_layout_plot (layout, row, frame->viewport, top);
  guint first_label = scene->labels->len;

  if (row->track->is_pinned)
    ts_scene_fill (scene, (TsBox){ 0, top + row->y, 3, row->height },
                   frame->colours[TS_COLOUR_ACCENT]);
  if (index > 0 && needs_rule (row, row - 1))
    ts_scene_fill (scene, (TsBox){ 0, top + row->y - row->header, plot.x + plot.width, 1 },
                   frame->colours[TS_COLOUR_GRID]);
  row->track->class->build (row->track, frame, plot, scene);
  ts_match_marks_build_row (frame, row->track->cap, plot, scene);
  build_name (layout, row, frame, top, first_label, scene);
  if (row->track->class->has_header && !continues_header (layout, index))
    build_header (layout, index, frame, top, scene);
}

static const char *
explain_no_rows (const TsSnapshot *snapshot)
{
  if (snapshot->state == TS_TRACE_LOADING)
    return _ ("Waiting for events…");
  if (snapshot->perf != NULL)
    return _ ("All tracks are hidden.");
  if (snapshot->file_kind == TS_FILE_PROF)
    return _ ("A .prof file has totals, but no times to draw.");
  if (snapshot->n_events == 0)
    return _ ("This log has no events.");
  return ts_kind_set_meets (snapshot->kinds, TS_KINDS (TS_EVENT_RUN_THREAD, TS_EVENT_TIME_SAMPLE,
                                                       TS_EVENT_STACK_SAMPLE))
             ? _ ("All tracks are hidden.")
             : _ ("This log has no scheduler or GC events. +RTS -l records them.");
}

static void
build_empty (const TsFrame *frame, TsBox box, TsScene *scene)
{
  const char *text = explain_no_rows (frame->snapshot);
  double x = MAX (frame->viewport->x,
                  frame->viewport->x
                      + (frame->viewport->width - ts_fonts_width (frame->view.fonts, text)) / 2);

  ts_frame_label (frame, scene, (TsBox){ x, box.y, box.width - x, box.height },
                  frame->colours[TS_COLOUR_FAINT_TEXT], text);
}

/* The shorter of two runs was not idle after its end, so that part of its rows is blank. */
static void
build_end (const TsFrame *frame, TsBox rows, TsScene *scene)
{
  TsTime end = ts_snapshot_whole_view (frame->snapshot).end;
  TsBox box = ts_viewport_box (frame->viewport, (TsRange){ end, TS_TIME_MAX }, rows);
  const char *text = _ ("The log ends here");

  if (end >= frame->viewport->range.end || frame->view.scales == NULL)
    return;
  ts_scene_fill (scene, box, frame->colours[TS_COLOUR_BACKGROUND]);
  ts_scene_fill (scene, (TsBox){ box.x, box.y, 1, box.height }, frame->colours[TS_COLOUR_RULE]);
  if (ts_fonts_width (frame->view.fonts, text) + frame->line_height <= box.width)
    ts_frame_label (frame, scene, (TsBox){ box.x + 3, box.y, box.width - 3, box.height },
                    frame->colours[TS_COLOUR_FAINT_TEXT], text);
}

void
ts_row_layout_build (const TsRowLayout *layout, TsFrame *frame, TsBox box, double scroll,
                     TsScene *scene)
{
  double top = box.y - scroll;

  ts_scene_fill (scene, box, frame->colours[TS_COLOUR_BACKGROUND]);
  if (layout->rows->len == 0)
    build_empty (frame, box, scene);
  else
    ts_ruler_build_grid (frame, box, scene);

  /* Build from the bottom up: Activity is at the top, and reuses the sums of the capabilities below
   * it. */
  for (guint i = layout->rows->len; i > 0; i--)
    {
      const TsRow *row = ts_row_layout_at (layout, i - 1);

      if ((row->y - row->header < scroll + box.height
           && row->y + row->height + layout->line_height > scroll)
          || (frame->view.scales != NULL && row->track->class->shares_scales))
        build_row (layout, i - 1, frame, top, scene);
    }
  if (layout->rows->len > 0)
    build_end (frame, box, scene);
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
