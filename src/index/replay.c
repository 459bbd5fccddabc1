/* The replay keeps a Record for each thread and a Cap for each capability, and play_thread_event ()
 * is the only place where an event changes a record. Everything else here brings it events, or
 * hands on what it did.
 *
 * The first replay goes through the whole log. It numbers the threads as they appear, fills the
 * table, and now and then copies the live records and the capabilities into a checkpoint. It also
 * notes how each wait on an MVar or in STM ended, in two bits, since only the end tells a sleep
 * from a wait for another thread. A later replay starts from the checkpoint before its range, plays
 * up to the range with no consumers, and reads those notes as each wait begins.
 *
 * Only live threads have records, in slots that are used again, so they stay in the cache. What a
 * batch did is written to an outbox, which the consumers read while the next batch is played.
 *
 * A silent change is one that no event announces, such as a loss of events or a disabled
 * capability. Consumers get those, and the states at the two ends of their range, as made-up
 * events. */
#include "index/replay.h"

#include "base/hot.h"
#include "base/order.h"
#include "index/fold.h"
#include "index/managers.h"
#include "index/sharing.h"
#include "index/silent-changes.h"
#include "index/sweep.h"

#define EVENTS_PER_CHECKPOINT 16384
#define EVENTS_PER_RECORD 64 /* between checkpoints, so that they take half a byte an event */
#define SLOTS_AT_ONCE 1024
#define RECENT_IDS 2048
#define CAP_STATE_MASK (TS_CAP_ABSENT - 1)
#define MADE_UP TS_EVENT_UNKNOWN

typedef struct
{
  guint32 number; /* 0 if the log cannot tell */
  guint16 cap;
  guint8 role;
  guint8 is_early; /* it came during a run, just before the stop that it answers */
} Waker;

typedef struct
{
  guint32 number; /* 0 if the slot is free */
  guint32 owner;  /* the id of the thread whose black hole it waits for */
  TsTime since;
  guint32 wait; /* its place among all waits on an MVar or in STM */
  Waker early;
  guint16 cap;
  guint8 state;
  guint8 role;
} Record;

typedef struct
{
  guint32 runner; /* the thread's number, or 0 */
  guint8 role;    /* the runner's */
  guint8 state;
} Cap;

/* A batch in an outbox. */
typedef struct
{
  TsTransitions batch;
  TsEvent made_up;
  TsTransition transitions[];
} Parcel;

typedef struct
{
  guint32 id;
  guint32 slot;
} RecentId;

/* The state after all that is earlier than its time. */
typedef struct
{
  TsTime time;
  guint32 n_seen; /* threads; those of them without a record have finished */
  guint32 n_waits;
  guint n_changes; /* how many silent changes had been applied */
  guint n_records;
  const Record *records;
  const Cap *caps;
} Checkpoint;

typedef struct
{
  const TsSnapshot *snapshot;
  const TsThreads *threads;
  TsThreads *building; /* the same, in the first replay; or else NULL */
  GArray *slots;       /* guint32, by number; 0 if the thread has no record */
  Record *records;     /* by slot; the first stands for no thread */
  guint n_slots;
  guint capacity;
  GArray *free_slots; /* guint32 */
  Cap *caps;          /* by id; the last is for the global events */
  guint last_cap;
  guint32 n_seen;
  guint32 n_waits;
  GArray *changes; /* TsSilentChange */
  guint n_changes; /* that have been applied */
  gboolean has_losses;
  const TsThreadRules *rules;
  guint8 has_ended[TS_THREAD_UNSEEN + 1]; /* whether an interval of that state has */
  TsTime latest;                          /* the time of the last event played */
  gsize until_checkpoint;
  guint8 cap_rules[TS_FOLD_STATE_KINDS][2 * TS_CAP_ABSENT];

  RecentId
      recent[RECENT_IDS]; /* by the id's low bits; it saves three of the four loads for a record */

  GString *outbox; /* Parcel */

  TsConsumer *consumers; /* with no function, once they need no more */
  guint n_consumers;
  int n_hungry; /* atomic: those that want more */
} Replay;

static inline Cap *
cap_at (const Replay *self, guint cap)
{
  return &self->caps[MIN (cap, self->last_cap)];
}

static TsThread *
thread_at (const Replay *self, guint32 number)
{
  return (TsThread *) ts_threads_at (self->threads, number);
}

