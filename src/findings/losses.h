/* Splits a range's time into what was used, what was not lost, and what each cause cost. All of it
 * is wall time: the capabilities' time, divided by their number. docs/reference/findings.md gives
 * the rules. */
#pragma once

#include "analysis/table/table.h"
#include "findings/cause-ids.h"

typedef enum
{
  TS_SHARE_USED,
  TS_SHARE_OTHER_THREADS, /* those that a filter leaves out */
  TS_SHARE_WAITING,       /* for the world */
  TS_SHARE_EXIT,
  TS_SHARE_DISABLED,
  TS_SHARE_UNKNOWN,
  TS_N_SHARES
} TsShare;

/* The shares and the costs add up to the elapsed time. */
typedef struct
{
  guint process; /* its number in a merged log, from 1; or 0 */
  guint n_caps;
  TsTime elapsed;
  TsTime shares[TS_N_SHARES];
  TsTime costs[TS_N_CAUSES];
  TsTime lost;      /* all the costs */
  TsTime queueing;  /* the part of the imbalance in which threads queued behind others */
  TsTime lingering; /* idle time that the account has as a wait in a collection that is over */
} TsLosses;

typedef struct TsEvidence TsEvidence;

TsLosses ts_losses_split (const TsEvidence *evidence);
