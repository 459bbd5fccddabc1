/* Splits the account's idle time by whether a thread was waiting to run meanwhile, which takes a
 * replay. Each runnable thread stands for one idle capability: first the one whose queue holds it,
 * and then the others, in the order of their numbers. */
#pragma once

#include "analysis/gc/cap-account.h"

typedef struct
{
  TsArena *arena;
  guint n_caps;
  /* By the capability's number. TS_CAP_RUNNING stands for idling with no work anywhere, which is
   * kept because it is the rarer kind in a log with many events. */
  TsStateSeries *without_work;
} TsIdleTime;

/* Of the whole log and all its threads. For workers; NULL if cancelled. */
const TsIdleTime *ts_idle_time_get (const TsSnapshot *snapshot, GCancellable *cancellable);
const TsIdleTime *ts_idle_time_peek (const TsSnapshot *snapshot);

/* It holds only within the scope's range, and only the filter's threads count as work. */
TsIdleTime *ts_idle_time_new (const TsScope *scope, GCancellable *cancellable);
void ts_idle_time_free (TsIdleTime *idle);

/* Moves the idle time in which work waited to its own part, in each of @columns. */
void ts_idle_time_split (const TsIdleTime *idle, guint cap, const TsTime *edges, guint n_columns,
                         TsPartTimes *columns);

/* Narrows an idle @interval to the kind of idling at @time. */
void ts_idle_time_narrow (const TsIdleTime *idle, guint cap, TsTime time, TsPartInterval *interval);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TsIdleTime, ts_idle_time_free)