static inline guint32 *
slot_at (const Replay *self, guint32 number)
{
  return &g_array_index (self->slots, guint32, number);
}

static inline guint32
find_slot (const Replay *self, guint32 id)
{
  return *slot_at (self, ts_id_map_lookup (self->threads->numbers, id));
}

static Parcel *
add_parcel (Replay *self, TsBatchType type, const TsEvent *events, guint length)
{
  gsize used = self->outbox->len;
  Parcel *parcel;

  g_string_set_size (self->outbox, used + sizeof (Parcel) + length * sizeof (TsTransition));
  parcel = (Parcel *) (self->outbox->str + used);
  parcel->batch = (TsTransitions){ type, length, events, .n_slots = self->n_slots };
  return parcel;
}

/* Points each batch at what lies in its parcel, once the outbox has stopped growing. */
static void
seal (GString *outbox)
{
  for (char *next = outbox->str; next < outbox->str + outbox->len;)
    {
      Parcel *parcel = (Parcel *) next;

      parcel->batch.transitions = parcel->transitions;
      if (parcel->batch.type != TS_BATCH_EVENTS)
        parcel->batch.events = &parcel->made_up;
      next = (char *) &parcel->transitions[parcel->batch.length];
    }
}

static void
deliver_to (Replay *self, TsConsumer *consumer, const GString *outbox)
{
  for (const char *next = outbox->str; next < outbox->str + outbox->len && consumer->take != NULL;)
    {
      const Parcel *parcel = (const Parcel *) next;

      if (!consumer->take (&parcel->batch, consumer->data))
        {
          consumer->take = NULL;
          g_atomic_int_add (&self->n_hungry, -1);
        }
      next = (const char *) &parcel->transitions[parcel->batch.length];
    }
}

/* For what is made up outside a sweep. */
static void
deliver (Replay *self)
{
  seal (self->outbox);
  for (guint i = 0; i < self->n_consumers; i++)
    deliver_to (self, &self->consumers[i], self->outbox);
  g_string_truncate (self->outbox, 0);
}

static void
make_up (Replay *self, TsBatchType type, TsEvent event, TsTransition transition)
{
  Parcel *parcel = add_parcel (self, type, NULL, 1);

  parcel->made_up = event;
  parcel->made_up.kind = MADE_UP;
  parcel->transitions[0] = transition;
}

static void
make_up_for_cap (Replay *self, TsBatchType type, TsTime time, guint16 cap, guint8 from)
{
  make_up (self, type, (TsEvent){ time, .cap = cap },
           (TsTransition){ .from = TS_THREAD_UNSEEN,
                           .to = TS_THREAD_UNSEEN,
                           .cap_from = from,
                           .cap_to = cap_at (self, cap)->state });
}

/* A thread that has finished has no record, so it has no role. */
static TsThreadRole
role_of_owner (const Replay *self, guint32 id)
{
  return self->records[find_slot (self, id)].role;
}

static void
make_up_for_thread (Replay *self, TsBatchType type, TsTime time, const Record *record, guint8 from,
                    guint8 to)
{
  guint32 owner = to == TS_THREAD_BLACK_HOLE ? record->owner : 0;
  guint8 cap_state = cap_at (self, record->cap)->state;

  make_up (self, type,
           (TsEvent){ time, .thread = thread_at (self, record->number)->id, .info = owner,
                      .cap = record->cap },
           (TsTransition){ record->since, record->number, record - self->records, 0, record->cap,
                           record->cap, .owner_role = role_of_owner (self, owner), from, to, TRUE,
                           record->role, cap_state, cap_state });
}

static int
compare_records (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE ((*(Record *const *) a)->number, (*(Record *const *) b)->number);
}

/* By number, since slots depend on where the replay began. */
static GPtrArray *
list_records (const Replay *self)
{
  GPtrArray *records = g_ptr_array_new ();

  for (guint slot = 1; slot < self->n_slots; slot++)
    if (self->records[slot].number != 0)
      g_ptr_array_add (records, &self->records[slot]);
  g_ptr_array_sort (records, compare_records);
  return records;
}

