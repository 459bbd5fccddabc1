/* A convoy is the queue behind an MVar that one thread held for long. The log does not name MVars,
 * so it is known by how it dissolves: the holder wakes one waiter, and each soon wakes the next. */
#pragma once

#include "findings/tally.h"

#define TS_LONG_HOLD (100 * TS_MS)
#define TS_MAX_OPEN_CONVOYS 8

/* One of the program's threads ends the wait of another on an MVar. */
typedef struct
{
  guint32 waker;
  guint32 waiter;
  TsRange wait;
  TsTime waker_unblocked; /* it has not blocked since */
  TsTime waiter_arrived;  /* when it was made, or a timer or I/O woke it; 0 if a thread did */
  gboolean is_chosen;
  double idle; /* the capabilities' time that the waker left idle meanwhile */
} TsMVarWakeUp;

typedef struct
{
  TsRange hold; /* the part of it in which a thread waited */
  guint32 holder;
  guint32 first; /* of the waiters */
  guint32 last;
  TsTime first_wait;
  TsTime last_woken;
  guint n_waiters;
  guint n_newcomers;
  gboolean is_chosen;
  double idle;
} TsConvoy;

typedef struct
{
  TsTally holds;
  TsConvoy worst;
  double idle; /* during the holds */
  /*< private >*/
  TsConvoy open[TS_MAX_OPEN_CONVOYS];
  TsTime open_until;
} TsConvoys;

/* Whether a wait can begin or continue a convoy. Hardly any does. */
static inline gboolean
ts_convoys_may_involve (const TsConvoys *convoys, TsRange wait)
{
  return wait.end - wait.start >= TS_LONG_HOLD || wait.end < convoys->open_until;
}

/* In time order. */
void ts_convoys_add (TsConvoys *convoys, const TsMVarWakeUp *wake_up);
void ts_convoys_finish (TsConvoys *convoys);
