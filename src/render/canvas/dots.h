/* How samples look: dots, and lines that join them. Style 0 is solid, and the others are dashed. */
#pragma once

#include "render/canvas/scene.h"

TsPen ts_dots_pen (TsColour colour, guint style);
void ts_dots_build_dot (TsPoint centre, TsColour colour, TsScene *scene);

/* A faint line, for the time between two samples. A step is level with @to all the way. */
void ts_dots_build_link (TsPoint from, TsPoint to, gboolean is_step, TsPen pen,
                         const TsTheme *theme, TsScene *scene);

/* The legend's picture of them. */
void ts_dots_build_swatch (TsBox box, TsColour colour, guint style, TsScene *scene);
