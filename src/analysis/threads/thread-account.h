/* The account of thread time. The replay says which state a thread was in; this is the only place
 * that decides how much of that it lost to the collector. A runnable thread loses every stop. A
 * blocked one loses the pauses that its wait ends just after. */
#pragma once

#include "analysis/gc/stops.h"
#include "analysis/scope/scope.h"
#include "index/replay.h"

/* The account has the states of a live thread, and this one. */
#define TS_THREAD_STOPPED_BY_GC TS_N_THREAD_STATES
#define TS_N_THREAD_PARTS (TS_N_THREAD_STATES + 1)

const char *ts_thread_part_title (guint part);

/* The parts as scripts know them: what a path or a span spent its time on. */
typedef enum
{
  TS_SPENT_RUNNING,
  TS_SPENT_RUNNABLE,
  TS_SPENT_GC,
  TS_SPENT_MVAR,
  TS_SPENT_STM,
  TS_SPENT_BLACK_HOLE,
  TS_SPENT_SLEEP,
  TS_SPENT_IO,
  TS_SPENT_FOREIGN,
  TS_SPENT_OTHER,
  TS_N_SPENT
} TsSpent;

static inline TsSpent
ts_spent_of_part (guint part)
{
  static const guint8 kinds[TS_N_THREAD_PARTS] = {
    [TS_THREAD_RUNNING] = TS_SPENT_RUNNING,
    [TS_THREAD_RUNNABLE] = TS_SPENT_RUNNABLE,
    [TS_THREAD_STOPPED_BY_GC] = TS_SPENT_GC,
    [TS_THREAD_MVAR] = TS_SPENT_MVAR,
    [TS_THREAD_STM] = TS_SPENT_STM,
    [TS_THREAD_BLACK_HOLE] = TS_SPENT_BLACK_HOLE,
    [TS_THREAD_DELAY] = TS_SPENT_SLEEP,
    [TS_THREAD_IO] = TS_SPENT_IO,
    [TS_THREAD_FOREIGN] = TS_SPENT_FOREIGN,
    [TS_THREAD_THROW_TO] = TS_SPENT_OTHER,
    [TS_THREAD_BLOCKED_OTHER] = TS_SPENT_OTHER,
    [TS_THREAD_UNKNOWN] = TS_SPENT_OTHER,
  };

  return kinds[part];
}

/* The part that stands for @spent in names and colours. */
guint ts_spent_to_part (TsSpent spent);

/* "blackhole" */
const char *ts_spent_key (TsSpent spent);
const char *ts_spent_title (TsSpent spent);

/* It remembers where the last look-up was, so give each consumer its own. */
typedef struct
{
  const TsStops *stops;
  guint hint;
} TsThreadAccount;

/* The part of @range that a thread of @cap lost to the collector. All of it lies in one interval of
 * @state. @wait_end is when that wait was ended, or TS_TIME_NONE if it was not. */
static inline TsTime
ts_thread_account_gc (TsThreadAccount *account, TsThreadState state, guint cap, TsRange range,
                      TsTime wait_end)
{
  const GArray *list;
  const TsStop *last;
  guint hint;

  if (state != TS_THREAD_RUNNABLE && wait_end == TS_TIME_NONE)
    return 0;
  list = ts_stops_of (account->stops, cap);
  account->hint = hint = ts_stops_count_before (list, range.end, account->hint);
  last = hint > 0 ? &g_array_index (list, TsStop, hint - 1) : NULL;
  if (G_LIKELY (last == NULL || last->range.end <= range.start))
    return 0;
  if (state != TS_THREAD_RUNNABLE)
    return ts_stops_sum_recent_pauses (list, wait_end, range, &hint);
  return ts_stops_sum_until (list, range.end, &hint)
         - ts_stops_sum_until (list, range.start, &hint);
}

/* The same for the part within @range of the interval that transition @i of @batch ends. */
static inline TsTime
ts_transition_gc (TsThreadAccount *account, const TsTransitions *batch, guint i, TsRange range)
{
  const TsTransition *transition = &batch->transitions[i];
  TsTime time = batch->events[i].time;

  return ts_thread_account_gc (account, transition->from, transition->cap,
                               ts_range_clamp ((TsRange){ transition->since, time }, range),
                               ts_transition_ends_wait (batch, transition) ? time : TS_TIME_NONE);
}

/* Visits, in order, where the @gc that the thread lost within @range lies. A wait loses only the
 * pauses just before its end, so they are put there. */
void ts_thread_account_place_gc (const TsThreadAccount *account, TsThreadState state, guint cap,
                                 TsRange range, TsTime gc,
                                 void (*visit) (TsRange stopped, gpointer data), gpointer data);

/* What to replay for an account of @scope: its range, and as much more as it takes to see which
 * waits end just after its last pause. */
TsRange ts_thread_account_range (const TsScope *scope);
