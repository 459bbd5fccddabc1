/* When the collector had the program stopped: its pauses and the nonmoving collector's
 * synchronisations, merged where they touch. */
#pragma once

#include "index/processes.h"

typedef struct
{
  TsRange range;
  TsTime before; /* the length of all earlier stops */
} TsStop;

/* A list of TsStop for each process, since a collection stops only its own. They are in order, and
 * cut to @range. @with_waits begins each pause at its request. */
GPtrArray *ts_stops_list_by_process (const TsSnapshot *snapshot, TsRange range,
                                     gboolean with_waits);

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

/* Those sums for a replay, whose times never go back. */
typedef struct
{
  const TsSnapshot *snapshot;
  GPtrArray *lists;
  guint *places;
} TsStopClock;

TsStopClock ts_stop_clock_new (const TsSnapshot *snapshot, TsRange range, gboolean with_waits);
void ts_stop_clock_clear (TsStopClock *clock);

/* How long the process of @cap was stopped before @time. */
static inline TsTime
ts_stop_clock_read (const TsStopClock *clock, guint cap, TsTime time)
{
  guint process = clock->lists->len > 1 ? ts_snapshot_process_of (clock->snapshot, cap) : 0;

  return ts_stops_sum_until (clock->lists->pdata[process], time, &clock->places[process]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TsStopClock, ts_stop_clock_clear)
