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
  TS_PART_IDLE_WITH_WORK, /* run/idle-time.h tells it from idle, which takes a replay */
  TS_PART_IDLE,
  TS_PART_DISABLED, /* or not yet created */
  TS_PART_UNKNOWN,
  TS_N_PARTS
} TsTimePart;

typedef struct
{
  TsTime ns[TS_N_PARTS];
} TsPartTimes;

typedef struct
{
  TsRange range;
  TsTimePart part;
} TsPartInterval;

/* @stop is NULL between stops. @is_absent while the capability is disabled or not yet created. */
typedef void (*TsPieceFunc) (TsRange piece, const TsStop *stop, gboolean is_absent, gpointer data);

/* Cuts @range at the edges of @stops and of the lane's absences, and visits the pieces in order. */
void ts_cap_account_split (const TsSnapshot *snapshot, const TsLane *lane, const GArray *stops,
                           TsRange range, TsPieceFunc visit, gpointer data);

/* @stops is the list of the lane's process, and @absences (TsRange) are the lane's. It costs the
 * stops within @range. */
TsPartTimes ts_cap_account_sum (const TsSnapshot *snapshot, const TsLane *lane, const GArray *stops,
                                const GArray *absences, TsRange range);

/* The part that a lane is in while it is in @state, during one of those pieces. */
TsTimePart ts_cap_account_part (const TsSnapshot *snapshot, const TsLane *lane, TsCapState state,
                                const TsStop *stop, gboolean is_absent);

/* For workers. It keeps subtotals, so that a sum costs the same for any range. */
void ts_cap_account_prepare (const TsSnapshot *snapshot);

/* The next two never wait. Until the account is prepared they know of no stop, and give what the
 * lane itself says. @lane is one of the snapshot's. The scope's filter may set some running apart,
 * and its range is ignored. */
void ts_cap_account_columns (const TsScope *scope, const TsLane *lane, const TsTime *edges,
                             guint n_columns, TsPartTimes *columns);
TsPartInterval ts_cap_account_interval_at (const TsSnapshot *snapshot, const TsLane *lane,
                                           TsTime time);

/* One column, over the scope's range. For workers, as it prepares the account. */
TsPartTimes ts_scope_sum_account (const TsScope *scope, const TsLane *lane);

static inline TsTime
ts_part_times_gc (const TsPartTimes *times)
{
  return times->ns[TS_PART_GC_WORK] + times->ns[TS_PART_GC_WAIT] + times->ns[TS_PART_GC_SYNC];
}

/* For JSON: "gc_sync". */
const char *ts_time_part_key (TsTimePart part);
const char *ts_time_part_title (TsTimePart part);
