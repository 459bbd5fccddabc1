/* How samples look: dots, and lines that join them. Style 0 is solid, and the others are dashed. */
#pragma once

#include "render/canvas/scene.h"

TsPen ts_dots_pen (TsColour colour, guint style);
void ts_dots_build_dot (TsPoint centre, TsColour colour, TsScene *scene);

/* The time between two samples. */
typedef struct
{
  TsPoint from;
  TsPoint to;
  gboolean starts_at_dot;
  gboolean ends_at_dot;
  gboolean is_step; /* it is level with its end all the way */
} TsLink;

/* Draws it as a faint line. */
void ts_dots_build_link (TsLink link, TsPen pen, const TsTheme *theme, TsScene *scene);

/* The legend's picture of them. */
void ts_dots_build_swatch (TsBox box, TsColour colour, guint style, TsScene *scene);
