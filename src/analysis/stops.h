/* When the collector had the program stopped: its pauses and the nonmoving collector's
 * synchronisations, merged where they touch. */
#pragma once

#include "index/snapshot.h"

typedef struct
{
  TsRange range;
  TsTime before; /* the length of all earlier stops */
} TsStop;

/* TsStop, in order and cut to @range. @with_waits begins each pause at its request. */
GArray *ts_stops_list (const TsSnapshot *snapshot, TsRange range, gboolean with_waits);

/* The time stopped before @time. @place is 0 at first and is kept between calls, whose times must
 * not go back. */
static inline TsTime
ts_stops_sum_until (const GArray *stops, TsTime time, guint *place)
{
  const TsStop *all = (const TsStop *) stops->data;

  if (stops->len == 0)
    return 0;
  while (*place + 1 < stops->len && all[*place + 1].range.start <= time)
    ++*place;
  return all[*place].before
         + ts_range_length (ts_range_clamp ((TsRange){ 0, time }, all[*place].range));
}
