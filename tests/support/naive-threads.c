#include "support/naive-threads.h"

#include "analysis/gc/stops.h"
#include "index/cursor.h"
#include "index/fold.h"
#include "index/silent-changes.h"

typedef struct
{
  GHashTable *threads;
  TsNaiveThread *runners[TS_MAX_CAPS + 1];
  TsCapState states[TS_MAX_CAPS + 1];
} Replay;

static TsThreadState
state_for_status (guint status)
{
  /* By status: runnable, other, finished, C, MVar, black hole, I/O, delay, STM, throwTo. */
  static const char by_status[] = "orrrofcmbiidsioocctomi";
  static const char letters[] = "rofcmbidst";
  static const TsThreadState states[] = { TS_THREAD_RUNNABLE, TS_THREAD_BLOCKED_OTHER,
                                          TS_THREAD_FINISHED, TS_THREAD_FOREIGN,
                                          TS_THREAD_MVAR,     TS_THREAD_BLACK_HOLE,
                                          TS_THREAD_IO,       TS_THREAD_DELAY,
                                          TS_THREAD_STM,      TS_THREAD_THROW_TO };

  return states[strchr (letters, status < strlen (by_status) ? by_status[status] : 'o') - letters];
}

static TsThreadState
thread_state_after (TsThreadState state, const TsEvent *event)
{
  gboolean is_new = state == TS_THREAD_UNSEEN;

  if (event->kind == 1)
    return TS_THREAD_RUNNING;
  if (event->kind == 2)
    return state_for_status (event->status);
  if ((event->kind == 0 || event->kind == 15) && (is_new || state == TS_THREAD_FINISHED))
    return TS_THREAD_RUNNABLE;
  if ((event->kind == 3 || event->kind == 8)
      && (is_new || state == TS_THREAD_UNKNOWN || ts_thread_state_is_blocked (state)))
    return TS_THREAD_RUNNABLE;
  return state;
}

/* The events, lane by lane in their order. On a tie, a run waits for the other
 * lanes, where the same thread may be stopping. */
static GArray *
merge_events (const TsSnapshot *snapshot)
{
  g_autoptr (GPtrArray) cursors = g_ptr_array_new_with_free_func ((GDestroyNotify) ts_cursor_free);
  TsKindSet kinds = ts_kind_set_union (
      TS_THREAD_KINDS, TS_KINDS (TS_EVENT_GC_START, TS_EVENT_GC_END, TS_EVENT_SHUTDOWN));
  guint n_lanes = ts_snapshot_n_lanes (snapshot);
  g_autofree const TsEvent **heads = g_new (const TsEvent *, n_lanes);
  GArray *merged = g_array_new (FALSE, FALSE, sizeof (TsEvent));

  for (guint i = 0; i < n_lanes; i++)
    {
      const TsLane *lane = &snapshot->lanes[i];

      g_ptr_array_add (
          cursors, ts_cursor_new_for_lanes (&lane, 1, TS_RANGE_ALL, kinds, TS_TIES_IN_FILE_ORDER));
      heads[i] = ts_cursor_next (cursors->pdata[i]);
    }
  for (;;)
    {
      guint best = n_lanes;

      for (guint i = 0; i < n_lanes; i++)
        if (heads[i] != NULL
            && (best == n_lanes || heads[i]->time < heads[best]->time
                || (heads[i]->time == heads[best]->time && heads[best]->kind == 1
                    && heads[i]->kind != 1)))
          best = i;
      if (best == n_lanes)
        return merged;
      g_array_append_vals (merged, heads[best], 1);
      heads[best] = ts_cursor_next (cursors->pdata[best]);
    }
}

static TsNaiveInterval *
current (const TsNaiveThread *thread)
{
  return &g_array_index (thread->intervals, TsNaiveInterval, thread->intervals->len - 1);
}

