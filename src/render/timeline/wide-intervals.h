/* Finds the spans of a row that are wide enough to be told apart, by looking under every few
 * columns, and draws a line where each begins. */
#pragma once

#include "render/timeline/frame.h"

#define TS_NARROWEST_INTERVAL 6 /* in pixels */

typedef struct
{
  guint column; /* the one to look under */
  TsBox bar;    /* of the span that was added last */
  /*< private >*/
  const TsFrame *frame;
  TsBox row;
  guint stride;
  guint next_column;
  TsTime done_until;
} TsWideIntervals;

TsWideIntervals ts_wide_intervals_begin (const TsFrame *frame, TsBox row);

/* Moves on to a column past the spans added so far, if there is one. */
gboolean ts_wide_intervals_next (TsWideIntervals *wide);

/* Takes the span at the start of the column, and returns whether it is wide. */
gboolean ts_wide_intervals_add (TsWideIntervals *wide, TsRange interval, TsScene *scene);
