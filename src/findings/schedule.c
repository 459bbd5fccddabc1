/* A consumer of the replay. It keeps the counts that the idle ledger needs. Each thread notes the
 * ledger's clocks when its state changes, so what it cost is a difference of two readings. */
#include "findings/schedule.h"

#include "analysis/threads/thread-account.h"
#include "base/hot.h"

#define SOME_PARALLELISM (2 * TS_MS)
#define MIN_STALL (100 * TS_MS)
#define RESURRECTION_DELAY (50 * TS_MS)
#define SLOW_START (500 * TS_US)
#define WORD_SIZE 8
#define SLICES_OF_HOG 5
#define JUST_AFTER_HOG (2 * TS_MS)

typedef enum
{
  WOKEN_BY_NOTHING,
  WOKEN_BY_PEER,
  WOKEN_BY_MANAGER
} Waking;

typedef struct
{
  TsTime since;       /* in its state */
  TsTime clock_since; /* the ledger's clock then */
  TsTime arrived;     /* that clock when it was last moved to another capability */
  double share_since; /* its spare share then */
  double held;        /* idle time beside it since it last blocked, that no wake-up has taken */
  double taken_from;  /* the last stretch of the spare share that its wake-ups have taken */
  double taken_until;
  TsTime parallel_since;   /* the parallel time at its creation; for main, when it last blocked */
  TsTime unblocked;        /* or created */
  TsTime parallel_at_wake; /* the parallel time then */
  guint32 id;
  guint32 number;
  guint32 owner; /* the id of the thread whose thunk it waits for */
  guint16 cap;   /* where it last ran, or was made runnable */
  guint8 state;
  guint8 role;
  guint8 has_run;
  guint8 n_hand_offs;  /* up to 2 */
  guint8 was_handed;   /* a peer unblocked it */
  guint8 woken;        /* Waking, until it runs */
  guint8 start_reason; /* TsIdleReason, for the time that its capability takes to start it */
  guint8 has_turn;     /* a peer woke it, and it has woken none since */
  guint8 has_woken;    /* in this run */
  guint8 is_chosen;
  guint8 is_counted; /* among the running, or among those that wait for a shared thunk */
  guint16 last_cap;  /* where it last ran */
} Thread;

/* A run that lasted far beyond the time slice. It counts once it is known to have held one up. */
typedef struct
{
  TsRange range;
  double queued; /* idle time with work meanwhile */
  guint32 thread;
  guint8 is_counted;
  guint8 is_timed;
} Hog;

typedef struct
{
  TsTime freed;        /* the ledger's clock when it last became idle */
  double queued_since; /* its clock of idle time with work when the last run began */
  guint32 last_to_run; /* a slot */
  guint8 state;        /* TsCapState with TS_CAP_ABSENT; unknown if it is not counted */
  guint8 is_counted;
  Hog hog;
} Cap;

typedef struct
{
  TsSchedule *out;
  const TsScope *scope;
  const TsRuntimeSettings *settings;
  TsRange range;
  TsIdleLedger ledger;
  GArray *threads;    /* Thread, by slot */
  TsIdMap *n_waiters; /* by the id of the owner of their thunks */
  Cap *caps;
  guint32 runners; /* the exclusive or of the slots of the running, which is the slot if one runs */
  TsTime longest_turn;
  TsTime last_activity; /* of the program's own threads */
  const TsPause *deadlock_pause;
  gboolean deadlock_is_worst;
  TsTime stack_doublings[33]; /* when a stack first had so many bits in its size */
} Gatherer;

static inline Thread *
thread_at (const Gatherer *self, guint32 slot)
{
  return &g_array_index (self->threads, Thread, slot);
}

static inline Cap *
cap_at (const Gatherer *self, guint cap)
{
  return &self->caps[MIN (cap, TS_MAX_CAPS)];
}

static inline TsLoneThread
describe_lone_thread (const Gatherer *self)
{
  const Thread *thread = thread_at (self, self->runners);
  TsLoneThread lone = { TS_IDLE_SERIAL, thread->id,
                        self->out->times.parallel - thread->parallel_since };

  if (ts_thread_role_is_manager (thread->role))
    lone.reason = TS_IDLE_WAITING;
  else if (!thread->is_chosen)
    lone.reason = TS_IDLE_UNCHOSEN;
  else if (thread->role == TS_THREAD_ROLE_MAIN)
    lone.reason = TS_IDLE_BESIDE_MAIN;
  else if (thread->role == TS_THREAD_ROLE_SPARKS || lone.beside_others >= SOME_PARALLELISM)
    lone.reason = TS_IDLE_STRAGGLING;
  return lone;
}

