/* What the pictures of two runs agree on: one scale for a graph, and one colour for a name. Each
 * notes its own figures as it is built, and reads those of the other's last picture. */
#pragma once

#include "render/canvas/theme.h"

typedef struct TsSharedScales TsSharedScales;

/* The second takes its colours from the first. Free both at once. */
void ts_shared_scales_new_pair (TsSharedScales **first, TsSharedScales **second);
void ts_shared_scales_free (TsSharedScales *scales);

/* Call after each picture: whether the other's is now out of date. */
gboolean ts_shared_scales_end_frame (TsSharedScales *scales);

/* The higher of @own and the other's top for the same axis. @scales may be NULL. */
double ts_shared_scales_ceiling (TsSharedScales *scales, const char *kind, const char *name,
                                 double own);

/* The first run's colour for @name, which is @own in that run; or 0 if it has none. */
TsColour ts_shared_scales_colour (TsSharedScales *scales, const char *kind, const char *name,
                                  TsColour own);

/* Whether the other run has given @colour to a name. */
gboolean ts_shared_scales_is_taken (const TsSharedScales *scales, TsColour colour);
