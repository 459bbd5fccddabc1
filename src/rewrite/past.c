#include "rewrite/past.h"

#include "analysis/nonmoving.h"
#include "index/sweep.h"

typedef struct
{
  const guint8 *label;
  guint32 id;
  guint32 info; /* of its last stop */
  guint16 status;
  guint16 cap;
  guint16 label_size;
  guint8 state;
  guint8 is_spark_thread;
} Thread;

/* An event that is absent is all zeros, and so of no kind that is kept here. */
typedef struct
{
  TsEvent run;
  TsEvent allocated;
  TsEvent sparks;
  TsTime collection_start; /* of its latest collection, or of the request for it */
  gboolean has_request;    /* that no start has followed */
  gboolean is_collecting;
} Cap;

struct TsPast
{
  const TsSnapshot *snapshot;
  TsTime moment;
  GArray *threads;
  TsIdMap *positions; /* from id to one more than its place in threads */
  Cap *caps;          /* the last is for the global events */
  Cap *leader;        /* of the latest collection */
  TsEvent levels[3];
  GArray *phases[TS_N_NONMOVING_PHASES]; /* TsEvent: the nonmoving collector's open beginnings */
  GTree *tasks;                          /* from the payload of a creation to that event */
};

static Cap *
cap_of (const TsPast *past, guint16 cap)
{
  return &past->caps[MIN (cap, TS_MAX_CAPS)];
}

static void
replay_thread (TsPast *past, const TsThreadRules *rules, const TsEvent *event)
{
  guint32 *position = ts_id_map_slot (past->positions, event->thread);
  Thread *thread;

  if (*position == 0)
    {
      Thread unseen = { .id = event->thread, .cap = event->cap, .state = TS_THREAD_UNSEEN };

      *position = g_array_append_val (past->threads, unseen)->len;
    }
  thread = &g_array_index (past->threads, Thread, *position - 1);
  thread->state = ts_thread_state_after (rules, thread->state, event);
  thread->is_spark_thread |= event->kind == TS_EVENT_CREATE_SPARK_THREAD;
  if (event->kind == TS_EVENT_RUN_THREAD)
    {
      thread->cap = event->cap;
      cap_of (past, event->cap)->run = *event;
      cap_of (past, event->cap)->is_collecting = FALSE;
    }
  else if (event->kind == TS_EVENT_STOP_THREAD)
    {
      thread->status = event->status;
      thread->info = event->info;
    }
  else if (event->kind == TS_EVENT_THREAD_LABEL)
    {
      thread->label = event->payload;
      thread->label_size = event->size;
    }
}

static void
replay_collection (TsPast *past, Cap *cap, const TsEvent *event)
{
  gboolean is_request =
      event->kind == TS_EVENT_REQUEST_SEQ_GC || event->kind == TS_EVENT_REQUEST_PAR_GC;

  if (is_request || (event->kind == TS_EVENT_GC_START && !cap->has_request))
    cap->collection_start = event->time;
  if (is_request || event->kind == TS_EVENT_GC_STATS)
    past->leader = cap;
  if (is_request || event->kind == TS_EVENT_GC_START)
    cap->has_request = is_request;
  if (event->kind == TS_EVENT_GC_START || event->kind == TS_EVENT_GC_END)
    cap->is_collecting = event->kind == TS_EVENT_GC_START;
}

static void
replay_phase (TsPast *past, const TsEvent *event)
{
  GArray *open = past->phases[ts_nonmoving_phase_of (event->kind)];
  guint n_open = ts_nonmoving_open_after (open->len, event->kind);

  if (n_open > open->len)
    g_array_append_vals (open, event, 1);
  else
    g_array_set_size (open, n_open);
}

static void
replay_other (TsPast *past, const TsEvent *event)
{
  Cap *cap = cap_of (past, event->cap);

  switch (event->kind)
    {
    case TS_EVENT_HEAP_ALLOCATED:
      cap->allocated = *event;
      break;
    case TS_EVENT_SPARK_COUNTERS:
      cap->sparks = *event;
      break;
    case TS_EVENT_HEAP_SIZE:
      past->levels[0] = *event;
      break;
    case TS_EVENT_HEAP_LIVE:
      past->levels[1] = *event;
      break;
    case TS_EVENT_BLOCKS_SIZE:
      past->levels[2] = *event;
      break;
    case TS_EVENT_TASK_CREATE:
      g_tree_replace (past->tasks, (gpointer) event->payload, g_memdup2 (event, sizeof *event));
      break;
    case TS_EVENT_TASK_DELETE:
      g_tree_remove (past->tasks, event->payload);
      break;
    default:
      if (event->kind >= TS_EVENT_MARK_BEGIN && event->kind <= TS_EVENT_SWEEP_END)
        replay_phase (past, event);
      else
        replay_collection (past, cap, event);
    }
}

