/* A wake-up does not name the waker: that is the thread running on the capability that posts it.
 * For a thread of another capability it is posted again there, by the scheduler, between runs. The
 * first can come just before the stop that it answers, and then the second ends the wait. */
#include "analysis/threads/thread-history.h"

#include "index/cursor.h"

#define STEPS_PER_TOTAL 64

/* The start of a span. One that a wake-up began holds the waker and the waker's capability. */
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
  TsTime since;
  guint32 thread;
} Run;

typedef struct
{
  guint32 thread;
  guint16 cap;
} Waker;

#define NO_WAKER ((Waker){ 0, TS_NO_CAP })

typedef struct
{
  TsThreadHistory *history;
  const TsSnapshot *snapshot;
  Run *runs; /* by capability */
  TsThreadState state;
  TsTime since;
  TsThreadTimes totals;
  gboolean is_woken_early; /* during its latest run */
  Waker early;
} Scan;

static void
find_runs_under_way (Scan *scan, TsTime time)
{
  for (guint i = 0; time > 0 && i < scan->snapshot->n_caps; i++)
    {
      const TsLane *lane = &scan->snapshot->lanes[i];
      TsStateInterval span = ts_state_series_interval_at (&lane->states, time - 1);
      TsEvent run;

      if (span.state == TS_CAP_RUNNING
          && ts_lane_find_event (lane, span.range.start, TS_EVENT_RUN_THREAD, &run))
        scan->runs[lane->cap] = (Run){ run.time, run.thread };
    }
}

static Waker
poster_of (const Scan *scan, const TsEvent *wake)
{
  Run run = scan->runs[MIN (wake->cap, TS_MAX_CAPS)];
  TsStateInterval span;

  if (wake->kind != TS_EVENT_WAKE_THREAD || wake->cap >= TS_MAX_CAPS || run.thread == 0
      || run.thread == wake->thread)
    return NO_WAKER;

  /* The run's end may be among events that were lost. */
  span = ts_state_series_interval_at (&ts_snapshot_find_lane (scan->snapshot, wake->cap)->states,
                                      MAX (wake->time - 1, run.since));
  return span.state == TS_CAP_RUNNING ? (Waker){ run.thread, wake->cap } : NO_WAKER;
}

/* Of two threads with a claim, neither is named. */
static Waker
waker_of (const Scan *scan, const TsEvent *wake)
{
  Waker poster = poster_of (scan, wake);
  gboolean is_repeat =
      wake->kind == TS_EVENT_WAKE_THREAD && wake->cap == wake->other_cap && poster.thread == 0;

  if (!scan->is_woken_early)
    return poster;
  return is_repeat || poster.thread == scan->early.thread ? scan->early : NO_WAKER;
}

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
follow (Scan *scan, const TsEvent *event)
{
  TsThreadState to = ts_thread_state_after (ts_thread_rules (), scan->state, event);
  Step step = { .time = event->time, .cap = event->cap, .state = to };

  if (event->kind == TS_EVENT_MIGRATE_THREAD)
    *(TsTime *) ts_array_append (&scan->history->migrations, scan->history->arena) = event->time;
  else if (event->kind == TS_EVENT_RUN_THREAD)
    {
      scan->is_woken_early = FALSE;
      add_step (scan, step);
    }
  else if (event->kind == TS_EVENT_STOP_THREAD)
    {
      step.status = event->status < STATUS_WOKEN ? event->status : TS_STOP_BLOCKED;
      step.peer = to == TS_THREAD_BLACK_HOLE ? event->info : 0;
      add_step (scan, step);
    }
  else if (to != scan->state && ts_thread_state_is_blocked (scan->state))
    {
      Waker waker = waker_of (scan, event);

      add_step (scan, (Step){ event->time, waker.thread, waker.cap, to, STATUS_WOKEN });
    }
  else if (to != scan->state)
    add_step (scan, step);
  else if (event->kind == TS_EVENT_WAKE_THREAD && to == TS_THREAD_RUNNING
           && event->cap != event->other_cap)
    {
      scan->early = waker_of (scan, event);
      scan->is_woken_early = TRUE;
    }
}

