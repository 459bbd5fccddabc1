/* Finds the intervals of a row that are wide enough to be told apart, and draws a line where each
 * begins. It looks up only every few columns, so narrow intervals cost nothing. */
#pragma once

#include "render/timeline/frame.h"

#define TS_NARROWEST_INTERVAL 6 /* in pixels */

typedef struct
{
  guint column; /* the column whose interval the caller should look up */
  TsBox bar;    /* of the interval that was added last */
  /*< private >*/
  const TsFrame *frame;
  TsBox row;
  guint stride;
  guint next_column;
  TsTime done_until;
} TsWideIntervals;

TsWideIntervals ts_wide_intervals_begin (const TsFrame *frame, TsBox row);

/* Moves to the next column beyond the intervals added so far. Returns FALSE at the end of the
 * row. */
gboolean ts_wide_intervals_next (TsWideIntervals *wide);

/* Reports the @interval at the start of the column. Returns whether it is wide. */
gboolean ts_wide_intervals_add (TsWideIntervals *wide, TsRange interval, TsScene *scene);
