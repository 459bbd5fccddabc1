/* The table of a run's threads. The first replay of the whole log builds it, together with the
 * checkpoints that later replays start from. It is immutable, and lives as long as its snapshot. */
#pragma once

#include "base/id-map.h"
#include "index/snapshot.h"
#include "index/thread-state.h"

typedef enum
{
  TS_THREAD_ROLE_WORKER,
  TS_THREAD_ROLE_MAIN,
  TS_THREAD_ROLE_SPARKS,
  TS_THREAD_ROLE_TIMER_MANAGER,
  TS_THREAD_ROLE_IO_MANAGER,
} TsThreadRole;

typedef struct
{
  TsTime first_time; /* of its transitions */
  TsTime last_time;
  const char *label; /* the latest, or NULL; it lies in the snapshot */
  guint32 id;
  guint16 label_length;
  guint8 state; /* TsThreadState, at the end of the log */
  guint8 role;  /* TsThreadRole, likewise */
} TsThread;

typedef struct
{
  const TsSnapshot *snapshot;
  TsArray table;    /* TsThread, by first appearance. A thread's number is its place, from 1 */
  TsIdMap *numbers; /* by id */
  guint32 main_id;  /* or 0 */
  guint states;     /* a bit for each TsThreadState that some thread was in */
  /*< private >*/
  TsArena *arena;
  TsArray checkpoints;
  GByteArray *wait_ends;
  GByteArray *first_roles; /* see index/managers.h */
} TsThreads;

extern const TsDerived ts_threads_kind;

/* For workers. NULL if cancelled. */
const TsThreads *ts_threads_get (const TsSnapshot *snapshot, GCancellable *cancellable);

/* For the UI thread. NULL until it has been built, or if @snapshot is. */
static inline const TsThreads *
ts_threads_peek (const TsSnapshot *snapshot)
{
  return snapshot != NULL ? ts_run_peek (snapshot->run, &ts_threads_kind) : NULL;
}

/* NULL if the log has no such thread, or if @threads is NULL. */
const TsThread *ts_threads_find (const TsThreads *threads, guint32 id);

static inline const TsThread *
ts_threads_at (const TsThreads *threads, guint32 number)
{
  return ts_array_at (&threads->table, number - 1);
}

static inline TsText
ts_thread_label (const TsThread *thread)
{
  return (TsText){ thread->label, thread->label_length };
}

static inline gboolean
ts_thread_role_is_manager (TsThreadRole role)
{
  return role >= TS_THREAD_ROLE_TIMER_MANAGER;
}

/* For a group of threads, of which only the label is at hand. */
gboolean ts_label_names_manager (TsText label);

/* @event is a label, or makes a spark thread. */
TsThreadRole ts_thread_role_after (TsThreadRole role, const TsEvent *event);

/* The first thread, or the next if that one only started the runtime's managers. 0 if the log
 * lacks the start of the run. */
guint32 ts_find_main_thread (const TsSnapshot *snapshot);

/* One line: its label, "main", or else its number. @threads may be NULL. */
char *ts_threads_short_name (const TsThreads *threads, guint32 id);

/* One line: "worker (thread 7)" or "thread 7". @threads may be NULL. */
char *ts_threads_full_name (const TsThreads *threads, guint32 id);

/* Each counts different threads, as a trimmed live log can finish one twice. */
typedef struct
{
  guint64 n_named;
  guint64 n_created;
  guint64 n_finished;
} TsThreadTally;

static inline gboolean
ts_event_finishes_thread (const TsEvent *event)
{
  return event->status == TS_STOP_FINISHED && event->kind == TS_EVENT_STOP_THREAD;
}

/* The threads of the events in @range. It needs no replay. */
TsThreadTally ts_count_threads (const TsSnapshot *snapshot, TsRange range);
