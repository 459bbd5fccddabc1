/* The only place where time becomes pixels. Coordinates are logical pixels; a column is one device
 * pixel wide, or one nanosecond if that is wider. */
#pragma once

#include <math.h>

#include "base/time.h"

typedef struct
{
  double x;
  double y;
  double width;
  double height;
} TsBox;

typedef struct
{
  TsRange range; /* not empty */
  double x;
  double width;
  double scale; /* device pixels to a logical one */
} TsViewport;

static inline gboolean
ts_box_contains (TsBox box, double x, double y)
{
  return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

guint ts_viewport_n_columns (const TsViewport *viewport);

/* The n_columns + 1 times at which the columns meet. Free with g_free (). */
TsTime *ts_viewport_edges (const TsViewport *viewport);

/* Returns the x of @time, clamped to a little outside the view because Cairo's coordinates
 * overflow. */
double ts_viewport_x (const TsViewport *viewport, TsTime time);

/* The nanosecond under @x, which is clamped to the view. */
TsTime ts_viewport_time (const TsViewport *viewport, double x);

/* The time under the pixels from @x0 to @x1; at least a nanosecond. */
TsRange ts_viewport_times (const TsViewport *viewport, double x0, double x1);

/* The visible part of @range, as high as @row. */
TsBox ts_viewport_box (const TsViewport *viewport, TsRange range, TsBox row);
