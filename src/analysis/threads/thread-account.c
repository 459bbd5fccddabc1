#include "analysis/threads/thread-account.h"

#include <glib/gi18n-lib.h>

const char *
ts_thread_part_title (guint part)
{
  return part == TS_THREAD_STOPPED_BY_GC ? _ ("Stopped by GC") : ts_thread_state_title (part);
}

guint
ts_spent_to_part (TsSpent spent)
{
  guint part = 0;

  while (ts_spent_of_part (part) != spent)
    part++;
  return spent == TS_SPENT_OTHER ? TS_THREAD_BLOCKED_OTHER : part;
}

const char *
ts_spent_key (TsSpent spent)
{
  static const char *const keys[TS_N_SPENT] = {
    [TS_SPENT_RUNNING] = "running", [TS_SPENT_RUNNABLE] = "runnable",
    [TS_SPENT_GC] = "gc",           [TS_SPENT_MVAR] = "mvar",
    [TS_SPENT_STM] = "stm",         [TS_SPENT_BLACK_HOLE] = "blackhole",
    [TS_SPENT_SLEEP] = "sleep",     [TS_SPENT_IO] = "io",
    [TS_SPENT_FOREIGN] = "foreign", [TS_SPENT_OTHER] = "other",
  };

  return keys[spent];
}

const char *
ts_spent_title (TsSpent spent)
{
  return spent == TS_SPENT_OTHER ? _ ("Other") : ts_thread_part_title (ts_spent_to_part (spent));
}

void
ts_thread_account_place_gc (const TsThreadAccount *account, TsThreadState state, guint cap,
                            TsRange range, TsTime gc,
                            void (*visit) (TsRange stopped, gpointer data), gpointer data)
{
  const GArray *list = ts_stops_of (account->stops, cap);
  const TsStop *stops = (const TsStop *) list->data;

  if (state != TS_THREAD_RUNNABLE)
    {
      visit ((TsRange){ range.end - gc, range.end }, data);
      return;
    }
  for (guint i = MAX (ts_stops_count_before (list, range.start, account->hint), 1) - 1;
       i < list->len && stops[i].range.start < range.end; i++)
    {
      TsRange stopped = stops[i].range;

      while (i + 1 < list->len && stops[i + 1].range.start == stopped.end
             && stopped.end < range.end)
        stopped.end = stops[++i].range.end;
      stopped = ts_range_clamp (stopped, range);
      if (ts_range_length (stopped) > 0)
        visit (stopped, data);
    }
}

TsRange
ts_thread_account_range (const TsScope *scope)
{
  return (TsRange){ scope->range.start,
                    ts_stops_find_horizon (ts_stops_get (scope->snapshot), scope->range.end) };
}
