/* What the causes know of the scheduler, from one replay of the range: why capabilities were idle,
 * and which threads were held up. */
#pragma once

#include "analysis/run/runtime-settings.h"
#include "analysis/scope/scope.h"
#include "findings/convoys.h"
#include "findings/idle-ledger.h"

#define TS_LATE_WAKE_UP (30 * TS_MS)

/* Waits that a thread of the program ended. Each counts the idle time for which that thread ran
 * while the other waited, so a queue of waiters counts once. */
typedef struct
{
  TsTally waits;        /* its thread is the waiter */
  TsTime taking_turns;  /* the part in which the waker had itself just waited */
  gint64 n_waking_runs; /* of the wakers, in which they ended those waits */
  guint32 waker;        /* of the worst */
} TsHandOffs;

typedef struct
{
  guint64 bytes;
  guint32 thread;
  TsRange range; /* from when it passed a sixteenth of that, roughly */
} TsDeepStack;

typedef struct
{
  guint n_caps; /* the most that were enabled at once */
  TsIdleTimes times;
  gboolean workers_move; /* some worker ran on two capabilities */
  gboolean has_spark_threads;
  TsTime spark_running;
  gint64 n_starts;     /* of a thread on a capability that had to wait for it */
  TsTally slow_starts; /* of those */
  TsHandOffs mvar;
  TsHandOffs stm;
  TsConvoys convoys;
  TsTally black_holes;        /* its thread is the owner; waits for a spark's result are left out */
  gint64 n_timed_wake_ups;    /* by a timer or by I/O */
  TsTime first_timed_wake_up; /* start-up has ended by then; TS_TIME_MAX if there is none */
  TsTime last_timed_wake_up;
  TsTally late_timed;
  TsTally late_others;
  TsTally hogs;       /* runs far beyond the time slice that kept another thread waiting */
  TsTally timed_hogs; /* those of them that held up a timer or I/O */
  TsDeepStack deepest_stack;
  TsTally deadlocks;
  guint n_deadlocked; /* threads, in the worst */
} TsSchedule;

/* @range stands for the scope's. FALSE if cancelled. */
gboolean ts_schedule_gather (TsSchedule *schedule, const TsScope *scope, TsRange range,
                             const TsRuntimeSettings *settings, GCancellable *cancellable);
