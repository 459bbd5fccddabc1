#include "perf/decode.h"

#include <linux/perf_event.h>

#define BEFORE_TIME (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID)
#define BEFORE_ID (BEFORE_TIME | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER)
#define AFTER_TIME (PERF_SAMPLE_ID | AFTER_ID)
#define TRAILER (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | AFTER_TIME)
#define READ_TIMES (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)
#define READ_IDS (PERF_FORMAT_ID | 1U << 4) /* and the number lost */
#define BUILD_ID_SIZE 20

static inline guint
count_bits (guint64 bits)
{
  guint n = 0;

  for (; bits != 0; bits &= bits - 1)
    n++;
  return n;
}

static inline TsPerfSlice
open_record (const guint8 *bytes, struct perf_event_header *header)
{
  memcpy (header, bytes, sizeof *header);
  return (TsPerfSlice){ bytes + sizeof *header, header->size - sizeof *header };
}

/* Reads one 64-bit field without decoding the record. In a sample it follows the fields @before; in
 * any other record it precedes the fields @after. */
static inline guint64
peek (TsPerfSlice body, gboolean is_sample, guint64 before, guint64 after)
{
  ts_perf_take_slice (&body, is_sample ? count_bits (before) * sizeof (guint64)
                                       : body.size - (count_bits (after) + 1) * sizeof (guint64));
  return ts_perf_take_u64 (&body);
}

/* All events of a file have their id in the same place. */
static const TsPerfEvent *
find_event (const TsPerfInfo *info, TsPerfSlice body, gboolean is_sample)
{
  const TsPerfEvent *first = info->events->pdata[0];
  guint64 type = first->sample_type;
  const TsPerfEvent *event;
  guint64 id = 0;

  if (info->events->len == 1 || !(is_sample || first->has_trailer))
    return first;
  if (type & PERF_SAMPLE_IDENTIFIER)
    id = peek (body, is_sample, 0, 0);
  else if (type & PERF_SAMPLE_ID)
    id = peek (body, is_sample, type & BEFORE_ID, type & AFTER_ID);
  event = g_hash_table_lookup (info->by_id, &id);
  return event != NULL || (is_sample && id != 0) ? event : first;
}

const TsPerfEvent *
ts_perf_identify (const TsPerfInfo *info, const guint8 *bytes, guint64 *time)
{
  struct perf_event_header header;
  TsPerfSlice body = open_record (bytes, &header);
  gboolean is_sample = header.type == TS_PERF_SAMPLE;
  const TsPerfEvent *event = info->events->len > 0 ? find_event (info, body, is_sample) : NULL;

  *time = 0;
  if (event != NULL && event->sample_type & PERF_SAMPLE_TIME && (is_sample || event->has_trailer))
    *time =
        peek (body, is_sample, event->sample_type & BEFORE_TIME, event->sample_type & AFTER_TIME);
  if (*time == G_MAXUINT64) /* perf's "none" */
    *time = 0;
  return *time <= G_MAXINT64 ? event : NULL;
}

static inline guint64
take_if (TsPerfSlice *slice, guint64 is_there, guint64 otherwise)
{
  return is_there ? ts_perf_take_u64 (slice) : otherwise;
}

static inline void
take_pair_if (TsPerfSlice *slice, guint64 is_there, guint32 *first, guint32 *second)
{
  *first = is_there ? ts_perf_take_u32 (slice) : TS_PERF_NO_ID;
  *second = is_there ? ts_perf_take_u32 (slice) : TS_PERF_NO_ID;
}

static inline void
take_ids (TsPerfSlice *slice, guint64 type, TsPerfRecord *record)
{
  guint32 padding;

  record->id = take_if (slice, type & PERF_SAMPLE_ID, record->id);
  record->stream_id = take_if (slice, type & PERF_SAMPLE_STREAM_ID, 0);
  take_pair_if (slice, type & PERF_SAMPLE_CPU, &record->cpu, &padding);
}

