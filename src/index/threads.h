/* The second stage of loading: every thread, and how many were in each state when. It needs the
 * lanes merged, which costs more than reading them, so it is built while the timeline is in use.
 * Immutable once built. */
#pragma once

#include <gio/gio.h>

#include "base/id-map.h"
#include "index/count-series.h"
#include "index/snapshot.h"

typedef struct
{
  TsTime first_time; /* of the events that name it */
  TsTime last_time;
  const char *label; /* the latest, or NULL; it lies in the snapshot */
  guint32 id;
  guint16 label_length;
  guint8 state; /* TsThreadState, at the end of the log */
  guint8 is_spark_thread;
} TsThread;

/* What a replay must know of a thread. */
typedef struct
{
  guint32 position; /* in the table */
  guint16 cap;      /* see ts_thread_cap_after () */
  guint8 state;
} TsThreadMark;

/* Where a replay can begin: the threads after all the events before its time. Checkpoints lie
 * further apart the more threads are alive, so that they take under a byte for four events. */
typedef struct
{
  TsTime time;
  gsize n_seen; /* threads; those of them without a mark have finished */
  gsize n_marks;
  const TsThreadMark *marks;
} TsThreadCheckpoint;

typedef struct
{
  TsSnapshot *snapshot;
  TsArena *arena;
  TsArray table;               /* TsThread, by first appearance */
  TsIdMap *positions;          /* from id to one more than its place in the table */
  TsCountSeries *counts;       /* or NULL: see ts_threads_new_without_counts () */
  TsCountSeries idle_managers; /* the part of those that is the managers' foreign calls */
  TsArray checkpoints;         /* TsThreadCheckpoint */
} TsThreads;

/* NULL if cancelled. */
TsThreads *ts_threads_new (const TsSnapshot *snapshot, GCancellable *cancellable);

/* The same without the counts, which are most of its memory and which only the timeline needs. */
TsThreads *ts_threads_new_without_counts (const TsSnapshot *snapshot, GCancellable *cancellable);

TsThreads *ts_threads_ref (const TsThreads *threads);
void ts_threads_unref (TsThreads *threads);

/* NULL if the log has no such thread, or if @threads is NULL because it is still being built. */
const TsThread *ts_threads_find (const TsThreads *threads, guint32 id);

/* The latest at or before @time. */
TsThreadCheckpoint ts_threads_checkpoint (const TsThreads *threads, TsTime time);

static inline TsText
ts_thread_label (const TsThread *thread)
{
  return (TsText){ thread->label, thread->label_length };
}

/* Whether it is the label of an I/O or timer manager of the runtime. */
gboolean ts_label_names_manager (TsText label);

/* Only +RTS -lf logs the making of a spark thread. Otherwise its label tells. */
gboolean ts_event_marks_spark_thread (const TsEvent *event);

/* One line: its label, or else its number. @threads may be NULL. */
char *ts_threads_short_name (const TsThreads *threads, guint32 id);

/* One line: "worker (thread 7)" or "thread 7". @threads may be NULL. */
char *ts_threads_full_name (const TsThreads *threads, guint32 id);

/* The same, of a thread whose label is known; it may be empty. */
char *ts_thread_full_name (guint32 id, TsText label);

/* How many different threads the events in @range name. It needs no merge. */
guint64 ts_count_threads (const TsSnapshot *snapshot, TsRange range);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsThreads, ts_threads_unref)
