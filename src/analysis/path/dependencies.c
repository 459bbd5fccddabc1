/* Each live thread carries two things forwards. Its chain is the most work that had to be done in
 * order before its present moment. Its path is a list of links back to the start of the range: a
 * thread that is forked or woken continues the path of the thread that did it. Paths share their
 * links, which are counted, so memory follows the paths that can still be continued. */
#include "analysis/path/dependencies.h"

#include "analysis/scope/needs.h"
#include "base/hot.h"
#include "index/replay.h"

/* Far more than a capability's pool holds, unless +RTS -e has raised that. */
#define MOST_POOLED 65536

typedef struct
{
  TsPathLeg leg;
  guint32 earlier; /* or 0; in a free link, the next free one */
  guint32 n_users;
} Link;

typedef struct
{
  TsTime chain; /* while it runs, less the time */
  guint32 link;
  guint32 number;
  guint32 id;
  guint32 owner; /* the id of the thread whose black hole it last entered */
  guint8 role;
  guint8 is_running;
} Thread;

typedef struct
{
  TsTime made;
  TsTime chain;
  guint32 link;
} Spark;

typedef struct
{
  guint32 runner; /* the slot of the last thread to run */
  guint n_taken;  /* of the pool */
  GArray *pool;   /* Spark, the oldest first; or NULL */
} Cap;

typedef struct
{
  const TsScope *scope;
  TsRange range;
  guint32 wanted;
  TsDependencies *out;
  GArray *threads; /* Thread, by slot */
  GArray *links;   /* Link; the first is unused */
  guint32 free_link;
  Cap *caps;
  guint last_cap;
  guint n_running;
  TsTime now;
  guint32 latest_maker;  /* the slot of the last thread to run that may have made sparks */
  guint32 latest_chosen; /* the slot of the last to run that can end the path */
  guint32 end_link;      /* of the wanted thread or of main, once it has finished */
  gboolean has_wanted_end;
} Follower;

static inline Thread *
thread_at (const Follower *self, guint32 slot)
{
  return &g_array_index (self->threads, Thread, slot);
}

static inline Link *
link_at (const Follower *self, guint32 link)
{
  return &g_array_index (self->links, Link, link);
}

static inline Cap *
cap_at (const Follower *self, guint cap)
{
  return &self->caps[MIN (cap, self->last_cap)];
}

static inline guint32
use_link (Follower *self, guint32 link)
{
  link_at (self, link)->n_users++;
  return link;
}

static inline void
drop_link (Follower *self, guint32 link)
{
  while (link != 0 && --link_at (self, link)->n_users == 0)
    {
      guint32 earlier = link_at (self, link)->earlier;

      link_at (self, link)->earlier = self->free_link;
      self->free_link = link;
      link = earlier;
    }
}

/* Gives @thread the path that goes through @earlier and then through @leg. */
static inline void
continue_path (Follower *self, Thread *thread, guint32 earlier, TsPathLeg leg)
{
  guint32 link = self->free_link;

  if (link != 0)
    self->free_link = link_at (self, link)->earlier;
  else
    link = g_array_set_size (self->links, self->links->len + 1)->len - 1;
  *link_at (self, link) = (Link){ leg, use_link (self, earlier), 1 };
  drop_link (self, thread->link);
  thread->link = link;
}

static inline TsTime
chain_of (const Follower *self, const Thread *thread)
{
  return thread->chain + (thread->is_running ? self->now : 0);
}

static inline void
advance (Follower *self, TsTime time)
{
  TsTime passed = CLAMP (time, self->now, self->range.end) - self->now;

  self->out->active += self->n_running > 0 ? passed : 0;
  self->now += passed;
}

static inline void
set_running (Follower *self, Thread *thread, gboolean is_running)
{
  TsTime signed_now = is_running ? -self->now : self->now;

  self->out->work = (TsTime) ((guint64) self->out->work + (guint64) signed_now);
  self->n_running += is_running ? 1 : -1;
  thread->chain += signed_now;
  thread->is_running = is_running;
  if (!is_running)
    self->out->chain = MAX (self->out->chain, thread->chain);
}

/* The runtime makes some threads itself, such as spark threads and finalizers. They are taken to
 * follow from the last thread that ran. */
static void
begin_thread (Follower *self, Thread *thread, const TsTransitions *batch, guint i)
{
  const TsEvent *event = &batch->events[i];
  const Thread *runner = thread_at (self, cap_at (self, event->cap)->runner);
  Thread maker = runner->is_running ? *runner : *thread_at (self, self->latest_maker);

  if (batch->type != TS_BATCH_EVENTS || event->kind != TS_EVENT_CREATE_THREAD)
    maker = (Thread){ 0 };
  *thread = (Thread){ chain_of (self, &maker), thread->link, batch->transitions[i].number,
                      event->thread };
  continue_path (self, thread, maker.link, (TsPathLeg){ self->now, thread->number });
}

