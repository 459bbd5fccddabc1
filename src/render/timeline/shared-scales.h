/* What the pictures of two runs agree on: one scale for a graph, and one colour for a name. Each
 * notes its own figures as it is built, and reads those of the other's last picture. */
#pragma once

#include "render/canvas/theme.h"

typedef struct TsAccord TsAccord;

/* The second takes its colours from the first. Free both at once. */
void ts_accord_new_pair (TsAccord **first, TsAccord **second);
void ts_accord_free (TsAccord *accord);

/* Call after each picture: whether the other's is now out of date. */
gboolean ts_accord_end_picture (TsAccord *accord);

/* The higher of @own and the other's top for the same axis. @accord may be NULL. */
double ts_accord_ceiling (TsAccord *accord, const char *kind, const char *name, double own);

/* The first run's colour for @name, which is @own in that run; or 0 if it has none. */
TsColour ts_accord_colour (TsAccord *accord, const char *kind, const char *name, TsColour own);

/* Whether the other run has given @colour to a name. */
gboolean ts_accord_is_taken (const TsAccord *accord, TsColour colour);
