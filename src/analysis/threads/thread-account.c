#include "analysis/threads/thread-account.h"

#include <glib/gi18n-lib.h>

const char *
ts_thread_part_title (guint part)
{
  return part == TS_THREAD_STOPPED_BY_GC ? _ ("Stopped by GC") : ts_thread_state_title (part);
}

TsRange
ts_thread_account_range (const TsScope *scope)
{
  return (TsRange){ scope->range.start,
                    ts_stops_find_horizon (ts_stops_get (scope->snapshot), scope->range.end) };
}