static int
compare_tasks (gconstpointer a, gconstpointer b, gpointer data)
{
  return memcmp (a, b, sizeof (guint64));
}

static gboolean
replay_stretch (const TsStretch *stretch, gpointer past)
{
  const TsThreadRules *rules = ts_thread_rules ();

  for (guint i = 0; i < stretch->n_events; i++)
    if (ts_kind_names_thread (stretch->events[i].kind))
      replay_thread (past, rules, &stretch->events[i]);
    else
      replay_other (past, &stretch->events[i]);
  return TRUE;
}

TsPast *
ts_past_new (const TsSnapshot *snapshot, TsTime moment, GCancellable *cancellable)
{
  TsKindSet others =
      TS_KINDS (TS_COLLECTION_KINDS, TS_EVENT_HEAP_ALLOCATED, TS_EVENT_SPARK_COUNTERS,
                TS_EVENT_HEAP_SIZE, TS_EVENT_HEAP_LIVE, TS_EVENT_BLOCKS_SIZE, TS_EVENT_TASK_CREATE,
                TS_EVENT_TASK_DELETE, TS_EVENT_MARK_BEGIN, TS_EVENT_MARK_END, TS_EVENT_SYNC_BEGIN,
                TS_EVENT_SYNC_END, TS_EVENT_SWEEP_BEGIN, TS_EVENT_SWEEP_END);
  g_autoptr (TsPast) past = g_new0 (TsPast, 1);

  past->snapshot = snapshot;
  past->moment = moment;
  past->threads = g_array_new (FALSE, FALSE, sizeof (Thread));
  past->positions = ts_id_map_new ();
  past->caps = g_new0 (Cap, TS_MAX_CAPS + 1);
  past->tasks = g_tree_new_full (compare_tasks, NULL, NULL, g_free);
  for (gsize i = 0; i < G_N_ELEMENTS (past->phases); i++)
    past->phases[i] = g_array_new (FALSE, FALSE, sizeof (TsEvent));

  if (!ts_sweep (&(TsSweep){ snapshot,
                             { 0, moment },
                             ts_kind_set_union (TS_THREAD_KINDS, others),
                             TS_TIES_RUN_LAST,
                             replay_stretch,
                             past,
                             cancellable }))
    return NULL;
  return g_steal_pointer (&past);
}

void
ts_past_free (TsPast *past)
{
  for (gsize i = 0; i < G_N_ELEMENTS (past->phases); i++)
    g_array_unref (past->phases[i]);
  g_tree_unref (past->tasks);
  g_free (past->caps);
  ts_id_map_free (past->positions);
  g_array_unref (past->threads);
  g_free (past);
}

/* While any capability is in a collection, its leader is needed to tell it for one that is over. */
static gboolean
needs_collection (const TsPast *past, const Cap *cap)
{
  for (guint i = 0; cap == past->leader && i <= TS_MAX_CAPS; i++)
    if (past->caps[i].is_collecting)
      return TRUE;
  return cap->is_collecting || cap->has_request;
}

TsTime
ts_past_get_start (const TsPast *past)
{
  TsTime start = past->moment - 1;

  for (guint i = 0; i <= TS_MAX_CAPS; i++)
    if (needs_collection (past, &past->caps[i]))
      start = MIN (start, past->caps[i].collection_start);
  return start;
}

static void
add (GArray *events, TsEvent event, TsKind kind, TsTime time)
{
  event.kind = kind;
  event.time = time;
  g_array_append_val (events, event);
}

static void
add_if_seen (GArray *events, const TsEvent *event, TsTime time)
{
  if (event->kind != 0)
    add (events, *event, event->kind, time);
}

