/* A queue of jobs for each lane's builder. One producer at a time adds jobs, in file order. A
 * lane's jobs are done in that order by one thread at a time, and different lanes proceed in
 * parallel. The queue has no threads of its own: callers of ts_lane_queue_work () do the jobs. When
 * a few megabytes are outstanding, the producer does some jobs itself, or waits. */
#pragma once

#include "index/lane-builder.h"

typedef struct TsLaneQueue TsLaneQueue;

TsLaneQueue *ts_lane_queue_new (TsArena *arena);
void ts_lane_queue_free (TsLaneQueue *queue);

/* Copies @run. Neighbouring runs are gathered until a flush, or until other work follows. */
void ts_lane_queue_add_records (TsLaneQueue *queue, const TsRecords *group);
void ts_lane_queue_add_gap (TsLaneQueue *queue, const TsHeader *header, guint16 cap);

/* Says that all events of @cap from before @time have been added, so its state is known until
 * then. */
void ts_lane_queue_add_frontier (TsLaneQueue *queue, const TsHeader *header, guint16 cap,
                                 TsTime time);
void ts_lane_queue_flush (TsLaneQueue *queue);

/* Does the jobs of the lanes that no other thread is working on, the oldest first. Any thread may
 * call this. If several lanes wait, @leaves_newest leaves the last one to the thread that reads the
 * rest of its block. */
void ts_lane_queue_work (TsLaneQueue *queue, gboolean leaves_newest);

/* Waits for all work, and has each lane but @open_cap release the events that it holds back. */
void ts_lane_queue_settle (TsLaneQueue *queue, int open_cap);

/* These two wait for all jobs, and then call the builder's function of the same name on every
 * lane. */
void ts_lane_queue_place_late_events (TsLaneQueue *queue);
void ts_lane_queue_finish (TsLaneQueue *queue);

/* A copy of each lane (TsLane) as its last job left it. Any thread may call this. */
GArray *ts_lane_queue_copy_lanes (TsLaneQueue *queue);
