/* Work for each lane's builder. One producer at a time hands it over in file order; a lane's work
 * is done in that order, by one thread at a time, and different lanes' in parallel. It has no
 * threads of its own. When a few megabytes are outstanding, the producer works or waits. */
#pragma once

#include "index/lane-builder.h"

typedef struct TsLaneQueue TsLaneQueue;

TsLaneQueue *ts_lane_queue_new (TsArena *arena);
void ts_lane_queue_free (TsLaneQueue *queue);

/* Copies @run. Neighbouring runs are gathered until a flush, or until other work follows. */
void ts_lane_queue_add_run (TsLaneQueue *queue, const TsRun *run);
void ts_lane_queue_add_gap (TsLaneQueue *queue, const TsHeader *header, guint16 cap);

/* Nothing more will come for @cap from before @time. */
void ts_lane_queue_add_frontier (TsLaneQueue *queue, const TsHeader *header, guint16 cap,
                                 TsTime time);
void ts_lane_queue_flush (TsLaneQueue *queue);

/* Does the work of the lanes that no other thread has, the oldest first. Any thread may call this.
 * With @leaves_newest, it leaves the last of several to whoever reads the rest of its block. */
void ts_lane_queue_work (TsLaneQueue *queue, gboolean leaves_newest);

/* Waits for all work, and has each lane but @open_cap release the events that it holds back. */
void ts_lane_queue_settle (TsLaneQueue *queue, int open_cap);

/* Waits for all work, and finishes the lanes. */
void ts_lane_queue_place_late_events (TsLaneQueue *queue);
void ts_lane_queue_finish (TsLaneQueue *queue);

/* Each lane (TsLane) as its last work left it. Any thread may call this. */
GArray *ts_lane_queue_copy_lanes (TsLaneQueue *queue);
