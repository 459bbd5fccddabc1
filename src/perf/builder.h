/* A recording while it is loaded. load.c hands each record to the parts below, which have a file
 * each. The clock comes first, and all that the others add happens at perf->span.end. */
#pragma once

#include "base/id-map.h"
#include "perf/symbols.h"

/* As many as fit in a record, and the sampled address. */
#define TS_PERF_MAX_DEPTH (G_MAXUINT16 / sizeof (guint64) + 1)

typedef struct
{
  TsPerf *perf;
  const TsPerfInfo *info;
  const TsSnapshot *log; /* or NULL */
  TsSymbols *symbols;

  /* clock.c */
  const gint64 *offset; /* or NULL: see ts_perf_load () */
  TsTime latest;        /* on perf's clock; 0 until a record has a time */

  /* chains.c */
  struct TsChainSlot *slots; /* open addressing; at most half are taken */
  guint slot_bits;
  guint32 frames[TS_PERF_MAX_DEPTH];

  /* os-threads.c */
  TsArray threads;
  TsArray cpus;
  TsIdMap *thread_places; /* from ids to one more than places, like the next */
  TsIdMap *cpu_places;
  const TsEvent *pid; /* the log's, or NULL */
  TsIdMap *tasks;     /* without it, the tids that the log names, or NULL */
  guint64 n_losses;
  gboolean is_for_samples; /* see ts_perf_load_samples () */

  /* counters.c */
  struct TsCountedEvent *events; /* NULL until they are settled; perf's own, and then the sums */
  guint n_events;
  guint n_sums;
  TsArray series;      /* TsPerfSeries */
  GHashTable *by_pair; /* of those, by thread and counter */
  guint64 n_strays;

  /* gaps.c */
  GHashTable *throttles; /* those that have not ended */
  guint64 n_throttles;
  guint64 n_lost;
  guint64 n_lost_in_all; /* by the totals that perf adds at the end, which repeat the above */
} TsPerfBuilder;

/* Sets the alignment and the shift, given the time of the @first record. */
void ts_perf_clock_align (TsPerfBuilder *self, TsTime first);

/* Advances to a record's @time, which is not 0. perf->span.end then stands for it. */
void ts_perf_clock_advance (TsPerfBuilder *self, TsTime time);

/* Whether both files' readings of the wall clock say that they have no moment in common. */
gboolean ts_perf_clock_is_apart (const TsPerfBuilder *self);

/* The place of the chain of the sample @record. */
guint32 ts_chains_add (TsPerfBuilder *self, const TsPerfRecord *record);

void ts_os_threads_begin (TsPerfBuilder *self);

/* For COMM, FORK, EXIT, SWITCH and LOST records; others are ignored. */
void ts_os_threads_follow (TsPerfBuilder *self, const TsPerfRecord *record);

/* The place of the thread that the sample @record shows to be running. */
guint32 ts_os_threads_see_sample (TsPerfBuilder *self, const TsPerfRecord *record);

/* When the latest thread with @tid ended, or else the present. */
TsTime ts_os_threads_get_end (const TsPerfBuilder *self, guint32 tid);
void ts_os_threads_finish (TsPerfBuilder *self);

/* @thread is a place in TsPerf.threads. */
void ts_perf_counters_add_sample (TsPerfBuilder *self, const TsPerfRecord *record, guint32 thread,
                                  guint32 chain);

/* A READ record has what one thread counted. They make the totals of a counter with no samples. */
void ts_perf_counters_add_read (TsPerfBuilder *self, const TsPerfRecord *record);
void ts_perf_counters_finish (TsPerfBuilder *self);

/* For LOST, LOST_SAMPLES, THROTTLE and UNTHROTTLE records; others are ignored. */
void ts_gaps_follow (TsPerfBuilder *self, const TsPerfRecord *record);

/* Ends what is still throttled, with its thread, and adds the warnings. */
void ts_gaps_finish (TsPerfBuilder *self);

static inline guint16
ts_perf_record_cpu (const TsPerfRecord *record)
{
  return MIN (record->cpu, TS_PERF_UNKNOWN_CPU);
}
