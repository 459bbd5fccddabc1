/* The patterns that replace colours in black and white. A scene holds only colours, so each pattern
 * is encoded as a grey: its upper bits say how many dots of a tile are black, and its lower bits
 * say in which texture they are arranged. */
#pragma once

#include "render/canvas/theme.h"

#define TS_PATTERN_SIDE 4  /* of a tile, in dots */
#define TS_PATTERN_DOTS 16 /* in a tile */

/* With fewer than two black dots, or two white ones, all textures look alike. */
typedef enum
{
  TS_TEXTURE_DOTS,
  TS_TEXTURE_ROWS,
  TS_TEXTURE_COLUMNS,
  TS_TEXTURE_FALLING,
  TS_TEXTURE_RISING,
  TS_N_TEXTURES,
} TsTexture;

/* Returns the grey whose pattern has @n_dots of each tile in the colour of the theme's text. */
TsColour ts_pattern_grey (const TsTheme *theme, TsTexture texture, guint n_dots);

/* Whether the dot at that place is black. */
gboolean ts_pattern_is_inked (TsColour grey, int x, int y);
