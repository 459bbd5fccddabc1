#include "render/timeline/frame.h"

#include "base/hot.h"

#define LABEL_PADDING 3
#define BACKGROUND_MARGIN 2
#define LEAST_BACKED_WIDTH 60 /* for shortened text, whose background would hide the shape */

TsFrame *
ts_frame_new (const TsView *view)
{
  TsFrame *frame = g_new (TsFrame, 1);
  guint n_columns = ts_viewport_n_columns (&view->viewport);

  *frame = (TsFrame){
    .view = *view,
    .snapshot = view->scope.snapshot,
    .viewport = &frame->view.viewport,
    .colours = view->theme->of,
    .line_height = ts_fonts_height (view->fonts),
    .n_columns = n_columns,
    .edges = ts_viewport_edges (&view->viewport),
    .others_running = g_new0 (TsTime, n_columns),
    .one_cap = g_new (TsCapTimes, n_columns),
    .all_caps = g_new0 (TsCapTimes, n_columns),
    .is_counted = g_new0 (guint8, ts_snapshot_n_lanes (view->scope.snapshot)),
    .samples = g_hash_table_new_full (NULL, NULL, NULL, g_free),
  };
  return frame;
}

TsFrame *
ts_frame_new_for_range (const TsView *view, TsRange range)
{
  TsView narrow = *view;

  narrow.viewport = (TsViewport){ range, 0, 1, 1 };
  return ts_frame_new (&narrow);
}

void
ts_frame_free (TsFrame *frame)
{
  g_free (frame->edges);
  g_free (frame->one_cap);
  g_free (frame->others_running);
  g_free (frame->all_caps);
  g_free (frame->is_counted);
  g_hash_table_unref (frame->samples);
  g_free (frame);
}

static void
set_others_apart (TsFrame *frame, const TsStateSeries *chosen)
{
  g_autofree TsCapTimes *times = g_new (TsCapTimes, frame->n_columns);

  ts_state_series_columns (chosen, frame->edges, frame->n_columns, times);
  for (guint i = 0; i < frame->n_columns; i++)
    {
      TsTime *running = &frame->one_cap[i].ns[TS_CAP_RUNNING];

      frame->others_running[i] = MAX (0, *running - times[i].ns[TS_CAP_RUNNING]);
      *running -= frame->others_running[i];
    }
}

TS_HOT static void
add_times (TsCapTimes *restrict sums, const TsCapTimes *restrict times, guint n_columns)
{
  for (guint column = 0; column < n_columns; column++)
#pragma GCC unroll 8
    for (guint state = 0; state < TS_N_CAP_STATES; state++)
      ts_time_accumulate (&sums[column].ns[state], times[column].ns[state]);
}

const TsCapTimes *
ts_frame_cap_times (TsFrame *frame, const TsLane *lane)
{
  guint8 *is_counted = &frame->is_counted[lane - frame->snapshot->lanes];

  ts_state_series_columns (&lane->states, frame->edges, frame->n_columns, frame->one_cap);
  if (ts_filter_limits_threads (frame->view.scope.filter))
    set_others_apart (frame, ts_filter_running (frame->view.scope.filter, lane));
  if (!*is_counted)
    add_times (frame->all_caps, frame->one_cap, frame->n_columns);
  *is_counted = TRUE;
  return frame->one_cap;
}

const TsCapTimes *
ts_frame_all_cap_times (TsFrame *frame)
{
  for (guint i = 0; i < frame->snapshot->n_caps; i++)
    if (!frame->is_counted[i]
        && ts_filter_has_cap (frame->view.scope.filter, frame->snapshot->lanes[i].cap))
      ts_frame_cap_times (frame, &frame->snapshot->lanes[i]);
  return frame->all_caps;
}

void
ts_frame_label (const TsFrame *frame, TsScene *scene, TsBox box, TsColour colour, const char *text)
{
  /* A line's height includes its leading, which may overhang. */
  if (box.height >= frame->line_height - 2 && box.width > 3 * LABEL_PADDING)
    ts_scene_label (scene, box.x + LABEL_PADDING, box.y + (box.height - frame->line_height) / 2,
                    box.width - 2 * LABEL_PADDING, colour, text);
}

void
ts_frame_label_gutter (const TsFrame *frame, TsScene *scene, TsBox plot, TsColourId colour_id,
                       const char *text)
{
  ts_frame_label (frame, scene,
                  (TsBox){ LABEL_PADDING, plot.y, plot.x - LABEL_PADDING, plot.height },
                  frame->colours[colour_id], text);
}

void
ts_frame_label_fill (const TsFrame *frame, TsScene *scene, TsBox box, TsColour fill,
                     const char *text)
{
  double height = frame->line_height - 2;

  if (frame->view.theme->palette == TS_PALETTE_BLACK_AND_WHITE)
    {
      double whole = ts_fonts_width (frame->view.fonts, text) + BACKGROUND_MARGIN;
      double width = MIN (whole, box.width - 2 * BACKGROUND_MARGIN);

      if (box.height < height
          || box.width < MIN (whole + 2 * BACKGROUND_MARGIN + 2, LEAST_BACKED_WIDTH))
        return;
      fill = frame->colours[TS_COLOUR_BACKGROUND];
      ts_scene_fill (
          scene,
          (TsBox){ box.x + BACKGROUND_MARGIN, box.y + (box.height - height) / 2, width, height },
          fill);
    }
  ts_frame_label (frame, scene, box, ts_colour_for_text_on (fill), text);
}
