/* Where the time went: every nanosecond of every capability belongs to exactly one part. */
#pragma once

#include "analysis/scope/scope.h"
#include "analysis/table/figures.h"

typedef enum
{
  TS_PART_RUNNING,
  TS_PART_OTHER_THREADS, /* running threads that the filter leaves out */
  TS_PART_GC_WORK,
  TS_PART_GC_WAIT,
  TS_PART_GC_SYNC,        /* stopped, from the request for a collection to its start */
  TS_PART_IDLE_WITH_WORK, /* at most one idle capability for each runnable thread */
  TS_PART_IDLE,
  TS_PART_DISABLED, /* or not yet created */
  TS_PART_UNKNOWN,
  TS_N_PARTS
} TsTimePart;

typedef struct
{
  guint64 ns[TS_N_PARTS];
  guint64 total;    /* the chosen capabilities times the scope's span */
  guint64 flushing; /* lies within the parts, mostly in the one that was interrupted */
} TsTimeBreakdown;

/* One merged pass, for workers. The scope must have its threads. FALSE if cancelled. */
gboolean ts_time_breakdown_compute (const TsScope *scope, TsTimeBreakdown *breakdown,
                                    GCancellable *cancellable);

const char *ts_time_part_title (TsTimePart part);

/* The six usual parts always are, and the others if they have any time. */
gboolean ts_time_breakdown_lists (const TsTimeBreakdown *breakdown, TsTimePart part);

/* Of the total; 0 if that is. */
double ts_time_breakdown_share (const TsTimeBreakdown *breakdown, guint64 ns);

/* The total, the flushes, and a row for each listed part. */
TsFigures *ts_time_breakdown_figures (const TsTimeBreakdown *breakdown);

/* A sentence on the flushes, or NULL if the log shows none. */
char *ts_time_breakdown_describe_flushing (const TsTimeBreakdown *breakdown);
