/* Books each moment of the capabilities' time that is not spent running to a reason. The schedule
 * tells it how many capabilities and threads are in each state, and moves it on.
 *
 * Idle time is lost only while the program is short of processors. A server leaves capabilities
 * idle too, but it keeps running out of work altogether. So idle time is booked to a busy period,
 * which ends once nothing has had anything to do for a millisecond. A period counts in full if it
 * is long and seldom quiet, and not at all if it is short or often quiet. Between those its weight
 * changes gradually, so that no small change in a log changes the verdict much. */
#pragma once

#include "analysis/gc/stops.h"
#include "findings/tally.h"

typedef enum
{
  TS_IDLE_WAITING,    /* for the world; it is not lost */
  TS_IDLE_UNCHOSEN,   /* beside a thread that the filter leaves out */
  TS_IDLE_SERIAL,     /* beside the only thread that has work */
  TS_IDLE_STRAGGLING, /* beside threads that have outlasted others */
  TS_IDLE_BLACK_HOLE, /* while threads wait for a shared thunk */
  TS_IDLE_BETWEEN,    /* with no work of its own, while another is about to start a thread */
  TS_IDLE_QUEUED,     /* while a thread is runnable */
  TS_IDLE_LINGERING,  /* the same, but still in a collection that is over */
  /* Parts of the serial and straggling time: waiters that the running thread went on to wake. */
  TS_IDLE_FOR_MVAR,
  TS_IDLE_FOR_STM,
  /* Parts of the queued time. All but the first are on a capability that ran nothing. */
  TS_IDLE_BEHIND_HOG,
  TS_IDLE_SLOW_START, /* so slow that the capability cannot have had a core */
  TS_IDLE_START_AFTER_MVAR,
  TS_IDLE_START_AFTER_STM,
  TS_IDLE_START,
  TS_IDLE_BEFORE_GC, /* its thread has stopped, and the collection is not yet asked for */
  TS_N_IDLE_REASONS,
  /* Beside the main thread. Whether that is serial or straggling is decided later. */
  TS_IDLE_BESIDE_MAIN = TS_N_IDLE_REASONS,
} TsIdleReason;

/* Unbroken stretches of idle time of one kind. The thread is the last to run alone. */
typedef struct
{
  TsTally all;
  double running; /* meanwhile, over all capabilities */
} TsStretches;

/* All times but the tallies' are summed over capabilities. */
typedef struct
{
  double idle[TS_N_IDLE_REASONS];
  double
      lingering_spare; /* the part of that with no work, but still in a collection that is over */
  double in_pauses;
  double in_syncs;
  TsStretches serial;
  TsStretches straggling;
  TsStretches queued;
  TsTime active;   /* some thread ran */
  TsTime parallel; /* several did */
  TsTime crowded;  /* all capabilities ran threads, and more were runnable */
} TsIdleTimes;

/* Time with idle capabilities, broken by no more than a few milliseconds. */
typedef struct
{
  TsRange range;
  TsTime end_clock;    /* the ledger's clock at its end */
  TsTime end_parallel; /* the parallel time then */
  TsTime length;       /* of the idle parts */
  double running;      /* during those */
  double idle[TS_N_IDLE_REASONS + 1];
  double main_beside; /* how long main had worked beside others, weighed by its idle time */
  guint32 thread;
} TsStretch;

typedef struct
{
  /* The schedule keeps these up to date. */
  guint n_caps; /* enabled, and with known events */
  guint n_lingering;
  guint n_running;
  guint n_runnable;
  guint n_on_thunks;

  TsIdleTimes *out;
  TsTime now;
  TsTime clock;       /* it stands still during stops */
  double spare_share; /* a clock of one running thread's share of idle time with no work */
  double queued;      /* a clock of idle time with work */
  double period[TS_N_IDLE_REASONS];
  /*< private >*/
  const GArray *stops;
  guint n_edges; /* of the stops, that have been passed; it is odd during a stop */
  TsTime next_edge;
  TsTime gap; /* for which nothing has had anything to do */
  guint n_periods;
  TsTime period_start;
  TsTime period_quiet;
  TsStretch stretch;
  TsStretch queue;
} TsIdleLedger;

/* The thread that runs, if only one does. */
typedef struct
{
  TsIdleReason reason;
  guint32 id;
  TsTime beside_others; /* for main: how long it has worked in parallel since it last blocked */
} TsLoneThread;

void ts_idle_ledger_init (TsIdleLedger *self, TsIdleTimes *out, const GArray *stops, TsTime start);
void ts_idle_ledger_finish (TsIdleLedger *self);

/* Books the time up to @time. */
void ts_idle_ledger_advance (TsIdleLedger *self, TsTime time, const TsLoneThread *lone);
