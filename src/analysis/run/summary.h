/* What `+RTS -s` says, for a whole run or a range of it. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/figures.h"

/* Time, heap, collector, sparks and capabilities. It reads indexes, not events. */
void ts_summary_add (TsFigures *figures, const TsScope *scope);

/* Where the summary's extremes are. Of equals, each is the first. */
typedef struct
{
  const TsPause *longest_pause; /* these two lie in the snapshot, or are NULL */
  const TsPause *longest_wait;
  TsTime max_live; /* these two may be TS_TIME_NONE */
  TsTime max_heap;
} TsSummaryPlaces;

/* Linear in the number of collections. */
TsSummaryPlaces ts_summary_find_places (const TsScope *scope);

/* All that the `stats` command gives: the summary, the process, and the problems in the log. */
TsFigures *ts_stats_new (const TsScope *scope);
