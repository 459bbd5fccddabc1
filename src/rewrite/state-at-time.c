#include "rewrite/state-at-time.h"

#include "analysis/gc/nonmoving.h"
#include "base/order.h"
#include "index/replay.h"

#define FORGOTTEN G_MAXUINT32

/* An event, and its place in the replay, which settles ties. Place 0 means that there is none. */
typedef struct
{
  TsEvent event;
  guint64 place;
} Kept;

/* What is kept of a thread. Those from RUN on are dropped when it runs again. */
typedef enum
{
  CREATION,
  SPARK_CREATION,
  LABEL,
  RUN,
  STOP,
  MIGRATION,
  WAKE_UP,
  LATEST_WAKE_UP, /* it may end a wait whose beginning a live log has not received yet */
  N_ROLES
} Role;

typedef struct
{
  Kept kept[N_ROLES];
  guint8 state;
  guint8 has_open_run; /* it ran again without a stop, so some capability still needs that run */
} Thread;

typedef struct
{
  Kept run; /* one that has not stopped */
  Kept stop;
  Kept allocated;
  Kept sparks;
  GArray *collection;   /* Kept: the latest that it took part in; or NULL */
  gboolean has_request; /* that no start has followed */
} Cap;

typedef struct
{
  guint64 n_events;
  TsIdMap *named;
  GArray *forgotten;
  GArray *threads;     /* Thread */
  GArray *free_places; /* guint32: in threads, of those that were forgotten */
  TsIdMap *positions;  /* from id to one more than its place in threads, or FORGOTTEN */
  Cap *caps;           /* the last is for the global events */
  Kept levels[3];
  GArray *phases[TS_N_NONMOVING_PHASES]; /* Kept: the nonmoving collector's open beginnings */
  GTree *tasks;                          /* from the payload of a creation to its Kept */
} StateAtTime;

static Cap *
cap_of (const StateAtTime *state, guint16 cap)
{
  return &state->caps[MIN (cap, TS_MAX_CAPS)];
}

static Thread *
thread_at (const StateAtTime *state, guint32 position)
{
  return &g_array_index (state->threads, Thread, position - 1);
}

/* The first event gives a thread its place among the others. A run or a stop cannot be kept
 * without its partner, so a creation stands for it. */
static guint32
add_thread (StateAtTime *state, const Kept *first)
{
  GArray *free_places = state->free_places;
  guint32 position = free_places->len > 0
                         ? g_array_index (free_places, guint32, --free_places->len)
                         : g_array_set_size (state->threads, state->threads->len + 1)->len;
  Thread *thread = thread_at (state, position);

  *thread = (Thread){ .kept[CREATION] = *first, .state = TS_THREAD_UNSEEN };
  if (first->event.kind == TS_EVENT_RUN_THREAD || first->event.kind == TS_EVENT_STOP_THREAD)
    {
      thread->kept[CREATION].event.kind = TS_EVENT_CREATE_THREAD;
      thread->kept[CREATION].place--;
    }
  return position;
}

static void
keep_thread_event (Thread *thread, const Kept *kept, const TsTransition *transition)
{
  switch (kept->event.kind)
    {
    case TS_EVENT_RUN_THREAD:
      for (guint role = STOP; role < N_ROLES; role++)
        thread->kept[role].place = 0;
      thread->kept[RUN] = *kept;
      thread->has_open_run |=
          transition->from == TS_THREAD_RUNNING || transition->from == TS_THREAD_UNKNOWN;
      break;
    case TS_EVENT_STOP_THREAD:
      thread->kept[STOP] = *kept;
      break;
    case TS_EVENT_THREAD_LABEL:
      thread->kept[LABEL] = *kept;
      break;
    case TS_EVENT_CREATE_SPARK_THREAD:
      thread->kept[SPARK_CREATION] = *kept;
      break;
    case TS_EVENT_MIGRATE_THREAD:
      thread->kept[MIGRATION] = *kept;
      break;
    default:
      if (transition->from != transition->to)
        thread->kept[WAKE_UP] = *kept;
      else if (kept->event.kind == TS_EVENT_WAKE_THREAD)
        thread->kept[LATEST_WAKE_UP] = *kept;
    }
  thread->state = transition->to;
}

