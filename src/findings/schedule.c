#include "findings/schedule.h"

#include "base/hot.h"
#include "findings/enabled-caps.h"
#include "findings/roles.h"
#include "index/look-ahead.h"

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
  TsTime since;          /* in its state */
  TsTime spare_since;    /* the spare clock then */
  TsTime held;           /* spare running since it last blocked, or woke another */
  TsTime parallel_since; /* the parallel clock at its creation; for main, when it last blocked */
  TsTime unblocked;      /* or created */
  guint32 id;
  guint32 owner;     /* the thread whose thunk it waits for */
  guint32 n_waiters; /* for its thunks */
  guint8 state;
  guint8 role;
  guint8 place;           /* the low bits of the capability that it last ran on, or 0 */
  guint8 n_hand_offs : 2; /* up to 2 */
  guint8 was_handed : 1;  /* a peer unblocked it */
  guint8 woken : 2;       /* Waking, until it runs */
  guint8 has_turn : 1;    /* a peer woke it, and it has woken none since */
  guint8 is_chosen : 1;
  guint8 is_counted : 1; /* among the running, or among those that wait for a shared thunk */
} Thread;

typedef struct
{
  TsSchedule *out;
  const TsScope *scope;
  const GArray *majors;
  TsRange range;
  TsArray threads; /* Thread */
  TsArena *arena;
  TsIdMap *positions; /* from id to one more than its place */
  guint32 main_thread;
  Thread *running[TS_MAX_CAPS + 1];
  TsTime spare_at_stop[TS_MAX_CAPS + 1];
  TsTime now;
  guint n_caps;
  guint n_running;
  guint n_runnable;
  guint n_on_thunks;
  TsRange stretch;
  TsTime stretch_spare;
  guint32 stretch_thread;

  TsTime parallel_at_main_run;
  TsTime last_activity; /* of the program's own threads */
  guint n_majors_past;
  guint deadlock_major; /* n_majors_past at the latest deadlock */
  gboolean deadlock_is_worst;
} Replay;

static guint32
add_thread (Replay *self, guint32 id)
{
  *(Thread *) ts_array_append (&self->threads, self->arena) =
      (Thread){ .id = id,
                .state = TS_THREAD_UNSEEN,
                .role = id == self->main_thread
                            ? TS_IS_MAIN
                            : ts_role_of (ts_threads_find (self->scope->threads, id)),
                .is_chosen = ts_filter_has_thread (self->scope->filter, id) };
  return self->threads.length;
}

static inline Thread *
thread_of (Replay *self, guint32 id)
{
  guint32 *position = ts_id_map_slot (self->positions, id);

  if (G_UNLIKELY (*position == 0 || self->threads.length == 0))
    *position = add_thread (self, id);
  return ts_array_at (&self->threads, *position - 1);
}

static void
end_stretch (Replay *self)
{
  ts_tally_add (&self->out->stretches, self->stretch_spare, self->stretch, self->stretch_thread);
  self->stretch = (TsRange){ self->now, self->now };
  self->stretch_spare = 0;
}

static inline gboolean
is_spare (const Replay *self)
{
  return self->n_running > 0 && self->n_running * 3 <= self->n_caps * 2;
}

static inline void
advance (Replay *self, TsTime time)
{
  TsSchedule *out = self->out;
  TsTime passed = time - self->now;

  if (passed <= 0)
    return;
  out->active += self->n_running > 0 ? passed : 0;
  out->parallel += self->n_running > 1 ? passed : 0;
  if (is_spare (self))
    {
      if (G_UNLIKELY (self->now - self->stretch.end > STRETCH_GAP))
        end_stretch (self);
      self->stretch.end = time;
      self->stretch_spare += passed;
      out->spare += passed;
      out->idle += (double) passed * (self->n_caps - self->n_running) / self->n_caps;
      out->queued += self->n_runnable > 0 ? passed : 0;
      out->black_hole_time += self->n_on_thunks > 0 ? passed : 0;
    }
  self->now = time;
}

