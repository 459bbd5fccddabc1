/* The part of the ruler that shows the phases. Phases too narrow to name share one box, so a frame
 * costs a search for every few pixels however many markers there are. */
#pragma once

#include "render/timeline/track.h"

/* Returns 0 if the log has no markers. */
double ts_phase_band_height (const TsView *view);

void ts_phase_band_build (const TsFrame *frame, TsBox band, TsScene *scene);

/* Draws a faint line down through @box at each marker, if those in view are few. */
void ts_phase_band_build_lines (const TsFrame *frame, TsBox box, TsScene *scene);

/* The marker nearest to @x, within @reach pixels, or NULL. */
const TsEvent *ts_phase_band_find_marker (const TsView *view, double x, double reach);

/* Describes the phase at @x, or the marker if @x is at its edge. */
void ts_phase_band_hit (const TsView *view, double x, TsHit *hit);

/* Describes a marker near @x, for the parts of the ruler that do not show phases. */
void ts_phase_band_hit_marker (const TsView *view, double x, TsHit *hit);
