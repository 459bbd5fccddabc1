#include "render/canvas/part-colours.h"

TsColour
ts_time_part_colour (TsTimePart part, const TsTheme *theme)
{
  static const TsColourId ids[TS_N_PARTS] = {
    [TS_PART_RUNNING] = TS_COLOUR_RUNNING,    [TS_PART_OTHER_THREADS] = TS_COLOUR_FILTERED_OUT,
    [TS_PART_GC_WORK] = TS_COLOUR_GC_WORK,    [TS_PART_GC_WAIT] = TS_COLOUR_GC_WAIT,
    [TS_PART_GC_SYNC] = TS_COLOUR_GC_SYNC,    [TS_PART_IDLE_WITH_WORK] = TS_COLOUR_RUNNABLE,
    [TS_PART_IDLE] = TS_COLOUR_IDLE,          [TS_PART_DISABLED] = TS_COLOUR_ABSENT,
    [TS_PART_UNKNOWN] = TS_COLOUR_BACKGROUND, /* to be hatched */
  };

  return theme->of[ids[part]];
}
