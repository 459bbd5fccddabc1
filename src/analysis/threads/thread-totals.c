/* The sums are kept by part, so the pages of one that few threads reach are never touched and cost
 * nothing. */
#include "analysis/threads/thread-totals.h"

#include "base/hot.h"

#define GROWTH 3

typedef struct
{
  TsThreadTotals *totals;
  TsThreadAccount account;
  TsRange span;
  guint8 *is_present; /* by position */
  gsize room;
} Adding;

/* The replay may be the one that finds the threads, so their number is not known before it. */
G_GNUC_NO_INLINE static void
make_room (Adding *adding, gsize room)
{
  for (guint part = 0; part < TS_N_THREAD_PARTS; part++)
    {
      g_autofree guint64 *old = adding->totals->ns[part];

      adding->totals->ns[part] = g_new0 (guint64, room);
      for (gsize i = 0; i < adding->room; i++)
        if (old[i] != 0)
          adding->totals->ns[part][i] = old[i];
    }
  adding->is_present = g_renew (guint8, adding->is_present, room);
  memset (adding->is_present + adding->room, 0, room - adding->room);
  adding->room = room;
}

TS_HOT static gboolean
add_batch (const TsTransitions *batch, gpointer data)
{
  Adding *adding = data;
  const TsScope *scope = adding->totals->scope;

  for (guint i = 0; i < batch->length; i++)
    {
      const TsTransition *transition = &batch->transitions[i];
      TsTime time = batch->events[i].time;
      guint32 position = transition->number - 1;
      TsTime gc;

      if (transition->number == 0)
        continue;
      if (G_UNLIKELY (position >= adding->room))
        make_room (adding, GROWTH * (gsize) transition->number);
      if ((time < scope->range.end || batch->type == TS_BATCH_START) && batch->type != TS_BATCH_END)
        adding->is_present[position] |= ts_filter_has_cap (scope->filter, transition->next_cap);
      if (!transition->is_change || !ts_thread_state_is_alive (transition->from)
          || !ts_filter_has_cap (scope->filter, transition->cap))
        continue;
      gc = ts_transition_gc (&adding->account, batch, i, adding->span);
      adding->totals->ns[transition->from][position] +=
          ts_range_length (ts_range_clamp ((TsRange){ transition->since, time }, adding->span))
          - gc;
      if (gc > 0)
        adding->totals->ns[TS_THREAD_STOPPED_BY_GC][position] += gc;
    }
  return TRUE;
}

TsThreadTotals *
ts_thread_totals_new (const TsScope *scope, GCancellable *cancellable)
{
  g_autoptr (TsThreadTotals) totals = g_atomic_rc_box_new0 (TsThreadTotals);
  const TsThreads *threads = ts_threads_peek (scope->snapshot);
  Adding adding = { totals, { ts_stops_get (scope->snapshot) }, ts_scope_span (scope) };

  *totals =
      (TsThreadTotals){ ts_scope_copy (scope), NULL, g_array_new (FALSE, FALSE, sizeof (guint32)) };
  make_room (&adding, (threads != NULL ? threads->table.length : 0) + 1);
  if (scope->range.start > scope->snapshot->span.end
      || ts_replay (scope->snapshot, ts_thread_account_range (scope),
                    &(TsConsumer){ add_batch, &adding }, 1, cancellable))
    totals->threads = ts_threads_get (scope->snapshot, cancellable);
  threads = totals->threads;
  if (threads != NULL && adding.room <= threads->table.length)
    make_room (&adding, threads->table.length + 1);
  for (guint32 i = 0; threads != NULL && i < threads->table.length; i++)
    if (adding.is_present[i]
        && ts_filter_has_thread (scope->filter, ts_threads_at (threads, i + 1)->id))
      g_array_append_val (totals->positions, i);
  g_free (adding.is_present);
  return threads != NULL ? g_steal_pointer (&totals) : NULL;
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

  for (guint state = 0; state < TS_N_THREAD_PARTS; state++)
    g_free (totals->ns[state]);
  g_array_unref (totals->positions);
  ts_scope_free (totals->scope);
}

void
ts_thread_totals_unref (TsThreadTotals *totals)
{
  g_atomic_rc_box_release_full (totals, totals_clear);
}