static inline void
advance (Gatherer *self, TsTime time)
{
  TsLoneThread lone;

  if (time <= self->ledger.now)
    return;
  lone = self->ledger.n_running == 1 ? describe_lone_thread (self) : (TsLoneThread){ 0 };
  ts_idle_ledger_advance (&self->ledger, time, &lone);
}

/* Accounts for a running thread up to now. */
static inline void
book_running (Gatherer *self, Thread *thread)
{
  thread->held += self->ledger.spare_share - thread->share_since;
  thread->share_since = self->ledger.spare_share;
}

/* The idle time beside @waker during the wait of @thread, less what an earlier wake-up has taken.
 */
static inline double
take_idle_time (Gatherer *self, Thread *waker, const Thread *thread)
{
  double now = self->ledger.spare_share;
  double taken = MAX (waker->taken_until - MAX (waker->taken_from, thread->share_since), 0);
  double idle = CLAMP (now - thread->share_since - taken, 0, waker->held);

  waker->taken_from =
      taken > 0 ? MIN (waker->taken_from, thread->share_since) : thread->share_since;
  waker->taken_until = now;
  waker->held -= idle;
  return idle;
}

/* Whether @thread was handed its work by a peer, and has done it with no other thread running. */
static inline gboolean
has_worked_in_turn (const Gatherer *self, const Thread *thread)
{
  return thread->was_handed
         && self->out->times.parallel - thread->parallel_at_wake
                < (self->ledger.now - thread->unblocked) / 4;
}

/* A worker that reports its result is not contention. Such a report is one of its first wake-ups,
 * or goes to the main thread, unless the two take turns. Returns the idle time beside the waker
 * during the wait. */
static double
hand_off (Gatherer *self, Thread *waker, Thread *thread)
{
  gboolean is_mvar = thread->state == TS_THREAD_MVAR;
  TsHandOffs *hand_offs = is_mvar ? &self->out->mvar : &self->out->stm;
  gboolean is_report = !waker->has_turn && waker->n_hand_offs < 2;
  double idle;

  waker->n_hand_offs = MIN (waker->n_hand_offs + 1, 2);
  if (thread->role == TS_THREAD_ROLE_MAIN && !has_worked_in_turn (self, waker))
    return 0;
  book_running (self, waker);
  idle = take_idle_time (self, waker, thread);
  if (thread->is_chosen && !is_report)
    {
      TsTime cost = (TsTime) MIN (idle, (double) TS_TIME_MAX);

      if (ts_tally_add (&hand_offs->waits, cost, (TsRange){ thread->since, self->ledger.now },
                        thread->id))
        hand_offs->waker = waker->id;
      hand_offs->n_waking_runs += !waker->has_woken;
      waker->has_woken = TRUE;
      ts_time_accumulate (&hand_offs->taking_turns, waker->has_turn ? cost : 0);
      self->ledger.period[is_mvar ? TS_IDLE_FOR_MVAR : TS_IDLE_FOR_STM] += idle;
      thread->start_reason = is_mvar ? TS_IDLE_START_AFTER_MVAR : TS_IDLE_START_AFTER_STM;
    }
  waker->has_turn &= waker->held > idle;
  return idle;
}

static void
follow_convoys (Gatherer *self, const Thread *waker, const Thread *thread, double idle)
{
  TsRange wait = { thread->since, self->ledger.now };

  if (G_UNLIKELY (ts_convoys_may_involve (&self->out->convoys, wait))
      && thread->state == TS_THREAD_MVAR && thread->role != TS_THREAD_ROLE_MAIN)
    ts_convoys_add (&self->out->convoys,
                    &(TsMVarWakeUp){ waker->id, thread->id, wait, waker->unblocked,
                                     thread->was_handed ? 0 : thread->unblocked,
                                     waker->is_chosen || thread->is_chosen, idle });
}

