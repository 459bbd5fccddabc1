/* What a capability was doing, in words, for tooltips and legends. */
#pragma once

#include "render/timeline/track.h"

/* Untranslated. */
const char *ts_cap_state_title (TsCapState state);

/* The lane's interval at @time. An idle one is cut where the collector stops the program. */
TsStateInterval ts_cap_find_interval (const TsSnapshot *snapshot, const TsLane *lane, TsTime time);

/* Which thread ran and why it stopped, or which collection it was part of. */
void ts_cap_describe_interval (const TsScope *scope, const TsLane *lane, TsStateInterval interval,
                               TsHit *hit);

/* The share of each part of the account in @range. */
void ts_cap_describe_shares (const TsSnapshot *snapshot, const TsLane *lane, TsRange range,
                             TsHit *hit);
