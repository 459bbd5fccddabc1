#include "analysis/threads/thread-history.h"

#include "analysis/threads/thread-account.h"

#define STEPS_PER_TOTAL 64

/* The start of an interval. One that a wake-up began holds the waker and the waker's capability. */
typedef struct
{
  TsTime time;
  guint32 peer; /* or the black hole's owner */
  guint16 cap;
  guint8 state;
  guint8 status;
} Step;

#define STATUS_WOKEN G_MAXUINT8

typedef struct
{
  TsThreadHistory *history;
  TsThreadState state;
  TsTime since;
  TsThreadTimes totals;
} Scan;

typedef struct
{
  const TsThreads *threads;
  Scan *scans;
  TsIdMap *places; /* from a thread's id to one more than its place in scans */
} Scans;

static void
add_step (Scan *scan, Step step)
{
  TsThreadHistory *history = scan->history;

  scan->totals.ns[MIN (scan->state, TS_THREAD_FINISHED)] += step.time - scan->since;
  scan->state = step.state;
  scan->since = step.time;
  if (history->steps.length % STEPS_PER_TOTAL == 0)
    *(TsThreadTimes *) ts_array_append (&history->totals, history->arena) = scan->totals;
  *(Step *) ts_array_append (&history->steps, history->arena) = step;
}

static void
follow (Scan *scan, const TsThreads *threads, const TsTransitions *batch, guint i)
{
  const TsTransition *transition = &batch->transitions[i];
  const TsEvent *event = &batch->events[i];
  Step step = { .time = event->time, .cap = event->cap, .state = transition->to };

  if (event->kind == TS_EVENT_MIGRATE_THREAD)
    *(TsTime *) ts_array_append (&scan->history->migrations, scan->history->arena) = event->time;
  if (event->kind == TS_EVENT_STOP_THREAD)
    {
      step.status = event->status < STATUS_WOKEN ? event->status : TS_STOP_BLOCKED;
      step.peer = step.state == TS_THREAD_BLACK_HOLE ? event->info : 0;
    }
  else if (ts_thread_state_is_blocked (transition->from) && step.state == TS_THREAD_RUNNABLE)
    step = (Step){ event->time,
                   transition->waker != 0 ? ts_threads_at (threads, transition->waker)->id : 0,
                   transition->waker_cap, step.state, STATUS_WOKEN };
  if (transition->is_change
      && (transition->from != transition->to || event->kind <= TS_EVENT_STOP_THREAD
          || ts_thread_state_is_blocked (transition->from)))
    add_step (scan, step);
}

static gboolean
scan_batch (const TsTransitions *batch, gpointer data)
{
  const Scans *all = data;

  for (guint i = 0; batch->type != TS_BATCH_END && i < batch->length; i++)
    {
      guint32 place = *ts_id_map_slot (all->places, batch->events[i].thread);

      if (place != 0 && batch->transitions[i].number != 0)
        follow (&all->scans[place - 1], all->threads, batch, i);
    }
  return TRUE;
}

static TsThreadHistory *
begin_history (guint32 id)
{
  TsThreadHistory *history = g_atomic_rc_box_new0 (TsThreadHistory);

  history->id = id;
  history->arena = ts_arena_new ();
  history->migrations = TS_ARRAY_OF (TsTime);
  history->steps = TS_ARRAY_OF (Step);
  history->totals = TS_ARRAY_OF (TsThreadTimes);
  return history;
}

static TsThreadHistory *
end_history (Scan *scan, TsTime log_end)
{
  TsThreadHistory *history = scan->history;

  /* The last step only ends the last interval. */
  if (ts_thread_state_is_alive (scan->state))
    add_step (scan, (Step){ .time = MAX (log_end, scan->since), .state = TS_THREAD_FINISHED });
  if (history->steps.length > 0)
    {
      history->n_intervals = history->steps.length - 1;
      history->life = (TsRange){ ts_array_time_at (&history->steps, 0), scan->since };
    }
  return history;
}

