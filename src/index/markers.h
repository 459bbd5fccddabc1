/* Finding the program's markers by time, across the lanes. A phase lasts from a marker to the next
 * one, or to the end of the run, and has that marker's text for its name. The compiler's markers
 * belong to its spans, so no lane lists them and they begin no phase. */
#pragma once

#include "index/snapshot.h"

#define TS_COMPILER_START "GHC:started:"
#define TS_COMPILER_STOP "GHC:finished:"
#define TS_COMPILER_COUNTER "GHC:allocs:"

/* Whether the event @marker is one that the lanes list. */
gboolean ts_marker_begins_phase (const TsEvent *marker);

/* Whether any lane lists a marker. */
gboolean ts_snapshot_has_phases (const TsSnapshot *snapshot);

/* The earliest marker at or after @time, or NULL. */
const TsEvent *ts_marker_from (const TsSnapshot *snapshot, TsTime time);

/* The latest marker before @time, or NULL. */
const TsEvent *ts_marker_before (const TsSnapshot *snapshot, TsTime time);

/* The marker that begins the phase at @time, or NULL before the first. */
const TsEvent *ts_phase_marker_at (const TsSnapshot *snapshot, TsTime time);

/* The phase that @marker begins, given the @next one. The run's ends stand in for missing ones. */
TsRange ts_phase_between (const TsSnapshot *snapshot, const TsEvent *marker, const TsEvent *next);

/* The phase at @time. Before the first marker, it is the time up to that. */
TsRange ts_phase_at (const TsSnapshot *snapshot, TsTime time);
