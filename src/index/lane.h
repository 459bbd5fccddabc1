/* A lane holds the events of one capability, or the global ones, in stable time order, with the
 * indexes over them. Its memory belongs to an arena, and a copy of the struct is a snapshot. */
#pragma once

#include "index/gauge.h"
#include "index/page.h"
#include "index/state-series.h"

/* In the order of the runtime's counters. All but the pool are running totals. */
typedef enum
{
  TS_SPARKS_CREATED,
  TS_SPARKS_DUD,
  TS_SPARKS_OVERFLOWED,
  TS_SPARKS_CONVERTED,
  TS_SPARKS_GCD,
  TS_SPARKS_FIZZLED,
  TS_SPARKS_POOL,
  TS_N_SPARK_COUNTERS
} TsSparkCounter;

typedef struct
{
  TsTime time;
  guint64 totals[TS_SPARKS_POOL];
} TsSparkSample;

/* In bytes, for the whole process. */
typedef enum
{
  TS_MEMORY_LIVE,     /* measured only by a major collection */
  TS_MEMORY_HELD,     /* what the runtime has taken from the system */
  TS_MEMORY_BLOCKS,   /* the nursery and the generations, garbage included */
  TS_MEMORY_RETURNED, /* to the system, by each collection that did so; since GHC 9.2 */
  TS_N_MEMORY_GAUGES
} TsMemoryGauge;

/* A collection, as the capability that led it saw it. */
typedef struct
{
  TsRange range;
  TsTime requested; /* or TS_TIME_NONE */
  /* From here to n_threads only with has_stats. */
  guint64 copied;
  guint64 slop;
  guint64 max_copied;
  guint64 total_copied;
  guint64 balanced;
  guint32 n_threads;
  guint16 generation;
  guint16 cap;
  guint8 has_stats;
  guint8 has_balanced;
} TsPause;

/* A place where events are missing. */
typedef struct
{
  TsTime time;      /* of the event before it */
  guint64 n_before; /* events */
} TsGap;

typedef struct
{
  guint16 cap;
  guint16 process;
  /* FALSE if the log began after the capability did. Its first sample of a running total is then
   * the baseline. */
  gboolean counts_from_zero;
  TsRange extent; /* of the events that count; in a merged log it differs between processes */
  guint64 n_events;
  TsTime last_time;
  TsKindSet kinds;
  TsArray pages; /* TsPage */
  TsArray gaps;  /* TsGap */
  TsStateSeries states;
  TsCapState first_state; /* before its first event: idle, or unknown if it was joined late */
  TsArray pauses;         /* TsPause; see ts_snapshot_is_collection () */
  TsArray allocated;      /* TsSample: this capability's running total */
  TsArray sparks;         /* TsSparkSample */
  TsGauge spark_pool;
  TsGauge memory[TS_N_MEMORY_GAUGES]; /* sampled by whichever capability led a collection */
  TsArray markers;                    /* TsEvent: those that begin a phase */
  TsArray metadata; /* TsEvent: those that describe the process and its capabilities */
} TsLane;

TsLane ts_lane_empty (guint16 cap);

/* The first page that can hold an event at or after @time. */
gsize ts_lane_find_page (const TsLane *lane, TsTime time);

guint64 ts_lane_count_before (const TsLane *lane, TsTime time);

/* The sample of @totals, which is the lane's allocated or sparks, that gives the running totals
 * just before @time. NULL stands for zeros. */
gconstpointer ts_lane_totals_before (const TsLane *lane, const TsArray *totals, TsTime time);

/* The last event of @kind at exactly @time. */
gboolean ts_lane_find_event (const TsLane *lane, TsTime time, TsKind kind, TsEvent *found);
