/* Colours by meaning. States that sit side by side differ in lightness as well as hue, so that they
 * survive greyscale and colour blindness. */
#pragma once

#include <cairo.h>
#include <glib.h>

typedef guint32 TsColour; /* 0xAARRGGBB, not premultiplied */

typedef enum
{
  /* These follow the desktop's theme. */
  TS_ROLE_BACKGROUND,
  TS_ROLE_TEXT,
  TS_ROLE_FAINT_TEXT,
  TS_ROLE_GUTTER,
  TS_ROLE_RULE,
  TS_ROLE_GRID,
  TS_ROLE_UNKNOWN,
  TS_ROLE_ABSENT,
  TS_ROLE_ACCENT,

  TS_ROLE_RUNNING,
  TS_ROLE_FILTERED_OUT,
  TS_ROLE_GC_WORKING,
  TS_ROLE_GC_WAITING,
  TS_ROLE_GC_IDLE,
  TS_ROLE_GC_DONE,
  TS_ROLE_RUNNABLE,
  TS_ROLE_FOREIGN,
  TS_ROLE_BLOCKED,
  TS_ROLE_BLOCKED_MVAR,
  TS_ROLE_BLOCKED_BLACK_HOLE,
  TS_ROLE_BLOCKED_STM,
  TS_ROLE_BLOCKED_IO,
  TS_ROLE_BLOCKED_DELAY,
  TS_ROLE_BLOCKED_THROW_TO,
  TS_ROLE_SELECTED,
  TS_ROLE_SPARK_USED,
  TS_ROLE_SPARK_WASTED,
  TS_ROLE_SPARK_OVERFLOWED,
  TS_ROLE_SPARK_GCD,
  TS_ROLE_SPARK_POOL,
  TS_ROLE_HEAP_LIVE,
  TS_ROLE_HEAP_SIZE,
  TS_ROLE_ALLOCATION,
  TS_ROLE_ON_CPU,
  TS_ROLE_PREEMPTED,
  TS_ROLE_SLEEPING,
  TS_ROLE_COUNTER,
  TS_ROLE_LOST,
  TS_ROLE_MARKER,
  TS_ROLE_BOOKMARK,
  TS_ROLE_MATCH,
  TS_ROLE_TICK_CREATE,
  TS_ROLE_TICK_WAKE,
  TS_ROLE_TICK_MIGRATE,
  TS_ROLE_TICK_GC,
  TS_ROLE_TICK_MESSAGE,
  TS_ROLE_TICK_SPARK,
  TS_ROLE_TICK_PROMOTE,
  TS_N_ROLES
} TsRole;

typedef enum
{
  TS_PALETTE_COLOUR,
  TS_PALETTE_GREY,
  TS_PALETTE_BLACK_AND_WHITE, /* the painter turns its greys into patterns */
} TsPalette;

typedef struct
{
  TsPalette palette;
  TsColour of[TS_N_ROLES];
} TsTheme;

TsTheme ts_theme_new (TsPalette palette, TsColour text, TsColour background, TsColour accent);

/* Black on white. */
TsTheme ts_theme_for_paper (TsPalette palette);

/* A colour that has no role, as the theme's palette allows it. */
TsColour ts_theme_adapt (const TsTheme *theme, TsColour colour);

/* Black or white, whichever reads better on @fill. */
TsColour ts_colour_for_text_on (TsColour fill);

/* @share of the way from @from to @to. */
TsColour ts_colour_mix (TsColour from, TsColour to, double share);

static inline TsColour
ts_colour_with_alpha (TsColour colour, double alpha)
{
  return (colour & 0xffffff) | (guint32) (alpha * 255) << 24;
}

void ts_colour_set_source (TsColour colour, cairo_t *cr);
