/* A consumer of the replay. advance () moves three clocks on: time with a thread running, with
 * several, and underused time. Each thread notes the clocks when its state changes, so what it cost
 * is a difference of two readings. */
#include "findings/schedule.h"

#include "analysis/gc/stops.h"
#include "analysis/spans/spans.h"
#include "base/hot.h"

#define STRETCH_GAP (5 * TS_MS)
#define SOME_PARALLELISM (2 * TS_MS)
#define MIN_STALL (100 * TS_MS)
#define RESURRECTION_DELAY (50 * TS_MS)

typedef enum
{
  WOKEN_BY_NOTHING,
  WOKEN_BY_PEER,
  WOKEN_BY_MANAGER
} Waking;

typedef struct
{
  TsTime since;           /* in its state */
  TsTime underused_since; /* the underused clock then */
  TsTime held;            /* underused running since it last blocked, or woke another */
  TsTime parallel_since;  /* the parallel clock at its creation; for main, when it last blocked */
  TsTime unblocked;       /* or created */
  guint32 id;
  guint32 number;
  guint32 owner; /* the id of the thread whose thunk it waits for */
  guint8 state;
  guint8 role;
  guint8 last_cap;    /* the low bits of the capability that it last ran on, or 0 */
  guint8 n_hand_offs; /* up to 2 */
  guint8 was_handed;  /* a peer unblocked it */
  guint8 woken;       /* Waking, until it runs */
  guint8 has_turn;    /* a peer woke it, and it has woken none since */
  guint8 is_chosen;
  guint8 is_counted; /* among the running, or among those that wait for a shared thunk */
} Thread;

typedef struct
{
  TsSchedule *out;
  const TsScope *scope;
  const GArray *majors;
  const GArray *stops;
  TsRange unstopped; /* the time between two stops that was last looked up */
  TsRange range;
  GArray *threads;    /* Thread, by slot */
  TsIdMap *n_waiters; /* by the id of the owner of their thunks */
  TsTime underused_at_stop[TS_MAX_CAPS + 1];
  guint32 last_to_run[TS_MAX_CAPS + 1]; /* a slot */
  TsTime now;
  guint n_caps;
  TsTime caps_since;  /* when their number last changed */
  guint64 idle_since; /* their idle time within underused time, since then */
  guint n_running;
  guint n_runnable;
  guint n_on_thunks;
  TsRange stretch;
  TsTime stretch_underused;
  guint32 stretch_thread;

  TsTime parallel_at_main_run;
  TsTime last_activity; /* of the program's own threads */
  guint n_majors_past;
  guint deadlock_major; /* n_majors_past at the latest deadlock */
  gboolean deadlock_is_worst;
} Gatherer;

static void
end_stretch (Gatherer *self)
{
  ts_tally_add (&self->out->stretches, self->stretch_underused, self->stretch,
                self->stretch_thread);
  self->stretch = (TsRange){ self->now, self->now };
  self->stretch_underused = 0;
}

static inline gboolean
is_underused (const Gatherer *self)
{
  return self->n_running > 0 && self->n_running * 3 <= self->n_caps * 2;
}

/* The account gives the capabilities' time during stops to the collector, so that is not idle. */
G_GNUC_NO_INLINE static TsTime
sum_stopped_until (Gatherer *self, TsTime time)
{
  guint hint = ts_stops_count_before (self->stops, self->now, 0);
  TsTime before = ts_stops_sum_until (self->stops, self->now, &hint);
  TsTime stopped = ts_stops_sum_until (self->stops, time, &hint) - before;

  if (stopped == 0)
    self->unstopped = ts_stops_find_piece (self->stops, self->now);
  return stopped;
}

static inline void
advance (Gatherer *self, TsTime time)
{
  TsSchedule *out = self->out;
  TsTime passed = time - self->now;

  if (passed <= 0)
    return;
  out->active += self->n_running > 0 ? passed : 0;
  out->parallel += self->n_running > 1 ? passed : 0;
  if (is_underused (self)
      && (time <= self->unstopped.end || (passed -= sum_stopped_until (self, time)) > 0))
    {
      if (G_UNLIKELY (self->now - self->stretch.end > STRETCH_GAP))
        end_stretch (self);
      self->stretch.end = time;
      self->stretch_underused += passed;
      out->underused += passed;
      self->idle_since += (guint64) passed * (self->n_caps - self->n_running);
      out->queued += self->n_runnable > 0 ? passed : 0;
      out->black_hole_time += self->n_on_thunks > 0 ? passed : 0;
    }
  self->now = time;
}

/* The main thread also runs the sequential parts. So it counts as a straggler only if it has worked
 * beside the others since it last blocked. */
