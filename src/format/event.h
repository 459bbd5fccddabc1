/* One event, the same whichever GHC wrote it. */
#pragma once

#include "base/bytes.h"
#include "base/text.h"
#include "base/time.h"

#define TS_NO_CAP 0xffff
#define TS_MAX_CAPS 4096

/* Mercury logs it for a spark that is run outside any thread. */
#define TS_NO_THREAD G_MAXUINT32

/* A kind is the id that today's GHC gives the event. */
typedef enum
{
  TS_EVENT_CREATE_THREAD = 0,
  TS_EVENT_RUN_THREAD = 1,
  TS_EVENT_STOP_THREAD = 2,
  TS_EVENT_THREAD_RUNNABLE = 3,
  TS_EVENT_MIGRATE_THREAD = 4,
  TS_EVENT_OLD_RUN_SPARK = 5,
  TS_EVENT_OLD_STEAL_SPARK = 6,
  TS_EVENT_SHUTDOWN = 7,
  TS_EVENT_WAKE_THREAD = 8,
  TS_EVENT_GC_START = 9,
  TS_EVENT_GC_END = 10,
  TS_EVENT_REQUEST_SEQ_GC = 11,
  TS_EVENT_REQUEST_PAR_GC = 12,
  TS_EVENT_CREATE_SPARK_THREAD = 15,
  TS_EVENT_RTS_MESSAGE = 16,
  TS_EVENT_STARTUP = 17,
  TS_EVENT_BLOCK = 18,
  TS_EVENT_USER_MESSAGE = 19,
  TS_EVENT_GC_IDLE = 20,
  TS_EVENT_GC_WORK = 21,
  TS_EVENT_GC_DONE = 22,
  TS_EVENT_VERSION = 23,
  TS_EVENT_INVOCATION = 24,
  TS_EVENT_CAPSET_CREATE = 25,
  TS_EVENT_CAPSET_DELETE = 26,
  TS_EVENT_CAPSET_ADD_CAP = 27,
  TS_EVENT_CAPSET_REMOVE_CAP = 28,
  TS_EVENT_RTS_NAME = 29,
  TS_EVENT_ARGUMENTS = 30,
  TS_EVENT_ENVIRONMENT = 31,
  TS_EVENT_PID = 32,
  TS_EVENT_PARENT_PID = 33,
  TS_EVENT_SPARK_COUNTERS = 34,
  TS_EVENT_SPARK_CREATE = 35,
  TS_EVENT_SPARK_DUD = 36,
  TS_EVENT_SPARK_OVERFLOW = 37,
  TS_EVENT_SPARK_RUN = 38,
  TS_EVENT_SPARK_STEAL = 39,
  TS_EVENT_SPARK_FIZZLE = 40,
  TS_EVENT_SPARK_GC = 41,
  TS_EVENT_INTERN_STRING = 42,
  TS_EVENT_WALL_CLOCK = 43,
  TS_EVENT_THREAD_LABEL = 44,
  TS_EVENT_CAP_CREATE = 45,
  TS_EVENT_CAP_DELETE = 46,
  TS_EVENT_CAP_DISABLE = 47,
  TS_EVENT_CAP_ENABLE = 48,
  TS_EVENT_HEAP_ALLOCATED = 49,
  TS_EVENT_HEAP_SIZE = 50,
  TS_EVENT_HEAP_LIVE = 51,
  TS_EVENT_HEAP_SETTINGS = 52,
  TS_EVENT_GC_STATS = 53,
  TS_EVENT_GC_SYNCED = 54,
  TS_EVENT_TASK_CREATE = 55,
  TS_EVENT_TASK_MIGRATE = 56,
  TS_EVENT_TASK_DELETE = 57,
  TS_EVENT_MARKER = 58,
  TS_EVENT_STATUS_FLAG = 59,
  TS_EVENT_MEMORY_RETURN = 90,
  TS_EVENT_BLOCKS_SIZE = 91,
  TS_EVENT_MERCURY_CALL_MAIN = 113,
  TS_EVENT_PERF_NAME = 140,
  TS_EVENT_HEAP_PROFILE_BEGIN = 160,
  TS_EVENT_COST_CENTRE = 161,
  TS_EVENT_CENSUS_BEGIN = 162,
  TS_EVENT_CENSUS_STACK = 163,
  TS_EVENT_CENSUS_LABEL = 164,
  TS_EVENT_CENSUS_END = 165,
  TS_EVENT_BIOGRAPHY_BEGIN = 166,
  TS_EVENT_TIME_SAMPLE = 167,
  TS_EVENT_TIME_PROFILE_BEGIN = 168,
  TS_EVENT_INFO_TABLE = 169,
  TS_EVENT_USER_BINARY = 181,
  TS_EVENT_MARK_BEGIN = 200,
  TS_EVENT_MARK_END = 201,
  TS_EVENT_SYNC_BEGIN = 202,
  TS_EVENT_SYNC_END = 203,
  TS_EVENT_SWEEP_BEGIN = 204,
  TS_EVENT_SWEEP_END = 205,
  TS_EVENT_NONMOVING_CENSUS = 207,
  TS_EVENT_TICKY_DEFINITION = 210,
  TS_EVENT_TICKY_SAMPLE = 211,
  TS_EVENT_TICKY_BEGIN = 212,
  /* No event has this kind. A lane's and a snapshot's kinds have it if some of their binary
   * messages are samples of ghc-stack-profiler. */
  TS_EVENT_STACK_SAMPLE = 254,
  TS_EVENT_UNKNOWN = 255,
  TS_N_KINDS
} TsKind;

