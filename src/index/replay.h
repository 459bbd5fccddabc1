/* The one replay of the scheduler. It merges the lanes, follows every thread and capability, and
 * hands batches of transitions to its consumers, which share the pass.
 *
 * A consumer sees its range and nothing else. The first batches bring each capability and live
 * thread into its state at the start, and the last ones take the live threads out again. So what it
 * sees is the same whether the replay began at a checkpoint or at the start of the log. */
#pragma once

#include "index/threads.h"

/* Added to a TsCapState while the capability is disabled, or not yet created. */
#define TS_CAP_ABSENT 8

/* With more slots than this, an array by slot does not fit in the cache. */
#define TS_MANY_SLOTS 32768

/* What one event did. The thread's interval from `since` to the event is over if `is_change`. */
typedef struct
{
  TsTime since;
  guint32 number; /* of the thread in the table; 0 if the event names none */
  /* Its place among the live threads, or 0. A consumer keeps its own data in an array by slot, and
   * starts afresh when `from` is not alive, since the slot of a finished thread is used again. */
  guint32 slot;
  guint32 waker; /* the number of the thread that ended its wait; 0 if the log cannot tell */
  guint16 cap;   /* where the thread ran, or was queued, or had stopped */
  guint16 next_cap;
  union
  {
    guint16 waker_cap;  /* if a wait ends */
    guint16 owner_role; /* of the thread whose black hole it enters, which is the event's info */
  };
  /* TsThreadState. A wait that a manager ends is a sleep or I/O. The first replay learns that only
   * at its end, so then `to` says MVar or STM, and the next `from` has the truth. */
  guint8 from;
  guint8 to;
  guint8 is_change;
  guint8 role;     /* TsThreadRole, so far */
  guint8 cap_from; /* TsCapState of the event's capability. Any GC state stands for all of them */
  guint8 cap_to;
} TsTransition;

typedef enum
{
  TS_BATCH_EVENTS,
  /* The others have made-up events, of no kind. */
  TS_BATCH_START,  /* threads come from TS_THREAD_UNSEEN, and capabilities from TS_CAP_UNKNOWN */
  TS_BATCH_SILENT, /* changes that no event of the lane announces, such as lost events */
  TS_BATCH_END     /* threads go to TS_THREAD_UNSEEN */
} TsBatchType;

typedef struct
{
  TsBatchType type;
  guint length;
  const TsEvent *events; /* in time order */
  const TsTransition *transitions;
  guint n_slots; /* all slots so far are below this */
} TsTransitions;

typedef struct
{
  /* One call at a time, but from several threads, and while other consumers are called. FALSE says
   * that it needs no more. */
  gboolean (*take) (const TsTransitions *batch, gpointer data);
  gpointer data;
  TsKindSet more_kinds; /* besides the scheduler's. It must ignore those that others ask for */
} TsConsumer;

/* For workers. If the thread table is not built yet, a replay of the whole log builds it on the
 * way, and any other builds it first. FALSE if cancelled. */
gboolean ts_replay (const TsSnapshot *snapshot, TsRange range, const TsConsumer *consumers,
                    guint n_consumers, GCancellable *cancellable);

/* Whether the event ended a wait, by waking the thread or running it. */
static inline gboolean
ts_transition_ends_wait (const TsTransitions *batch, const TsTransition *transition)
{
  return batch->type == TS_BATCH_EVENTS && transition->is_change
         && ts_thread_state_is_blocked (transition->from) && transition->to != TS_THREAD_UNKNOWN;
}
