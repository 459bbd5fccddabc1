/* The time axis, between a strip of bookmarks and the band of phases. Far from zero it shows one
 * absolute time, in the gutter, and offsets from it. */
#pragma once

#include "render/timeline/track.h"

double ts_ruler_height (const TsView *view);

/* The part of @ruler that has the times. */
TsBox ts_ruler_axis_box (const TsView *view, TsBox ruler);

/* Widens @cover, a part of the axis, to the whole of each time that it would hide a part of. */
TsBox ts_ruler_find_labels_under (const TsView *view, TsBox cover);

/* @box is over the tracks' plots. */
void ts_ruler_build (const TsFrame *frame, TsBox box, TsScene *scene);

/* Draws lines down through @box at the ruler's steps. Tracks are drawn over them. */
void ts_ruler_build_grid (const TsFrame *frame, TsBox box, TsScene *scene);

/* Draws lines down through @box at the bookmarks, and at the markers if those are few. */
void ts_ruler_build_marker_lines (const TsFrame *frame, TsBox box, TsScene *scene);

/* The time of the marker or bookmark nearest to @x, within @reach pixels, or TS_TIME_NONE. */
TsTime ts_ruler_snap (const TsView *view, double x, double reach);

/* @y is from the ruler's top. */
void ts_ruler_hit (const TsView *view, double x, double y, TsHit *hit);