/* A thread has waited from @since for the capability of @hog. */
G_GNUC_NO_INLINE static void
blame_hog (Gatherer *self, Hog *hog, TsTime since, gboolean is_timed)
{
  TsTime delay = hog->range.end - MAX (since, hog->range.start);

  if (delay < self->longest_turn / 2)
    return;
  if (!hog->is_counted)
    {
      ts_tally_add (&self->out->hogs, ts_range_length (hog->range), hog->range, hog->thread);
      self->ledger.period[TS_IDLE_BEHIND_HOG] += hog->queued;
    }
  if (is_timed && !hog->is_timed)
    ts_tally_add (&self->out->timed_hogs, delay, hog->range, hog->thread);
  hog->is_counted = TRUE;
  hog->is_timed |= is_timed;
}

/* The log does not show a manager waiting for a capability. But it must have been, if it wakes a
 * thread as soon as a hog lets go, and has woken none for long. */
static void
note_timed_wake_up (Gatherer *self, Thread *thread, guint cap)
{
  Hog *hog = &cap_at (self, cap)->hog;

  if (G_UNLIKELY (self->ledger.now - hog->range.end < JUST_AFTER_HOG) && thread->is_chosen)
    blame_hog (self, hog, self->out->last_timed_wake_up, TRUE);
  thread->woken = WOKEN_BY_MANAGER;
  self->out->n_timed_wake_ups += thread->is_chosen;
  self->out->first_timed_wake_up = MIN (self->out->first_timed_wake_up, self->ledger.now);
  self->out->last_timed_wake_up = self->ledger.now;
}

static void
wake (Gatherer *self, Thread *thread, const TsTransition *transition, guint cap)
{
  Thread *waker = thread_at (self, cap_at (self, transition->waker_cap)->last_to_run);

  thread->has_turn = FALSE;
  if (thread->role >= TS_THREAD_ROLE_SPARKS)
    return;
  /* Without -threaded, the scheduler itself ends these waits. */
  if (thread->state == TS_THREAD_DELAY || thread->state == TS_THREAD_IO)
    note_timed_wake_up (self, thread, cap);
  else if (waker->state == TS_THREAD_RUNNING && waker->number == transition->waker
           && transition->waker != 0
           && (thread->state == TS_THREAD_MVAR || thread->state == TS_THREAD_STM))
    {
      follow_convoys (self, waker, thread, hand_off (self, waker, thread));
      thread->has_turn = TRUE;
      thread->woken = thread->role != TS_THREAD_ROLE_MAIN ? WOKEN_BY_PEER : WOKEN_BY_NOTHING;
    }
}

/* Time in which its capability was collecting is not the scheduler's doing. */
G_GNUC_NO_INLINE static void
note_late_start (Gatherer *self, const Thread *thread, guint cap)
{
  const TsLane *lane = ts_snapshot_find_lane (self->scope->snapshot, cap);
  TsRange wait = { thread->since, self->ledger.now };

  if (lane == NULL || !thread->is_chosen || !ts_filter_has_cap (self->scope->filter, cap))
    return;
  blame_hog (self, &cap_at (self, thread->cap)->hog, thread->since,
             thread->woken == WOKEN_BY_MANAGER);
  if (thread->woken != WOKEN_BY_NOTHING
      && ts_state_series_sum (&lane->states, wait).ns[TS_CAP_RUNNING] >= TS_LATE_WAKE_UP)
    ts_tally_add (thread->woken == WOKEN_BY_MANAGER ? &self->out->late_timed
                                                    : &self->out->late_others,
                  ts_range_length (wait), wait, thread->id);
}

/* The last major collection that began within the range and just before now, or NULL. */
static const TsPause *
find_recent_major (const Gatherer *self)
{
  const TsStops *all = ts_stops_get (self->scope->snapshot);
  const GArray *stops = all->lists->pdata[0];

  for (guint i = ts_stops_count_before (stops, self->ledger.now + 1, 0); i-- > 0;)
    {
      const TsStop *stop = &g_array_index (stops, TsStop, i);
      const TsPause *pause;

      if (self->ledger.now - stop->range.end > RESURRECTION_DELAY
          || stop->range.end <= self->range.start)
        break;
      pause = stop->is_wait ? NULL : ts_stops_find_pause (all, stop->leader, stop->range.start);
      if (pause != NULL && pause->has_stats
          && pause->generation + 1U >= self->settings->generations)
        return pause;
    }
  return NULL;
}

/* A major collection throws BlockedIndefinitely to the threads that nothing can wake, which then
 * run with no wake-up. So do those that another thread kills, but then that thread has just run. */
