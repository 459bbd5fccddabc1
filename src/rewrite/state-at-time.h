/* The few events before some moment of a log that still matter after it: those that say what each
 * live thread, task, counter and collection is doing. They keep their times and capabilities. */
#pragma once

#include "analysis/scope/scope.h"

/* What a collection posts between its request and its statistics. */
#define TS_COLLECTION_KINDS                                                                        \
  TS_EVENT_REQUEST_SEQ_GC, TS_EVENT_REQUEST_PAR_GC, TS_EVENT_GC_START, TS_EVENT_GC_WORK,           \
      TS_EVENT_GC_IDLE, TS_EVENT_GC_DONE, TS_EVENT_GC_SYNCED, TS_EVENT_GC_END, TS_EVENT_GC_STATS

/* Replays all before @moment, and appends those events to @events (TsEvent) in time order.
 *
 * @named has a value for each thread that matters even if it has finished, and gains one for each
 * that is alive. @forgotten (guint32), unless it is NULL, gains the threads that are left out.
 * FALSE if cancelled. */
gboolean ts_state_at_time_list_events (const TsSnapshot *snapshot, TsTime moment, TsIdMap *named,
                                       GArray *events, GArray *forgotten,
                                       GCancellable *cancellable);
