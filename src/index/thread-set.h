/* Some of a log's threads, and the sums that let them be drawn together. One thread fills a set;
 * after that any may read it. Ids are input, so memory follows those in use. */
#pragma once

#include "index/thread-counts.h"

typedef struct
{
  guint64 **tables[1024]; /* 10 bits of the id, then 10 more, then a page of 4096 bits */
  guint64 size;
  TsRange times; /* of its threads' transitions */
} TsThreadSet;

TsThreadSet *ts_thread_set_new (void);
void ts_thread_set_free (TsThreadSet *set);
void ts_thread_set_add (TsThreadSet *set, const TsThread *thread);

static inline gboolean
ts_thread_set_has (const TsThreadSet *set, guint32 id)
{
  guint64 *const *table = set->tables[id >> 22];
  const guint64 *page = table != NULL ? table[id >> 12 & 1023] : NULL;

  return page != NULL && (page[id >> 6 & 63] >> (id & 63) & 1) != 0;
}

typedef struct
{
  TsSnapshot *snapshot;
  TsArena *arena;
  TsCountSeries counts;
  TsStateSeries *running; /* for each lane: TS_CAP_RUNNING while one of the set ran on it */
} TsThreadSetIndex;

/* Reads the events within the set's times. NULL if cancelled. */
TsThreadSetIndex *ts_thread_set_index_new (const TsThreads *threads, const TsThreadSet *set,
                                           GCancellable *cancellable);
void ts_thread_set_index_free (TsThreadSetIndex *index);

/* NULL if the log had no such capability. */
const TsStateSeries *ts_thread_set_index_running (const TsThreadSetIndex *index, guint cap);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsThreadSet, ts_thread_set_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsThreadSetIndex, ts_thread_set_index_free)