/* Main also runs the sequential parts, so it straggles only if it never stopped to collect. */
static gboolean
is_straggler (const Replay *self, const Thread *thread)
{
  TsTime parallel = self->out->parallel;

  if (thread->role != TS_IS_MAIN)
    return thread->role == TS_IS_SPARKS || parallel - thread->parallel_since >= SOME_PARALLELISM;
  return (is_spare (self) ? parallel : self->parallel_at_main_run) - thread->parallel_since
         >= MAX (SOME_PARALLELISM, ts_range_length (self->range) / 32);
}

/* Accounts for a running thread up to now. */
static inline void
book_running (Replay *self, Thread *thread)
{
  TsTime spare = self->out->spare - thread->spare_since;

  thread->spare_since = self->out->spare;
  thread->held += spare;
  if (spare == 0 || !thread->is_chosen || thread->role == TS_IS_MANAGER)
    return;
  ts_time_accumulate (is_straggler (self, thread) ? &self->out->straggling : &self->out->sequential,
                      spare);
  if (spare >= TS_MS || spare * 100 >= self->stretch_spare)
    self->stretch_thread = thread->id;
}

/* Main waits for results, and a thread that wakes another once has only finished its job. */
static void
hand_off (Replay *self, Thread *waker, const Thread *thread)
{
  TsHandOffs *hand_offs = thread->state == TS_THREAD_MVAR ? &self->out->mvar : &self->out->stm;
  TsTime cost;

  book_running (self, waker);
  cost = MIN (waker->held, self->out->spare - thread->spare_since);
  if (cost > 0 && thread->role != TS_IS_MAIN && thread->is_chosen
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
follow_convoys (Replay *self, const Thread *waker, const Thread *thread)
{
  TsRange wait = { thread->since, self->now };

  if (G_UNLIKELY (ts_convoys_may_involve (&self->out->convoys, wait))
      && thread->state == TS_THREAD_MVAR && thread->role != TS_IS_MAIN)
    ts_convoys_add (&self->out->convoys,
                    &(TsMVarWakeUp){ waker->id, thread->id, wait, waker->unblocked,
                                     thread->was_handed ? 0 : thread->unblocked,
                                     waker->is_chosen || thread->is_chosen });
}

/* With the threaded runtime, a manager ends the MVar waits of threadDelay and of I/O. */
static void
wake (Replay *self, Thread *thread, Thread *waker)
{
  thread->has_turn = FALSE;
  if (waker == NULL || waker->state != TS_THREAD_RUNNING || thread->role >= TS_IS_SPARKS
      || (thread->state != TS_THREAD_MVAR && thread->state != TS_THREAD_STM))
    return;
  if (waker->role == TS_IS_MANAGER)
    {
      thread->woken = WOKEN_BY_MANAGER;
      self->out->n_timed_wake_ups += thread->is_chosen && self->now > self->range.start;
      return;
    }
  hand_off (self, waker, thread);
  follow_convoys (self, waker, thread);
  thread->has_turn = TRUE;
  thread->woken = thread->role != TS_IS_MAIN ? WOKEN_BY_PEER : WOKEN_BY_NOTHING;
}

/* Time in which its capability was collecting is not the scheduler's doing. */
static void
note_late_start (Replay *self, const Thread *thread, guint cap)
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
note_resurrection (Replay *self, const Thread *thread)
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
           && (major.start - stall.start >= MIN_STALL || thread->role == TS_IS_MAIN))
    {
      self->deadlock_major = self->n_majors_past;
      self->deadlock_is_worst =
          ts_tally_add (&self->out->deadlocks, ts_range_length (stall), stall, thread->id);
      self->out->n_deadlocked = self->deadlock_is_worst ? 1 : self->out->n_deadlocked;
    }
}

/* One thread that waits for a spark thread is only collecting a result. */
static void
enter_black_hole (Replay *self, Thread *thread, guint32 owner_id)
{
  Thread *owner;

  thread->owner = owner_id;
  if (thread->owner == 0)
    return;
  owner = thread_of (self, thread->owner);
  thread->is_counted = thread->is_chosen && (owner->role != TS_IS_SPARKS || owner->n_waiters > 0);
  owner->n_waiters++;
  self->n_on_thunks += thread->is_counted;
}