G_GNUC_NO_INLINE static void
note_resurrection (Gatherer *self, const Thread *thread)
{
  const TsPause *major = thread->is_chosen ? find_recent_major (self) : NULL;
  TsRange stall = { MAX (self->last_activity, self->range.start) };

  if (major == NULL || thread->since > major->range.start)
    return;
  stall.end = major->range.end;
  if (self->deadlock_pause == major)
    self->out->n_deadlocked += self->deadlock_is_worst;
  else if (stall.start <= major->range.start
           && (major->range.start - stall.start >= MIN_STALL
               || thread->role == TS_THREAD_ROLE_MAIN))
    {
      self->deadlock_pause = major;
      self->deadlock_is_worst =
          ts_tally_add (&self->out->deadlocks, ts_range_length (stall), stall, thread->id);
      self->out->n_deadlocked = self->deadlock_is_worst ? 1 : self->out->n_deadlocked;
    }
}

/* One thread that waits for a spark thread is only collecting a result. */
static void
enter_black_hole (Gatherer *self, Thread *thread, guint32 owner, TsThreadRole owner_role)
{
  guint32 *n_waiters = ts_id_map_slot (self->n_waiters, owner);

  thread->owner = owner;
  if (owner == 0)
    return;
  thread->is_counted = thread->is_chosen && (owner_role != TS_THREAD_ROLE_SPARKS || *n_waiters > 0);
  ++*n_waiters;
  self->ledger.n_on_thunks += thread->is_counted;
}

static void
leave_black_hole (Gatherer *self, Thread *thread)
{
  TsRange wait = { thread->since, self->ledger.now };

  if (thread->owner == 0)
    return;
  --*ts_id_map_slot (self->n_waiters, thread->owner);
  self->ledger.n_on_thunks -= thread->is_counted;
  if (thread->is_counted && ts_range_length (wait) > 0)
    ts_tally_add (&self->out->black_holes, ts_range_length (wait), wait, thread->owner);
  thread->owner = 0;
}

static inline void
leave_run (Gatherer *self, Thread *thread, guint32 slot)
{
  Cap *cap = cap_at (self, thread->cap);

  book_running (self, thread);
  self->ledger.n_running -= thread->is_counted;
  self->runners ^= thread->is_counted ? slot : 0;
  if (thread->role == TS_THREAD_ROLE_SPARKS)
    ts_time_accumulate (&self->out->spark_running, self->ledger.now - thread->since);
  if (G_UNLIKELY (self->ledger.clock - thread->clock_since >= self->longest_turn))
    cap->hog = (Hog){ { thread->since, self->ledger.now },
                      self->ledger.queued - cap->queued_since,
                      thread->id };
}

static inline void
leave_state (Gatherer *self, Thread *thread, guint32 slot)
{
  if (thread->state == TS_THREAD_RUNNING)
    leave_run (self, thread, slot);
  else if (thread->state == TS_THREAD_RUNNABLE)
    self->ledger.n_runnable--;
  else if (thread->state == TS_THREAD_BLACK_HOLE)
    leave_black_hole (self, thread);
}

static inline void
enter_run (Gatherer *self, Thread *thread, guint32 slot, guint16 cap)
{
  thread->is_counted = cap_at (self, cap)->is_counted;
  thread->woken = WOKEN_BY_NOTHING;
  thread->has_woken = FALSE;
  thread->start_reason = TS_IDLE_START;
  cap_at (self, cap)->last_to_run = slot;
  cap_at (self, cap)->queued_since = self->ledger.queued;
  self->out->workers_move |=
      thread->has_run && thread->last_cap != cap && thread->role == TS_THREAD_ROLE_WORKER;
  thread->has_run = TRUE;
  thread->last_cap = cap;
  self->ledger.n_running += thread->is_counted;
  self->runners ^= thread->is_counted ? slot : 0;
}

