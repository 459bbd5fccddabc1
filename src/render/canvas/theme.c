#include "render/canvas/theme.h"

#include <math.h>

#include "render/canvas/pattern.h"

#define OPAQUE 0xff000000U
#define BLACK OPAQUE
#define WHITE 0xffffffffU

static const struct
{
  guint32 on_light;
  guint32 on_dark;
  guint n_dots; /* of a tile, in black and white */
  TsTexture texture;
} fills[TS_N_COLOURS] = {
  [TS_COLOUR_RUNNING] = { 0x23863b, 0x38a353, 16 },
  [TS_COLOUR_FILTERED_OUT] = { 0xb4d4bb, 0x3a5a44, 2, TS_TEXTURE_ROWS },
  [TS_COLOUR_GC_WORK] = { 0xf57f17, 0xff9a2e, 8 },
  [TS_COLOUR_GC_WAIT] = { 0xfbc592, 0x80532a, 4 },
  [TS_COLOUR_GC_SYNC] = { 0xfbe56b, 0xf3e27a, 2 },
  [TS_COLOUR_GC_OLD] = { 0x9c4106, 0xffd0a1, 13, TS_TEXTURE_ROWS },
  [TS_COLOUR_GC_SWEEP] = { 0xd9a56c, 0xa9743f, 5, TS_TEXTURE_COLUMNS },
  [TS_COLOUR_RUNNABLE] = { 0x86b6f4, 0x8ab4ee, 7 },
  [TS_COLOUR_FOREIGN] = { 0x8a4fb0, 0xa873cc, 12 },
  [TS_COLOUR_BLOCKED] = { 0xf2c9cd, 0x74454b, 3 },
  [TS_COLOUR_BLOCKED_MVAR] = { 0xf5b0b7, 0x7d3a45, 4, TS_TEXTURE_ROWS },
  [TS_COLOUR_BLOCKED_BLACK_HOLE] = { 0x35323e, 0xdcd8e8, 6 },
  [TS_COLOUR_BLOCKED_STM] = { 0xcbb3e6, 0x54427a, 6, TS_TEXTURE_ROWS },
  [TS_COLOUR_BLOCKED_IO] = { 0x9fded7, 0x235c58, 4, TS_TEXTURE_COLUMNS },
  [TS_COLOUR_BLOCKED_DELAY] = { 0xe0e0d6, 0x484843, 2, TS_TEXTURE_COLUMNS },
  [TS_COLOUR_BLOCKED_THROW_TO] = { 0xc2569b, 0xd673b2, 11 },
  [TS_COLOUR_SELECTED] = { 0x14287d, 0xf4f2ff, 8, TS_TEXTURE_ROWS },
  [TS_COLOUR_SPARK_USED] = { 0xa99fe0, 0x7468c8, 16 },
  [TS_COLOUR_SPARK_WASTED] = { 0xa8a8a8, 0xd0d0d0, 3, TS_TEXTURE_COLUMNS },
  [TS_COLOUR_SPARK_OVERFLOWED] = { 0xf0514f, 0xff6f6b, 13 },
  [TS_COLOUR_SPARK_GCD] = { 0xd48cc4, 0xb0589c, 12, TS_TEXTURE_ROWS },
  [TS_COLOUR_SPARK_POOL] = { 0x7d74c9, 0x968de0, 8, TS_TEXTURE_COLUMNS },
  [TS_COLOUR_HEAP_LIVE] = { 0x0b6e7a, 0x45d0d9, 14 },
  [TS_COLOUR_HEAP_BLOCKS] = { 0xb5651d, 0xe8a35c, 9 },
  [TS_COLOUR_HEAP_RETURNED] = { 0x7a3fb0, 0xc79bf0, 11 },
  [TS_COLOUR_HEAP_SIZE] = { 0x80868f, 0x969ca6, 5 },
  [TS_COLOUR_ALLOCATION] = { 0xa8487f, 0xe08ab8, 10 },
  [TS_COLOUR_ON_CPU] = { 0x2f4468, 0x6f7c9e, 15 },
  [TS_COLOUR_PREEMPTED] = { 0xf5837a, 0xff9d94, 6, TS_TEXTURE_COLUMNS },
  [TS_COLOUR_SLEEPING] = { 0xe6e9ee, 0x40444b, 3, TS_TEXTURE_ROWS },
  [TS_COLOUR_COUNTER] = { 0x7d74c9, 0x968de0, 9 },
  [TS_COLOUR_LOST] = { 0xc01c28, 0xff4f4f, 16 },
  [TS_COLOUR_MARKER] = { 0x74789e, 0x9fa3cc, 16 },
  [TS_COLOUR_BOOKMARK] = { 0xb3124f, 0xff8fb3, 16 },
  [TS_COLOUR_MATCH] = { 0xe6007e, 0xff4fb0, 16 },
  [TS_COLOUR_TICK_CREATE] = { 0x00909e, 0x4fe0f5, 16 },
  [TS_COLOUR_TICK_WAKE] = { 0x9141ac, 0xdc8add, 16 },
  [TS_COLOUR_TICK_MIGRATE] = { 0xc01c28, 0xff7b63, 16 },
  [TS_COLOUR_TICK_MESSAGE] = { 0x241f31, 0xffffff, 16 },
  [TS_COLOUR_TICK_PROMOTE] = { 0xf25ba6, 0xff5ca8, 16 },
};

