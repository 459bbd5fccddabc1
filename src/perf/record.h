/* A decoded record of a perf.data, and what the file says of itself. Times are nanoseconds on
 * perf's clock. Strings are as the file has them, so they need not be UTF-8. */
#pragma once

#include <glib.h>

/* For a pid, tid or CPU that a record does not give. It is also the pid of the kernel's mappings.
 */
#define TS_PERF_NO_ID G_MAXUINT32

/* No record's time is later, so that moving it to another clock cannot overflow. */
#define TS_PERF_LATEST (G_GINT64_CONSTANT (1) << 61)

/* The numbers are the file's. There are others. */
typedef enum
{
  TS_PERF_MMAP = 1,
  TS_PERF_LOST = 2,
  TS_PERF_COMM = 3,
  TS_PERF_EXIT = 4,
  TS_PERF_THROTTLE = 5,
  TS_PERF_UNTHROTTLE = 6,
  TS_PERF_FORK = 7,
  TS_PERF_READ = 8,
  TS_PERF_SAMPLE = 9,
  TS_PERF_MMAP2 = 10,
  TS_PERF_LOST_SAMPLES = 13,
  TS_PERF_SWITCH = 14,
  TS_PERF_SWITCH_CPU_WIDE = 15,
  TS_PERF_FIRST_TOOL_TYPE = 64, /* from here on perf wrote them, not the kernel */
  TS_PERF_N_TYPES = 128
} TsPerfType;

/* One of the events that perf opened. The constants are in linux/perf_event.h. */
typedef struct
{
  guint index;      /* its place in TsPerfInfo.events */
  const char *name; /* "cpu-clock:u"; valid UTF-8, never NULL */
  guint32 type;
  guint64 config;
  guint64 sample_type;
  guint64 read_format;
  guint64 period;    /* between samples, or 0 if it has a frequency */
  guint64 frequency; /* samples a second, or 0 */
  gboolean is_time;  /* its periods are nanoseconds on a CPU */
  gboolean is_dummy; /* it takes no samples, and only carries other records */
  gboolean has_switches;
  gboolean has_trailer; /* its records, other than samples, end in a time and ids */
  gconstpointer format; /* of a tracepoint, or NULL */
} TsPerfEvent;

typedef struct
{
  const char *path;
  guint8 bytes[20];
  gsize size;
} TsPerfBuildId;

/* It is complete on opening the file form. The pipe form has no build ids but those in its MMAP2
 * records, and brings the rest before its first sample. */
typedef struct
{
  GPtrArray *events;    /* TsPerfEvent, which never move */
  GPtrArray *build_ids; /* TsPerfBuildId */
  const char *host;     /* or NULL */
  gboolean has_clock;   /* recorded with -k: wall_ns and clock_ns are the same moment */
  guint32 clock_id;
  guint64 wall_ns;
  guint64 clock_ns;

  /* These two are complete once the last record is read. */
  guint64 counts[TS_PERF_N_TYPES]; /* of the records, perf's own among them */
  GPtrArray *warnings;             /* translated sentences about damage */

  /*< private >*/
  GStringChunk *strings;
  GHashTable *by_id; /* of the events */
  struct tep_handle *tracepoints;
} TsPerfInfo;

#define ts_perf_warn(warnings, ...) g_ptr_array_add (warnings, g_strdup_printf (__VA_ARGS__))

/* A reference keeps the events alive after the reader is gone. */
const TsPerfInfo *ts_perf_info_ref (const TsPerfInfo *info);
void ts_perf_info_unref (const TsPerfInfo *info);

typedef struct
{
  guint32 pid; /* TS_PERF_NO_ID for the kernel */
  guint64 start, length, file_offset;
  const char *path;
  const guint8 *build_id; /* or NULL */
  gsize build_id_size;
  guint32 tid;
  gboolean is_data; /* not executable */
} TsMapping;

typedef struct
{
  guint32 type; /* a TsPerfType */
  guint16 misc;
  guint16 size;
  const guint8 *bytes;      /* the whole record */
  const TsPerfEvent *event; /* never NULL */

  /* Of a sample, or from the end of any other record. What is not there is 0 or TS_PERF_NO_ID. */
  guint64 time; /* also 0 for what perf found in place when it began */
  guint64 id;
  guint64 stream_id;
  guint32 pid;
  guint32 tid;
  guint32 cpu;

  union
  {
    struct
    {
      guint64 ip;
      guint64 address;
      guint64 period;       /* the event's own if the record has none, and else 1 */
      const guint64 *chain; /* innermost first, with markers: see ts_perf_is_marker () */
      guint32 chain_length;
      guint32 raw_size;
      const guint8 *raw;
      gboolean is_kernel;
    } sample;
    TsMapping mmap; /* and MMAP2 */
    struct
    {
      guint32 pid, tid;
      const char *name;
      gboolean is_exec;
    } comm;
    struct
    {
      guint32 pid, ppid, tid, ptid;
      guint64 time;
    } task; /* FORK and EXIT */
    struct
    {
      gboolean is_out, is_preempted;
      guint32 other_pid, other_tid; /* only in SWITCH_CPU_WIDE */
    } context_switch;
    struct
    {
      guint64 id, count;
    } lost; /* and LOST_SAMPLES */
    struct
    {
      guint64 time, id, stream_id;
    } throttle; /* and UNTHROTTLE */
    struct
    {
      guint32 pid, tid;
      guint64 value; /* of a group, its leader's */
    } read;
  };
} TsPerfRecord;

/* A copy in one block, for g_free (). Its event lives as long as the TsPerfInfo. */
TsPerfRecord *ts_perf_record_copy (const TsPerfRecord *record);

/* "SAMPLE", as `perf report --stats` has it. NULL for an unknown type. */
const char *ts_perf_type_name (guint32 type);

/* A marker in a call chain is no address: it says whose the addresses after it are. */
static inline gboolean
ts_perf_is_marker (guint64 entry)
{
  return entry >= (guint64) -4095;
}

static inline gboolean
ts_perf_marker_is_kernel (guint64 marker)
{
  return marker == (guint64) -128 || marker == (guint64) -2176;
}

typedef struct
{
  enum
  {
    TS_PERF_FIELD_UNSIGNED,
    TS_PERF_FIELD_SIGNED, /* cast the number to gint64 */
    TS_PERF_FIELD_TEXT,   /* not terminated */
    TS_PERF_FIELD_BYTES
  } kind;
  guint64 number;
  const guint8 *bytes;
  gsize size;
} TsPerfField;

/* A field of a tracepoint's sample, such as "prev_comm". FALSE if there is no such field. */
gboolean ts_perf_record_get_field (const TsPerfRecord *record, const char *name,
                                   TsPerfField *field);

/* The names of those fields. Empty unless @event is a tracepoint whose format was recorded. */
GStrv ts_perf_event_list_fields (const TsPerfEvent *event);
