/* Draws one series of samples as a flame chart, with the outermost calls at the top. Every track of
 * samples is built from these three functions. */
#pragma once

#include "profile/flame-chart.h"
#include "render/timeline/track.h"

void ts_flame_row_build (const TsFlameChart *chart, guint series, const TsFrame *frame, TsBox box,
                         TsScene *scene);
void ts_flame_row_hit (const TsFlameChart *chart, guint series, const TsView *view, TsBox box,
                       double x, double y, TsHit *hit);
void ts_flame_row_list_legend (TsTrack *track, const TsTheme *theme, GArray *legend);
