#include "profile/os-intervals.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "base/id-map.h"
#include "index/cursor.h"
#include "index/threads.h"

/* The most that the two clocks have been seen to differ, with room to spare. */
#define SLACK (20 * TS_US)

/* A task that calls into Haskell makes its bound thread at once. */
#define BINDING_TIME TS_MS

/* The runtime's timer, which is no task and holds no capability. */
#define TICKER_NAME "ghc_ticker"

/* What is known of a Haskell thread's OS thread: one of these, or BOUND plus the task's place. */
enum
{
  MAYBE_BOUND,
  UNBOUND,
  BOUND
};

typedef struct
{
  guint64 id;
  guint32 os_thread;
  guint16 cap;    /* TS_NO_CAP if it can be on any */
  gboolean roams; /* with a bound thread, which no event need tell */
} Task;

typedef struct
{
  TsTime start; /* of what is under way, or TS_TIME_NONE */
  guint32 thread;
  guint32 newcomer; /* one more than the place of a task that has just been made here, or 0 */
  TsTime newcomer_time;
} Cap;

typedef struct
{
  TsRange run; /* that ended in it */
  guint16 cap;
} Call;

typedef struct
{
  const TsSnapshot *snapshot;
  const TsPerf *perf;
  TsOsIntervals *intervals;
  gboolean trusts_switches;
  GArray *tasks; /* Task */
  GArray *alive; /* guint32: places in tasks */
  Cap *caps;     /* by id */
  TsIdMap *bindings;
  GHashTable *calls; /* from a thread to its Call */
  gsize *n_passed;   /* by counter: the samples before the latest event */
} Replay;

static gboolean
was_sampled (const Replay *replay, TsRange range)
{
  for (guint i = 0; i < replay->perf->n_counters; i++)
    {
      const TsArray *samples = &replay->perf->counters[i].totals;
      gsize n = replay->n_passed[i] =
          ts_array_count_before (samples, range.end, replay->n_passed[i]);

      if (n > 0 && ts_array_time_at (samples, n - 1) >= range.start)
        return TRUE;
    }
  return FALSE;
}

static gboolean
can_post (const Replay *replay, const Task *task, TsTime time)
{
  TsTime before[TS_N_OS_STATES];
  TsTime after[TS_N_OS_STATES];
  const TsArray *changes;
  gsize known = 0;

  if (!replay->trusts_switches || task->os_thread == TS_UNRECORDED_THREAD || time < SLACK)
    return TRUE;
  changes = &replay->perf->threads[task->os_thread].changes;
  ts_os_times_before (changes, time - SLACK, &known, before);
  ts_os_times_before (changes, time + SLACK, &known, after);
  return after[TS_OS_ON_CPU] > before[TS_OS_ON_CPU] || after[TS_OS_ABSENT] > before[TS_OS_ABSENT];
}

static gboolean
is_eligible (const Replay *replay, guint32 place, guint cap, guint32 thread)
{
  const Task *task = &g_array_index (replay->tasks, Task, place);
  guint32 binding = thread != 0 ? ts_id_map_lookup (replay->bindings, thread) : UNBOUND;

  if (binding != UNBOUND)
    return binding == MAYBE_BOUND || binding == BOUND + place;
  return task->cap == cap || task->cap == TS_NO_CAP || (thread == 0 && task->roams);
}

/* Lists the OS threads that can have posted events at both ends of @range, and at @later. */
static TsOsInterval
find_candidates (const Replay *replay, guint cap, guint32 thread, TsRange range, TsTime later)
{
  GArray *candidates = replay->intervals->candidates;
  TsOsInterval interval = { range, thread, candidates->len };

  g_array_set_size (candidates, interval.first + replay->alive->len);
  /* If the switches rule out every eligible task, one has moved without saying so. */
  for (guint pass = 0; pass < (replay->trusts_switches ? 2 : 1) && interval.n_candidates == 0;
       pass++)
    for (guint i = 0; i < replay->alive->len; i++)
      {
        guint32 place = g_array_index (replay->alive, guint32, i);
        const Task *task = &g_array_index (replay->tasks, Task, place);

        if ((pass > 0 || is_eligible (replay, place, cap, thread))
            && can_post (replay, task, range.start) && can_post (replay, task, range.end)
            && (later == range.end || can_post (replay, task, later)))
          ts_os_interval_candidates (replay->intervals, &interval)[interval.n_candidates++] =
              task->os_thread;
      }
  g_array_set_size (candidates, interval.first + interval.n_candidates);
  return interval;
}

/* Without context switches in the recording, interval after interval has the same candidates, so
 * they share one list. */
