#include "render/tracks/thread-words.h"

#include <glib/gi18n-lib.h>

#include "base/units.h"
#include "render/tracks/thread-colours.h"

char *
ts_thread_span_label (const TsThreads *threads, const TsThreadSpan *span, gboolean is_manager,
                      gboolean is_brief)
{
  static const char *const brief[TS_N_THREAD_STATES] = {
    [TS_THREAD_RUNNABLE] = N_ ("Runnable"),
    [TS_THREAD_FOREIGN] = N_ ("Foreign"),
    [TS_THREAD_MVAR] = "MVar",
    [TS_THREAD_BLACK_HOLE] = N_ ("Black hole"),
    [TS_THREAD_STM] = "STM",
    [TS_THREAD_IO] = N_ ("I/O"),
    [TS_THREAD_DELAY] = N_ ("Delay"),
    [TS_THREAD_THROW_TO] = "throwTo",
    [TS_THREAD_BLOCKED_OTHER] = N_ ("Blocked"),
  };
  g_autofree char *owner = NULL;

  if (span->state == TS_THREAD_RUNNING)
    return g_strdup_printf (is_brief ? "%u" : _ ("HEC %u"), span->cap);
  if (is_manager && span->state == TS_THREAD_FOREIGN)
    return g_strdup (is_brief ? _ ("Idle") : ts_thread_state_name (span->state, TRUE));
  if (is_brief || span->owner == 0)
    return g_strdup (is_brief ? _ (brief[span->state]) : ts_thread_state_title (span->state));
  owner = ts_threads_full_name (threads, span->owner);
  return g_strdup_printf (_ ("Blocked on a black hole owned by %s"), owner);
}

static void
describe_wait (const TsThreads *threads, const TsThreadSpan *span, TsHit *hit)
{
  g_autofree char *owner = ts_threads_full_name (threads, span->owner);
  g_autofree char *waker = ts_threads_full_name (threads, span->waker);

  if (span->owner != 0)
    ts_hit_say (hit, _ ("Owned by %s"), owner);
  else if (span->state == TS_THREAD_BLACK_HOLE)
    ts_hit_say (hit, "%s", _ ("The log cannot tell who owned it"));
  if (span->waker != 0)
    ts_hit_say (hit, _ ("Woken by %s, on HEC %u"), waker, span->waker_cap);
  else if (!span->is_woken && span->range.end >= threads->snapshot->span.end)
    ts_hit_say (hit, "%s", _ ("Still blocked when the log ends"));
  else
    ts_hit_say (hit, "%s", _ ("The log cannot tell who woke it"));
}

void
ts_thread_describe_span (const TsThreads *threads, const TsThreadSpan *span, TsHit *hit)
{
  if (span->state == TS_THREAD_RUNNING)
    ts_hit_say (hit, _ ("Running on HEC %u"), span->cap);
  else
    ts_hit_say (hit, "%s", ts_thread_state_title (span->state));
  ts_hit_set_range (hit, span->range);
  if (ts_thread_state_is_blocked (span->state))
    describe_wait (threads, span, hit);
}

void
ts_thread_describe_shares (const TsThreadHistory *history, TsRange range, TsHit *hit)
{
  TsThreadTimes times;

  ts_thread_history_columns (history, (TsTime[]){ range.start, range.end }, 1, &times);
  ts_hit_say (hit, _ ("In this %s:"), ts_format_duration (ts_range_length (range)).text);
  for (guint state = 0; state < TS_N_THREAD_STATES; state++)
    if (times.ns[state] > 0)
      ts_hit_say (
          hit, "%s: %s", ts_thread_state_title (state),
          ts_format_share ((double) times.ns[state] / (double) ts_range_length (range)).text);
}
