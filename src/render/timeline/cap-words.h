/* What a capability was doing, in words, for tooltips, captions and legends. */
#pragma once

#include "render/timeline/layers.h"

/* The collection that has the process of @cap stopped at @time, or is being waited for; or NULL. */
const TsPause *ts_view_find_pause (const TsView *view, guint cap, TsTime time);

/* "Generation 1 collection" */
char *ts_pause_name (const TsPause *pause);

/* "177 ms to start, 4.6 ms paused, 28 kB copied" */
char *ts_pause_describe (const TsPause *pause);

/* Makes @pause the item of @hit. */
void ts_cap_describe_pause (const TsPause *pause, TsHit *hit);

/* Which thread ran and why it stopped, or which collection it was part of. */
void ts_cap_describe_interval (const TsView *view, const TsLane *lane, TsPartInterval interval,
                               TsHit *hit);

/* The share of each layer in @range. @lane may be NULL for all. */
void ts_cap_describe_shares (const TsLayers *layers, const TsLane *lane, TsRange range, TsHit *hit);

/* The parts that every log has. The headline lists those that are in view, and the groups. */
void ts_cap_list_legend (TsTrack *track, const TsTheme *theme, GArray *legend);
