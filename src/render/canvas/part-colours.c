#include "render/canvas/part-colours.h"

TsColour
ts_time_part_colour (TsTimePart part, const TsTheme *theme)
{
  static const struct
  {
    TsRole role;
    double strength;
  } looks[TS_N_PARTS] = {
    [TS_PART_RUNNING] = { TS_ROLE_RUNNING, 1 },
    [TS_PART_OTHER_THREADS] = { TS_ROLE_RUNNING, 0.4 },
    [TS_PART_GC_WORK] = { TS_ROLE_GC_WORKING, 1 },
    [TS_PART_GC_WAIT] = { TS_ROLE_GC_IDLE, 1 },
    [TS_PART_GC_SYNC] = { TS_ROLE_GC_WAITING, 1 },
    [TS_PART_IDLE_WITH_WORK] = { TS_ROLE_RUNNABLE, 1 },
    [TS_PART_IDLE] = { TS_ROLE_TEXT, 0.18 },
    [TS_PART_DISABLED] = { TS_ROLE_TEXT, 0.42 },
    [TS_PART_UNKNOWN] = { TS_ROLE_TEXT, 0.7 },
  };

  return ts_colour_mix (theme->of[TS_ROLE_BACKGROUND], theme->of[looks[part].role],
                        looks[part].strength);
}