/* NULL if the log cannot tell, or if a manager ended the wait. */
static inline const Thread *
find_waker (const Follower *self, const Thread *thread, const TsTransition *transition)
{
  const Thread *waker = thread_at (self, cap_at (self, transition->waker_cap)->runner);

  if (G_LIKELY (transition->waker != 0 && waker->number == transition->waker))
    return ts_thread_role_is_manager (waker->role) ? NULL : waker;
  for (guint cap = 0; transition->from == TS_THREAD_BLACK_HOLE && cap < self->last_cap; cap++)
    if (thread->owner != 0 && thread_at (self, self->caps[cap].runner)->id == thread->owner)
      return thread_at (self, self->caps[cap].runner);
  return NULL;
}

static inline void
end_wait (Follower *self, Thread *thread, const TsTransition *transition)
{
  const Thread *waker = find_waker (self, thread, transition);

  if (waker == NULL || ts_thread_role_is_manager (thread->role))
    return;
  thread->chain = MAX (thread->chain, chain_of (self, waker));
  continue_path (self, thread, waker->link, (TsPathLeg){ self->now, thread->number });
}

static inline void
note_run (Follower *self, const Thread *thread, guint32 slot, guint cap)
{
  cap_at (self, cap)->runner = slot;
  if (thread->role < TS_THREAD_ROLE_SPARKS)
    self->latest_maker = slot;
  self->out->has_spark_threads |= thread->role == TS_THREAD_ROLE_SPARKS;
}

static inline gboolean
can_end_path (const Follower *self, const Thread *thread, guint cap)
{
  return !ts_thread_role_is_manager (thread->role) && ts_filter_has_cap (self->scope->filter, cap)
         && ts_filter_has_thread (self->scope->filter, thread->id);
}

static void
end_path_with (Follower *self, const Thread *thread)
{
  if (self->has_wanted_end)
    return;
  self->has_wanted_end = thread->id == self->wanted;
  use_link (self, thread->link);
  drop_link (self, self->end_link);
  self->end_link = thread->link;
}

static inline void
follow_thread (Follower *self, const TsTransitions *batch, guint i)
{
  const TsTransition *transition = &batch->transitions[i];
  const TsEvent *event = &batch->events[i];
  Thread *thread = thread_at (self, transition->slot);

  if (G_UNLIKELY (!ts_thread_state_is_alive (transition->from)))
    begin_thread (self, thread, batch, i);
  else if (ts_transition_ends_wait (batch, transition) && !thread->is_running)
    end_wait (self, thread, transition);
  thread->role = transition->role;
  if (thread->is_running && transition->to != TS_THREAD_RUNNING)
    {
      set_running (self, thread, FALSE);
      if (can_end_path (self, thread, transition->cap))
        self->latest_chosen = transition->slot;
    }
  else if (transition->to == TS_THREAD_RUNNING && transition->is_change)
    {
      if (!thread->is_running)
        set_running (self, thread, TRUE);
      note_run (self, thread, transition->slot, event->cap);
    }
  if (G_UNLIKELY (transition->to == TS_THREAD_BLACK_HOLE) && transition->from != transition->to)
    thread->owner = event->info;
  if (G_UNLIKELY (transition->to == TS_THREAD_FINISHED)
      && (thread->id == self->wanted
          || (thread->role == TS_THREAD_ROLE_MAIN && can_end_path (self, thread, transition->cap))))
    end_path_with (self, thread);
}

static gboolean
has_sparks (const Cap *cap)
{
  return cap->pool != NULL && cap->n_taken < cap->pool->len;
}

/* The log does not say which spark an event is about. The runtime takes the oldest, so that is
 * exact for all but those that the collector removes. The caller drops its link. */
static Spark
take_spark (Cap *cap)
{
  Spark spark;

  if (!has_sparks (cap))
    return (Spark){ 0 };
  spark = g_array_index (cap->pool, Spark, cap->n_taken++);
  if (cap->n_taken * 2 >= cap->pool->len)
    {
      g_array_remove_range (cap->pool, 0, cap->n_taken);
      cap->n_taken = 0;
    }
  return spark;
}

static void
make_spark (Follower *self, Cap *cap, const Thread *maker)
{
  Spark spark = { self->now, chain_of (self, maker), use_link (self, maker->link) };

  if (cap->pool == NULL)
    cap->pool = g_array_new (FALSE, FALSE, sizeof (Spark));
  if (g_array_append_val (cap->pool, spark)->len - cap->n_taken > MOST_POOLED)
    drop_link (self, take_spark (cap).link);
}

/* A spark owes nothing to the one that its thread ran before. */
static void
start_spark (Follower *self, Thread *thread, Spark spark)
{
  if (thread->is_running)
    {
      self->out->chain = MAX (self->out->chain, chain_of (self, thread));
      thread->chain = spark.chain - self->now;
    }
  if (thread->is_running && spark.link != 0)
    {
      continue_path (self, thread, spark.link, (TsPathLeg){ spark.made, thread->number, TRUE });
      continue_path (self, thread, thread->link, (TsPathLeg){ self->now, thread->number });
    }
  drop_link (self, spark.link);
}