static void
leave_black_hole (Replay *self, Thread *thread)
{
  Thread *owner;

  if (thread->owner == 0)
    return;
  owner = thread_of (self, thread->owner);
  owner->n_waiters--;
  self->n_on_thunks -= thread->is_counted;
  if (thread->is_counted && self->now > thread->since)
    ts_tally_add (&self->out->black_holes, self->out->spare - thread->spare_since,
                  (TsRange){ thread->since, self->now }, owner->id);
  thread->owner = 0;
}

static inline void
leave_state (Replay *self, Thread *thread)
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
note_place (Replay *self, Thread *thread, guint8 place)
{
  if (thread->place != place && thread->place != 0 && thread->role == TS_IS_WORKER)
    self->out->workers_move = TRUE;
  thread->place = place;
}

static inline void
enter_state (Replay *self, Thread *thread, TsThreadState state, const TsEvent *event)
{
  if (G_UNLIKELY (thread->role == TS_IS_MAIN))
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
  thread->spare_since = self->out->spare;
  if (state == TS_THREAD_RUNNING)
    {
      thread->is_counted = ts_filter_has_cap (self->scope->filter, event->cap);
      thread->woken = WOKEN_BY_NOTHING;
      note_place (self, thread, (guint8) (event->cap | 0x80));
      self->n_running += thread->is_counted;
      self->running[MIN (event->cap, TS_MAX_CAPS)] = thread;
    }
  else if (state == TS_THREAD_RUNNABLE)
    self->n_runnable++;
  else if (state == TS_THREAD_BLACK_HOLE)
    enter_black_hole (self, thread, event->info);
  else if (state != TS_THREAD_FOREIGN)
    thread->held = 0;
}

/* A thread that waits on a capability which runs nothing is waiting for the kernel. */
static inline void
book_queueing (Replay *self, const Thread *thread, guint cap)
{
  TsTime freed = MAX (thread->spare_since, self->spare_at_stop[MIN (cap, TS_MAX_CAPS)]);

  self->out->behind_others += (double) (freed - thread->spare_since);
  self->out->without_core += (double) (self->out->spare - freed);
}

static inline void
change_state (Replay *self, Thread *thread, TsThreadState state, const TsEvent *event)
{
  Thread **running = &self->running[MIN (event->cap, TS_MAX_CAPS)];

  advance (self, event->time);
  if (thread->state == TS_THREAD_RUNNABLE && state == TS_THREAD_RUNNING)
    book_queueing (self, thread, event->cap);
  if (event->kind == TS_EVENT_STOP_THREAD)
    {
      *running = NULL;
      self->spare_at_stop[MIN (event->cap, TS_MAX_CAPS)] = self->out->spare;
    }
  else if (state == TS_THREAD_RUNNABLE)
    wake (self, thread, *running);
  else if (G_UNLIKELY (thread->state >= TS_THREAD_MVAR && thread->state <= TS_THREAD_STM))
    note_resurrection (self, thread);
  else if (G_UNLIKELY (self->now - thread->since >= TS_LATE_WAKE_UP)
           && thread->woken != WOKEN_BY_NOTHING)
    note_late_start (self, thread, event->cap);
  if (thread->role != TS_IS_MANAGER)
    self->last_activity = self->now;
  leave_state (self, thread);
  enter_state (self, thread, state, event);
}

static inline void
prefetch (const Replay *self, guint32 number)
{
  if (number > 0)
    {
      const Thread *thread = ts_array_at (&self->threads, number - 1);

      /* It can lie across two cache lines. */
      ts_prefetch (&thread->since);
      ts_prefetch (&thread->place);
    }
}

TS_HOT static gboolean
replay_stretch (const TsEventBatch *stretch, gpointer data)
{
  const TsThreadRules *rules = ts_thread_rules ();
  const TsEvent *end = stretch->events + stretch->n_events;
  const gboolean looks_ahead = ts_stretch_is_scattered (stretch);
  Replay *self = data;

  for (const TsEvent *event = stretch->events; event < end; event++)
    {
      Thread *thread = thread_of (self, event->thread);
      TsThreadState state = ts_thread_state_after (rules, thread->state, event);

      if (looks_ahead)
        prefetch (self, ts_look_ahead (self->positions, event, end));
      if (G_UNLIKELY (event->kind >= TS_EVENT_CREATE_SPARK_THREAD))
        thread->role = ts_role_after (thread->role, event);
      if (state != thread->state)
        change_state (self, thread, state, event);
    }
  return TRUE;
}

