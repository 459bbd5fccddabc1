/* What a capability was doing, in words, for tooltips and legends. */
#pragma once

#include "render/timeline/track.h"

/* Untranslated. */
const char *ts_cap_state_title (TsCapState state);

/* The span at @time: which thread ran and why it stopped, or which collection it was part of. */
void ts_cap_describe_interval (const TsScope *scope, const TsLane *lane, TsStateInterval interval,
                               TsHit *hit);

/* The share of each state in @range. */
void ts_cap_describe_shares (const TsLane *lane, TsRange range, TsHit *hit);
