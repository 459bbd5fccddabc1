/* Gives a lane's events their meaning. Taken in time order, they are folded into the capability's
 * states, its pauses and its counters. */
#pragma once

#include "index/lane.h"

#define TS_FOLD_STATE_KINDS (TS_EVENT_GC_DONE + 2)

typedef struct
{
  TsLane *lane;
  TsArena *arena;
  guint8 next_state[TS_FOLD_STATE_KINDS][8]; /* by kind and state; the last row changes nothing */
  guint32 last_runner;
  TsTime requested;
  TsPause pause;        /* the latest, until it is complete */
  guint64 free_in_heap; /* in bytes, after that */
  gboolean has_pause;
  gboolean has_led;
  gboolean has_first_state;
} TsFold;

/* The end of a run or a collection that never began is ignored, except that it ends the unknown.
 * Without @has_gc_phases (GHC 6.12, Mercury), all of a collection counts as work. */
TsCapState ts_cap_state_after (guint kind, TsCapState state, gboolean has_gc_phases);

void ts_fold_init (TsFold *fold, TsLane *lane, TsArena *arena, gboolean has_gc_phases);

/* Appends the changes of state in @events. It also gives each event that names no thread the id of
 * the thread that was running. */
void ts_fold_states (TsFold *fold, TsEvent *events, guint n_events);

/* Adds @page, which is the lane's last, to the lane's totals, and folds its collections, counters,
 * markers and metadata events. Some of @events are kept, so their payloads must already lie in the
 * page. */
void ts_fold_page (TsFold *fold, TsPage *page, const TsEvent *events);

/* The state is unknown from the last event until the next one that settles it. */
void ts_fold_gap (TsFold *fold);

void ts_fold_finish (TsFold *fold);