/* All on one capability, where ties keep their order. A stopped thread runs for no time at all. */
static void
restate_thread (const TsPast *past, const Thread *thread, TsTime time, GArray *events)
{
  TsEvent event = { .thread = thread->id, .cap = thread->cap };
  TsEvent label = event;

  label.payload = thread->label;
  label.size = thread->label_size;
  if (thread->state != TS_THREAD_UNSEEN)
    add (events, event, TS_EVENT_CREATE_THREAD, time);
  if (thread->is_spark_thread)
    add (events, event, TS_EVENT_CREATE_SPARK_THREAD, time);
  if (thread->label != NULL)
    add (events, label, TS_EVENT_THREAD_LABEL, time);
  if (thread->state == TS_THREAD_UNSEEN || thread->state == TS_THREAD_RUNNABLE)
    return;
  if (thread->state != TS_THREAD_RUNNING || cap_of (past, thread->cap)->run.thread != thread->id)
    add (events, event, TS_EVENT_RUN_THREAD, time);
  event.status = thread->status;
  event.info = thread->info;
  if (thread->state != TS_THREAD_RUNNING)
    add (events, event, TS_EVENT_STOP_THREAD, time);
}

static gboolean
is_still_running (const TsPast *past, const TsEvent *run)
{
  guint32 position = run->kind != 0 ? ts_id_map_lookup (past->positions, run->thread) : 0;
  const Thread *thread = position > 0 ? &g_array_index (past->threads, Thread, position - 1) : NULL;

  return thread != NULL && thread->state == TS_THREAD_RUNNING && thread->cap == run->cap;
}

/* A collection in progress keeps its own times, so that its pause keeps its length. */
static void
restate_lane (const TsPast *past, const TsLane *lane, TsTime time, GArray *events)
{
  const Cap *cap = cap_of (past, lane->cap);
  TsRange range = { needs_collection (past, cap) ? cap->collection_start : past->moment,
                    past->moment };
  g_autoptr (TsCursor) cursor = ts_cursor_new_for_lanes (
      &lane, 1, range, TS_KINDS (TS_COLLECTION_KINDS), TS_TIES_IN_FILE_ORDER);
  gboolean runs = is_still_running (past, &cap->run);
  gboolean runs_first = cap->is_collecting || cap->run.time < range.start;

  add_if_seen (events, &cap->allocated, time);
  add_if_seen (events, &cap->sparks, time);
  if (runs && runs_first)
    add_if_seen (events, &cap->run, MAX (time, cap->run.time));
  for (const TsEvent *event; (event = ts_cursor_next (cursor)) != NULL;)
    g_array_append_vals (events, event, 1);
  if (runs && !runs_first)
    add_if_seen (events, &cap->run, past->moment - 1);
}

static void
name_owners (const TsPast *past, TsIdMap *named)
{
  for (guint i = 0; i < past->threads->len; i++)
    {
      const Thread *thread = &g_array_index (past->threads, Thread, i);

      if (thread->state == TS_THREAD_BLACK_HOLE)
        *ts_id_map_slot (named, thread->info) = TRUE;
    }
}

void
ts_past_restate (const TsPast *past, TsIdMap *named, GArray *events)
{
  TsTime time = ts_past_get_start (past);

  for (GTreeNode *task = g_tree_node_first (past->tasks); task != NULL;
       task = g_tree_node_next (task))
    add_if_seen (events, g_tree_node_value (task), time);
  for (gsize i = 0; i < G_N_ELEMENTS (past->phases); i++)
    for (guint k = 0; k < past->phases[i]->len; k++)
      add_if_seen (events, &g_array_index (past->phases[i], TsEvent, k), time);
  for (gsize i = 0; i < G_N_ELEMENTS (past->levels); i++)
    add_if_seen (events, &past->levels[i], time);

  name_owners (past, named);
  for (guint i = 0; i < past->threads->len; i++)
    {
      const Thread *thread = &g_array_index (past->threads, Thread, i);

      if (thread->state == TS_THREAD_FINISHED && !ts_id_map_lookup (named, thread->id))
        continue;
      *ts_id_map_slot (named, thread->id) = TRUE;
      restate_thread (past, thread, time, events);
    }
  for (guint i = 0; i < ts_snapshot_n_lanes (past->snapshot); i++)
    restate_lane (past, &past->snapshot->lanes[i], time, events);
}