static void
begin (TsNaiveThread *thread, TsTime time, TsThreadState state, guint cap)
{
  if (thread->intervals->len > 0)
    current (thread)->range.end = time;
  g_array_append_vals (thread->intervals, &(TsNaiveInterval){ { time, TS_TIME_MAX }, state, cap },
                       1);
}

static void
lose_cap (Replay *self, guint cap, TsTime time)
{
  g_autoptr (GList) all = g_hash_table_get_values (self->threads);

  if (self->states[cap] == TS_CAP_UNKNOWN)
    return;
  self->states[cap] = TS_CAP_UNKNOWN;
  self->runners[cap] = NULL;
  for (GList *each = all; each != NULL; each = each->next)
    if (current (each->data)->cap == cap && current (each->data)->state < TS_THREAD_UNKNOWN)
      begin (each->data, time, TS_THREAD_UNKNOWN, cap);
}

static gboolean
has_label (const TsNaiveThread *thread, const char *prefix)
{
  return thread != NULL && thread->label.length >= strlen (prefix)
         && memcmp (thread->label.bytes, prefix, strlen (prefix)) == 0;
}

static TsNaiveThread *
find_waker (const Replay *self, const TsNaiveThread *thread, const TsEvent *wake)
{
  TsNaiveThread *poster = self->runners[MIN (wake->cap, TS_MAX_CAPS)];

  if (poster == thread || wake->kind != 8)
    poster = NULL;
  if (!thread->has_early_waker)
    return poster;
  if (poster != NULL)
    return poster == thread->early_waker ? poster : NULL;
  return wake->kind == 8 && wake->cap == wake->other_cap ? thread->early_waker : NULL;
}

static void
end_wait (TsNaiveThread *thread, const TsNaiveThread *waker)
{
  TsNaiveInterval *wait = current (thread);

  if ((wait->state != TS_THREAD_MVAR && wait->state != TS_THREAD_STM)
      || has_label (thread, "TimerManager") || has_label (thread, "IOManager"))
    return;
  if (has_label (waker, "TimerManager"))
    wait->state = TS_THREAD_DELAY;
  else if (has_label (waker, "IOManager"))
    wait->state = TS_THREAD_IO;
}

static void
play (Replay *self, TsNaiveThread *thread, const TsEvent *event)
{
  TsNaiveInterval *now = current (thread);
  TsThreadState state = thread_state_after (now->state, event);
  guint cap = event->kind <= 2 || now->state == TS_THREAD_UNSEEN ? event->cap : now->cap;

  if (event->kind == 2 && now->state == TS_THREAD_RUNNING && now->cap != event->cap
      && self->runners[MIN (now->cap, TS_MAX_CAPS)] == thread)
    return;
  if (event->kind == 4 && now->state != TS_THREAD_RUNNING)
    cap = event->other_cap;
  if (event->kind == 44)
    thread->label = (TsText){ (const char *) event->payload, event->size };
  thread->runs_sparks |= event->kind == 15 || has_label (thread, "spark evaluator");
  if (event->kind == 1)
    thread->has_early_waker = FALSE;
  else if (event->kind == 8 && now->state == TS_THREAD_RUNNING && event->cap != event->other_cap)
    {
      thread->early_waker = find_waker (self, thread, event);
      thread->has_early_waker = TRUE;
    }
  else if (event->kind != 2 && ts_thread_state_is_blocked (now->state) && state != now->state)
    end_wait (thread, find_waker (self, thread, event));
  if (cap != event->cap && ts_thread_state_is_alive (state)
      && self->states[MIN (cap, TS_MAX_CAPS)] == TS_CAP_UNKNOWN)
    state = TS_THREAD_UNKNOWN;
  if (state == now->state && cap == now->cap && event->kind != 1 && event->kind != 2)
    return;
  now->was_woken = ts_thread_state_is_blocked (now->state) && state != TS_THREAD_UNKNOWN;
  begin (thread, event->time, state, cap);
}