static inline void
enter_state (Gatherer *self, Thread *thread, const TsTransition *transition, const TsEvent *event)
{
  TsThreadState state = transition->to;
  gboolean was_blocked = ts_thread_state_is_blocked (thread->state);

  if (thread->state == TS_THREAD_UNSEEN || (was_blocked && thread->role == TS_THREAD_ROLE_MAIN))
    thread->parallel_since = self->out->times.parallel;
  if (thread->state == TS_THREAD_UNSEEN || (was_blocked && thread->state != TS_THREAD_BLACK_HOLE))
    {
      thread->unblocked = self->ledger.now;
      thread->parallel_at_wake = self->out->times.parallel;
      thread->was_handed = thread->has_turn;
    }
  thread->state = state;
  thread->cap = transition->next_cap;
  thread->since = self->ledger.now;
  thread->clock_since = self->ledger.clock;
  thread->share_since = self->ledger.spare_share;
  if (state == TS_THREAD_RUNNING)
    enter_run (self, thread, transition->slot, event->cap);
  else if (state == TS_THREAD_RUNNABLE)
    self->ledger.n_runnable++;
  else if (state == TS_THREAD_BLACK_HOLE)
    enter_black_hole (self, thread, event->info, transition->owner_role);
  else if (state != TS_THREAD_FOREIGN)
    thread->held = 0;
}

/* The time for which the thread's own capability ran nothing while the thread was ready. */
static inline void
book_start (Gatherer *self, const Thread *thread, guint cap)
{
  const Cap *own = cap_at (self, cap);
  TsTime delay = self->ledger.clock - MAX (MAX (thread->clock_since, thread->arrived), own->freed);

  if (!own->is_counted)
    return;
  self->ledger.period[delay >= SLOW_START ? TS_IDLE_SLOW_START : thread->start_reason] +=
      (double) delay;
  self->out->n_starts++;
  if (G_UNLIKELY (delay >= SLOW_START))
    ts_tally_add (&self->out->slow_starts, delay,
                  (TsRange){ self->ledger.now - delay, self->ledger.now }, thread->id);
}

/* A thread stops for each new chunk of stack, and says how many words it has. */
G_GNUC_NO_INLINE static void
note_stack (Gatherer *self, const TsEvent *event)
{
  TsDeepStack *deepest = &self->out->deepest_stack;
  guint64 bytes = (guint64) event->info * WORD_SIZE;
  guint bits = g_bit_storage (event->info);

  if (bytes <= deepest->bytes)
    return;
  for (guint i = bits; i > 0 && self->stack_doublings[i] == 0; i--)
    self->stack_doublings[i] = event->time;
  *deepest = (TsDeepStack){ bytes,
                            event->thread,
                            { self->stack_doublings[MAX (bits, 5) - 4], event->time + 1 } };
}

static inline void
change_state (Gatherer *self, Thread *thread, const TsTransition *transition, const TsEvent *event)
{
  thread->state = transition->from;
  if (transition->to == TS_THREAD_RUNNABLE && event->kind != TS_EVENT_STOP_THREAD)
    wake (self, thread, transition, event->cap);
  else if (event->kind == TS_EVENT_RUN_THREAD && thread->state == TS_THREAD_RUNNABLE)
    {
      book_start (self, thread, event->cap);
      if (G_UNLIKELY (self->ledger.now - thread->since >= TS_LATE_WAKE_UP))
        note_late_start (self, thread, event->cap);
    }
  else if (event->kind == TS_EVENT_RUN_THREAD && thread->state >= TS_THREAD_MVAR
           && thread->state <= TS_THREAD_STM)
    note_resurrection (self, thread);
  else if (G_UNLIKELY (event->status == TS_STOP_STACK_OVERFLOW)
           && event->kind == TS_EVENT_STOP_THREAD && thread->is_chosen)
    note_stack (self, event);
  if (!ts_thread_role_is_manager (thread->role))
    self->last_activity = self->ledger.now;
  leave_state (self, thread, transition->slot);
  enter_state (self, thread, transition, event);
}

/* A disabled capability counts while it still runs or collects, as it does in the account. */
static inline int
is_present (guint8 state)
{
  return state != (TS_CAP_ABSENT | TS_CAP_IDLE) && (state & ~TS_CAP_ABSENT) != TS_CAP_UNKNOWN;
}

static inline void
change_cap (Gatherer *self, Cap *cap, guint8 state)
{
  TsIdleLedger *ledger = &self->ledger;
  guint8 was = cap->state;
  const Thread *last = thread_at (self, cap->last_to_run);

  if (G_UNLIKELY (ts_cap_state_is_gc (state)) && was == TS_CAP_IDLE
      && last->state == TS_THREAD_RUNNABLE && cap_at (self, last->cap) == cap)
    ledger->period[TS_IDLE_BEFORE_GC] +=
        (double) (ledger->clock - MAX (last->clock_since, cap->freed));
  ledger->n_caps += is_present (state) - is_present (was);
  ledger->n_lingering +=
      ts_cap_state_is_gc (state & ~TS_CAP_ABSENT) - ts_cap_state_is_gc (was & ~TS_CAP_ABSENT);
  self->out->n_caps = MAX (self->out->n_caps, ledger->n_caps);
  cap->freed = ledger->clock;
  cap->state = state;
}

