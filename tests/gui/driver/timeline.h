/* The timeline's tracks on screen, and their colours in the light theme. */
#pragma once

#include "gui/driver/driver.h"

enum
{
  TS_GUI_GREEN = 0x23863b,  /* running */
  TS_GUI_ORANGE = 0xf57f17, /* GC work */
  TS_GUI_SPARK = 0xa99fe0,  /* sparks created and converted */
  TS_GUI_PINK = 0xd48cc4,   /* sparks collected */
  TS_GUI_GREY = 0xa8a8a8,   /* sparks dud and fizzled */
  TS_GUI_RED = 0xf0514f,    /* sparks overflowed */
  TS_GUI_POOL = 0x7d74c9,
  TS_GUI_FOREIGN = 0x8a4fb0,
  TS_GUI_BLOCKED = 0xf2c9cd,
  TS_GUI_LIVE = 0x0b6e7a,
  TS_GUI_HEAP_SIZE = 0x80868f,
  TS_GUI_ALLOCATION = 0xa8487f,
};

/* The plot of a track such as "HEC 0", from @left to @right in fractions of its width. */
TsGuiRect ts_gui_track (const char *name, double left, double right);

/* The same for the middle of a capability's run bar, and for its GC strip. */
TsGuiRect ts_gui_run_bar (const char *name, double left, double right);
TsGuiRect ts_gui_gc_strip (const char *name, double left, double right);

/* Waits until @colour has from @least to @most of such a place, which is looked up again each time:
 * rows move while a log loads. */
#define ts_gui_wait_for_fill(place, colour, least, most)                                           \
  ts_gui_wait_until (ts_gui_is_between (ts_gui_share (place, colour), least, most))

/* It notes a value out of range in the test's log. */
gboolean ts_gui_is_between (double value, double least, double most);
