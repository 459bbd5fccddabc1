/* What the rules know of the scheduler, from one replay of the range. Blocking costs nothing while
 * the capabilities are busy, or while the program has nothing to do. So most fields count only
 * underused time, in which some thread runs, yet a third or more of the enabled capabilities run
 * none, and no collection is holding them up. */
#pragma once

#include "findings/convoys.h"

#define TS_LATE_WAKE_UP (30 * TS_MS)

/* Waits that a thread of the program ended. Each counts the underused time for which that thread
 * ran while the other waited, so a queue of waiters counts once. */
typedef struct
{
  TsTally waits;       /* its thread is the waiter */
  TsTime taking_turns; /* the part in which the waker had itself just waited */
  guint32 waker;       /* of the worst */
} TsHandOffs;

typedef struct
{
  guint n_caps;    /* the most that were enabled at once */
  TsTime active;   /* the time in which some thread ran */
  TsTime parallel; /* the time in which several ran */
  TsTime underused;
  TsTime queued;         /* underused time in which a thread was runnable */
  double behind_others;  /* underused time that threads spent runnable on a busy capability */
  double without_core;   /* the same on an idle capability */
  double idle;           /* underused time, weighed by the share of capabilities that were idle */
  TsTally stretches;     /* unbroken underused time; its thread is the last to run in the worst */
  TsTime straggling;     /* underused time run by threads that had worked beside others */
  TsTime sequential;     /* underused time run by the other threads */
  gboolean workers_move; /* some worker ran on two capabilities */
  gboolean has_spark_threads;
  TsHandOffs mvar;
  TsHandOffs stm;
  TsConvoys convoys;
  TsTally black_holes;     /* its thread is the owner; waits for a spark's result are left out */
  TsTime black_hole_time;  /* underused, with any of those waiting */
  gint64 n_timed_wake_ups; /* by a timer or by I/O */
  TsTally late_timed;
  TsTally late_others;
  TsTally deadlocks;
  guint n_deadlocked; /* threads, in the worst */
} TsSchedule;

/* @range stands for the scope's. FALSE if cancelled. */
gboolean ts_schedule_gather (TsSchedule *schedule, const TsScope *scope, TsRange range,
                             const TsCollections *collections, GCancellable *cancellable);
