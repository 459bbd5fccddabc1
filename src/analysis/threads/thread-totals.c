/* A thread's time in a state is the sum of the times at which it left, less those at which it
 * entered. The sums are kept by state, so the pages of a state that few threads reach are never
 * touched and cost nothing. */
#include "analysis/threads/thread-totals.h"

#include "analysis/threads/thread-status.h"
#include "index/look-ahead.h"
#include "index/thread-position.h"

typedef struct
{
  TsThreadTotals *totals;
  TsThreadStatus *statuses; /* marked if the thread is present in the range */
  TsIdMap *positions;       /* a cache of the table's map, which other threads share */
  gboolean is_counted;      /* not yet on the way from the checkpoint to the range */
  gboolean has_cap[TS_MAX_CAPS + 1];
} Replay;

static inline gboolean
is_on_chosen_cap (const Replay *replay, const TsThreadStatus *status)
{
  return replay->has_cap[MIN (status->cap, TS_MAX_CAPS)];
}

/* @time is negative for entering the state. */
static inline void
book (const Replay *replay, guint32 position, TsTime time)
{
  TsThreadStatus *status = &replay->statuses[position];

  if (ts_thread_state_is_alive (status->state) && is_on_chosen_cap (replay, status))
    {
      replay->totals->ns[status->state][position] += (guint64) time;
      status->is_marked = TRUE;
    }
}

static inline void
prefetch (const Replay *replay, guint32 number)
{
  if (number > 0)
    {
      ts_prefetch (&replay->statuses[number - 1]);
      ts_prefetch (&replay->totals->ns[TS_THREAD_RUNNING][number - 1]);
      ts_prefetch (&replay->totals->ns[TS_THREAD_RUNNABLE][number - 1]);
    }
}

static gboolean
replay_stretch (const TsEventBatch *stretch, gpointer data)
{
  const TsThreadRules *rules = ts_thread_rules ();
  const TsEvent *end = stretch->events + stretch->n_events;
  const Replay *replay = data;
  const TsThreads *threads = replay->totals->scope->threads;
  const gboolean is_counted = replay->is_counted;
  const gboolean looks_ahead = ts_stretch_is_scattered (stretch);

  for (const TsEvent *event = stretch->events; event < end; event++)
    {
      guint32 position = ts_thread_position (threads, replay->positions, event->thread);
      TsThreadStatus *status = &replay->statuses[position];

      if (looks_ahead)
        prefetch (replay, ts_look_ahead (replay->positions, event, end));
      if (is_counted)
        book (replay, position, event->time);
      status->cap = ts_thread_cap_after (status->state, status->cap, event);
      status->state = ts_thread_state_after (rules, status->state, event);
      status->is_marked |= is_counted && is_on_chosen_cap (replay, status);
      if (is_counted)
        book (replay, position, -event->time);
    }
  return TRUE;
}

static gboolean
play (Replay *replay, TsRange range, gboolean is_counted, GCancellable *cancellable)
{
  replay->is_counted = is_counted;
  return ts_sweep (&(TsSweep){ replay->totals->scope->threads->snapshot, range, TS_THREAD_KINDS,
                               TS_TIES_RUN_LAST, replay_stretch, replay, cancellable });
}

static gboolean
add_up (Replay *replay, const TsScope *scope, TsTime restored, GCancellable *cancellable)
{
  const TsArray *table = &scope->threads->table;
  TsRange span = ts_scope_span (scope);

  if (scope->range.start > scope->snapshot->span.end)
    return TRUE;
  if (!play (replay, (TsRange){ restored, scope->range.start }, FALSE, cancellable))
    return FALSE;
  for (guint32 i = 0; i < table->length; i++)
    book (replay, i, -span.start);
  if (!play (replay, scope->range, TRUE, cancellable))
    return FALSE;
  for (guint32 i = 0; i < table->length; i++)
    {
      book (replay, i, span.end);
      if (replay->statuses[i].is_marked
          && ts_filter_has_thread (scope->filter, ((TsThread *) ts_array_at (table, i))->id))
        g_array_append_val (replay->totals->positions, i);
    }
  return TRUE;
}

TsThreadTotals *
ts_thread_totals_new (const TsScope *scope, GCancellable *cancellable)
{
  gsize room = scope->threads->table.length + 1;
  g_autoptr (TsThreadTotals) totals = g_atomic_rc_box_new0 (TsThreadTotals);
  TsThreadCheckpoint checkpoint = ts_threads_checkpoint (scope->threads, scope->range.start);
  g_autofree TsThreadStatus *statuses = ts_thread_statuses_new (scope->threads, &checkpoint);
  g_autoptr (TsIdMap) positions = ts_id_map_new ();
  Replay replay = { totals, statuses, positions };

  totals->scope = ts_scope_copy (scope);
  totals->positions = g_array_new (FALSE, FALSE, sizeof (guint32));
  for (guint state = 0; state < TS_N_THREAD_STATES; state++)
    totals->ns[state] = g_new0 (guint64, room);
  for (guint cap = 0; cap <= TS_MAX_CAPS; cap++)
    replay.has_cap[cap] = ts_filter_has_cap (scope->filter, cap < TS_MAX_CAPS ? cap : TS_NO_CAP);
  return add_up (&replay, scope, checkpoint.time, cancellable) ? g_steal_pointer (&totals) : NULL;
}

TsThreadTotals *
ts_thread_totals_ref (const TsThreadTotals *totals)
{
  return g_atomic_rc_box_acquire ((TsThreadTotals *) totals);
}

static void
totals_clear (gpointer data)
{
  TsThreadTotals *totals = data;

  for (guint state = 0; state < TS_N_THREAD_STATES; state++)
    g_free (totals->ns[state]);
  g_array_unref (totals->positions);
  ts_scope_free (totals->scope);
}

void
ts_thread_totals_unref (TsThreadTotals *totals)
{
  g_atomic_rc_box_release_full (totals, totals_clear);
}
