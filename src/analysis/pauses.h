/* The collections of a range one by one: how long each waited to start, and for whom. A pause stops
 * every capability and thread, so the filter does not apply. */
#pragma once

#include "analysis/histogram.h"
#include "analysis/scope.h"
#include "analysis/table.h"

typedef enum
{
  TS_LAST_UNKNOWN, /* the log cannot tell */
  TS_LAST_NOBODY,  /* no other capability did anything during the wait */
  TS_LAST_IDLE,    /* it ran no thread, but had to wake up or leave the previous collection */
  TS_LAST_RUNNING,
} TsLastState;

/* The capability that was the last to stop for a collection. */
typedef struct
{
  TsLastState state;
  guint16 cap;    /* or TS_NO_CAP */
  guint32 thread; /* the last that it ran during the wait, or 0 */
} TsLastArrival;

/* From the request to the start, or TS_NULL. */
static inline TsTime
ts_pause_wait (const TsPause *pause)
{
  return pause->requested != TS_TIME_NONE ? pause->range.start - pause->requested : TS_NULL;
}

/* Costs a few look-ups for each capability, and the reading of one page. */
TsLastArrival ts_pause_last_arrival (const TsSnapshot *snapshot, const TsPause *pause);

/* The collections that begin in @range, in order (const TsPause *, which lie in @snapshot). */
GPtrArray *ts_pauses_list (const TsSnapshot *snapshot, TsRange range);

TsHistogram ts_pauses_histogram (const GPtrArray *pauses);

/* A row for each of @pauses, worked out when it is read. It keeps a reference to them. */
TsTable *ts_pause_table_new (const TsScope *scope, GPtrArray *pauses);
