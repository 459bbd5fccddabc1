#include "render/canvas/part-colours.h"

TsColour
ts_time_part_colour (TsTimePart part, const TsTheme *theme)
{
  static const struct
  {
    TsColourId colour_id;
    double strength;
  } looks[TS_N_PARTS] = {
    [TS_PART_RUNNING] = { TS_COLOUR_RUNNING, 1 },
    [TS_PART_OTHER_THREADS] = { TS_COLOUR_RUNNING, 0.4 },
    [TS_PART_GC_WORK] = { TS_COLOUR_GC_WORKING, 1 },
    [TS_PART_GC_WAIT] = { TS_COLOUR_GC_IDLE, 1 },
    [TS_PART_GC_SYNC] = { TS_COLOUR_GC_WAITING, 1 },
    [TS_PART_IDLE_WITH_WORK] = { TS_COLOUR_RUNNABLE, 1 },
    [TS_PART_IDLE] = { TS_COLOUR_TEXT, 0.18 },
    [TS_PART_DISABLED] = { TS_COLOUR_TEXT, 0.42 },
    [TS_PART_UNKNOWN] = { TS_COLOUR_TEXT, 0.7 },
  };

  return ts_colour_mix (theme->of[TS_COLOUR_BACKGROUND], theme->of[looks[part].colour_id],
                        looks[part].strength);
}