static void
replay_thread (StateAtTime *state, const Kept *kept, const TsTransition *transition)
{
  const TsEvent *event = &kept->event;
  guint32 *position = ts_id_map_slot (state->positions, event->thread);
  Cap *cap = cap_of (state, event->cap);
  Thread *thread;

  if (event->kind == TS_EVENT_RUN_THREAD)
    cap->run = *kept;
  else if (event->kind == TS_EVENT_STOP_THREAD)
    {
      cap->run.place = 0;
      cap->stop = *kept;
    }
  if (*position == FORGOTTEN && transition->to == TS_THREAD_FINISHED)
    return;
  if (*position == 0 || *position == FORGOTTEN)
    *position = add_thread (state, kept);
  thread = thread_at (state, *position);
  keep_thread_event (thread, kept, transition);
  if (thread->state != TS_THREAD_FINISHED || thread->has_open_run
      || ts_id_map_lookup (state->named, event->thread) != 0)
    return;
  thread->kept[CREATION].place = 0;
  g_array_append_vals (state->free_places, position, 1);
  if (state->forgotten != NULL)
    g_array_append_vals (state->forgotten, &event->thread, 1);
  *position = FORGOTTEN;
}

/* A lane's pauses cannot tell where this begins: they lack the collections that it only took part
 * in, and the one that a live log has not finished. */
static void
replay_collection (Cap *cap, const Kept *kept)
{
  guint kind = kept->event.kind;
  gboolean is_request = kind == TS_EVENT_REQUEST_SEQ_GC || kind == TS_EVENT_REQUEST_PAR_GC;

  if (cap->collection == NULL)
    cap->collection = g_array_new (FALSE, FALSE, sizeof (Kept));
  if (is_request || (kind == TS_EVENT_GC_START && !cap->has_request))
    g_array_set_size (cap->collection, 0);
  if (is_request || kind == TS_EVENT_GC_START)
    cap->has_request = is_request;
  g_array_append_vals (cap->collection, kept, 1);
}

static void
replay_phase (StateAtTime *state, const Kept *kept)
{
  GArray *open = state->phases[ts_nonmoving_phase_of (kept->event.kind)];
  guint n_open = ts_nonmoving_open_after (open->len, kept->event.kind);

  if (n_open > open->len)
    g_array_append_vals (open, kept, 1);
  else
    g_array_set_size (open, n_open);
}

static void
replay_other (StateAtTime *state, const Kept *kept)
{
  const TsEvent *event = &kept->event;
  Cap *cap = cap_of (state, event->cap);

  switch (event->kind)
    {
    case TS_EVENT_HEAP_ALLOCATED:
      cap->allocated = *kept;
      break;
    case TS_EVENT_SPARK_COUNTERS:
      cap->sparks = *kept;
      break;
    case TS_EVENT_HEAP_SIZE:
      state->levels[0] = *kept;
      break;
    case TS_EVENT_HEAP_LIVE:
      state->levels[1] = *kept;
      break;
    case TS_EVENT_BLOCKS_SIZE:
      state->levels[2] = *kept;
      break;
    case TS_EVENT_TASK_CREATE:
      g_tree_replace (state->tasks, (gpointer) event->payload, g_memdup2 (kept, sizeof *kept));
      break;
    case TS_EVENT_TASK_DELETE:
      g_tree_remove (state->tasks, event->payload);
      break;
    default:
      if (event->kind >= TS_EVENT_MARK_BEGIN && event->kind <= TS_EVENT_SWEEP_END)
        replay_phase (state, kept);
      else if (event->kind != TS_EVENT_SHUTDOWN && !ts_kind_names_thread (event->kind))
        replay_collection (cap, kept);
    }
}

static gboolean
add_batch (const TsTransitions *batch, gpointer data)
{
  StateAtTime *state = data;

  for (guint i = 0; batch->type == TS_BATCH_EVENTS && i < batch->length; i++)
    {
      /* Places are even, which leaves room for a creation that stands for a first event. */
      Kept kept = { batch->events[i], 2 * ++state->n_events };

      if (batch->transitions[i].number != 0)
        replay_thread (state, &kept, &batch->transitions[i]);
      else
        replay_other (state, &kept);
    }
  return TRUE;
}

static void
gather (GArray *all, const Kept *kept, gsize n_kept)
{
  for (gsize i = 0; i < n_kept; i++)
    if (kept[i].place != 0)
      g_array_append_vals (all, &kept[i], 1);
}