static void
make_up_edge (Replay *self, TsBatchType type, TsTime time)
{
  g_autoptr (GPtrArray) records = list_records (self);

  for (guint i = 0; type == TS_BATCH_START && i < self->snapshot->n_caps; i++)
    make_up_for_cap (self, type, time, self->snapshot->lanes[i].cap, TS_CAP_UNKNOWN);
  deliver (self);
  for (guint i = 0; i < records->len; i++)
    {
      const Record *record = records->pdata[i];

      if (ts_thread_state_is_alive (record->state))
        make_up_for_thread (self, type, time, record,
                            type == TS_BATCH_START ? TS_THREAD_UNSEEN : record->state,
                            type == TS_BATCH_START ? record->state : TS_THREAD_UNSEEN);
      deliver (self);
    }
}

static inline gboolean
may_be_sleep (guint state)
{
  return state == TS_THREAD_MVAR || state == TS_THREAD_STM;
}

/* What the notes say of wait number @wait, which began as @state. */
static inline guint8
look_up_wait (const Replay *self, guint32 wait, guint8 state)
{
  const GByteArray *notes = self->threads->wait_ends;
  guint note = wait / 4 < notes->len ? notes->data[wait / 4] >> wait % 4 * 2 & 3 : 0;

  return note == 0 ? state : note == 1 ? TS_THREAD_DELAY : TS_THREAD_IO;
}

/* The wait that @record is in was really @state. */
G_GNUC_NO_INLINE static void
note_wait (Replay *self, Record *record, TsThreadState state)
{
  static const guint8 zeros[256];
  GByteArray *notes = self->threads->wait_ends;

  if (self->building == NULL || !may_be_sleep (record->state))
    return;
  while (record->wait / 4 >= notes->len)
    g_byte_array_append (notes, zeros, sizeof zeros);
  notes->data[record->wait / 4] |= (state == TS_THREAD_DELAY ? 1 : 2) << record->wait % 4 * 2;
  record->state = state;
}

/* A wake-up event does not name the waker, which is the thread that runs on the capability that
 * logs it. A wake-up across capabilities is logged twice: by the waker's capability, and then by
 * the target's, where no thread is running. If the first comes before the target has logged its
 * stop, it is kept in `early`. If the two point at different threads, no waker is named. */
static inline Waker
find_waker (const Replay *self, const Record *record, const TsEvent *wake)
{
  const Cap *cap = cap_at (self, wake->cap);
  guint32 poster = cap->runner;

  if (poster == record->number || wake->kind != TS_EVENT_WAKE_THREAD)
    poster = 0;
  if (G_LIKELY (!record->early.is_early))
    return (Waker){ poster, wake->cap, poster != 0 ? cap->role : 0 };
  if (poster != 0 ? poster == record->early.number
                  : wake->kind == TS_EVENT_WAKE_THREAD && wake->cap == wake->other_cap)
    return record->early;
  return (Waker){ 0 };
}

static inline void
end_wait (Replay *self, Record *record, const TsEvent *wake, TsTransition *transition)
{
  Waker waker = find_waker (self, record, wake);

  transition->waker = waker.number;
  transition->waker_cap = waker.number != 0 ? waker.cap : TS_NO_CAP;
  if (ts_thread_role_is_manager (waker.role) && !ts_thread_role_is_manager (record->role))
    {
      note_wait (self, record,
                 waker.role == TS_THREAD_ROLE_TIMER_MANAGER ? TS_THREAD_DELAY : TS_THREAD_IO);
      transition->from = record->state;
    }
}

G_GNUC_NO_INLINE static void
take_role (Replay *self, Record *record, const TsEvent *event)
{
  TsThread *thread = thread_at (self, record->number);

  record->role = ts_thread_role_after (record->role, event);
  if (cap_at (self, record->cap)->runner == record->number)
    cap_at (self, record->cap)->role = record->role;
  if (self->building == NULL)
    return;
  thread->role = record->role;
  if (event->kind != TS_EVENT_THREAD_LABEL)
    return;
  thread->label = (const char *) event->payload;
  thread->label_length = event->size;
}

/* Clocks differ a little between cores, so a thread can run on its new capability before it stops
 * on the old one. That stop ends only the old capability's run. */
static inline gboolean
is_stale_stop (const Replay *self, const Record *record, const TsEvent *stop)
{
  return record->cap != stop->cap && record->state == TS_THREAD_RUNNING
         && cap_at (self, record->cap)->runner == record->number;
}

static inline void
play_run (Cap *cap, Record *record, const TsEvent *event, TsTransition *transition)
{
  cap->runner = event->cap != TS_NO_CAP ? record->number : 0;
  cap->role = record->role;
  record->early.is_early = FALSE;
  transition->to = TS_THREAD_RUNNING;
  transition->next_cap = event->cap;
  transition->is_change = TRUE;
}