gboolean
ts_thread_histories_new (const TsThreads *threads, const guint32 *ids, guint n_ids,
                         TsThreadHistory **histories, GCancellable *cancellable)
{
  g_autofree Scan *scans = g_new (Scan, n_ids);
  g_autoptr (TsIdMap) places = ts_id_map_new ();
  TsRange range = { TS_TIME_MAX, 0 };
  gboolean is_done;

  for (guint i = 0; i < n_ids; i++)
    {
      const TsThread *thread = ts_threads_find (threads, ids[i]);

      scans[i] = (Scan){ begin_history (ids[i]), TS_THREAD_UNSEEN };
      *ts_id_map_slot (places, ids[i]) = i + 1;
      if (thread != NULL)
        range = (TsRange){ MIN (range.start, thread->first_time),
                           MAX (range.end, thread->last_time + 1) };
    }
  is_done = n_ids == 0 || range.end == 0
            || ts_replay (threads->snapshot, range,
                          &(TsConsumer){ scan_batch, &(Scans){ threads, scans, places } }, 1,
                          cancellable);
  for (guint i = 0; i < n_ids; i++)
    {
      histories[i] = end_history (&scans[i], threads->snapshot->span.end);
      if (!is_done)
        g_clear_pointer (&histories[i], ts_thread_history_unref);
    }
  return is_done;
}

TsThreadHistory *
ts_thread_history_new (const TsThreads *threads, guint32 id, GCancellable *cancellable)
{
  TsThreadHistory *history;

  ts_thread_histories_new (threads, &id, 1, &history, cancellable);
  return history;
}

TsThreadHistory *
ts_thread_history_ref (const TsThreadHistory *history)
{
  return g_atomic_rc_box_acquire ((TsThreadHistory *) history);
}

static void
history_clear (gpointer history)
{
  ts_arena_unref (((TsThreadHistory *) history)->arena);
}

void
ts_thread_history_unref (TsThreadHistory *history)
{
  g_atomic_rc_box_release_full (history, history_clear);
}

static inline const Step *
step_at (const TsThreadHistory *history, gsize index)
{
  return ts_array_at (&history->steps, index);
}

TsThreadInterval
ts_thread_history_interval (const TsThreadHistory *history, gsize index)
{
  const Step *step = step_at (history, index);
  const Step *next = step_at (history, index + 1);
  TsThreadInterval interval = { { step->time, next->time }, step->state, .waker_cap = TS_NO_CAP };

  if (step->status == STATUS_WOKEN)
    interval.cap = step_at (history, index - 1)->cap;
  else
    {
      interval.cap = step->cap;
      interval.status = step->status;
      interval.owner = step->peer;
    }
  if (next->status == STATUS_WOKEN)
    {
      interval.is_woken = TRUE;
      interval.waker = next->peer;
      interval.waker_cap = next->cap;
    }
  interval.is_ended = next->state < TS_THREAD_UNKNOWN || next->status != 0;
  return interval;
}

TsTime
ts_thread_interval_gc (const TsThreadInterval *interval, const TsStops *stops, TsRange range)
{
  gboolean ends_wait = interval->is_ended && ts_thread_state_is_blocked (interval->state);

  return ts_thread_account_gc (&(TsThreadAccount){ stops }, interval->state, interval->cap,
                               ts_range_clamp (interval->range, range),
                               ends_wait ? interval->range.end : TS_TIME_NONE);
}

gsize
ts_thread_history_find (const TsThreadHistory *history, TsTime time)
{
  return MAX (ts_array_count_before (&history->steps, time + 1, 0), 1) - 1;
}

/* The totals up to one step. Neighbouring pixels carry on from here. */
typedef struct
{
  gsize step;
  TsThreadTimes totals;
} Position;

static TsThreadTimes
totals_until (const TsThreadHistory *history, Position *position, TsTime time)
{
  gsize last = ts_array_count_before (&history->steps, time + 1, position->step) - 1;
  TsThreadTimes totals;

  if (last / STEPS_PER_TOTAL != position->step / STEPS_PER_TOTAL)
    *position =
        (Position){ last - last % STEPS_PER_TOTAL,
                    *(TsThreadTimes *) ts_array_at (&history->totals, last / STEPS_PER_TOTAL) };
  for (; position->step < last; position->step++)
    position->totals.ns[step_at (history, position->step)->state] +=
        step_at (history, position->step + 1)->time - step_at (history, position->step)->time;
  totals = position->totals;
  totals.ns[step_at (history, last)->state] += time - step_at (history, last)->time;
  return totals;
}

void
ts_thread_history_columns (const TsThreadHistory *history, const TsTime *edges, guint n_columns,
                           TsThreadTimes *columns)
{
  TsThreadTimes previous = { { 0 } };
  Position position = { 0 };

  memset (columns, 0, n_columns * sizeof *columns);
  for (guint edge = 0; history->n_intervals > 0 && edge <= n_columns; edge++)
    {
      TsThreadTimes totals = totals_until (
          history, &position, CLAMP (edges[edge], history->life.start, history->life.end));

      for (guint state = 0; edge > 0 && state < TS_N_THREAD_STATES; state++)
        columns[edge - 1].ns[state] = totals.ns[state] - previous.ns[state];
      previous = totals;
    }
}