static gboolean
is_straggler (const Gatherer *self, const Thread *thread)
{
  TsTime parallel = self->out->parallel;

  if (thread->role != TS_THREAD_ROLE_MAIN)
    return thread->role == TS_THREAD_ROLE_SPARKS
           || parallel - thread->parallel_since >= SOME_PARALLELISM;
  return (is_underused (self) ? parallel : self->parallel_at_main_run) - thread->parallel_since
         >= MAX (SOME_PARALLELISM, ts_range_length (self->range) / 32);
}

/* Accounts for a running thread up to now. */
static inline void
book_running (Gatherer *self, Thread *thread)
{
  TsTime underused = self->out->underused - thread->underused_since;

  thread->underused_since = self->out->underused;
  thread->held += underused;
  if (underused == 0 || !thread->is_chosen || ts_thread_role_is_manager (thread->role))
    return;
  ts_time_accumulate (is_straggler (self, thread) ? &self->out->straggling : &self->out->sequential,
                      underused);
  if (underused >= TS_MS || underused * 100 >= self->stretch_underused)
    self->stretch_thread = thread->id;
}

/* Two kinds of wake-up are not contention: waking the main thread, and a worker reporting once that
 * it is done. */
static void
hand_off (Gatherer *self, Thread *waker, const Thread *thread)
{
  TsHandOffs *hand_offs = thread->state == TS_THREAD_MVAR ? &self->out->mvar : &self->out->stm;
  TsTime cost;

  book_running (self, waker);
  cost = MIN (waker->held, self->out->underused - thread->underused_since);
  if (cost > 0 && thread->role != TS_THREAD_ROLE_MAIN && thread->is_chosen
      && (waker->has_turn || waker->n_hand_offs == 2))
    {
      if (ts_tally_add (&hand_offs->waits, cost, (TsRange){ thread->since, self->now }, thread->id))
        hand_offs->waker = waker->id;
      ts_time_accumulate (&hand_offs->taking_turns, waker->has_turn ? cost : 0);
    }
  waker->held = 0;
  waker->has_turn = FALSE;
  waker->n_hand_offs = MIN (waker->n_hand_offs + 1, 2);
}

static void
follow_convoys (Gatherer *self, const Thread *waker, const Thread *thread)
{
  TsRange wait = { thread->since, self->now };

  if (G_UNLIKELY (ts_convoys_may_involve (&self->out->convoys, wait))
      && thread->state == TS_THREAD_MVAR && thread->role != TS_THREAD_ROLE_MAIN)
    ts_convoys_add (&self->out->convoys,
                    &(TsMVarWakeUp){ waker->id, thread->id, wait, waker->unblocked,
                                     thread->was_handed ? 0 : thread->unblocked,
                                     waker->is_chosen || thread->is_chosen });
}

static void
wake (Gatherer *self, Thread *thread, const TsTransition *transition)
{
  Thread *waker = &g_array_index (self->threads, Thread,
                                  self->last_to_run[MIN (transition->waker_cap, TS_MAX_CAPS)]);

  thread->has_turn = FALSE;
  if (transition->waker == 0 || thread->role >= TS_THREAD_ROLE_SPARKS)
    return;
  if (thread->state == TS_THREAD_DELAY || thread->state == TS_THREAD_IO)
    {
      thread->woken = WOKEN_BY_MANAGER;
      self->out->n_timed_wake_ups += thread->is_chosen;
    }
  else if (waker->state == TS_THREAD_RUNNING && waker->number == transition->waker
           && (thread->state == TS_THREAD_MVAR || thread->state == TS_THREAD_STM))
    {
      hand_off (self, waker, thread);
      follow_convoys (self, waker, thread);
      thread->has_turn = TRUE;
      thread->woken = thread->role != TS_THREAD_ROLE_MAIN ? WOKEN_BY_PEER : WOKEN_BY_NOTHING;
    }
}

/* Time in which its capability was collecting is not the scheduler's doing. */
static void
note_late_start (Gatherer *self, const Thread *thread, guint cap)
{
  const TsLane *lane = ts_snapshot_find_lane (self->scope->snapshot, cap);
  TsRange wait = { thread->since, self->now };
  TsCapTimes times;

  if (lane == NULL || !thread->is_chosen || !ts_filter_has_cap (self->scope->filter, cap))
    return;
  times = ts_state_series_sum (&lane->states, wait);
  if (times.ns[TS_CAP_RUNNING] >= TS_LATE_WAKE_UP)
    ts_tally_add (thread->woken == WOKEN_BY_MANAGER ? &self->out->late_timed
                                                    : &self->out->late_others,
                  ts_range_length (wait), wait, thread->id);
}