static void
share_candidates (TsOsIntervals *intervals, TsOsInterval *newest, const TsOsInterval *earlier)
{
  if (newest->n_candidates == 0 || newest->n_candidates != earlier->n_candidates
      || memcmp (ts_os_interval_candidates (intervals, newest),
                 ts_os_interval_candidates (intervals, earlier),
                 newest->n_candidates * sizeof (guint32))
             != 0)
    return;
  g_array_set_size (intervals->candidates, newest->first);
  newest->first = earlier->first;
}

static void
end_interval (const Replay *replay, const TsEvent *event)
{
  Cap *cap = &replay->caps[event->cap];
  TsRange range = { cap->start, event->time };

  if (cap->start != TS_TIME_NONE && was_sampled (replay, range))
    {
      gssize lane = ts_snapshot_find_lane (replay->snapshot, event->cap) - replay->snapshot->lanes;
      TsArray *all = &replay->intervals->by_lane[lane];
      TsOsInterval interval = find_candidates (replay, event->cap, cap->thread, range, range.end);

      if (all->length > 0)
        share_candidates (replay->intervals, &interval, ts_array_at (all, all->length - 1));
      *(TsOsInterval *) ts_array_append (all, replay->intervals->arena) = interval;
    }
  *cap = (Cap){ TS_TIME_NONE };
}

static void
end_call (const Replay *replay, const TsEvent *event)
{
  const Call *call = g_hash_table_lookup (replay->calls, GUINT_TO_POINTER (event->thread));
  TsOsIntervals *intervals = replay->intervals;

  if (call != NULL && was_sampled (replay, (TsRange){ call->run.end, event->time }))
    {
      TsOsInterval interval =
          find_candidates (replay, call->cap, event->thread, call->run, event->time);

      if (interval.n_candidates == 1
          && *ts_os_interval_candidates (intervals, &interval) != TS_UNRECORDED_THREAD)
        {
          TsArray *calls = &intervals->calls[*ts_os_interval_candidates (intervals, &interval)];
          /* A call made from a callback has ended first. */
          TsTime free_from =
              calls->length > 0
                  ? ((TsOsInterval *) ts_array_at (calls, calls->length - 1))->range.end
                  : 0;

          interval.range = (TsRange){ MAX (call->run.end, free_from), event->time };
          *(TsOsInterval *) ts_array_append (calls, intervals->arena) = interval;
        }
      else
        g_array_set_size (intervals->candidates, interval.first);
    }
  g_hash_table_remove (replay->calls, GUINT_TO_POINTER (event->thread));
}

static void
add_task (const Replay *replay, Task task)
{
  g_array_append_val (replay->alive, replay->tasks->len);
  g_array_append_val (replay->tasks, task);
}

static void
follow_task (const Replay *replay, const TsEvent *event)
{
  guint64 id = ts_load_be64 (event->payload);

  for (guint i = replay->alive->len; i > 0; i--)
    {
      Task *task =
          &g_array_index (replay->tasks, Task, g_array_index (replay->alive, guint32, i - 1));

      if (task->id == id && event->kind == TS_EVENT_TASK_MIGRATE)
        task->cap = ts_load_be16 (event->payload + 10);
      else if (task->id == id)
        g_array_remove_index_fast (replay->alive, i - 1);
    }
  if (event->kind == TS_EVENT_TASK_CREATE)
    {
      guint16 cap = ts_load_be16 (event->payload + 8);
      const TsOsThread *thread =
          ts_perf_find_thread (replay->perf, (guint32) ts_load_be64 (event->payload + 10));

      add_task (replay, (Task){ id,
                                thread != NULL ? (guint32) (thread - replay->perf->threads)
                                               : TS_UNRECORDED_THREAD,
                                cap, thread != NULL && thread->tid == thread->pid });
      if (cap < TS_MAX_CAPS)
        {
          replay->caps[cap].newcomer = replay->tasks->len;
          replay->caps[cap].newcomer_time = event->time;
        }
    }
}

/* A thread that no running thread forked is a call into Haskell, or the runtime's own. */
static void
create_thread (const Replay *replay, Cap *cap, const TsEvent *event)
{
  if (cap->thread != 0)
    *ts_id_map_slot (replay->bindings, event->thread) = UNBOUND;
  else if (cap->newcomer != 0 && event->time - cap->newcomer_time < BINDING_TIME)
    {
      *ts_id_map_slot (replay->bindings, event->thread) = BOUND + cap->newcomer - 1;
      g_array_index (replay->tasks, Task, cap->newcomer - 1).roams = TRUE;
    }
  cap->newcomer = 0;
}

