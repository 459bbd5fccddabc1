#include "render/timeline/wide-intervals.h"

TsWideIntervals
ts_wide_intervals_begin (const TsFrame *frame, TsBox row)
{
  return (TsWideIntervals){ .frame = frame,
                            .row = row,
                            .stride = (guint) MAX (1, TS_NARROWEST_INTERVAL * frame->n_columns
                                                          / row.width) };
}

gboolean
ts_wide_intervals_next (TsWideIntervals *wide)
{
  while (wide->next_column < wide->frame->n_columns)
    {
      wide->column = wide->next_column;
      wide->next_column += wide->stride;
      if (wide->frame->edges[wide->column] >= wide->done_until)
        return TRUE;
    }
  return FALSE;
}

gboolean
ts_wide_intervals_add (TsWideIntervals *wide, TsRange interval, TsScene *scene)
{
  const TsFrame *frame = wide->frame;
  TsBox bar = ts_viewport_box (frame->viewport, interval, wide->row);

  wide->bar = bar;
  wide->done_until = interval.end;
  if (bar.width < TS_NARROWEST_INTERVAL)
    return FALSE;
  if (interval.start > frame->viewport->range.start)
    ts_scene_fill (scene, (TsBox){ floor (bar.x), bar.y, 1, bar.height },
                   ts_colour_with_alpha (frame->colours[TS_COLOUR_BACKGROUND], 0.45));
  return TRUE;
}
