/* One thread's spans as boxes, each in a lane below the span that holds it. Only the lanes that
 * have something in view take room, and only those with a span wide enough to name need a line of
 * text. A lane costs a search for each box or pixel column, whichever are fewer. */
#pragma once

#include "render/tracks/span-index.h"

typedef struct
{
  const TsSpanIndex *index;
  const TsSpanOwner *owner;
  guint32 shown; /* a bit for each of the owner's rows */
  guint32 named;
} TsSpanLanes;

/* The height of a lane that has room for names. */
static inline double
ts_span_lane_height (const TsView *view)
{
  return ts_fonts_height (view->fonts) - 1;
}

TsSpanLanes ts_span_lanes_find (const TsSpanIndex *index, const TsSpanOwner *owner,
                                const TsView *view);

/* The height in which they show all that they can. It is at least that of one lane. */
double ts_span_lanes_height (const TsSpanLanes *lanes, const TsView *view);

/* @colours are those of the groups. In a @box that is too low, the inner lanes become thin first.
 */
void ts_span_lanes_build (const TsSpanLanes *lanes, const TsFrame *frame, const TsColour *colours,
                          TsBox box, TsScene *scene);
void ts_span_lanes_hit (const TsSpanLanes *lanes, const TsView *view, TsBox box, double x, double y,
                        TsHit *hit);