static inline void
follow_thread (Gatherer *self, const TsTransition *transition, const TsEvent *event)
{
  Thread *thread = thread_at (self, transition->slot);

  if (G_UNLIKELY (!ts_thread_state_is_alive (transition->from)))
    *thread = (Thread){ .id = event->thread,
                        .number = transition->number,
                        .state = transition->from,
                        .start_reason = TS_IDLE_START,
                        .is_chosen = ts_filter_has_thread (self->scope->filter, event->thread) };
  thread->role = transition->role;
  self->out->has_spark_threads |= transition->role == TS_THREAD_ROLE_SPARKS;
  if (transition->from != transition->to)
    change_state (self, thread, transition, event);
  else if (transition->is_change && transition->to == TS_THREAD_RUNNABLE)
    thread->arrived = self->ledger.clock;
}

TS_HOT static gboolean
add_batch (const TsTransitions *batch, gpointer data)
{
  Gatherer *self = data;

  if (self->threads->len < batch->n_slots)
    g_array_set_size (self->threads, batch->n_slots);
  for (guint i = 0; batch->n_slots > TS_MANY_SLOTS && i < batch->length; i++)
    {
      ts_prefetch (&thread_at (self, batch->transitions[i].slot)->since);
      ts_prefetch (&thread_at (self, batch->transitions[i].slot)->is_counted);
    }
  for (guint i = 0; i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      const TsEvent *event = &batch->events[i];
      Cap *cap = cap_at (self, event->cap);

      if (batch->type == TS_BATCH_END
          || (event->time >= self->range.end && batch->type != TS_BATCH_START))
        return FALSE;
      advance (self, event->time);
      if (transition->number != 0)
        follow_thread (self, transition, event);
      if (cap->is_counted && transition->cap_to != cap->state)
        change_cap (self, cap, transition->cap_to);
    }
  return TRUE;
}

/* In a log that is cut short, a capability without events may have been busy, and is left out. */
static Cap *
list_caps (const TsScope *scope)
{
  Cap *caps = g_new0 (Cap, TS_MAX_CAPS + 1);

  for (guint i = 0; i < scope->snapshot->n_caps; i++)
    {
      const TsLane *lane = &scope->snapshot->lanes[i];

      caps[lane->cap] = (Cap){ .state = TS_CAP_UNKNOWN,
                               .is_counted = ts_filter_has_cap (scope->filter, lane->cap)
                                             && lane->states.known_until > 0 };
    }
  return caps;
}

gboolean
ts_schedule_gather (TsSchedule *schedule, const TsScope *scope, TsRange range,
                    const TsRuntimeSettings *settings, GCancellable *cancellable)
{
  g_autoptr (GArray) threads = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Thread)), 1);
  g_autoptr (TsIdMap) n_waiters = ts_id_map_new ();
  g_autofree Cap *caps = list_caps (scope);
  Gatherer self = {
    schedule,
    scope,
    settings,
    range,
    .threads = threads,
    .n_waiters = n_waiters,
    .caps = caps,
    .longest_turn = SLICES_OF_HOG * MAX (settings->time_slice, TS_USUAL_TIME_SLICE)
  };
  TsConsumer consumer = { add_batch, &self };

  *schedule = (TsSchedule){ .first_timed_wake_up = TS_TIME_MAX };
  ts_idle_ledger_init (&self.ledger, &schedule->times,
                       ts_stops_get (scope->snapshot)->lists->pdata[0], range.start);
  /* The consumer stops at its own range's end. The spans ask for this one, so they share a pass. */
  if (!ts_replay (scope->snapshot, ts_range_hull (range, ts_thread_account_range (scope)),
                  &consumer, 1, cancellable))
    return FALSE;
  advance (&self, range.end);
  for (guint slot = 1; slot < threads->len; slot++)
    if (thread_at (&self, slot)->id != 0)
      leave_state (&self, thread_at (&self, slot), slot);
  ts_idle_ledger_finish (&self.ledger);
  ts_convoys_finish (&schedule->convoys);
  return TRUE;
}
