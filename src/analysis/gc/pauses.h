/* The collections of a range one by one: how long each waited to start, and for whom. A pause stops
 * every capability and thread, so the filter does not apply. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/histogram.h"
#include "analysis/table/table.h"

/* From the request to the start, or TS_NULL. */
static inline TsTime
ts_pause_wait (const TsPause *pause)
{
  return pause->requested != TS_TIME_NONE ? pause->range.start - pause->requested : TS_NULL;
}

/* From its request, if that is known, to its end. */
static inline TsRange
ts_pause_with_wait (const TsPause *pause)
{
  return (TsRange){ pause->requested != TS_TIME_NONE ? pause->requested : pause->range.start,
                    pause->range.end };
}

typedef struct
{
  gsize first;
  gsize end;
} TsPauseInterval;

/* The positions of the pauses of @lane that begin in @range, and of one more on each side: a
 * pause, or the wait for one, can cross an edge. */
TsPauseInterval ts_pauses_around (const TsLane *lane, TsRange range);

typedef enum
{
  TS_LAST_NOT_SOUGHT,
  TS_LAST_WAS_UNKNOWN, /* the log cannot tell */
  TS_LAST_WAS_NOBODY,  /* no other capability did anything during the wait */
  TS_LAST_WAS_IDLE,    /* it ran no thread, but had to wake up or leave the previous collection */
  TS_LAST_WAS_RUNNING,
} TsLastState;

/* The capability that was the last to stop for a collection. */
typedef struct
{
  guint16 state;  /* TsLastState */
  guint16 cap;    /* or TS_NO_CAP */
  guint32 thread; /* the last that it ran during the wait, or 0 */
} TsLastArrival;

TsLastArrival ts_pause_find_last_arrival (const TsSnapshot *snapshot, const TsPause *pause);

/* The stop of the thread that the leader ran until just before it asked, unless that blocked or
 * finished; or else an event of thread 0. A call of performGC is a foreign call. */
TsEvent ts_pause_find_asker (const TsSnapshot *snapshot, const TsPause *pause);

/* A program that exits ends with a major collection. When that began, or TS_TIME_MAX. */
TsTime ts_find_exit_collection (const TsSnapshot *snapshot);

/* The bytes that some parallel collections copied. */
typedef struct
{
  double total;
  double by_busiest;
  double balanced;
  gboolean has_balanced;
} TsCopying;

void ts_copying_add (TsCopying *copying, const TsPause *pause);

/* The work balance of `+RTS -s`: 1 if @n_threads shared it evenly, and NAN if that is not known. */
double ts_copying_balance (const TsCopying *copying, guint n_threads);

/* The collections that begin in @range, in order (const TsPause *, which lie in @snapshot). */
GPtrArray *ts_pauses_list (const TsSnapshot *snapshot, TsRange range);

TsHistogram ts_pauses_histogram (const GPtrArray *pauses);

/* A row for each of @pauses, worked out when it is read. It keeps a reference to them. NULL if
 * cancelled. */
TsTable *ts_pause_table_new (const TsScope *scope, GPtrArray *pauses, GCancellable *cancellable);