/* These colours appear in one legend, and their lightness alone would give them similar greys. So
 * each has a chosen grey, given here for a white background. */
static const guint8 greys[TS_N_COLOURS] = {
  [TS_COLOUR_SELECTED] = 0x01,         [TS_COLOUR_HEAP_LIVE] = 0x1c,
  [TS_COLOUR_FOREIGN] = 0x32,          [TS_COLOUR_RUNNING] = 0x48,
  [TS_COLOUR_ALLOCATION] = 0x5c,       [TS_COLOUR_GC_WORK] = 0x70,
  [TS_COLOUR_HEAP_SIZE] = 0x84,        [TS_COLOUR_GC_WAIT] = 0x98,
  [TS_COLOUR_RUNNABLE] = 0xac,         [TS_COLOUR_GC_SYNC] = 0xc2,
  [TS_COLOUR_BLOCKED] = 0xd8,          [TS_COLOUR_BLOCKED_BLACK_HOLE] = 0x1c,
  [TS_COLOUR_BLOCKED_THROW_TO] = 0x5c, [TS_COLOUR_BLOCKED_STM] = 0x70,
  [TS_COLOUR_BLOCKED_IO] = 0x84,       [TS_COLOUR_BLOCKED_MVAR] = 0xc2,
  [TS_COLOUR_BLOCKED_DELAY] = 0xec,    [TS_COLOUR_GC_OLD] = 0x28,
};

static double
channel (TsColour colour, guint shift)
{
  return (colour >> shift & 0xff) / 255.0;
}

static double
lightness (TsColour colour)
{
  return 0.299 * channel (colour, 16) + 0.587 * channel (colour, 8) + 0.114 * channel (colour, 0);
}

TsColour
ts_colour_mix (TsColour from, TsColour to, double share)
{
  TsColour mixed = OPAQUE;

  for (guint shift = 0; shift < 24; shift += 8)
    mixed |=
        (guint32) lround (255 * (channel (from, shift) * (1 - share) + channel (to, shift) * share))
        << shift;
  return mixed;
}

TsColour
ts_colour_for_text_on (TsColour fill)
{
  return lightness (fill) > 0.53 ? BLACK : WHITE;
}

void
ts_colour_set_source (TsColour colour, cairo_t *cr)
{
  cairo_set_source_rgba (cr, channel (colour, 16), channel (colour, 8), channel (colour, 0),
                         channel (colour, 24));
}

TsColour
ts_theme_adapt (const TsTheme *theme, TsColour colour)
{
  double grey = lightness (colour);

  /* Round to a step: a grey between the steps might happen to encode a texture of lines. */
  if (theme->palette == TS_PALETTE_BLACK_AND_WHITE)
    grey = round (grey * TS_PATTERN_DOTS) / TS_PATTERN_DOTS;
  return theme->palette == TS_PALETTE_COLOUR ? colour : ts_colour_mix (BLACK, WHITE, grey);
}

TsColour
ts_theme_line_colour (const TsTheme *theme, TsColourId colour_id)
{
  double darkening = theme->palette == TS_PALETTE_COLOUR ? 0
                     : theme->palette == TS_PALETTE_GREY ? 0.3
                                                         : 1;

  return ts_colour_mix (theme->of[colour_id], theme->of[TS_COLOUR_TEXT], darkening);
}