static inline void
play_stop (Replay *self, Record *record, const TsEvent *event, TsTransition *transition)
{
  if (G_UNLIKELY (is_stale_stop (self, record, event)))
    return;
  transition->to = ts_thread_state_after (self->rules, record->state, event);
  transition->next_cap = event->cap;
  transition->is_change = TRUE;
  if (may_be_sleep (transition->to))
    {
      record->wait = self->n_waits++;
      if (self->building == NULL)
        transition->to = look_up_wait (self, record->wait, transition->to);
    }
  else if (G_UNLIKELY (transition->to == TS_THREAD_BLACK_HOLE))
    {
      record->owner = event->info;
      transition->owner_role = role_of_owner (self, event->info);
    }
}

static inline void
play_other (Replay *self, Record *record, const TsEvent *event, TsTransition *transition)
{
  transition->to = ts_thread_state_after (self->rules, record->state, event);
  transition->next_cap = ts_thread_cap_after (record->state, record->cap, event);
  if (ts_thread_state_is_blocked (transition->from) && transition->to == TS_THREAD_RUNNABLE)
    end_wait (self, record, event, transition);
  else if (event->kind == TS_EVENT_WAKE_THREAD)
    {
      if (G_UNLIKELY (transition->from == TS_THREAD_RUNNING) && event->cap != event->other_cap)
        {
          record->early = find_waker (self, record, event);
          record->early.is_early = TRUE;
        }
    }
  else if (event->kind == TS_EVENT_THREAD_LABEL || event->kind == TS_EVENT_CREATE_SPARK_THREAD)
    take_role (self, record, event);
  /* What it does next would be among the events that its capability has lost. */
  if (G_UNLIKELY (self->has_losses) && transition->next_cap != event->cap
      && ts_thread_state_is_alive (transition->to)
      && (cap_at (self, transition->next_cap)->state & CAP_STATE_MASK) == TS_CAP_UNKNOWN)
    transition->to = TS_THREAD_UNKNOWN;
  transition->is_change =
      transition->to != transition->from || transition->next_cap != transition->cap;
}

static guint32
take_slot (Replay *self, const Record *record)
{
  GArray *free_slots = self->free_slots;
  guint32 slot = free_slots->len > 0 ? g_array_index (free_slots, guint32, --free_slots->len)
                                     : self->n_slots++;

  if (slot == self->capacity)
    self->records = g_renew (Record, self->records, self->capacity *= 2);
  self->records[slot] = *record;
  return *slot_at (self, record->number) = slot;
}

G_GNUC_NO_INLINE static guint32
meet_thread (Replay *self, const TsEvent *event)
{
  guint32 number = ts_id_map_lookup (self->threads->numbers, event->thread);
  const GByteArray *roles = self->threads->first_roles;
  guint8 role = event->thread < roles->len                ? roles->data[event->thread]
                : event->thread == self->threads->main_id ? TS_THREAD_ROLE_MAIN
                                                          : TS_THREAD_ROLE_WORKER;
  guint8 state = number != 0 && number <= self->n_seen ? TS_THREAD_FINISHED : TS_THREAD_UNSEEN;

  if (self->building != NULL && number == 0)
    {
      *(TsThread *) ts_array_append (&self->building->table, self->building->arena) =
          (TsThread){ .first_time = event->time, .id = event->thread, .role = role };
      *ts_id_map_slot (self->building->numbers, event->thread) = number =
          self->threads->table.length;
      if (number == self->slots->len)
        g_array_set_size (self->slots, number + SLOTS_AT_ONCE);
    }
  else if (state == TS_THREAD_FINISHED)
    role = thread_at (self, number)->role;
  self->n_seen = MAX (self->n_seen, number);
  return take_slot (self,
                    &(Record){ number, .since = event->time, .cap = event->cap, state, role });
}

static void
write_to_table (Replay *self, const Record *record)
{
  thread_at (self, record->number)->last_time = record->since;
  thread_at (self, record->number)->state = record->state;
  self->has_ended[record->state] = TRUE;
}

