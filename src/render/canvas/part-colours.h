/* The colours of “Where the time went”: those of the timeline, where it has the same state. */
#pragma once

#include "analysis/run/breakdown.h"
#include "render/canvas/theme.h"

TsColour ts_time_part_colour (TsTimePart part, const TsTheme *theme);
