/* Spans that are too many to draw, as a heat map of their length against their start. A cell has
 * the colour of the group that most of its spans belong to, and is stronger the more it holds. */
#pragma once

#include "render/tracks/span-index.h"

/* The parts of a request would bury the requests. So inner spans are left out, unless there are few
 * outer ones. Returns the deepest depth that is drawn. */
guint ts_span_latency_deepest (const TsSpanLengths *lengths, TsRange range);

/* @colours are those of the groups. The axis goes in the gutter. */
void ts_span_latency_build (const TsSpanIndex *index, const TsFrame *frame, const TsColour *colours,
                            TsBox box, TsScene *scene);

/* Finds a span of the cell at or near the point: the longest, unless it holds thousands. */
void ts_span_latency_hit (const TsSpanIndex *index, const TsView *view, TsBox box, double x,
                          double y, TsHit *hit);