TsColour
ts_theme_group_colour (const TsTheme *theme, guint group)
{
  static const guint32 colours[][2] = {
    { 0x0e8fa0, 0x35c0d0 }, { 0xc9407f, 0xee77ad }, { 0x86a820, 0xaed043 }, { 0x7d5232, 0xcfae94 },
    { 0x7646b8, 0xa884e6 }, { 0x24479c, 0xc2d2ff }, { 0xc22f2f, 0xf0605a }, { 0x55c9a2, 0x8be8c4 },
    { 0x4d5a66, 0x93a1ad }, { 0xdd9be0, 0x9c4aa0 },
  };
  gboolean is_dark = lightness (theme->of[TS_COLOUR_BACKGROUND]) < 0.5;
  /* Those hues are about equally light, so without colour the groups take turns at these. */
  static const guint8 densities[] = { 15, 8, 12, 5, 14, 3, 10, 7, 13, 4 };
  static const TsTexture textures[] = { TS_TEXTURE_DOTS, TS_TEXTURE_ROWS, TS_TEXTURE_COLUMNS };
  guint density = densities[group % G_N_ELEMENTS (densities)];

  if (theme->palette == TS_PALETTE_GREY)
    return ts_colour_mix (theme->of[TS_COLOUR_BACKGROUND], theme->of[TS_COLOUR_TEXT],
                          (double) density / TS_PATTERN_DOTS);
  if (theme->palette == TS_PALETTE_BLACK_AND_WHITE)
    return ts_pattern_grey (theme, textures[group % G_N_ELEMENTS (textures)], density);
  return OPAQUE | colours[group % G_N_ELEMENTS (colours)][is_dark];
}

TsTheme
ts_theme_new (TsPalette palette, TsColour text, TsColour background, TsColour accent)
{
  gboolean is_dark = lightness (background) < lightness (text);
  gboolean is_stark = palette == TS_PALETTE_BLACK_AND_WHITE;
  TsTheme theme = { palette };

  if (is_stark)
    {
      accent = text = is_dark ? WHITE : BLACK;
      background = is_dark ? BLACK : WHITE;
    }
  theme.of[TS_COLOUR_BACKGROUND] = background;
  theme.of[TS_COLOUR_TEXT] = text;
  theme.of[TS_COLOUR_FAINT_TEXT] = ts_colour_mix (background, text, is_stark ? 1 : 0.72);
  theme.of[TS_COLOUR_GUTTER] = background;
  theme.of[TS_COLOUR_RULE] = ts_colour_mix (background, text, is_stark ? 1 : 0.2);
  theme.of[TS_COLOUR_GRID] = ts_colour_mix (background, text, is_stark ? 0 : 0.07);
  theme.of[TS_COLOUR_UNKNOWN] = ts_colour_mix (background, text, is_stark ? 1 : 0.3);
  theme.of[TS_COLOUR_IDLE] = ts_colour_mix (background, text, is_stark ? 0 : 0.07);
  theme.of[TS_COLOUR_ABSENT] = ts_colour_mix (background, text, is_stark ? 1.0 / 16 : 0.3);
  theme.of[TS_COLOUR_ACCENT] = accent;
  for (guint colour_id = TS_COLOUR_RUNNING; colour_id < TS_N_COLOURS; colour_id++)
    theme.of[colour_id] =
        is_stark ? ts_pattern_grey (&theme, fills[colour_id].texture, fills[colour_id].n_dots)
                 : OPAQUE | (is_dark ? fills[colour_id].on_dark : fills[colour_id].on_light);
  for (guint colour_id = 0; colour_id < TS_N_COLOURS && !is_stark; colour_id++)
    theme.of[colour_id] = palette == TS_PALETTE_GREY && !is_dark && greys[colour_id] != 0
                              ? OPAQUE | greys[colour_id] * 0x010101U
                              : ts_theme_adapt (&theme, theme.of[colour_id]);
  return theme;
}

TsTheme
ts_theme_for_paper (TsPalette palette)
{
  return ts_theme_new (palette, BLACK, WHITE, OPAQUE | 0x3584e4);
}
