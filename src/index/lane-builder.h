/* Builds one lane from runs of records: sorts, folds and packs them. One thread uses it at a time.
 *
 * A runtime's events are out of order by a place or two, so the last few are held back for an
 * insertion sort. Anything later than that is set aside, and finishing builds the lane again. */
#pragma once

#include "format/parser.h"
#include "index/lane.h"

typedef struct TsLaneBuilder TsLaneBuilder;

TsLaneBuilder *ts_lane_builder_new (TsArena *arena, guint16 cap, gboolean has_gc_phases);
void ts_lane_builder_free (TsLaneBuilder *builder);

/* TS_RECORD_OVERREAD bytes after the run must be readable. */
void ts_lane_builder_add_run (TsLaneBuilder *builder, const TsRun *run);

/* Events are missing at this point. */
void ts_lane_builder_add_gap (TsLaneBuilder *builder);

/* Releases what is held back. */
void ts_lane_builder_settle (TsLaneBuilder *builder);

/* Settles, and builds the lane again if events were set aside. */
void ts_lane_builder_place_late_events (TsLaneBuilder *builder);

/* Does that, and ends a collection that is still open. More may be added afterwards. */
void ts_lane_builder_finish (TsLaneBuilder *builder);

/* The time of the first event that is held back, or TS_TIME_MAX. */
TsTime ts_lane_builder_get_held_from (const TsLaneBuilder *builder);

/* All that is not held back. */
const TsLane *ts_lane_builder_get_lane (const TsLaneBuilder *builder);
