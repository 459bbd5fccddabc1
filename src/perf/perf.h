/* What Linux perf recorded of a run, on the clock of the trace that it lies beside. What came
 * before that clock's zero counts as being at zero. It never changes, so any thread may read it. */
#pragma once

#include "index/snapshot.h"

#define TS_PERF_UNKNOWN_CPU G_MAXUINT16
#define TS_PERF_KEY_CHARACTERS G_CSET_a_2_z G_CSET_DIGITS "-"

/* The place in TsPerf.frames of code that lies in no mapping. */
#define TS_PERF_UNKNOWN_FRAME 0

/* Where an address is in the program. Its strings are valid UTF-8, and empty if unknown. */
typedef struct
{
  const char *symbol;   /* as the linker has it: "Main_zdwgo_info" */
  const char *name;     /* z-decoded, without its module: "$wgo"; for C, the symbol */
  const char *module;   /* "Main"; empty for C */
  const char *binary;   /* the path of the mapped file */
  const char *location; /* "Main.hs:12:3", as base/location.h reads it */
  gboolean is_kernel;
} TsPerfFrame;

/* Call chains share their beginnings. Chain 0 is empty, and a parent precedes its children. */
typedef struct
{
  guint32 parent; /* the caller's chain */
  guint32 frame;
} TsPerfChain;

typedef struct
{
  TsTime time;
  guint64 total; /* the periods of this sample and of those before it in its array */
  guint32 chain; /* its innermost frame is the sampled address */
  guint16 cpu;
} TsPerfSample;

/* What one thread has of one counter. Only the pairs that have samples are kept. */
typedef struct
{
  guint32 thread; /* its place in TsPerf.threads */
  guint counter;
  TsArray samples; /* TsPerfSample */
} TsPerfSeries;

/* One of the events that perf was asked for. On a processor with several kinds of core, perf opens
 * an event for each kind ("cpu_atom/cycles/", "cpu_core/cycles/"). A further counter ("cycles")
 * then has the samples of them all. It precedes them, so it is the one that a search finds. */
typedef struct
{
  const char *name; /* "cpu-clock:u" */
  const char *key;  /* "cpu-clock", by which a saved layout knows it */
  gboolean is_time; /* its periods are nanoseconds on a CPU */
  gboolean is_sum;  /* of the counters for each kind of core */
  gboolean is_part; /* of such a sum */
  TsTime interval;  /* between samples, or 0 if unknown */
  guint64 n_samples;
  TsArray totals; /* TsSample: the running total of the periods of all threads */
  TsArray series; /* TsPerfSeries, by thread */
} TsPerfCounter;

typedef enum
{
  TS_OS_ABSENT, /* not yet begun, ended, or not known */
  TS_OS_ON_CPU,
  TS_OS_PREEMPTED,
  TS_OS_SLEEPING,
  TS_N_OS_STATES
} TsOsState;

/* The state holds until the next change. The time in a state within any range is the difference of
 * two look-ups. */
typedef struct
{
  TsTime time;
  TsTime before[TS_N_OS_STATES]; /* spent in each state until this change */
  guint32 thread;                /* its place in TsPerf.threads */
  guint16 cpu;
  guint8 state;
} TsOsChange;

typedef struct
{
  guint32 pid;
  guint32 tid;
  const char *name;    /* its last: "prog:w" */
  gboolean is_program; /* of the eventlog's process; without an eventlog, every thread is */
  TsArray changes;     /* TsOsChange */
} TsOsThread;

typedef struct
{
  guint id;
  TsArray changes; /* TsOsChange: on a CPU while a recorded thread has it, or else absent */
  guint32 holder;  /* while loading: one more than the place of the thread that has it, or 0 */
} TsPerfCpu;

/* A time for which perf lost records, or was throttled. */
typedef struct
{
  TsRange range;        /* empty for a loss, which has only the time when it was noticed */
  guint64 n_lost;       /* records or samples */
  gboolean is_throttle; /* the kernel took no samples during the range */
} TsPerfGap;

typedef enum
{
  TS_PERF_ALONE,
  TS_PERF_ALIGNED, /* by both files' readings of the wall clock */
  TS_PERF_BY_HAND,
  TS_PERF_UNALIGNED /* the two merely begin together, and a warning says what is missing */
} TsPerfAlignment;

typedef struct TsPerf
{
  const char *path;
  TsArena *arena; /* its own, so that it can be freed while the log stays */
  TsRange span;
  TsPerfAlignment alignment;
  gboolean is_complete; /* it is of the eventlog's run, undamaged, and has no gaps */
  gint64 shift;         /* add it to one of perf's times for the trace's */

  TsPerfCounter *counters; /* the first is the one to show: a clock or cycles, if there is one */
  guint n_counters;
  TsOsThread *threads; /* in order of appearance */
  guint n_threads;
  TsPerfSeries *series; /* in the order of ts_perf_series_compare () */
  guint n_series;
  TsPerfCpu *cpus; /* by ascending id; none unless the records name CPUs */
  guint n_cpus;
  gboolean has_switches;
  TsArray on_cpu; /* TsOsLoad; empty without switches */

  TsArray frames;        /* TsPerfFrame */
  TsArray chains;        /* TsPerfChain */
  TsArray gaps;          /* TsPerfGap, in time order */
  GPtrArray *warnings;   /* translated sentences: losses, damage, clocks, missing binaries */
  guint64 *n_records;    /* by record type */
  TsArray *record_times; /* TsTime, an array for each type, of those records that have a time */
} TsPerf;

/* How many of the program's threads are in each state from this time on; absent ones are not
 * counted. At the end of the recording every thread becomes absent. */
typedef struct
{
  TsTime time;
  TsTime before[TS_N_OS_STATES]; /* summed over the threads */
  guint32 n_threads[TS_N_OS_STATES];
} TsOsLoad;

/* The time that @changes (TsOsChange) spent in each state before @time. @known is as for
 * ts_array_count_before (), and is updated. */
void ts_os_times_before (const TsArray *changes, TsTime time, gsize *known,
                         TsTime times[TS_N_OS_STATES]);

/* The same for TsPerf.on_cpu. */
void ts_os_load_before (const TsPerf *perf, TsTime time, gsize *known,
                        TsTime times[TS_N_OS_STATES]);

/* By thread, and then by counter. */
int ts_perf_series_compare (gconstpointer first, gconstpointer second);

/* TsPerfSample; it is empty if @thread, one of @perf's, has none of @counter. */
const TsArray *ts_perf_samples (const TsPerf *perf, const TsOsThread *thread, guint counter);

/* NULL if there is none. */
const TsOsThread *ts_perf_find_thread (const TsPerf *perf, guint32 tid);

/* Whether its times can be compared with the eventlog's. */
static inline gboolean
ts_perf_is_aligned (const TsPerf *perf)
{
  return perf->alignment == TS_PERF_ALIGNED || perf->alignment == TS_PERF_BY_HAND;
}
