/* When the collector had the program stopped: its pauses, the waits for them to start, and the
 * nonmoving collector's synchronisations. A collection stops only its own process. */
#pragma once

#include "index/processes.h"

typedef struct
{
  TsRange range;
  TsTime before; /* the length of all earlier stops */
  /* On the clock that stands still during stops: the last moment that is "just after" this pause,
   * and the latest such moment of any pause so far. */
  TsTime deadline;
  TsTime latest_deadline;
  guint16 leader;  /* or TS_NO_CAP */
  guint16 is_wait; /* from the request for a collection to its start */
} TsStop;

typedef struct
{
  const TsSnapshot *snapshot;
  GPtrArray *lists; /* for each process, TsStop in order; they do not overlap */
} TsStops;

/* It is built on first use, at the cost of sorting the collections. */
const TsStops *ts_stops_get (const TsSnapshot *snapshot);
const TsStops *ts_stops_peek (const TsSnapshot *snapshot);

static inline const GArray *
ts_stops_of (const TsStops *stops, guint cap)
{
  return stops->lists
      ->pdata[stops->lists->len > 1 ? ts_snapshot_process_of (stops->snapshot, cap) : 0];
}

/* The starts and ends of @list, in order: edge @n of them, or the greatest time past the last. */
static inline TsTime
ts_stops_edge (const GArray *list, guint n)
{
  const TsStop *stops = (const TsStop *) list->data;

  if (n / 2 == list->len)
    return G_MAXINT64;
  return n % 2 == 0 ? stops[n / 2].range.start : stops[n / 2].range.end;
}

/* How many of @list begin before @time. @hint is the answer for a time nearby, or 0. */
guint ts_stops_count_before (const GArray *list, TsTime time, guint hint);

/* The collection that has the process of @cap stopped at @time, or is being waited for; or NULL. */
const TsPause *ts_stops_find_pause (const TsStops *stops, guint cap, TsTime time);

/* The stop that holds @time, or else the time between the two around it. */
TsRange ts_stops_find_piece (const GArray *list, TsTime time);

/* The time stopped before @time. @hint is as above, and is updated. */
static inline TsTime
ts_stops_sum_until (const GArray *list, TsTime time, guint *hint)
{
  const TsStop *last;

  *hint = ts_stops_count_before (list, time, *hint);
  if (*hint == 0)
    return 0;
  last = &g_array_index (list, TsStop, *hint - 1);
  return last->before + MIN (time, last->range.end) - last->range.start;
}

/* A reply that arrives during a pause is not seen until it is over. So a wait that ends at @time
 * has lost the pauses that it ends just after. This is the part of those within @range. */
TsTime ts_stops_sum_recent_pauses (const GArray *list, TsTime time, TsRange range, guint *hint);

/* From when on no wait can end just after a pause that began before @time. It is at least @time. */
TsTime ts_stops_find_horizon (const TsStops *stops, TsTime time);
