/* Keeps the timelines of two compared runs alike: a graph has the same scale in both, and a name
 * has the same colour. Each timeline has one of a pair of these objects. While it builds a frame it
 * records its own values, and reads those of the other timeline's last frame. */
#pragma once

#include "render/canvas/theme.h"

typedef struct TsSharedScales TsSharedScales;

/* The second timeline takes its colours from the first. Free both at the same time. */
void ts_shared_scales_new_pair (TsSharedScales **first, TsSharedScales **second);
void ts_shared_scales_free (TsSharedScales *scales);

/* Call this after each frame. Returns whether the other timeline must be drawn again. */
gboolean ts_shared_scales_end_frame (TsSharedScales *scales);

/* Returns the higher of @own and the other timeline's top for the same axis. @scales may be
 * NULL. */
double ts_shared_scales_ceiling (TsSharedScales *scales, const char *kind, const char *name,
                                 double own);

/* Returns the first run's colour for @name, which in that run is @own; or 0 if it has none. */
TsColour ts_shared_scales_colour (TsSharedScales *scales, const char *kind, const char *name,
                                  TsColour own);

/* Whether the other run has given @colour to a name. */
gboolean ts_shared_scales_is_taken (const TsSharedScales *scales, TsColour colour);
