#include "render/timeline/thread-words.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "render/timeline/thread-colours.h"

char *
ts_thread_interval_label (const TsThreads *threads, const TsThreadInterval *interval,
                          gboolean is_manager, gboolean is_brief)
{
  static const char *const brief[TS_N_THREAD_STATES] = {
    [TS_THREAD_RUNNABLE] = N_ ("Runnable"),
    [TS_THREAD_FOREIGN] = N_ ("Foreign"),
    [TS_THREAD_MVAR] = "MVar",
    [TS_THREAD_BLACK_HOLE] = N_ ("Black hole"),
    [TS_THREAD_STM] = "STM",
    [TS_THREAD_IO] = N_ ("I/O"),
    [TS_THREAD_DELAY] = N_ ("Asleep"),
    [TS_THREAD_THROW_TO] = "throwTo",
    [TS_THREAD_BLOCKED_OTHER] = N_ ("Blocked"),
    [TS_THREAD_UNKNOWN] = N_ ("Unknown"),
  };
  g_autofree char *owner = NULL;

  if (interval->state == TS_THREAD_RUNNING)
    return g_strdup_printf (is_brief ? "%u" : _ ("HEC %u"), interval->cap);
  if (is_manager && interval->state == TS_THREAD_FOREIGN)
    return g_strdup (is_brief ? _ ("Idle") : ts_thread_state_name (interval->state, TRUE));
  if (is_brief || interval->owner == 0)
    return g_strdup (is_brief ? _ (brief[interval->state])
                              : ts_thread_state_title (interval->state));
  owner = ts_threads_full_name (threads, interval->owner);
  return g_strdup_printf (_ ("Blocked on a black hole owned by %s"), owner);
}

static void
describe_wait (const TsThreads *threads, const TsThreadInterval *interval, TsHit *hit)
{
  g_autofree char *owner = ts_threads_full_name (threads, interval->owner);
  g_autofree char *waker = ts_threads_full_name (threads, interval->waker);

  if (interval->owner != 0)
    ts_hit_say (hit, _ ("Owned by %s"), owner);
  else if (interval->state == TS_THREAD_BLACK_HOLE)
    ts_hit_say (hit, "%s", _ ("The log cannot tell who owned it"));
  if (interval->waker != 0)
    ts_hit_say (hit, _ ("Woken by %s, on HEC %u"), waker, interval->waker_cap);
  else if (!interval->is_woken && interval->range.end >= threads->snapshot->span.end)
    ts_hit_say (hit, "%s", _ ("Still blocked when the log ends"));
  else
    ts_hit_say (hit, "%s", _ ("The log cannot tell who woke it"));
}

void
ts_thread_describe_interval (const TsThreads *threads, const TsThreadInterval *interval, TsHit *hit)
{
  const TsStops *stops = ts_stops_peek (threads->snapshot);
  TsTime gc = stops != NULL ? ts_thread_interval_gc (interval, stops, interval->range) : 0;

  hit->kind = interval->state == TS_THREAD_RUNNING ? TS_ITEM_RUN : TS_ITEM_WAIT;
  hit->cap = interval->cap;
  if (interval->state == TS_THREAD_RUNNING)
    ts_hit_say (hit, _ ("Running on HEC %u"), interval->cap);
  else
    ts_hit_say (hit, "%s", ts_thread_state_title (interval->state));
  ts_hit_set_range (hit, interval->range);
  if (gc > 0)
    ts_hit_say (hit, _ ("Stopped by GC for %s of that"), ts_format_duration (gc).text);
  if (ts_thread_state_is_blocked (interval->state))
    describe_wait (threads, interval, hit);
}

void
ts_thread_describe_shares (const TsThreadTimes *times, TsRange range, TsHit *hit)
{
  ts_hit_say (hit, _ ("In this %s:"), ts_format_duration (ts_range_length (range)).text);
  for (guint part = 0; part < TS_N_THREAD_PARTS; part++)
    if (times->ns[part] > 0)
      ts_hit_say (
          hit, "%s: %s", ts_thread_part_title (part),
          ts_format_share ((double) times->ns[part] / (double) ts_range_length (range)).text);
}
