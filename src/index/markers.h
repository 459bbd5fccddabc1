/* Finding the program's markers by time, across the lanes. */
#pragma once

#include "index/snapshot.h"

/* The earliest marker at or after @time, or NULL. */
const TsEvent *ts_marker_from (const TsSnapshot *snapshot, TsTime time);

/* The latest marker before @time, or NULL. */
const TsEvent *ts_marker_before (const TsSnapshot *snapshot, TsTime time);

/* From the last marker up to @time until the next one. The run's ends stand in for missing ones. */
TsRange ts_phase_at (const TsSnapshot *snapshot, TsTime time);
