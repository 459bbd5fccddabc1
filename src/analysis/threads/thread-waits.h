/* The times that one thread was blocked within a scope. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/table.h"
#include "analysis/threads/thread-history.h"

#define TS_MAX_LISTED_WAITS 10000

typedef struct
{
  guint64 count;
  TsTime total;
  TsTime gc; /* the part of that which the account gives to the collector */

  /* The longest of them first, each cut to the range: duration_ns, reason, cause, start_ns. */
  TsTable *table;
} TsThreadWaits;

/* Linear in the thread's intervals within the range. If cancelled, it is incomplete. */
TsThreadWaits ts_thread_waits (const TsThreadHistory *history, const TsScope *scope,
                               GCancellable *cancellable);