/* @places gives one more than a thread's place in @scans, which share their runs. */
static gboolean
scan_threads (Scan *scans, TsIdMap *places, TsRange range, GCancellable *cancellable)
{
  g_autoptr (TsCursor) cursor =
      ts_cursor_new (scans->snapshot, range, TS_THREAD_KINDS, TS_TIES_RUN_LAST);
  const TsEvent *events;

  find_runs_under_way (scans, range.start);
  for (guint n; (n = ts_cursor_read (cursor, &events)) > 0;)
    {
      if (g_cancellable_is_cancelled (cancellable))
        return FALSE;
      for (const TsEvent *event = events; event < events + n; event++)
        {
          guint32 place = *ts_id_map_slot (places, event->thread);

          if (event->kind == TS_EVENT_RUN_THREAD || event->kind == TS_EVENT_STOP_THREAD)
            scans->runs[MIN (event->cap, TS_MAX_CAPS)] =
                (Run){ event->time, event->kind == TS_EVENT_RUN_THREAD ? event->thread : 0 };
          if (place != 0)
            follow (&scans[place - 1], event);
        }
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
end_history (Scan *scan)
{
  TsThreadHistory *history = scan->history;

  /* The last step only ends the last span. */
  if (ts_thread_state_is_alive (scan->state))
    add_step (scan, (Step){ .time = scan->snapshot->span.end, .state = TS_THREAD_FINISHED });
  if (history->steps.length > 0)
    {
      history->n_spans = history->steps.length - 1;
      history->life = (TsRange){ ts_array_time_at (&history->steps, 0), scan->since };
    }
  return history;
}

gboolean
ts_thread_histories_new (const TsThreads *threads, const guint32 *ids, guint n_ids,
                         TsThreadHistory **histories, GCancellable *cancellable)
{
  g_autofree Run *runs = g_new0 (Run, TS_MAX_CAPS + 1);
  g_autofree Scan *scans = g_new (Scan, n_ids);
  g_autoptr (TsIdMap) places = ts_id_map_new ();
  TsRange range = { TS_TIME_MAX, 0 };
  gboolean is_done;

  for (guint i = 0; i < n_ids; i++)
    {
      const TsThread *thread = ts_threads_find (threads, ids[i]);

      scans[i] = (Scan){ begin_history (ids[i]), threads->snapshot, runs, TS_THREAD_UNSEEN };
      *ts_id_map_slot (places, ids[i]) = i + 1;
      if (thread != NULL)
        range = (TsRange){ MIN (range.start, thread->first_time),
                           MAX (range.end, thread->last_time + 1) };
    }
  is_done = n_ids == 0 || range.end == 0 || scan_threads (scans, places, range, cancellable);
  for (guint i = 0; i < n_ids; i++)
    {
      histories[i] = end_history (&scans[i]);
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

TsThreadSpan
ts_thread_history_span (const TsThreadHistory *history, gsize index)
{
  const Step *step = step_at (history, index);
  const Step *next = step_at (history, index + 1);
  TsThreadSpan span = { { step->time, next->time }, step->state, .waker_cap = TS_NO_CAP };

  if (step->status == STATUS_WOKEN)
    span.cap = step_at (history, index - 1)->cap;
  else
    {
      span.cap = step->cap;
      span.status = step->status;
      span.owner = step->peer;
    }
  if (next->status == STATUS_WOKEN)
    {
      span.is_woken = TRUE;
      span.waker = next->peer;
      span.waker_cap = next->cap;
    }
  return span;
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
  for (guint edge = 0; history->n_spans > 0 && edge <= n_columns; edge++)
    {
      TsThreadTimes totals = totals_until (
          history, &position, CLAMP (edges[edge], history->life.start, history->life.end));

      for (guint state = 0; edge > 0 && state < TS_N_THREAD_STATES; state++)
        columns[edge - 1].ns[state] = totals.ns[state] - previous.ns[state];
      previous = totals;
    }
}
