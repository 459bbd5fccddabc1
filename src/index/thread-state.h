/* The state machine of one Haskell thread. */
#pragma once

#include "format/event.h"

typedef enum
{
  TS_THREAD_RUNNING,
  TS_THREAD_RUNNABLE,
  TS_THREAD_FOREIGN,
  TS_THREAD_MVAR, /* the first of the blocked states */
  TS_THREAD_BLACK_HOLE,
  TS_THREAD_STM,
  TS_THREAD_IO,
  TS_THREAD_DELAY,
  TS_THREAD_THROW_TO,
  TS_THREAD_BLOCKED_OTHER,
  TS_THREAD_UNKNOWN,  /* events of its capability are missing */
  TS_N_THREAD_STATES, /* those of a live thread */
  TS_THREAD_FINISHED = TS_N_THREAD_STATES,
  TS_THREAD_UNSEEN,
} TsThreadState;

/* The events that name a thread. */
#define TS_THREAD_KINDS                                                                            \
  TS_KINDS (TS_EVENT_CREATE_THREAD, TS_EVENT_RUN_THREAD, TS_EVENT_STOP_THREAD,                     \
            TS_EVENT_THREAD_RUNNABLE, TS_EVENT_MIGRATE_THREAD, TS_EVENT_OLD_RUN_SPARK,             \
            TS_EVENT_OLD_STEAL_SPARK, TS_EVENT_WAKE_THREAD, TS_EVENT_CREATE_SPARK_THREAD,          \
            TS_EVENT_THREAD_LABEL)

static inline gboolean
ts_thread_state_is_blocked (TsThreadState state)
{
  return state >= TS_THREAD_MVAR && state <= TS_THREAD_BLOCKED_OTHER;
}

static inline gboolean
ts_thread_state_is_alive (TsThreadState state)
{
  return state < TS_N_THREAD_STATES;
}

/* For JSON keys and queries: "black_hole". */
const char *ts_thread_state_key (TsThreadState state);

/* For people: "Blocked on a black hole". */
const char *ts_thread_state_title (TsThreadState state);

/* The rules as a table, so that a replay does not branch on each event. */
typedef struct
{
  guint8 next[16 + TS_N_STOP_STATUSES + 1][16];
} TsThreadRules;

const TsThreadRules *ts_thread_rules (void);

/* The state of event->thread after @event, which is one of TS_THREAD_KINDS. */
static inline TsThreadState
ts_thread_state_after (const TsThreadRules *rules, TsThreadState state, const TsEvent *event)
{
  /* A label's row is that of a GC request, which changes nothing. */
  guint stop_rows = 16 - TS_EVENT_STOP_THREAD + MIN (event->status, TS_N_STOP_STATUSES);
  guint row = event->kind % 16 + (stop_rows & -(guint) (event->kind == TS_EVENT_STOP_THREAD));

  return rules->next[row][state];
}

/* The capability that a thread in @state is on after @event: where it runs or last ran, unless it
 * has been moved since. Any capability can wake or label it. */
static inline guint16
ts_thread_cap_after (TsThreadState state, guint16 cap, const TsEvent *event)
{
  guint is_here = (event->kind <= TS_EVENT_STOP_THREAD) | (state == TS_THREAD_UNSEEN);
  guint is_moved = (event->kind == TS_EVENT_MIGRATE_THREAD) & (state != TS_THREAD_RUNNING);

  cap ^= (cap ^ event->cap) & -is_here;
  return cap ^ ((cap ^ event->other_cap) & -is_moved);
}