G_GNUC_NO_INLINE static void
forget_thread (Replay *self, guint32 id, guint32 slot, gboolean has_just_finished)
{
  if (self->building != NULL && has_just_finished)
    write_to_table (self, &self->records[slot]);
  *slot_at (self, self->records[slot].number) = 0;
  self->recent[id % RECENT_IDS] = (RecentId){ TS_NO_THREAD };
  self->records[slot] = (Record){ 0 };
  g_array_append_val (self->free_slots, slot);
}

static inline guint32
obtain_slot (Replay *self, const TsEvent *event)
{
  RecentId *recent = &self->recent[event->thread % RECENT_IDS];

  if (G_UNLIKELY (recent->id != event->thread))
    {
      guint32 slot = find_slot (self, event->thread);

      *recent = (RecentId){ event->thread, slot != 0 ? slot : meet_thread (self, event) };
    }
  return recent->slot;
}

/* @kind is a constant, so that the compiler leaves out the other cases. A wake-up stands for all
 * but runs and stops. */
static inline void
play_thread_event (Replay *self, guint kind, const TsEvent *event, TsTransition *restrict out)
{
  guint32 slot = obtain_slot (self, event);
  Cap *cap = cap_at (self, event->cap);
  Record *record = &self->records[slot];

  *out = (TsTransition){ record->since,         record->number,          slot,
                         .cap = record->cap,    .next_cap = record->cap, .waker_cap = TS_NO_CAP,
                         .from = record->state, .to = record->state,     .cap_from = cap->state,
                         .cap_to = cap->state };
  if (kind == TS_EVENT_RUN_THREAD || kind == TS_EVENT_STOP_THREAD)
    out->cap_to = cap->state = self->cap_rules[kind][cap->state];
  if (kind == TS_EVENT_RUN_THREAD)
    play_run (cap, record, event, out);
  else if (kind == TS_EVENT_STOP_THREAD)
    {
      cap->runner = 0;
      play_stop (self, record, event, out);
    }
  else
    play_other (self, record, event, out);
  out->role = record->role;
  record->state = out->to;
  record->cap = out->next_cap;
  if (out->is_change)
    {
      record->since = event->time;
      self->has_ended[out->from] = TRUE;
    }
  if (G_UNLIKELY (out->to == TS_THREAD_FINISHED))
    forget_thread (self, event->thread, slot, out->is_change);
}

static inline void
play_cap_event (Replay *self, const TsEvent *event, TsTransition *out)
{
  Cap *cap = cap_at (self, event->cap);

  *out = (TsTransition){ .from = TS_THREAD_UNSEEN, .to = TS_THREAD_UNSEEN, .cap_from = cap->state };
  out->cap_to = cap->state =
      self->cap_rules[MIN (event->kind, TS_FOLD_STATE_KINDS - 1)][cap->state];
  if (event->kind == TS_EVENT_RUN_THREAD || (cap->state & CAP_STATE_MASK) != TS_CAP_RUNNING)
    cap->runner = 0;
}

TS_HOT static void
play_batch (Replay *restrict self, const TsEvent *restrict events, guint n_events)
{
  Parcel *parcel = add_parcel (self, TS_BATCH_EVENTS, events, n_events);
  TsTransition *out = parcel->transitions;

  /* With many threads, each record would otherwise be a wait for memory of its own. */
  for (guint i = 0; self->n_slots > TS_MANY_SLOTS && i < n_events; i++)
    {
      const Record *record = &self->records[find_slot (self, events[i].thread)];

      ts_prefetch (&record->number);
      ts_prefetch (&record->role);
    }
  for (const TsEvent *event = events; event < events + n_events; event++, out++)
    if (event->kind == TS_EVENT_RUN_THREAD && G_LIKELY (event->thread != TS_NO_THREAD))
      play_thread_event (self, TS_EVENT_RUN_THREAD, event, out);
    else if (event->kind == TS_EVENT_STOP_THREAD && G_LIKELY (event->thread != TS_NO_THREAD))
      play_thread_event (self, TS_EVENT_STOP_THREAD, event, out);
    else if (ts_event_names_thread (event))
      play_thread_event (self, TS_EVENT_WAKE_THREAD, event, out);
    else
      play_cap_event (self, event, out);
  parcel->batch.n_slots = self->n_slots;
}

static void
lose_thread (Replay *self, Record *record, TsTime time)
{
  if (!ts_thread_state_is_alive (record->state) || record->state == TS_THREAD_UNKNOWN)
    return;
  make_up_for_thread (self, TS_BATCH_SILENT, time, record, record->state, TS_THREAD_UNKNOWN);
  self->has_ended[record->state] = TRUE;
  record->state = TS_THREAD_UNKNOWN;
  record->since = time;
}