/* Passes over the counts in a sample or a READ record, and returns the first. */
static guint64
take_counts (TsPerfSlice *slice, guint64 format)
{
  guint64 first = ts_perf_take_u64 (slice);
  guint per_value = count_bits (format & READ_IDS);
  TsPerfSlice values;

  ts_perf_take_words (slice, count_bits (format & READ_TIMES));
  if (!(format & PERF_FORMAT_GROUP))
    {
      ts_perf_take_words (slice, per_value);
      return first;
    }
  values = ts_perf_take_words (slice, MIN (first, G_MAXUINT32) * (per_value + 1));
  return ts_perf_take_u64 (&values);
}

/* What follows the raw bytes, such as branches, registers and stacks, is not used. */
static inline void
decode_sample (TsPerfSlice *body, TsPerfRecord *record)
{
  const TsPerfEvent *event = record->event;
  guint64 type = event->sample_type;
  guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;

  record->sample.is_kernel =
      mode == PERF_RECORD_MISC_KERNEL || mode == PERF_RECORD_MISC_GUEST_KERNEL;
  record->id = take_if (body, type & PERF_SAMPLE_IDENTIFIER, 0);
  record->sample.ip = take_if (body, type & PERF_SAMPLE_IP, 0);
  take_pair_if (body, type & PERF_SAMPLE_TID, &record->pid, &record->tid);
  record->time = take_if (body, type & PERF_SAMPLE_TIME, 0);
  record->sample.address = take_if (body, type & PERF_SAMPLE_ADDR, 0);
  take_ids (body, type, record);
  record->sample.period = take_if (body, type & PERF_SAMPLE_PERIOD, MAX (event->period, 1));
  if (type & PERF_SAMPLE_READ)
    take_counts (body, event->read_format);
  if (type & PERF_SAMPLE_CALLCHAIN)
    {
      TsPerfSlice chain = ts_perf_take_words (body, ts_perf_take_u64 (body));

      record->sample.chain = (gconstpointer) chain.bytes;
      record->sample.chain_length = chain.size / sizeof (guint64);
    }
  if (type & PERF_SAMPLE_RAW)
    {
      TsPerfSlice raw = ts_perf_take_slice (body, ts_perf_take_u32 (body));

      record->sample.raw = raw.bytes;
      record->sample.raw_size = raw.size;
    }
}

static void
decode_trailer (TsPerfSlice *body, TsPerfRecord *record)
{
  guint64 type = record->event->has_trailer ? record->event->sample_type : 0;
  TsPerfSlice trailer = *body;

  *body = ts_perf_take_slice (&trailer, trailer.size - count_bits (type & TRAILER) * sizeof type);
  take_pair_if (&trailer, type & PERF_SAMPLE_TID, &record->pid, &record->tid);
  record->time = take_if (&trailer, type & PERF_SAMPLE_TIME, 0);
  take_ids (&trailer, type, record);
  record->id = take_if (&trailer, type & PERF_SAMPLE_IDENTIFIER, record->id);

  /* perf leaves the trailer blank in the records that it makes up. */
  if (record->time == 0 && record->tid == 0)
    record->pid = record->tid = record->cpu = TS_PERF_NO_ID;
}

static void
decode_mmap (TsPerfSlice *body, TsPerfRecord *record)
{
  take_pair_if (body, TRUE, &record->mmap.pid, &record->mmap.tid);
  record->mmap.start = ts_perf_take_u64 (body);
  record->mmap.length = ts_perf_take_u64 (body);
  record->mmap.file_offset = ts_perf_take_u64 (body);
  record->mmap.is_data = (record->misc & PERF_RECORD_MISC_MMAP_DATA) != 0;
  if (record->type == TS_PERF_MMAP2)
    {
      TsPerfSlice identity = ts_perf_take_words (body, 4);

      if (record->misc & PERF_RECORD_MISC_MMAP_BUILD_ID && !identity.is_short
          && identity.bytes[0] > 0)
        {
          record->mmap.build_id_size = MIN (identity.bytes[0], BUILD_ID_SIZE);
          record->mmap.build_id = identity.bytes + 4;
        }
    }
  record->mmap.path = ts_perf_take_string (body);
}