static void
gather_thread (const StateAtTime *state, const Thread *thread, GArray *all)
{
  const Cap *cap = cap_of (state, thread->kept[RUN].event.cap);

  *ts_id_map_slot (state->named, thread->kept[CREATION].event.thread) = TRUE;
  gather (all, thread->kept, N_ROLES);
  /* If the stop of its run was lost, another thread's stop tells that the capability is idle. */
  if (thread->state == TS_THREAD_RUNNING && cap->stop.place > thread->kept[RUN].place)
    gather (all, &cap->stop, 1);
}

static GArray *
gather_all (const StateAtTime *state)
{
  GArray *all = g_array_new (FALSE, FALSE, sizeof (Kept));

  for (guint32 position = 1; position <= state->threads->len; position++)
    if (thread_at (state, position)->kept[CREATION].place != 0)
      gather_thread (state, thread_at (state, position), all);
  for (const Cap *cap = state->caps; cap <= state->caps + TS_MAX_CAPS; cap++)
    {
      gather (all, (const Kept[]){ cap->run, cap->allocated, cap->sparks }, 3);
      if (cap->collection != NULL)
        gather (all, (const Kept *) cap->collection->data, cap->collection->len);
    }
  for (GTreeNode *task = g_tree_node_first (state->tasks); task != NULL;
       task = g_tree_node_next (task))
    gather (all, g_tree_node_value (task), 1);
  for (gsize i = 0; i < G_N_ELEMENTS (state->phases); i++)
    gather (all, (const Kept *) state->phases[i]->data, state->phases[i]->len);
  gather (all, state->levels, G_N_ELEMENTS (state->levels));
  return all;
}

static int
compare_places (gconstpointer a, gconstpointer b)
{
  return TS_COMPARE (((const Kept *) a)->place, ((const Kept *) b)->place);
}

static void
append_events (const StateAtTime *state, GArray *events)
{
  g_autoptr (GArray) all = gather_all (state);
  const Kept *kept = (const Kept *) all->data;

  g_array_sort (all, compare_places);
  for (guint i = 0; i < all->len; i++)
    if (i == 0 || kept[i].place != kept[i - 1].place)
      g_array_append_vals (events, &kept[i].event, 1);
}

static int
compare_tasks (gconstpointer a, gconstpointer b, gpointer data)
{
  return memcmp (a, b, sizeof (guint64));
}

static void
state_clear (StateAtTime *state)
{
  for (gsize i = 0; i < G_N_ELEMENTS (state->phases); i++)
    g_array_unref (state->phases[i]);
  for (guint i = 0; i <= TS_MAX_CAPS; i++)
    g_clear_pointer (&state->caps[i].collection, g_array_unref);
  g_tree_unref (state->tasks);
  g_free (state->caps);
  ts_id_map_free (state->positions);
  g_array_unref (state->free_places);
  g_array_unref (state->threads);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (StateAtTime, state_clear)

gboolean
ts_state_at_time_list_events (const TsSnapshot *snapshot, TsTime moment, TsIdMap *named,
                              GArray *events, GArray *forgotten, GCancellable *cancellable)
{
  TsKindSet others =
      TS_KINDS (TS_COLLECTION_KINDS, TS_EVENT_HEAP_ALLOCATED, TS_EVENT_SPARK_COUNTERS,
                TS_EVENT_HEAP_SIZE, TS_EVENT_HEAP_LIVE, TS_EVENT_BLOCKS_SIZE, TS_EVENT_TASK_CREATE,
                TS_EVENT_TASK_DELETE, TS_EVENT_MARK_BEGIN, TS_EVENT_MARK_END, TS_EVENT_SYNC_BEGIN,
                TS_EVENT_SYNC_END, TS_EVENT_SWEEP_BEGIN, TS_EVENT_SWEEP_END);
  g_auto (StateAtTime) state = {
    .named = named,
    .forgotten = forgotten,
    .threads = g_array_new (FALSE, FALSE, sizeof (Thread)),
    .free_places = g_array_new (FALSE, FALSE, sizeof (guint32)),
    .positions = ts_id_map_new (),
    .caps = g_new0 (Cap, TS_MAX_CAPS + 1),
    .tasks = g_tree_new_full (compare_tasks, NULL, NULL, g_free),
  };

  for (gsize i = 0; i < G_N_ELEMENTS (state.phases); i++)
    state.phases[i] = g_array_new (FALSE, FALSE, sizeof (Kept));
  if (!ts_replay (snapshot, (TsRange){ 0, moment }, &(TsConsumer){ add_batch, &state, others }, 1,
                  cancellable))
    return FALSE;
  append_events (&state, events);
  return TRUE;
}