/* Any thread of the capability may have run among the lost events. */
static void
lose_threads_of (Replay *self, guint16 cap, TsTime time)
{
  g_autoptr (GPtrArray) records = list_records (self);

  self->has_losses = TRUE;
  cap_at (self, cap)->runner = 0;
  for (guint i = 0; i < records->len; i++)
    if (((Record *) records->pdata[i])->cap == cap)
      lose_thread (self, records->pdata[i], time);
}

static void
apply_change (Replay *self, const TsSilentChange *change)
{
  Record *record;
  Cap *cap;
  guint8 before;

  if (change->type == TS_THREAD_IS_NOW)
    {
      record = &self->records[find_slot (self, change->id)];
      if (record->number != 0 && change->state == TS_THREAD_UNKNOWN)
        lose_thread (self, record, change->time);
      else if (record->number != 0)
        note_wait (self, record, change->state);
      return;
    }
  cap = cap_at (self, change->id);
  before = cap->state;
  if (change->type == TS_CAP_IS_LOST)
    cap->state = (before & TS_CAP_ABSENT) | TS_CAP_UNKNOWN;
  else
    cap->state = (before & CAP_STATE_MASK) | (change->type == TS_CAP_LEAVES ? TS_CAP_ABSENT : 0);
  make_up_for_cap (self, TS_BATCH_SILENT, change->time, change->id, before);
  if (change->type == TS_CAP_IS_LOST && before != cap->state)
    lose_threads_of (self, change->id, change->time);
}

static inline TsTime
next_change_time (const Replay *self)
{
  return self->n_changes < self->changes->len
             ? g_array_index (self->changes, TsSilentChange, self->n_changes).time
             : TS_TIME_MAX;
}

static void
apply_changes_before (Replay *self, TsTime time)
{
  while (next_change_time (self) < time)
    apply_change (self, &g_array_index (self->changes, TsSilentChange, self->n_changes++));
}

static void
add_checkpoint (Replay *self, TsTime time)
{
  TsArena *arena = self->building->arena;
  gsize caps_size = (self->last_cap + 1) * sizeof (Cap);
  guint n_live = self->n_slots - 1 - self->free_slots->len;
  Record *records = ts_arena_alloc (arena, (n_live + 1) * sizeof (Record));

  for (guint slot = 1, n_copied = 0; slot < self->n_slots; slot++)
    if (self->records[slot].number != 0)
      records[n_copied++] = self->records[slot];
  *(Checkpoint *) ts_array_append (&self->building->checkpoints, arena) =
      (Checkpoint){ time,
                    self->n_seen,
                    self->n_waits,
                    self->n_changes,
                    n_live,
                    records,
                    memcpy (ts_arena_alloc (arena, caps_size), self->caps, caps_size) };
  self->until_checkpoint =
      MAX (EVENTS_PER_CHECKPOINT, ((gsize) n_live + self->last_cap) * EVENTS_PER_RECORD);
}

static gboolean
play_events (const TsEventBatch *merged, gpointer data)
{
  const TsEvent *end = merged->events + merged->n_events;
  Replay *self = data;
  guint length;

  self->outbox = merged->text;
  for (const TsEvent *first = merged->events; first < end; first += length)
    {
      apply_changes_before (self, first->time);
      if (self->building != NULL && self->until_checkpoint == 0 && first->time > self->latest)
        add_checkpoint (self, first->time);
      length = MIN (TS_CURSOR_BATCH, end - first);
      while (first[length - 1].time > next_change_time (self))
        length--;
      play_batch (self, first, length);
      self->latest = first[length - 1].time;
      self->until_checkpoint -= MIN (self->until_checkpoint, length);
    }
  seal (self->outbox);
  return TRUE;
}

/* Each consumer is a step of the sweep, so with enough cores they all work at once. */
static gboolean
deliver_batch (const TsEventBatch *merged, guint consumer, gpointer data)
{
  Replay *self = data;

  deliver_to (self, &self->consumers[consumer], merged->text);
  return g_atomic_int_get (&self->n_hungry) > 0 || self->building != NULL;
}