static void
decode_other (TsPerfSlice *body, TsPerfRecord *record)
{
  switch (record->type)
    {
    case TS_PERF_MMAP:
    case TS_PERF_MMAP2:
      decode_mmap (body, record);
      break;
    case TS_PERF_COMM:
      take_pair_if (body, TRUE, &record->comm.pid, &record->comm.tid);
      record->comm.name = ts_perf_take_string (body);
      record->comm.is_exec = (record->misc & PERF_RECORD_MISC_COMM_EXEC) != 0;
      break;
    case TS_PERF_FORK:
    case TS_PERF_EXIT:
      take_pair_if (body, TRUE, &record->task.pid, &record->task.ppid);
      take_pair_if (body, TRUE, &record->task.tid, &record->task.ptid);
      record->task.time = ts_perf_take_u64 (body);
      break;
    case TS_PERF_SWITCH:
    case TS_PERF_SWITCH_CPU_WIDE:
      record->context_switch.is_out = (record->misc & PERF_RECORD_MISC_SWITCH_OUT) != 0;
      record->context_switch.is_preempted =
          (record->misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0;
      take_pair_if (body, record->type == TS_PERF_SWITCH_CPU_WIDE,
                    &record->context_switch.other_pid, &record->context_switch.other_tid);
      break;
    case TS_PERF_LOST:
    case TS_PERF_LOST_SAMPLES:
      record->lost.id = take_if (body, record->type == TS_PERF_LOST, record->id);
      record->lost.count = ts_perf_take_u64 (body);
      break;
    case TS_PERF_THROTTLE:
    case TS_PERF_UNTHROTTLE:
      record->throttle.time = ts_perf_take_u64 (body);
      record->throttle.id = ts_perf_take_u64 (body);
      record->throttle.stream_id = ts_perf_take_u64 (body);
      break;
    case TS_PERF_READ:
      take_pair_if (body, TRUE, &record->read.pid, &record->read.tid);
      record->read.value = take_counts (body, record->event->read_format);
      break;
    default:
      break;
    }
}

gboolean
ts_perf_decode (const TsPerfEvent *event, const guint8 *bytes, TsPerfRecord *record)
{
  struct perf_event_header header;
  TsPerfSlice body = open_record (bytes, &header);

  *record = (TsPerfRecord){ header.type, header.misc, header.size, bytes, event, .mmap = { 0 } };
  if (header.type == TS_PERF_SAMPLE)
    decode_sample (&body, record);
  else
    {
      decode_trailer (&body, record);
      decode_other (&body, record);
    }
  return !body.is_short;
}

TsPerfRecord *
ts_perf_record_copy (const TsPerfRecord *record)
{
  TsPerfRecord *copy = g_malloc (sizeof *copy + record->size);

  ts_perf_decode (record->event, memcpy (copy + 1, record->bytes, record->size), copy);
  copy->time = record->time;
  return copy;
}

const char *
ts_perf_type_name (guint32 type)
{
  static const char *const kernel[] = {
    NULL,           "MMAP",
    "LOST",         "COMM",
    "EXIT",         "THROTTLE",
    "UNTHROTTLE",   "FORK",
    "READ",         "SAMPLE",
    "MMAP2",        "AUX",
    "ITRACE_START", "LOST_SAMPLES",
    "SWITCH",       "SWITCH_CPU_WIDE",
    "NAMESPACES",   "KSYMBOL",
    "BPF_EVENT",    "CGROUP",
    "TEXT_POKE",    "AUX_OUTPUT_HW_ID",
  };
  static const char *const tool[] = {
    "ATTR",      "EVENT_TYPE",    "TRACING_DATA", "BUILD_ID",       "FINISHED_ROUND",
    "ID_INDEX",  "AUXTRACE_INFO", "AUXTRACE",     "AUXTRACE_ERROR", "THREAD_MAP",
    "CPU_MAP",   "STAT_CONFIG",   "STAT",         "STAT_ROUND",     "EVENT_UPDATE",
    "TIME_CONV", "FEATURE",       "COMPRESSED",   "FINISHED_INIT",  "COMPRESSED2",
  };

  if (type < G_N_ELEMENTS (kernel))
    return kernel[type];
  type -= TS_PERF_FIRST_TOOL_TYPE;
  return type < G_N_ELEMENTS (tool) ? tool[type] : NULL;
}
