/* The sums are kept by part, so the pages of one that few threads reach are never touched and cost
 * nothing. */
#include "analysis/threads/thread-totals.h"

typedef struct
{
  TsThreadTotals *totals;
  TsThreadAccount account;
  TsRange span;
  guint8 *is_present; /* by position */
} Adding;

static gboolean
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
  const TsThreads *threads = ts_threads_get (scope->snapshot, cancellable);
  g_autoptr (TsThreadTotals) totals = NULL;
  g_autofree guint8 *is_present = NULL;
  Adding adding;

  if (threads == NULL)
    return NULL;
  totals = g_atomic_rc_box_new0 (TsThreadTotals);
  *totals = (TsThreadTotals){ ts_scope_copy (scope), threads,
                              g_array_new (FALSE, FALSE, sizeof (guint32)) };
  for (guint part = 0; part < TS_N_THREAD_PARTS; part++)
    totals->ns[part] = g_new0 (guint64, threads->table.length + 1);
  is_present = g_new0 (guint8, threads->table.length + 1);
  adding =
      (Adding){ totals, { ts_stops_get (scope->snapshot) }, ts_scope_span (scope), is_present };
  if (scope->range.start <= scope->snapshot->span.end
      && !ts_replay (scope->snapshot, ts_thread_account_range (scope),
                     &(TsConsumer){ add_batch, &adding }, 1, cancellable))
    return NULL;
  for (guint32 i = 0; i < threads->table.length; i++)
    if (is_present[i] && ts_filter_has_thread (scope->filter, ts_threads_at (threads, i + 1)->id))
      g_array_append_val (totals->positions, i);
  return g_steal_pointer (&totals);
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