/* FALSE if cancelled. */
static gboolean
play (Replay *self, TsRange range, GCancellable *cancellable)
{
  TsKindSet kinds = ts_kind_set_union (
      TS_THREAD_KINDS, TS_KINDS (TS_EVENT_GC_START, TS_EVENT_GC_END, TS_EVENT_SHUTDOWN));
  GString *own_outbox = self->outbox;

  for (guint i = 0; i < self->n_consumers; i++)
    kinds = ts_kind_set_union (kinds, self->consumers[i].more_kinds);
  if (range.start < range.end)
    ts_sweep (&(TsSweep){ self->snapshot, range, kinds, TS_TIES_RUN_LAST, play_events, self,
                          cancellable, .follow = deliver_batch, self->n_consumers });
  self->outbox = own_outbox;
  return !g_cancellable_is_cancelled (cancellable);
}

static void
start_caps (Replay *self)
{
  const TsSnapshot *snapshot = self->snapshot;

  self->last_cap = snapshot->n_caps > 0 ? snapshot->lanes[snapshot->n_caps - 1].cap + 1 : 0;
  self->caps = g_new0 (Cap, self->last_cap + 1);
  for (guint i = 0; i < snapshot->n_caps; i++)
    {
      self->caps[snapshot->lanes[i].cap].state = snapshot->lanes[i].first_state;
      self->has_losses |= snapshot->lanes[i].first_state == TS_CAP_UNKNOWN;
    }
  for (guint kind = 0; kind < TS_FOLD_STATE_KINDS; kind++)
    for (guint state = 0; state < 2 * TS_CAP_ABSENT; state++)
      self->cap_rules[kind][state] =
          (state & TS_CAP_ABSENT) | ts_cap_state_after (kind, state & CAP_STATE_MASK, TRUE);
}

static Replay *
replay_new (const TsSnapshot *snapshot, const TsThreads *threads)
{
  Replay *self = g_new0 (Replay, 1);

  self->snapshot = snapshot;
  self->threads = threads;
  self->rules = ts_thread_rules ();
  self->slots =
      g_array_set_size (g_array_new (FALSE, TRUE, sizeof (guint32)), threads->table.length + 1);
  self->n_slots = self->capacity = 1;
  self->records = g_new0 (Record, 1);
  self->free_slots = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->changes = ts_list_silent_changes (snapshot);
  self->until_checkpoint = EVENTS_PER_CHECKPOINT;
  self->outbox = g_string_new (NULL);
  for (guint i = 0; i < RECENT_IDS; i++)
    self->recent[i].id = TS_NO_THREAD;
  start_caps (self);
  return self;
}

static void
replay_free (Replay *self)
{
  g_array_unref (self->slots);
  g_string_free (self->outbox, TRUE);
  g_array_unref (self->changes);
  g_array_unref (self->free_slots);
  g_free (self->consumers);
  g_free (self->records);
  g_free (self->caps);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Replay, replay_free)

/* Returns the time of the latest checkpoint that is not after @time. */
static TsTime
restore (Replay *self, TsTime time)
{
  gsize n_passed = ts_array_count_before (&self->threads->checkpoints, time + 1, 0);
  const Checkpoint *checkpoint;

  if (n_passed == 0)
    return 0;
  checkpoint = ts_array_at (&self->threads->checkpoints, n_passed - 1);
  self->n_seen = checkpoint->n_seen;
  self->n_waits = checkpoint->n_waits;
  self->n_changes = checkpoint->n_changes;
  for (guint i = 0; i < self->n_changes; i++)
    self->has_losses |= g_array_index (self->changes, TsSilentChange, i).type == TS_CAP_IS_LOST;
  memcpy (self->caps, checkpoint->caps, (self->last_cap + 1) * sizeof (Cap));
  for (guint i = 0; i < checkpoint->n_records; i++)
    {
      Record record = checkpoint->records[i];

      if (may_be_sleep (record.state))
        record.state = look_up_wait (self, record.wait, record.state);
      take_slot (self, &record);
    }
  return checkpoint->time;
}

/* A cut has events on both sides of its span. */
static TsRange
find_all_times (const TsSnapshot *snapshot)
{
  TsRange times = snapshot->span;

  for (const TsLane *lane = snapshot->lanes; lane <= snapshot->lanes + snapshot->n_caps; lane++)
    if (lane->n_events > 0)
      times =
          ts_range_hull (times, (TsRange){ ts_array_time_at (&lane->pages, 0), lane->last_time });
  return times;
}

