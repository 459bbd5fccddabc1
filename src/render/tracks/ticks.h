/* The instant events of a capability, as ticks over its row. They appear in all rows at once,
 * when even the busiest has few. */
#pragma once

#include "render/timeline/track.h"

void ts_ticks_build (const TsFrame *frame, const TsLane *lane, TsBox strip, TsScene *scene);

/* FALSE if no tick is near @x. */
gboolean ts_ticks_hit (const TsView *view, const TsLane *lane, double x, TsHit *hit);

void ts_ticks_list_legend (const TsKindSet *kinds, const TsTheme *theme, GArray *legend);