/* Why a thread stopped, numbered as from GHC 7.8.3 on. */
typedef enum
{
  TS_STOP_HEAP_OVERFLOW = 1,
  TS_STOP_STACK_OVERFLOW = 2,
  TS_STOP_YIELD = 3,
  TS_STOP_BLOCKED = 4,
  TS_STOP_FINISHED = 5,
  TS_STOP_FOREIGN_CALL = 6,
  TS_STOP_MVAR = 7,
  TS_STOP_BLACK_HOLE = 8,
  TS_STOP_READ = 9,
  TS_STOP_WRITE = 10,
  TS_STOP_DELAY = 11,
  TS_STOP_STM = 12,
  TS_STOP_DO_PROC = 13,
  TS_STOP_C_CALL = 16,
  TS_STOP_INTERRUPTIBLE_C_CALL = 17,
  TS_STOP_THROW_TO = 18,
  TS_STOP_MIGRATING = 19,
  TS_STOP_MVAR_READ = 20,
  TS_STOP_IO_COMPLETION = 21,
  TS_N_STOP_STATUSES
} TsStopStatus;

/* The scheduler's events, which are nearly all of a large log, fit in the struct itself. The others
 * keep their big-endian payload, which ts_event_read () takes apart. */
typedef struct
{
  TsTime time;
  const guint8 *payload; /* for a label, the text alone */
  guint32 thread; /* the one it names; failing that the one running on its capability, or 0 */
  guint32 info;   /* stop: the black hole's owner or the stack size; unknown: the id in the file */
  union
  {
    guint16 status;    /* stop */
    guint16 other_cap; /* wake, migrate, steal */
    guint16 size;      /* of the payload, where there is one */
  };
  guint16 cap;
  guint8 kind;
} TsEvent;

typedef struct
{
  guint64 bits[TS_N_KINDS / 64];
} TsKindSet;

#define TS_ALL_KINDS ((TsKindSet){ { G_MAXUINT64, G_MAXUINT64, G_MAXUINT64, G_MAXUINT64 } })
#define TS_KINDS(...)                                                                              \
  ts_kind_set_of ((const guint8[]){ __VA_ARGS__ }, sizeof ((const guint8[]){ __VA_ARGS__ }))

static inline gboolean
ts_kind_set_has (const TsKindSet *set, guint8 kind)
{
  return (set->bits[kind / 64] >> kind % 64 & 1) != 0;
}

static inline void
ts_kind_set_add (TsKindSet *set, guint8 kind)
{
  set->bits[kind / 64] |= (guint64) 1 << kind % 64;
}

static inline TsKindSet
ts_kind_set_of (const guint8 *kinds, gsize n_kinds)
{
  TsKindSet set = { { 0 } };

  for (gsize i = 0; i < n_kinds; i++)
    ts_kind_set_add (&set, kinds[i]);
  return set;
}

static inline TsKindSet
ts_kind_set_union (TsKindSet a, TsKindSet b)
{
  for (gsize i = 0; i < G_N_ELEMENTS (a.bits); i++)
    a.bits[i] |= b.bits[i];
  return a;
}

static inline TsKindSet
ts_kind_set_intersection (TsKindSet a, TsKindSet b)
{
  for (gsize i = 0; i < G_N_ELEMENTS (a.bits); i++)
    a.bits[i] &= b.bits[i];
  return a;
}

static inline gboolean
ts_kind_set_meets (TsKindSet a, TsKindSet b)
{
  guint64 common = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (a.bits); i++)
    common |= a.bits[i] & b.bits[i];
  return common != 0;
}

/* Events whose payload is in the struct: a thread, then perhaps 16 bits, then perhaps 32. */
static inline gboolean
ts_kind_is_inline (guint8 kind)
{
  const guint32 kinds = 0x7fU | 1U << TS_EVENT_WAKE_THREAD | 1U << TS_EVENT_CREATE_SPARK_THREAD;

  return (kinds >> MIN (kind, 31) & 1) != 0;
}

static inline gboolean
ts_kind_names_thread (guint8 kind)
{
  return ts_kind_is_inline (kind) || kind == TS_EVENT_THREAD_LABEL;
}

static inline gboolean
ts_event_names_thread (const TsEvent *event)
{
  return ts_kind_names_thread (event->kind) && event->thread != TS_NO_THREAD;
}

/* The capability that @event steals a spark from, or TS_NO_CAP if it is no steal. */
static inline guint16
ts_spark_event_victim (const TsEvent *event)
{
  if (event->kind == TS_EVENT_SPARK_STEAL)
    return ts_load_be16 (event->payload);
  return event->kind == TS_EVENT_OLD_STEAL_SPARK ? event->other_cap : TS_NO_CAP;
}

/* The whole payload of a label, a marker or a message. */
static inline TsText
ts_event_payload_text (const TsEvent *event)
{
  return (TsText){ (const char *) event->payload, event->size };
}
