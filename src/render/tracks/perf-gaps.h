/* Where perf lost records, or was made by the kernel to take no samples. */
#pragma once

#include "render/tracks/track-list.h"

/* Registers the row of gaps, if the recording has any. */
void ts_perf_gaps_register (TsTrackList *list, const TsScope *scope);

/* Marks the losses along the top of another row, whose states may be wrong near them. */
void ts_perf_losses_build (const TsFrame *frame, TsBox box, TsScene *scene);

/* Adds what is missing at @x to a tooltip. */
void ts_perf_gaps_hit (const TsView *view, double x, TsHit *hit);
