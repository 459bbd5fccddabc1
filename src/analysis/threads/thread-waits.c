#include "analysis/threads/thread-waits.h"

#include <glib/gi18n-lib.h>

#include "base/longest.h"

static TsTime
length_of (gconstpointer interval)
{
  return ts_range_length (((const TsThreadInterval *) interval)->range);
}

static const char *
reason (TsThreadState state)
{
  static const char *const reasons[] = {
    [TS_THREAD_MVAR] = N_ ("MVar"),
    [TS_THREAD_BLACK_HOLE] = N_ ("Black hole"),
    [TS_THREAD_STM] = N_ ("STM"),
    [TS_THREAD_IO] = N_ ("I/O"),
    [TS_THREAD_DELAY] = N_ ("Sleep"),
    [TS_THREAD_THROW_TO] = N_ ("throwTo"),
    [TS_THREAD_BLOCKED_OTHER] = N_ ("Other"),
  };

  return _ (reasons[state]);
}

static char *
describe_cause (const TsThreadInterval *interval, const TsThreads *threads, gboolean is_unended)
{
  g_autofree char *name = ts_threads_full_name (threads, ts_thread_interval_cause (interval));

  if (interval->owner != 0)
    return g_strdup_printf (_ ("owned by %s"), name);
  if (interval->waker != 0)
    return g_strdup_printf (_ ("woken by %s"), name);
  return g_strdup (is_unended ? _ ("still blocked at the end") : _ ("the log cannot tell"));
}

static TsTable *
waits_table (const GArray *intervals, const TsThreadHistory *history, const TsThreads *threads)
{
  static const TsColumnSpec columns[] = {
    { "duration_ns", N_ ("Wait"), TS_UNIT_DURATION },
    { "reason", N_ ("Reason"), TS_UNIT_TEXT },
    { "cause", N_ ("Waker or owner"), TS_UNIT_TEXT },
    { "start_ns", N_ ("Start"), TS_UNIT_TIME },
  };
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < intervals->len; i++)
    {
      const TsThreadInterval *interval = &g_array_index (intervals, TsThreadInterval, i);
      g_autofree char *cause =
          describe_cause (interval, threads,
                          !interval->is_woken
                              && ts_thread_history_find (history, interval->range.start) + 1
                                     == history->n_intervals);

      ts_table_add_row (table, (TsCell[]){ ts_cell_integer (ts_range_length (interval->range)),
                                           ts_cell_text (ts_text (reason (interval->state))),
                                           ts_cell_text (ts_text (cause)),
                                           ts_cell_integer (interval->range.start) });
    }
  return table;
}

TsThreadWaits
ts_thread_waits (const TsThreadHistory *history, const TsScope *scope, GCancellable *cancellable)
{
  g_auto (TsLongest) longest =
      ts_longest_new (sizeof (TsThreadInterval), TS_MAX_LISTED_WAITS, length_of);
  gsize end = MIN (ts_thread_history_find (history, scope->range.end) + 1, history->n_intervals);
  const TsStops *stops = ts_stops_get (scope->snapshot);
  TsThreadWaits waits = { 0 };

  for (gsize i = ts_thread_history_find (history, scope->range.start);
       i < end && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TsThreadInterval interval = ts_thread_history_interval (history, i);
      TsTime gc = ts_thread_interval_gc (&interval, stops, scope->range);

      interval.range = ts_range_clamp (interval.range, scope->range);
      if (!ts_thread_state_is_blocked (interval.state) || ts_range_length (interval.range) == 0
          || !ts_filter_has_cap (scope->filter, interval.cap))
        continue;
      waits.count++;
      waits.total += ts_range_length (interval.range);
      waits.gc += gc;
      ts_longest_offer (&longest, &interval, length_of (&interval));
    }
  waits.table = waits_table (ts_longest_sort (&longest), history,
                             ts_threads_get (scope->snapshot, cancellable));
  return waits;
}
