/* A capability's state over time, with prefix sums: the time spent in each state within any range,
 * be it a pixel or a selection, is the difference of two look-ups. About 3.5 bytes a change.
 *
 * One thread appends. A copy of the struct is a snapshot, because a reader never goes past the
 * slots that cover its own last_change. */
#pragma once

#include "base/array.h"

typedef enum
{
  TS_CAP_IDLE,
  TS_CAP_RUNNING,
  TS_CAP_GC_WAITING, /* for the others to stop */
  TS_CAP_GC_WORKING,
  TS_CAP_GC_IDLE, /* found no work */
  TS_CAP_GC_DONE, /* finishing, or waiting for the leader to */
  TS_CAP_UNKNOWN, /* its events are lost, or have not arrived */
  TS_N_CAP_STATES
} TsCapState;

typedef struct
{
  TsTime ns[TS_N_CAP_STATES];
} TsCapTimes;

typedef struct
{
  TsArray starts; /* TsTime: of each leaf, kept apart so that searches stay in the cache */
  TsArray leaves;
  guint slots_used;  /* in the last leaf */
  TsCapTimes totals; /* up to last_change */
  TsTime last_change;
  TsTime known_from; /* all before it is unknown, whatever was appended */
  TsTime known_until;
  guint8 state; /* from last_change to known_until */
} TsStateSeries;

typedef struct
{
  TsRange range;
  TsCapState state;
} TsStateInterval;

static inline gboolean
ts_cap_state_is_gc (TsCapState state)
{
  return state >= TS_CAP_GC_WAITING && state <= TS_CAP_GC_DONE;
}

static inline TsTime
ts_cap_times_gc (const TsCapTimes *times)
{
  return times->ns[TS_CAP_GC_WAITING] + times->ns[TS_CAP_GC_WORKING] + times->ns[TS_CAP_GC_IDLE]
         + times->ns[TS_CAP_GC_DONE];
}

/* Idle from time 0 on. */
TsStateSeries ts_state_series_empty (void);

/* Each change begins an interval, even if the state is the same. Times must not go back. */
void ts_state_series_append (TsStateSeries *series, TsArena *arena, const TsTime *times,
                             const guint8 *states, guint n_changes);

/* Fills @columns with the times between each two of the @n_columns + 1 ascending @edges. */
void ts_state_series_columns (const TsStateSeries *series, const TsTime *edges, guint n_columns,
                              TsCapTimes *columns);

TsCapTimes ts_state_series_sum (const TsStateSeries *series, TsRange range);

/* The last interval ends at TS_TIME_MAX. */
TsStateInterval ts_state_series_interval_at (const TsStateSeries *series, TsTime time);

/* For going through many intervals in order. Set only the series. */
typedef struct
{
  const TsStateSeries *series;
  TsTime time; /* at which the slot's interval begins */
  const guint16 *slot;
  gsize n_started; /* leaves */
} TsStateReader;

/* The same as above, but quick if @time is where the last interval ended. */
TsStateInterval ts_state_reader_at (TsStateReader *reader, TsTime time);