G_GNUC_NO_INLINE static void
follow_spark (Follower *self, const TsEvent *event)
{
  Cap *cap = cap_at (self, event->cap);
  Thread *runner = thread_at (self, cap->runner);

  if (event->kind == TS_EVENT_SPARK_CREATE)
    make_spark (self, cap, runner);
  else if (event->kind == TS_EVENT_SPARK_RUN)
    start_spark (self, runner, take_spark (cap));
  else if (event->kind == TS_EVENT_SPARK_STEAL)
    start_spark (self, runner, take_spark (cap_at (self, ts_spark_event_victim (event))));
  else if (event->kind == TS_EVENT_SPARK_FIZZLE || event->kind == TS_EVENT_SPARK_GC)
    {
      /* A thief does not say in whose pool it found a spark fizzled. */
      for (guint other = 0; !has_sparks (cap) && other < self->last_cap; other++)
        cap = &self->caps[other];
      drop_link (self, take_spark (cap).link);
    }
}

TS_HOT static gboolean
follow_batch (const TsTransitions *batch, gpointer data)
{
  Follower *self = data;

  if (self->threads->len < batch->n_slots)
    g_array_set_size (self->threads, batch->n_slots);
  for (guint i = 0; batch->type != TS_BATCH_END && i < batch->length; i++)
    {
      const TsEvent *event = &batch->events[i];

      advance (self, event->time);
      if (batch->transitions[i].number != 0)
        follow_thread (self, batch, i);
      else if (event->kind >= TS_EVENT_SPARK_CREATE && event->kind <= TS_EVENT_SPARK_GC)
        follow_spark (self, event);
    }
  return batch->type != TS_BATCH_END;
}

/* Of the threads that still run, the one with the longest chain is the likeliest to finish last. */
static guint32
find_last_link (Follower *self)
{
  const Thread *last = NULL;
  const Thread *main_thread = thread_at (self, 0);

  for (guint cap = 0; cap < self->last_cap; cap++)
    {
      const Thread *runner = thread_at (self, self->caps[cap].runner);

      if (runner->is_running && can_end_path (self, runner, cap)
          && (last == NULL || runner->chain > last->chain))
        last = runner;
    }
  for (guint slot = 1; slot < self->threads->len; slot++)
    if (self->wanted != 0 && thread_at (self, slot)->id == self->wanted)
      end_path_with (self, thread_at (self, slot));
    else if (thread_at (self, slot)->role == TS_THREAD_ROLE_MAIN)
      main_thread = thread_at (self, slot);
  if (last == NULL)
    last = self->latest_chosen != 0 ? thread_at (self, self->latest_chosen) : main_thread;
  return self->end_link != 0 ? self->end_link : last->link;
}

static GArray *
list_legs (const Follower *self, guint32 last)
{
  GArray *legs = g_array_new (FALSE, FALSE, sizeof (TsPathLeg));
  TsPathLeg *all;
  guint n_legs = 0;

  g_array_set_size (legs, self->links->len);
  all = (TsPathLeg *) legs->data;
  for (guint32 link = last; link != 0; link = link_at (self, link)->earlier)
    all[n_legs++] = link_at (self, link)->leg;
  if (n_legs == 0 || all[n_legs - 1].start > self->range.start)
    all[n_legs++] = (TsPathLeg){ self->range.start };
  for (guint i = 0; i < n_legs / 2; i++)
    {
      TsPathLeg later = all[i];

      all[i] = all[n_legs - 1 - i];
      all[n_legs - 1 - i] = later;
    }
  return g_array_set_size (legs, n_legs);
}

gboolean
ts_dependencies_follow (const TsScope *scope, guint32 thread, TsDependencies *found,
                        GCancellable *cancellable)
{
  const TsSnapshot *snapshot = scope->snapshot;
  guint last_cap = snapshot->n_caps > 0 ? snapshot->lanes[snapshot->n_caps - 1].cap + 1 : 0;
  g_autofree Cap *caps = g_new0 (Cap, last_cap + 1);
  g_autoptr (GArray) threads = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Thread)), 1);
  g_autoptr (GArray) links = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Link)), 1);
  TsRange range = ts_scope_span (scope);
  Follower self = { scope,        range,    thread,
                    found,        threads,  links,
                    .caps = caps, last_cap, .now = range.start };
  gboolean is_done;

  *found = (TsDependencies){ 0 };
  is_done = ts_replay (snapshot, scope->range, &(TsConsumer){ follow_batch, &self, TS_SPARK_KINDS },
                       1, cancellable);
  for (guint cap = 0; cap <= last_cap; cap++)
    g_clear_pointer (&caps[cap].pool, g_array_unref);
  if (!is_done)
    return FALSE;
  advance (&self, range.end);
  found->legs = list_legs (&self, find_last_link (&self));
  for (guint slot = 1; slot < threads->len; slot++)
    if (thread_at (&self, slot)->is_running)
      set_running (&self, thread_at (&self, slot), FALSE);
  found->work = CLAMP (found->work, found->chain, TS_TIME_MAX);
  return TRUE;
}