/* A major collection throws BlockedIndefinitely to the threads that nothing can wake, which then
 * run with no wake-up. So do those that another thread kills, but then that thread has just run. */
static void
note_resurrection (Gatherer *self, const Thread *thread)
{
  const TsRange *majors = (const TsRange *) self->majors->data;
  TsRange major;
  TsRange stall;

  while (self->n_majors_past < self->majors->len && majors[self->n_majors_past].start <= self->now)
    self->n_majors_past++;
  if (self->n_majors_past == 0 || !thread->is_chosen)
    return;
  major = majors[self->n_majors_past - 1];
  if (thread->since > major.start || self->now - major.end > RESURRECTION_DELAY)
    return;
  stall = (TsRange){ MAX (self->last_activity, self->range.start), major.end };
  if (self->deadlock_major == self->n_majors_past)
    self->out->n_deadlocked += self->deadlock_is_worst;
  else if (stall.start <= major.start
           && (major.start - stall.start >= MIN_STALL || thread->role == TS_THREAD_ROLE_MAIN))
    {
      self->deadlock_major = self->n_majors_past;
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
  self->n_on_thunks += thread->is_counted;
}

static void
leave_black_hole (Gatherer *self, Thread *thread)
{
  if (thread->owner == 0)
    return;
  --*ts_id_map_slot (self->n_waiters, thread->owner);
  self->n_on_thunks -= thread->is_counted;
  if (thread->is_counted && self->now > thread->since)
    ts_tally_add (&self->out->black_holes, self->out->underused - thread->underused_since,
                  (TsRange){ thread->since, self->now }, thread->owner);
  thread->owner = 0;
}

static inline void
leave_state (Gatherer *self, Thread *thread)
{
  if (thread->state == TS_THREAD_RUNNING)
    {
      book_running (self, thread);
      self->n_running -= thread->is_counted;
    }
  else if (thread->state == TS_THREAD_RUNNABLE)
    self->n_runnable--;
  else if (thread->state == TS_THREAD_BLACK_HOLE)
    leave_black_hole (self, thread);
}

static inline void
note_cap (Gatherer *self, Thread *thread, guint8 cap)
{
  if (thread->last_cap != cap && thread->last_cap != 0 && thread->role == TS_THREAD_ROLE_WORKER)
    self->out->workers_move = TRUE;
  thread->last_cap = cap;
}

static inline void
enter_state (Gatherer *self, Thread *thread, const TsTransition *transition, const TsEvent *event)
{
  TsThreadState state = transition->to;

  if (G_UNLIKELY (thread->role == TS_THREAD_ROLE_MAIN))
    {
      self->parallel_at_main_run = self->out->parallel;
      if (ts_thread_state_is_blocked (thread->state))
        thread->parallel_since = self->out->parallel;
    }
  if (thread->state == TS_THREAD_UNSEEN)
    thread->parallel_since = self->out->parallel;
  if (thread->state == TS_THREAD_UNSEEN
      || (ts_thread_state_is_blocked (thread->state) && thread->state != TS_THREAD_BLACK_HOLE))
    {
      thread->unblocked = self->now;
      thread->was_handed = thread->has_turn;
    }
  thread->state = state;
  thread->since = self->now;
  thread->underused_since = self->out->underused;
  if (state == TS_THREAD_RUNNING)
    {
      thread->is_counted = ts_filter_has_cap (self->scope->filter, event->cap);
      thread->woken = WOKEN_BY_NOTHING;
      self->last_to_run[MIN (event->cap, TS_MAX_CAPS)] = transition->slot;
      note_cap (self, thread, (guint8) (event->cap | 0x80));
      self->n_running += thread->is_counted;
    }
  else if (state == TS_THREAD_RUNNABLE)
    self->n_runnable++;
  else if (state == TS_THREAD_BLACK_HOLE)
    enter_black_hole (self, thread, event->info, transition->owner_role);
  else if (state != TS_THREAD_FOREIGN)
    thread->held = 0;
}

/* A thread that waits on a capability which runs nothing is waiting for the kernel. */
static inline void
book_queueing (Gatherer *self, const Thread *thread, guint cap)
{
  TsTime freed = MAX (thread->underused_since, self->underused_at_stop[MIN (cap, TS_MAX_CAPS)]);

  self->out->behind_others += (double) (freed - thread->underused_since);
  self->out->without_core += (double) (self->out->underused - freed);
}

static inline void
change_state (Gatherer *self, Thread *thread, const TsTransition *transition, const TsEvent *event)
{
  thread->state = transition->from;
  if (event->kind == TS_EVENT_STOP_THREAD)
    self->underused_at_stop[MIN (event->cap, TS_MAX_CAPS)] = self->out->underused;
  else if (transition->to == TS_THREAD_RUNNABLE)
    wake (self, thread, transition);
  else if (event->kind == TS_EVENT_RUN_THREAD && thread->state == TS_THREAD_RUNNABLE)
    {
      book_queueing (self, thread, event->cap);
      if (G_UNLIKELY (self->now - thread->since >= TS_LATE_WAKE_UP)
          && thread->woken != WOKEN_BY_NOTHING)
        note_late_start (self, thread, event->cap);
    }
  else if (event->kind == TS_EVENT_RUN_THREAD && thread->state >= TS_THREAD_MVAR
           && thread->state <= TS_THREAD_STM)
    note_resurrection (self, thread);
  if (!ts_thread_role_is_manager (thread->role))
    self->last_activity = self->now;
  leave_state (self, thread);
  enter_state (self, thread, transition, event);
}

static void
book_caps (Gatherer *self)
{
  if (self->now > self->caps_since)
    self->out->n_caps = MAX (self->out->n_caps, self->n_caps);
  self->out->idle += (double) self->idle_since / MAX (self->n_caps, 1);
  self->idle_since = 0;
  self->caps_since = self->now;
}

/* In a log that is cut short, a capability without events may have been busy, and is left out. */
static void
count_cap (Gatherer *self, const TsTransition *transition, guint16 cap, gboolean is_first)
{
  const TsLane *lane = ts_snapshot_find_lane (self->scope->snapshot, cap);

  book_caps (self);
  if (ts_filter_has_cap (self->scope->filter, cap) && lane->states.known_until > 0)
    self->n_caps +=
        (transition->cap_to < TS_CAP_ABSENT) - (!is_first && transition->cap_from < TS_CAP_ABSENT);
}

TS_HOT static gboolean
add_batch (const TsTransitions *batch, gpointer data)
{
  Gatherer *self = data;

  if (self->threads->len < batch->n_slots)
    g_array_set_size (self->threads, batch->n_slots);
  for (guint i = 0; batch->n_slots > TS_MANY_SLOTS && i < batch->length; i++)
    {
      ts_prefetch (&g_array_index (self->threads, Thread, batch->transitions[i].slot).since);
      ts_prefetch (&g_array_index (self->threads, Thread, batch->transitions[i].slot).is_counted);
    }
  for (guint i = 0; i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      const TsEvent *event = &batch->events[i];
      Thread *thread = &g_array_index (self->threads, Thread, transition->slot);

      if (batch->type == TS_BATCH_END
          || (event->time >= self->range.end && batch->type != TS_BATCH_START))
        return FALSE;
      advance (self, event->time);
      if (G_UNLIKELY (transition->number == 0))
        {
          if (batch->type != TS_BATCH_EVENTS)
            count_cap (self, transition, event->cap, batch->type == TS_BATCH_START);
          continue;
        }
      if (G_UNLIKELY (!ts_thread_state_is_alive (transition->from)))
        *thread =
            (Thread){ .id = event->thread,
                      .number = transition->number,
                      .state = transition->from,
                      .is_chosen = ts_filter_has_thread (self->scope->filter, event->thread) };
      thread->role = transition->role;
      if (G_UNLIKELY (transition->role == TS_THREAD_ROLE_SPARKS))
        self->out->has_spark_threads = TRUE;
      if (transition->from != transition->to)
        change_state (self, thread, transition, event);
    }
  return TRUE;
}

gboolean
ts_schedule_gather (TsSchedule *schedule, const TsScope *scope, TsRange range,
                    const TsCollections *collections, GCancellable *cancellable)
{
  g_autoptr (GArray) threads = g_array_new (FALSE, TRUE, sizeof (Thread));
  g_autoptr (TsIdMap) n_waiters = ts_id_map_new ();
  Gatherer self = { schedule,
                    scope,
                    collections->major_ranges,
                    ts_stops_get (scope->snapshot)->lists->pdata[0],
                    .range = range,
                    .threads = threads,
                    .n_waiters = n_waiters,
                    .now = range.start,
                    .caps_since = range.start,
                    .stretch = { range.start, range.start } };
  TsConsumer consumer = { add_batch, &self };

  *schedule = (TsSchedule){ 0 };
  if (ts_range_equal (scope->range, TS_RANGE_ALL)
          ? !ts_spans_replay_beside (scope, &consumer, cancellable)
          : !ts_replay (scope->snapshot, range, &consumer, 1, cancellable))
    return FALSE;
  advance (&self, range.end);
  book_caps (&self);
  for (guint i = 1; i < threads->len; i++)
    if (g_array_index (threads, Thread, i).id != 0)
      leave_state (&self, &g_array_index (threads, Thread, i));
  end_stretch (&self);
  ts_convoys_finish (&schedule->convoys);
  return TRUE;
}
