/* Where the time went: the account of capability time, summed over a scope, and with idle time
 * split by whether a thread was waiting meanwhile. */
#pragma once

#include "analysis/gc/cap-account.h"
#include "analysis/scope/scope.h"
#include "analysis/table/figures.h"

typedef struct
{
  guint64 ns[TS_N_PARTS];
  guint64 total;    /* the chosen capabilities times the scope's span */
  guint64 flushing; /* lies within the parts, mostly in the one that was interrupted */
} TsTimeBreakdown;

/* It may replay the log, so it is for workers. FALSE if cancelled. */
gboolean ts_time_breakdown_compute (const TsScope *scope, TsTimeBreakdown *breakdown,
                                    GCancellable *cancellable);

/* The six usual parts always are, and the others if they have any time. */
gboolean ts_time_breakdown_lists (const TsTimeBreakdown *breakdown, TsTimePart part);

/* Of the total; 0 if that is. */
double ts_time_breakdown_share (const TsTimeBreakdown *breakdown, guint64 ns);

/* The total, the flushes, and a row for each listed part. */
TsFigures *ts_time_breakdown_figures (const TsTimeBreakdown *breakdown);

/* A sentence on the flushes, or NULL if the log shows none. */
char *ts_time_breakdown_describe_flushing (const TsTimeBreakdown *breakdown);

/* "1.2", or with two decimals if it is less than 1. */
TsFormatted ts_format_capabilities_used (double used);

/* "Used 1.2 of 4 capabilities" */
char *ts_describe_capabilities_used (double used, guint n_caps);
