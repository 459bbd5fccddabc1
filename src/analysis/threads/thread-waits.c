#include "analysis/threads/thread-waits.h"

#include <glib/gi18n-lib.h>

#include "base/longest.h"

static TsTime
length_of (gconstpointer span)
{
  return ts_range_length (((const TsThreadSpan *) span)->range);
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
describe_cause (const TsThreadSpan *span, const TsThreads *threads, gboolean is_unended)
{
  g_autofree char *name = ts_threads_full_name (threads, ts_thread_span_cause (span));

  if (span->owner != 0)
    return g_strdup_printf (_ ("owned by %s"), name);
  if (span->waker != 0)
    return g_strdup_printf (_ ("woken by %s"), name);
  return g_strdup (is_unended ? _ ("still blocked at the end") : _ ("the log cannot tell"));
}

static TsTable *
waits_table (const GArray *spans, const TsThreadHistory *history, const TsThreads *threads)
{
  static const TsColumnSpec columns[] = {
    { "duration_ns", N_ ("Wait"), TS_UNIT_DURATION },
    { "reason", N_ ("Reason"), TS_UNIT_TEXT },
    { "cause", N_ ("Waker or owner"), TS_UNIT_TEXT },
    { "start_ns", N_ ("Start"), TS_UNIT_TIME },
  };
  TsTable *table = ts_table_new (columns, G_N_ELEMENTS (columns));

  for (guint i = 0; i < spans->len; i++)
    {
      const TsThreadSpan *span = &g_array_index (spans, TsThreadSpan, i);
      g_autofree char *cause = describe_cause (
          span, threads,
          !span->is_woken
              && ts_thread_history_find (history, span->range.start) + 1 == history->n_spans);

      ts_table_add_row (table, (TsCell[]){ ts_cell_integer (ts_range_length (span->range)),
                                           ts_cell_text (ts_text (reason (span->state))),
                                           ts_cell_text (ts_text (cause)),
                                           ts_cell_integer (span->range.start) });
    }
  return table;
}

TsThreadWaits
ts_thread_waits (const TsThreadHistory *history, const TsScope *scope, GCancellable *cancellable)
{
  g_auto (TsLongest) longest =
      ts_longest_new (sizeof (TsThreadSpan), TS_MAX_LISTED_WAITS, length_of);
  gsize end = MIN (ts_thread_history_find (history, scope->range.end) + 1, history->n_spans);
  const TsStops *stops = ts_stops_get (scope->snapshot);
  TsThreadWaits waits = { 0 };

  for (gsize i = ts_thread_history_find (history, scope->range.start);
       i < end && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TsThreadSpan span = ts_thread_history_span (history, i);
      TsTime gc = ts_thread_span_gc (&span, stops, scope->range);

      span.range = ts_range_clamp (span.range, scope->range);
      if (!ts_thread_state_is_blocked (span.state) || ts_range_length (span.range) == 0
          || !ts_filter_has_cap (scope->filter, span.cap))
        continue;
      waits.count++;
      waits.total += ts_range_length (span.range);
      waits.gc += gc;
      ts_longest_offer (&longest, &span, length_of (&span));
    }
  waits.table = waits_table (ts_longest_sort (&longest), history,
                             ts_threads_get (scope->snapshot, cancellable));
  return waits;
}
