#include "render/canvas/viewport.h"

#include <math.h>

#define OVERHANG 4096

guint
ts_viewport_n_columns (const TsViewport *viewport)
{
  return (guint) CLAMP (llround (viewport->width * viewport->scale), 1,
                        ts_range_length (viewport->range));
}

TsTime *
ts_viewport_edges (const TsViewport *viewport)
{
  guint n = ts_viewport_n_columns (viewport);
  TsTime length = ts_range_length (viewport->range);
  TsTime *edges = g_new (TsTime, n + 1);

  for (guint i = 0; i <= n; i++)
    edges[i] = viewport->range.start + length / n * i + length % n * i / n;
  return edges;
}

double
ts_viewport_x (const TsViewport *viewport, TsTime time)
{
  double offset = (double) (time - viewport->range.start) * viewport->width
                  / (double) ts_range_length (viewport->range);

  return viewport->x + CLAMP (offset, -OVERHANG, viewport->width + OVERHANG);
}

TsTime
ts_viewport_time (const TsViewport *viewport, double x)
{
  TsTime length = ts_range_length (viewport->range);
  double share = CLAMP ((x - viewport->x) / viewport->width, 0, 1);

  return viewport->range.start + MIN ((TsTime) (share * (double) length), length);
}

TsRange
ts_viewport_times (const TsViewport *viewport, double x0, double x1)
{
  TsTime start = ts_viewport_time (viewport, x0);

  return (TsRange){ start, MAX (ts_viewport_time (viewport, x1), start + 1) };
}

TsBox
ts_viewport_box (const TsViewport *viewport, TsRange range, TsBox row)
{
  TsRange visible = ts_range_clamp (range, viewport->range);
  double x = ts_viewport_x (viewport, visible.start);

  return (TsBox){ x, row.y, ts_viewport_x (viewport, visible.end) - x, row.height };
}
