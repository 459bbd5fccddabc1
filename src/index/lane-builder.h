/* Builds one lane from the records of its capability: decodes, sorts, folds and packs them. One
 * thread uses it at a time.
 *
 * The runtime writes some events a place or two out of time order, so the last few are held back
 * for an insertion sort. An event that precedes one already packed is "late". Late events are set
 * aside, and finishing builds the lane again with them in place. */
#pragma once

#include "format/parser.h"
#include "index/lane.h"

typedef struct TsLaneBuilder TsLaneBuilder;

TsLaneBuilder *ts_lane_builder_new (TsArena *arena, guint16 cap, gboolean has_gc_phases);
void ts_lane_builder_free (TsLaneBuilder *builder);

/* TS_RECORD_OVERREAD bytes after the run must be readable. */
void ts_lane_builder_add_records (TsLaneBuilder *builder, const TsRecords *group);

/* Events are missing at this point. */
void ts_lane_builder_add_gap (TsLaneBuilder *builder);

/* Packs the events that are held back. */
void ts_lane_builder_settle (TsLaneBuilder *builder);

/* Settles, and builds the lane again if events were set aside. */
void ts_lane_builder_place_late_events (TsLaneBuilder *builder);

/* Places the late events, and ends a collection that is still open. More may be added
 * afterwards. */
void ts_lane_builder_finish (TsLaneBuilder *builder);

/* The time of the first event that is held back, or TS_TIME_MAX. */
TsTime ts_lane_builder_get_held_from (const TsLaneBuilder *builder);

/* The lane so far, without the events that are held back or late. */
const TsLane *ts_lane_builder_get_lane (const TsLaneBuilder *builder);