static void
follow_cap (const Replay *replay, const TsEvent *event)
{
  Cap *cap = &replay->caps[event->cap];

  switch (event->kind)
    {
    case TS_EVENT_CREATE_THREAD:
      create_thread (replay, cap, event);
      break;
    case TS_EVENT_CREATE_SPARK_THREAD:
    case TS_EVENT_THREAD_LABEL:
      if (ts_thread_role_after (TS_THREAD_ROLE_WORKER, event) == TS_THREAD_ROLE_SPARKS)
        *ts_id_map_slot (replay->bindings, event->thread) = UNBOUND;
      break;
    case TS_EVENT_RUN_THREAD:
      end_call (replay, event);
      *cap = (Cap){ event->time, event->thread };
      break;
    case TS_EVENT_STOP_THREAD:
      if (event->status == TS_STOP_FOREIGN_CALL && cap->thread != 0)
        g_hash_table_insert (
            replay->calls, GUINT_TO_POINTER (cap->thread),
            g_memdup2 (&(Call){ { cap->start, event->time }, event->cap }, sizeof (Call)));
      end_interval (replay, event);
      break;
    case TS_EVENT_GC_END:
      end_interval (replay, event);
      break;
    default:
      if (cap->start == TS_TIME_NONE || cap->thread != 0)
        *cap = (Cap){ event->time };
    }
}

static void
read_log (const Replay *replay, GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor = ts_cursor_new (
      replay->snapshot, TS_RANGE_ALL,
      TS_KINDS (TS_EVENT_CREATE_THREAD, TS_EVENT_CREATE_SPARK_THREAD, TS_EVENT_THREAD_LABEL,
                TS_EVENT_RUN_THREAD, TS_EVENT_STOP_THREAD, TS_EVENT_REQUEST_SEQ_GC,
                TS_EVENT_REQUEST_PAR_GC, TS_EVENT_GC_START, TS_EVENT_GC_END, TS_EVENT_TASK_CREATE,
                TS_EVENT_TASK_MIGRATE, TS_EVENT_TASK_DELETE),
      TS_TIES_RUN_LAST);
  const TsEvent *events;

  for (guint n;
       !g_cancellable_is_cancelled (cancellable) && (n = ts_cursor_read (cursor, &events)) > 0;)
    for (guint i = 0; i < n; i++)
      if (events[i].kind >= TS_EVENT_TASK_CREATE)
        follow_task (replay, &events[i]);
      else if (events[i].cap < TS_MAX_CAPS)
        follow_cap (replay, &events[i]);
}

static gboolean
has_losses (const TsPerf *perf)
{
  for (gsize i = 0; i < perf->gaps.length; i++)
    if (!((const TsPerfGap *) ts_array_at (&perf->gaps, i))->is_throttle)
      return TRUE;
  return FALSE;
}

static TsArray *
new_lists (guint n)
{
  TsArray *lists = g_new (TsArray, n);

  for (guint i = 0; i < n; i++)
    lists[i] = TS_ARRAY_OF (TsOsInterval);
  return lists;
}

TsOsIntervals *
ts_os_intervals_new (const TsSnapshot *snapshot, GCancellable *cancellable)
{
  const TsPerf *perf = snapshot->perf;
  TsOsIntervals *intervals = g_new (TsOsIntervals, 1);
  g_autoptr (GArray) tasks = g_array_new (FALSE, FALSE, sizeof (Task));
  g_autoptr (GArray) alive = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree Cap *caps = g_new (Cap, TS_MAX_CAPS);
  g_autoptr (TsIdMap) bindings = ts_id_map_new ();
  g_autoptr (GHashTable) calls = g_hash_table_new_full (ts_number_hash, NULL, NULL, g_free);
  g_autofree gsize *n_passed = g_new0 (gsize, perf->n_counters);
  Replay replay = { snapshot, perf,    intervals, perf->has_switches && !has_losses (perf),
                    tasks,    alive,   caps,      bindings,
                    calls,    n_passed };

  *intervals =
      (TsOsIntervals){ ts_arena_new (), new_lists (snapshot->n_caps), new_lists (perf->n_threads),
                       g_array_new (FALSE, FALSE, sizeof (guint32)) };
  for (guint i = 0; i < TS_MAX_CAPS; i++)
    caps[i] = (Cap){ TS_TIME_NONE };
  for (guint32 i = 0; i < perf->n_threads && !ts_snapshot_has (snapshot, TS_EVENT_TASK_CREATE); i++)
    if (perf->threads[i].is_program && !g_str_equal (perf->threads[i].name, TICKER_NAME))
      add_task (&replay, (Task){ 0, i, TS_NO_CAP });
  read_log (&replay, cancellable);
  return intervals;
}

void
ts_os_intervals_free (TsOsIntervals *intervals)
{
  ts_arena_unref (intervals->arena);
  g_free (intervals->by_lane);
  g_free (intervals->calls);
  g_array_unref (intervals->candidates);
  g_free (intervals);
}
