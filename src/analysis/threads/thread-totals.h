/* Every thread's time in each state within a scope. It replays the range from the checkpoint before
 * it, and takes 8 bytes a thread for each state that is in use. Immutable once built. */
#pragma once

#include "analysis/threads/thread-account.h"

typedef struct
{
  TsScope *scope;
  const TsThreads *threads;
  GArray
      *positions; /* guint32, ascending: the threads that are alive in the range, or named in it */

  /*< private >*/
  guint64 *ns[TS_N_THREAD_PARTS];
} TsThreadTotals;

/* If the scope's filter chooses capabilities, only the time that a thread
 * spent on those counts, running or waiting. NULL if cancelled. */
TsThreadTotals *ts_thread_totals_new (const TsScope *scope, GCancellable *cancellable);
TsThreadTotals *ts_thread_totals_ref (const TsThreadTotals *totals);
void ts_thread_totals_unref (TsThreadTotals *totals);

/* Of the thread at @position in the table, in the parts of the account from @first to @last. */
static inline TsTime
ts_thread_totals_get (const TsThreadTotals *totals, guint32 position, guint first, guint last)
{
  guint64 sum = 0;

  for (guint state = first; state <= last; state++)
    sum += totals->ns[state][position];
  return (TsTime) sum;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsThreadTotals, ts_thread_totals_unref)