static gboolean
play (Replay *self, TsRange range, GCancellable *cancellable)
{
  TsKindSet kinds = TS_KINDS (TS_EVENT_CREATE_THREAD, TS_EVENT_RUN_THREAD, TS_EVENT_STOP_THREAD,
                              TS_EVENT_THREAD_RUNNABLE, TS_EVENT_WAKE_THREAD,
                              TS_EVENT_CREATE_SPARK_THREAD, TS_EVENT_THREAD_LABEL);

  if (!ts_sweep (&(TsSweep){ self->scope->snapshot, range, kinds, TS_TIES_RUN_LAST, replay_stretch,
                             self, cancellable }))
    return FALSE;
  advance (self, range.end);
  return TRUE;
}

static void
restore (Replay *self, const TsThreadCheckpoint *checkpoint)
{
  for (gsize i = 0; i < checkpoint->n_marks; i++)
    {
      const TsThreadMark *mark = &checkpoint->marks[i];
      const TsThread *known = ts_array_at (&self->scope->threads->table, mark->position);

      enter_state (self, thread_of (self, known->id), mark->state, &(TsEvent){ .cap = mark->cap });
    }
}

/* Plays from @time to the end, in pieces within which the enabled capabilities stay the same. */
static gboolean
play_pieces (Replay *self, TsTime time, GCancellable *cancellable)
{
  const TsSnapshot *snapshot = self->scope->snapshot;
  const TsEvent *facts = (const TsEvent *) snapshot->metadata->data;
  TsEnabledCaps enabled;

  ts_enabled_caps_init (&enabled, self->scope);
  for (guint i = 0; i <= snapshot->metadata->len && time < self->range.end; i++)
    {
      const TsEvent *fact = i < snapshot->metadata->len ? &facts[i] : NULL;
      TsTime end = MIN (fact != NULL ? fact->time : TS_TIME_MAX, self->range.end);

      self->n_caps = enabled.count;
      if (end > time && !play (self, (TsRange){ time, end }, cancellable))
        return FALSE;
      time = MAX (time, end);
      if (time > self->range.start)
        self->out->n_caps = MAX (self->out->n_caps, self->n_caps);
      if (fact != NULL)
        ts_enabled_caps_apply (&enabled, fact);
    }
  return TRUE;
}

gboolean
ts_schedule_gather (TsSchedule *schedule, const TsScope *scope, TsRange range,
                    const TsCollections *collections, GCancellable *cancellable)
{
  TsThreadCheckpoint checkpoint = scope->threads != NULL
                                      ? ts_threads_checkpoint (scope->threads, range.start)
                                      : (TsThreadCheckpoint){ 0 };
  g_autoptr (TsArena) arena = ts_arena_new ();
  g_autoptr (TsIdMap) positions = ts_id_map_new ();
  /* The clock stands at the start of the range while the events before it are played. */
  Replay self = { schedule,
                  scope,
                  collections->major_ranges,
                  range,
                  TS_ARRAY_OF (Thread),
                  arena,
                  positions,
                  ts_find_main_thread (scope->snapshot),
                  .now = range.start,
                  .stretch = { range.start, range.start } };

  *schedule = (TsSchedule){ 0 };
  restore (&self, &checkpoint);
  if (!play_pieces (&self, checkpoint.time, cancellable))
    return FALSE;
  for (gsize i = 0; i < self.threads.length; i++)
    {
      Thread *thread = ts_array_at (&self.threads, i);

      leave_state (&self, thread);
      schedule->has_spark_threads |= thread->role == TS_IS_SPARKS;
    }
  end_stretch (&self);
  ts_convoys_finish (&schedule->convoys);
  return TRUE;
}
