/* What is still true at some moment of a log: its threads, tasks, counters and work in progress. */
#pragma once

#include "analysis/scope.h"

/* What a collection posts between its request and its statistics. */
#define TS_COLLECTION_KINDS                                                                        \
  TS_EVENT_REQUEST_SEQ_GC, TS_EVENT_REQUEST_PAR_GC, TS_EVENT_GC_START, TS_EVENT_GC_WORK,           \
      TS_EVENT_GC_IDLE, TS_EVENT_GC_DONE, TS_EVENT_GC_SYNCED, TS_EVENT_GC_END, TS_EVENT_GC_STATS

typedef struct TsPast TsPast;

/* Replays all before @moment. NULL if cancelled. */
TsPast *ts_past_new (const TsSnapshot *snapshot, TsTime moment, GCancellable *cancellable);
void ts_past_free (TsPast *past);

/* Where its events begin: just before the moment, or with the collection then in progress. */
TsTime ts_past_get_start (const TsPast *past);

/* Appends the events (TsEvent) that bring a reader to the same state. @named has a value for each
 * thread that matters even if it has finished, and gains one for each that is alive. */
void ts_past_restate (const TsPast *past, TsIdMap *named, GArray *events);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsPast, ts_past_free)
