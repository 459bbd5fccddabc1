/* The collections of a range one by one: how long each waited to start, and for whom. A pause stops
 * every capability and thread, so the filter does not apply. */
#pragma once

#include "analysis/histogram.h"
#include "analysis/scope.h"
#include "analysis/table.h"

/* From the request to the start, or TS_NULL. */
static inline TsTime
ts_pause_wait (const TsPause *pause)
{
  return pause->requested != TS_TIME_NONE ? pause->range.start - pause->requested : TS_NULL;
}

/* The collections that begin in @range, in order (const TsPause *, which lie in @snapshot). */
GPtrArray *ts_pauses_list (const TsSnapshot *snapshot, TsRange range);

TsHistogram ts_pauses_histogram (const GPtrArray *pauses);

/* A row for each of @pauses, worked out when it is read. It keeps a reference to them. */
TsTable *ts_pause_table_new (const TsScope *scope, GPtrArray *pauses);