static void
thread_free (gpointer thread)
{
  g_array_unref (((TsNaiveThread *) thread)->intervals);
  g_free (thread);
}

static TsNaiveThread *
find_thread (Replay *self, const TsEvent *event)
{
  TsNaiveThread *thread = g_hash_table_lookup (self->threads, GUINT_TO_POINTER (event->thread));

  if (thread != NULL || !ts_event_names_thread (event))
    return ts_event_names_thread (event) ? thread : NULL;
  thread = g_new0 (TsNaiveThread, 1);
  thread->id = event->thread;
  thread->intervals = g_array_new (FALSE, FALSE, sizeof (TsNaiveInterval));
  begin (thread, event->time, TS_THREAD_UNSEEN, event->cap);
  g_hash_table_insert (self->threads, GUINT_TO_POINTER (event->thread), thread);
  return thread;
}

static void
lose_before (Replay *self, const GArray *changes, guint *n_done, TsTime time)
{
  for (; *n_done < changes->len; ++*n_done)
    {
      const TsSilentChange *change = &g_array_index (changes, TsSilentChange, *n_done);

      if (change->time >= time)
        break;
      if (change->type == TS_CAP_IS_LOST)
        lose_cap (self, change->id, change->time);
    }
}

GHashTable *
ts_naive_replay (const TsSnapshot *snapshot)
{
  g_autofree Replay *self = g_new0 (Replay, 1);
  g_autoptr (GArray) events = merge_events (snapshot);
  g_autoptr (GArray) changes = ts_list_silent_changes (snapshot);
  guint n_done = 0;

  self->threads = g_hash_table_new_full (NULL, NULL, NULL, thread_free);
  for (guint i = 0; i < snapshot->n_caps; i++)
    self->states[snapshot->lanes[i].cap] = snapshot->lanes[i].first_state;
  for (guint i = 0; i < events->len; i++)
    {
      const TsEvent *event = &g_array_index (events, TsEvent, i);
      guint cap = MIN (event->cap, TS_MAX_CAPS);
      TsNaiveThread *thread;

      lose_before (self, changes, &n_done, event->time);
      thread = find_thread (self, event);
      if (cap < TS_MAX_CAPS)
        self->states[cap] = ts_cap_state_after (event->kind, self->states[cap], TRUE);
      if (event->kind == 1 && cap < TS_MAX_CAPS)
        self->runners[cap] = thread;
      else if (event->kind == 2 || (thread == NULL && self->states[cap] != TS_CAP_RUNNING))
        self->runners[cap] = NULL;
      if (thread != NULL)
        play (self, thread, event);
    }
  lose_before (self, changes, &n_done, snapshot->span.end);
  return self->threads;
}

TsTime
ts_naive_gc (const TsSnapshot *snapshot, const TsNaiveInterval *interval, TsRange range)
{
  const GArray *stops = ts_stops_of (ts_stops_get (snapshot), interval->cap);
  TsTime unstopped = 0; /* from the end of a stop to the end of the interval */
  TsTime reached = interval->range.end;
  TsTime sum = 0;

  if (interval->state != TS_THREAD_RUNNABLE && !interval->was_woken)
    return 0;
  for (guint i = ts_stops_count_before (stops, reached, 0); i > 0; i--)
    {
      const TsStop *stop = &g_array_index (stops, TsStop, i - 1);
      TsTime just_after = CLAMP (ts_range_length (stop->range) / 10, 500 * TS_US, 20 * TS_MS);

      if (stop->range.end <= interval->range.start)
        break;
      unstopped += MAX (0, reached - stop->range.end);
      reached = stop->range.start;
      if (interval->state == TS_THREAD_RUNNABLE || (!stop->is_wait && unstopped <= just_after))
        sum +=
            ts_range_length (ts_range_clamp (ts_range_clamp (stop->range, interval->range), range));
    }
  return sum;
}
