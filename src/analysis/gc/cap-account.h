/* The account of capability time. Every nanosecond of a capability is in exactly one part, and this
 * is the only place that decides which. It needs the lanes and the stops, and no replay. */
#pragma once

#include "analysis/gc/stops.h"
#include "analysis/scope/scope.h"

typedef enum
{
  TS_PART_RUNNING,
  TS_PART_OTHER_THREADS, /* running threads that a filter leaves out */
  TS_PART_GC_WORK,
  TS_PART_GC_WAIT,
  TS_PART_GC_SYNC,        /* stopped, from the request for a collection to its start */
  TS_PART_IDLE_WITH_WORK, /* only a breakdown tells it from idle, since that takes a replay */
  TS_PART_IDLE,
  TS_PART_DISABLED, /* or not yet created */
  TS_PART_UNKNOWN,
  TS_N_PARTS
} TsTimePart;

typedef struct
{
  TsTime ns[TS_N_PARTS];
} TsPartTimes;

/* @stop is NULL between stops. @is_absent while the capability is disabled or not yet created. */
typedef void (*TsPieceFunc) (TsRange piece, const TsStop *stop, gboolean is_absent, gpointer data);

/* Cuts @range at the edges of @stops and of the lane's absences, and visits the pieces in order. */
void ts_cap_account_split (const TsSnapshot *snapshot, const TsLane *lane, const GArray *stops,
                           TsRange range, TsPieceFunc visit, gpointer data);

/* @stops is the list of the lane's process. It costs the stops within @range. */
TsPartTimes ts_cap_account_sum (const TsSnapshot *snapshot, const TsLane *lane, const GArray *stops,
                                TsRange range);

/* The same over a scope, whose filter may set some running apart. For workers. The first call on a
 * snapshot keeps subtotals, so later ones cost the same for any range. @lane is one of the
 * snapshot's. */
TsPartTimes ts_scope_sum_account (const TsScope *scope, const TsLane *lane);

/* The part that a capability is in if it idles during @stop. */
TsTimePart ts_cap_account_idle_part (const TsStop *stop);

static inline TsTime
ts_part_times_gc (const TsPartTimes *times)
{
  return times->ns[TS_PART_GC_WORK] + times->ns[TS_PART_GC_WAIT] + times->ns[TS_PART_GC_SYNC];
}

/* For JSON: "gc_sync". */
const char *ts_time_part_key (TsTimePart part);
const char *ts_time_part_title (TsTimePart part);
