/* The time axis, under a strip of the program's markers. Far from zero it shows one absolute time,
 * in the gutter, and offsets from it. */
#pragma once

#include "render/track.h"

double ts_ruler_height (const TsView *view);

/* @box is over the tracks' plots. */
void ts_ruler_build (const TsFrame *frame, TsBox box, TsScene *scene);

/* Lines down through @box at the ruler's steps; tracks are drawn over them. */
void ts_ruler_build_grid (const TsFrame *frame, TsBox box, TsScene *scene);

/* Lines down through @box at the markers, if those are few. */
void ts_ruler_build_marker_lines (const TsFrame *frame, TsBox box, TsScene *scene);

/* The marker nearest to @x, within @reach pixels, or NULL. */
const TsEvent *ts_ruler_find_marker (const TsView *view, double x, double reach);

void ts_ruler_hit (const TsView *view, double x, TsHit *hit);
