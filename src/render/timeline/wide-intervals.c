#include "render/timeline/wide-intervals.h"

TsWideSpans
ts_wide_spans_begin (const TsFrame *frame, TsBox row)
{
  return (TsWideSpans){ .frame = frame,
                        .row = row,
                        .stride =
                            (guint) MAX (1, TS_NARROWEST_SPAN * frame->n_columns / row.width) };
}

gboolean
ts_wide_spans_next (TsWideSpans *sweep)
{
  while (sweep->next_column < sweep->frame->n_columns)
    {
      sweep->column = sweep->next_column;
      sweep->next_column += sweep->stride;
      if (sweep->frame->edges[sweep->column] >= sweep->done_until)
        return TRUE;
    }
  return FALSE;
}

gboolean
ts_wide_spans_add (TsWideSpans *sweep, TsRange span, TsScene *scene)
{
  const TsFrame *frame = sweep->frame;
  TsBox bar = ts_viewport_box (frame->viewport, span, sweep->row);

  sweep->bar = bar;
  sweep->done_until = span.end;
  if (bar.width < TS_NARROWEST_SPAN)
    return FALSE;
  if (span.start > frame->viewport->range.start)
    ts_scene_fill (scene, (TsBox){ floor (bar.x), bar.y, 1, bar.height },
                   ts_colour_with_alpha (frame->colours[TS_ROLE_BACKGROUND], 0.45));
  return TRUE;
}
