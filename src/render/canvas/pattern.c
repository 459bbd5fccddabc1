#include "render/canvas/pattern.h"

#define STEP (256 / TS_PATTERN_DOTS)

/* A texture of lines is encoded as a multiple of STEP, plus this, plus the texture.
 * Any other grey is drawn as dots. */
#define TEXTURE_OFFSET 3

TsColour
ts_pattern_grey (const TsTheme *theme, TsTexture texture, guint n_dots)
{
  guint n_white = (theme->of[TS_COLOUR_TEXT] & 0xff) != 0 ? n_dots : TS_PATTERN_DOTS - n_dots;
  guint grey = n_white * STEP + (texture != TS_TEXTURE_DOTS ? TEXTURE_OFFSET + texture : 0);

  return 0xff000000U | MIN (grey, 0xff) * 0x010101U;
}

gboolean
ts_pattern_is_inked (TsColour grey, int x, int y)
{
  /* The order in which a tile's dots turn white. */
  static const guint8 orders[TS_N_TEXTURES][TS_PATTERN_SIDE][TS_PATTERN_SIDE] = {
    [TS_TEXTURE_DOTS] = { { 0, 8, 2, 10 }, { 12, 4, 14, 6 }, { 3, 11, 1, 9 }, { 15, 7, 13, 5 } },
    [TS_TEXTURE_ROWS] = { { 0, 1, 2, 3 }, { 8, 9, 10, 11 }, { 4, 5, 6, 7 }, { 12, 13, 14, 15 } },
    [TS_TEXTURE_COLUMNS] = { { 0, 8, 4, 12 }, { 1, 9, 5, 13 }, { 2, 10, 6, 14 }, { 3, 11, 7, 15 } },
    [TS_TEXTURE_FALLING] = { { 0, 4, 8, 12 }, { 13, 1, 5, 9 }, { 10, 14, 2, 6 }, { 7, 11, 15, 3 } },
    [TS_TEXTURE_RISING] = { { 12, 8, 4, 0 }, { 9, 5, 1, 13 }, { 6, 2, 14, 10 }, { 3, 15, 11, 7 } },
  };
  guint texture = (grey & 0xff) % STEP - TEXTURE_OFFSET;
  guint order = orders[texture < TS_N_TEXTURES ? texture : TS_TEXTURE_DOTS][y % TS_PATTERN_SIDE]
                      [x % TS_PATTERN_SIDE];

  return (grey & 0xff) <= order * STEP + STEP / 2;
}
