/* Colours by meaning. States that sit side by side differ in lightness as well as hue, so that they
 * survive greyscale and colour blindness. Green is only running, orange and yellow are only the
 * collector, and light blue is only work that waits for a capability. */
#pragma once

#include <cairo.h>
#include <glib.h>

typedef guint32 TsColour; /* 0xAARRGGBB, not premultiplied */

typedef enum
{
  /* These follow the desktop's theme. */
  TS_COLOUR_BACKGROUND,
  TS_COLOUR_TEXT,
  TS_COLOUR_FAINT_TEXT,
  TS_COLOUR_GUTTER,
  TS_COLOUR_RULE,
  TS_COLOUR_GRID,
  TS_COLOUR_UNKNOWN,
  TS_COLOUR_IDLE,
  TS_COLOUR_ABSENT,
  TS_COLOUR_ACCENT,

  TS_COLOUR_RUNNING,
  TS_COLOUR_FILTERED_OUT,
  TS_COLOUR_GC_WORK,
  TS_COLOUR_GC_WAIT,
  TS_COLOUR_GC_SYNC,
  TS_COLOUR_GC_OLD, /* work on an old generation, where that is told apart */
  TS_COLOUR_GC_SWEEP,
  TS_COLOUR_RUNNABLE,
  TS_COLOUR_FOREIGN,
  TS_COLOUR_BLOCKED,
  TS_COLOUR_BLOCKED_MVAR,
  TS_COLOUR_BLOCKED_BLACK_HOLE,
  TS_COLOUR_BLOCKED_STM,
  TS_COLOUR_BLOCKED_IO,
  TS_COLOUR_BLOCKED_DELAY,
  TS_COLOUR_BLOCKED_THROW_TO,
  TS_COLOUR_SELECTED,
  TS_COLOUR_SPARK_USED,
  TS_COLOUR_SPARK_WASTED,
  TS_COLOUR_SPARK_OVERFLOWED,
  TS_COLOUR_SPARK_GCD,
  TS_COLOUR_SPARK_POOL,
  TS_COLOUR_HEAP_LIVE,
  TS_COLOUR_HEAP_SIZE,
  TS_COLOUR_ALLOCATION,
  TS_COLOUR_ON_CPU,
  TS_COLOUR_PREEMPTED,
  TS_COLOUR_SLEEPING,
  TS_COLOUR_COUNTER,
  TS_COLOUR_HEAP_BLOCKS,
  TS_COLOUR_HEAP_RETURNED,
  TS_COLOUR_LOST,
  TS_COLOUR_MARKER,
  TS_COLOUR_BOOKMARK,
  TS_COLOUR_MATCH,
  TS_COLOUR_TICK_CREATE,
  TS_COLOUR_TICK_WAKE,
  TS_COLOUR_TICK_MIGRATE,
  TS_COLOUR_TICK_MESSAGE,
  TS_COLOUR_TICK_PROMOTE,
  TS_N_COLOURS
} TsColourId;

typedef enum
{
  TS_PALETTE_COLOUR,
  TS_PALETTE_GREY,
  TS_PALETTE_BLACK_AND_WHITE, /* the painter turns its greys into patterns */
} TsPalette;

typedef struct
{
  TsPalette palette;
  TsColour of[TS_N_COLOURS];
} TsTheme;

TsTheme ts_theme_new (TsPalette palette, TsColour text, TsColour background, TsColour accent);

/* Returns the theme of exported images, which is black on white. */
TsTheme ts_theme_for_paper (TsPalette palette);

/* Converts @colour, which is not one of the theme's own, to the theme's palette. */
TsColour ts_theme_adapt (const TsTheme *theme, TsColour colour);

/* A colour for a thin line, which is darker where there is no hue to tell it by. */
TsColour ts_theme_line_colour (const TsTheme *theme, TsColourId colour_id);

/* The colour of a thread, label or span that has one of its own. None is like a state's. */
TsColour ts_theme_group_colour (const TsTheme *theme, guint group);

/* Black or white, whichever reads better on @fill. */
TsColour ts_colour_for_text_on (TsColour fill);

/* Returns the colour that lies @share of the way from @from to @to. */
TsColour ts_colour_mix (TsColour from, TsColour to, double share);

static inline TsColour
ts_colour_with_alpha (TsColour colour, double alpha)
{
  return (colour & 0xffffff) | (guint32) (alpha * 255) << 24;
}

void ts_colour_set_source (TsColour colour, cairo_t *cr);