static gboolean
play_for_consumers (Replay *self, TsRange range, const TsConsumer *consumers, guint n_consumers,
                    GCancellable *cancellable)
{
  TsTime end = CLAMP (find_all_times (self->snapshot).end, range.start, range.end);

  apply_changes_before (self, range.start);
  deliver (self);
  self->consumers = g_memdup2 (consumers, n_consumers * sizeof *consumers);
  self->n_consumers = n_consumers;
  self->n_hungry = (int) n_consumers;
  make_up_edge (self, TS_BATCH_START, range.start);
  if (!play (self, range, cancellable))
    return FALSE;
  if (self->n_hungry > 0 || self->building != NULL)
    apply_changes_before (self, end);
  if (self->n_hungry > 0)
    make_up_edge (self, TS_BATCH_END, end);
  return TRUE;
}

static void
threads_free (gpointer data)
{
  TsThreads *threads = data;

  g_byte_array_unref (threads->wait_ends);
  g_byte_array_unref (threads->first_roles);
  ts_id_map_free (threads->numbers);
  ts_arena_unref (threads->arena);
  g_free (threads);
}

/* The first replay. NULL if cancelled. */
static TsThreads *
build_threads (const TsSnapshot *snapshot, TsRange range, const TsConsumer *consumers,
               guint n_consumers, GCancellable *cancellable)
{
  TsThreads *threads = g_new (TsThreads, 1);
  g_autoptr (Replay) self = NULL;

  *threads = (TsThreads){ snapshot,
                          TS_ARRAY_OF (TsThread),
                          ts_id_map_new (),
                          ts_find_main_thread (snapshot),
                          .arena = ts_arena_new (),
                          .checkpoints = TS_ARRAY_OF (Checkpoint),
                          .wait_ends = g_byte_array_new () };
  threads->first_roles =
      threads->main_id == 0 ? ts_find_unlabelled_managers (snapshot) : g_byte_array_new ();
  self = replay_new (snapshot, threads);
  self->building = threads;
  if (!play_for_consumers (self, range, consumers, n_consumers, cancellable))
    {
      threads_free (threads);
      return NULL;
    }
  for (guint slot = 1; slot < self->n_slots; slot++)
    if (self->records[slot].number != 0)
      write_to_table (self, &self->records[slot]);
  for (guint state = 0; state < TS_N_THREAD_STATES; state++)
    threads->states |= (guint) self->has_ended[state] << state;
  return threads;
}

static gpointer
make_threads (gconstpointer snapshot, GCancellable *cancellable)
{
  return build_threads (ts_snapshot_without_perf (snapshot), TS_RANGE_ALL, NULL, 0, cancellable);
}

const TsDerived ts_threads_kind = { make_threads, threads_free };

/* A job that shares replays lets the others have the pass that builds the table. */
const TsThreads *
ts_threads_get (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  if (ts_sharing_is_active () && ts_threads_peek (snapshot) == NULL)
    ts_replay (snapshot, TS_RANGE_ALL, NULL, 0, cancellable);
  return ts_run_get (snapshot->run, &ts_threads_kind, snapshot, cancellable);
}
gboolean
ts_replay (const TsSnapshot *snapshot, TsRange range, const TsConsumer *consumers,
           guint n_consumers, GCancellable *cancellable)
{
  TsRange all = find_all_times (snapshot);
  g_autoptr (Replay) self = NULL;
  const TsThreads *threads;

  if (ts_sharing_is_active ())
    {
      ts_sharing_submit (
          &(TsReplayRequest){ snapshot, range, consumers, n_consumers, cancellable });
      return !g_cancellable_is_cancelled (cancellable);
    }
  if (range.start <= all.start && range.end > all.end
      && ts_run_claim (snapshot->run, &ts_threads_kind))
    {
      TsThreads *built = build_threads (ts_snapshot_without_perf (snapshot), range, consumers,
                                        n_consumers, cancellable);

      ts_run_provide (snapshot->run, &ts_threads_kind, built);
      return built != NULL;
    }
  threads = ts_threads_get (snapshot, cancellable);
  if (threads == NULL || n_consumers == 0)
    return threads != NULL;
  self = replay_new (snapshot, threads);
  return play (self, (TsRange){ restore (self, range.start), range.start }, cancellable)
         && play_for_consumers (self, range, consumers, n_consumers, cancellable);
}
