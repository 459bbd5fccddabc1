#include "support/perf-file.h"

#include <linux/perf_event.h>
#include <string.h>

#include "support/files.h"

#define FIRST_ID 100
#define N_FEATURES 32
#define FILE_HEADER_SIZE 104

enum
{
  TRACING_DATA = 1,
  BUILD_IDS = 2,
  EVENT_NAMES = 12,
  CLOCK = 29
};

struct TsTestPerf
{
  guint32 pid;
  GArray *attrs;
  GByteArray *data;
  GByteArray *features[N_FEATURES];
};

#define PUT(out, type, ...)                                                                        \
  g_byte_array_append (out, (const guint8 *) (type[]){ __VA_ARGS__ },                              \
                       sizeof ((type[]){ __VA_ARGS__ }))

static gsize
padded (gsize size)
{
  return (size + 7) / 8 * 8;
}

static void
put_padded (GByteArray *out, gconstpointer bytes, gsize size)
{
  g_byte_array_append (out, bytes, size);
  g_byte_array_append (out, (const guint8[8]){ 0 }, padded (size) - size);
}

static void
put_string (GByteArray *out, const char *text)
{
  put_padded (out, text, strlen (text) + 1);
}

static void
put_header (GByteArray *out, guint32 type, guint16 misc, gsize body_size)
{
  g_assert_cmpuint (body_size + 8, <=, G_MAXUINT16);
  PUT (out, guint32, type);
  PUT (out, guint16, misc, body_size + 8);
}

static GByteArray *
feature_bytes (TsTestPerf *perf, guint feature)
{
  if (perf->features[feature] == NULL)
    perf->features[feature] = g_byte_array_new ();
  return perf->features[feature];
}

TsTestPerf *
ts_test_perf_new (guint32 pid)
{
  TsTestPerf *perf = g_new0 (TsTestPerf, 1);

  perf->pid = pid;
  perf->attrs = g_array_new (FALSE, FALSE, sizeof (struct perf_event_attr));
  perf->data = g_byte_array_new ();
  PUT (feature_bytes (perf, EVENT_NAMES), guint32, 0, sizeof (struct perf_event_attr));
  return perf;
}

void
ts_test_perf_free (TsTestPerf *perf)
{
  for (guint i = 0; i < N_FEATURES; i++)
    g_clear_pointer (&perf->features[i], g_byte_array_unref);
  g_array_unref (perf->attrs);
  g_byte_array_unref (perf->data);
  g_free (perf);
}

guint
ts_test_perf_attr (TsTestPerf *perf, const char *name, gconstpointer attr)
{
  GByteArray *names = feature_bytes (perf, EVENT_NAMES);
  struct perf_event_attr sized = *(const struct perf_event_attr *) attr;
  guint index = perf->attrs->len;

  sized.size = sizeof sized;
  g_array_append_val (perf->attrs, sized);
  memcpy (names->data, &perf->attrs->len, sizeof (guint32));
  put_padded (names, &sized, sizeof sized);
  PUT (names, guint32, 1, padded (strlen (name) + 1));
  put_string (names, name);
  PUT (names, guint64, FIRST_ID + index);
  return index;
}

guint
ts_test_perf_event (TsTestPerf *perf, const char *name)
{
  static const char *const software[] = { "cpu-clock", "task-clock",
                                          "page-faults", [PERF_COUNT_SW_DUMMY] = "dummy" };
  struct perf_event_attr attr = {
    .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME
                   | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN,
    .sample_freq = 1000,
    .freq = 1,
    .sample_id_all = 1,
    .context_switch = 1,
  };

  for (guint i = 0; i < G_N_ELEMENTS (software); i++)
    if (software[i] != NULL && g_str_has_prefix (name, software[i]))
      {
        attr.type = PERF_TYPE_SOFTWARE;
        attr.config = i;
      }
  return ts_test_perf_attr (perf, name, &attr);
}

void
ts_test_perf_feature (TsTestPerf *perf, guint feature, gconstpointer bytes, gsize size)
{
  g_byte_array_append (feature_bytes (perf, feature), bytes, size);
}

void
ts_test_perf_tracing_data (TsTestPerf *perf)
{
  static const char head[] = "\027\010\104tracing0.6\0\0\010\0\020\0\0"
                             "header_page\0\0\0\0\0\0\0\0\0header_event\0\0\0\0\0\0\0\0\0"
                             "\0\0\0\0\1\0\0\0sched\0\1\0\0\0";
  static const char format[] =
      "name: tick\nID: 55\nformat:\n"
      "\tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;\n\n"
      "\tfield:short delta;\toffset:2;\tsize:2;\tsigned:1;\n"
      "\tfield:char comm[4];\toffset:4;\tsize:4;\tsigned:1;\n"
      "\tfield:__data_loc char[] path;\toffset:8;\tsize:4;\tsigned:1;\n"
      "\tfield:int pair[2];\toffset:4;\tsize:8;\tsigned:1;\n"
      "\tfield:const char *const __attribute__((user)) * argv;\toffset:4;\tsize:8;\tsigned:0;\n"
      "\tfield:__u8 ip[sizeof(struct in_addr)];\toffset:4;\tsize:4;\tsigned:0;\n"
      "\tfield:int beyond;\toffset:18;\tsize:4;\tsigned:1;\n\n"
      "print fmt: \"%d\", REC->delta\n";

  ts_test_perf_feature (perf, TRACING_DATA, head, sizeof head - 1);
  ts_test_perf_feature (perf, TRACING_DATA, &(guint64){ sizeof format - 1 }, 8);
  ts_test_perf_feature (perf, TRACING_DATA, format, sizeof format - 1);
}

void
ts_test_perf_clock (TsTestPerf *perf, guint64 wall_ns, guint64 clock_ns)
{
  PUT (feature_bytes (perf, CLOCK), guint32, 1, 1);
  PUT (feature_bytes (perf, CLOCK), guint64, wall_ns, clock_ns);
}

void
ts_test_perf_build_id (TsTestPerf *perf, const char *path, const guint8 *id, gsize size)
{
  GByteArray *out = feature_bytes (perf, BUILD_IDS);
  guint8 field[24] = { [20] = size };

  memcpy (field, id, size);
  put_header (out, 67, PERF_RECORD_MISC_USER | 1 << 15, 28 + padded (strlen (path) + 1));
  PUT (out, guint32, G_MAXUINT32);
  put_padded (out, field, sizeof field);
  put_string (out, path);
}

static guint32
pid_of (const TsTestPerf *perf, TsTestAt at)
{
  return at.pid != 0 ? at.pid : perf->pid;
}

static void
put_trailer (const TsTestPerf *perf, GByteArray *out, TsTestAt at)
{
  guint64 type = g_array_index (perf->attrs, struct perf_event_attr, at.event).sample_type;

  if (type & PERF_SAMPLE_TID)
    PUT (out, guint32, pid_of (perf, at), at.tid);
  if (type & PERF_SAMPLE_TIME)
    PUT (out, guint64, at.time);
  if (type & PERF_SAMPLE_ID)
    PUT (out, guint64, FIRST_ID + at.event);
  if (type & PERF_SAMPLE_STREAM_ID)
    PUT (out, guint64, FIRST_ID + at.event);
  if (type & PERF_SAMPLE_CPU)
    PUT (out, guint32, at.cpu, 0);
  if (type & PERF_SAMPLE_IDENTIFIER)
    PUT (out, guint64, FIRST_ID + at.event);
}

void
ts_test_perf_record (TsTestPerf *perf, guint32 type, guint16 misc, gconstpointer body, gsize size,
                     const TsTestAt *at)
{
  g_autoptr (GByteArray) all = g_byte_array_new ();

  put_padded (all, body, size);
  if (at != NULL)
    put_trailer (perf, all, *at);
  put_header (perf->data, type, misc, all->len);
  g_byte_array_append (perf->data, all->data, all->len);
}

void
ts_test_perf_sample (TsTestPerf *perf, TsTestAt at, guint64 period, const guint64 *chain,
                     guint length)
{
  g_autoptr (GByteArray) body = g_byte_array_new ();
  g_autoptr (GByteArray) marked = g_byte_array_new ();
  guint64 ip = length > 0 ? chain[0] : 0;

  for (guint i = 0; i < length; i++)
    {
      if (i == 0 || chain[i] >> 63 != chain[i - 1] >> 63)
        PUT (marked, guint64, chain[i] >> 63 ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER);
      PUT (marked, guint64, chain[i]);
    }
  PUT (body, guint64, FIRST_ID + at.event, ip);
  PUT (body, guint32, pid_of (perf, at), at.tid);
  PUT (body, guint64, at.time);
  PUT (body, guint32, at.cpu, 0);
  PUT (body, guint64, period, marked->len / 8);
  g_byte_array_append (body, marked->data, marked->len);
  ts_test_perf_record (perf, TS_PERF_SAMPLE,
                       ip >> 63 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER, body->data,
                       body->len, NULL);
}

void
ts_test_perf_mmap (TsTestPerf *perf, TsTestAt at, guint64 start, guint64 length,
                   guint64 file_offset, const char *path)
{
  g_autoptr (GByteArray) body = g_byte_array_new ();

  PUT (body, guint32, pid_of (perf, at), at.tid);
  PUT (body, guint64, start, length, file_offset, 0, 0, 0);
  PUT (body, guint32, 5, 2); /* readable and executable; private */
  put_string (body, path);
  ts_test_perf_record (perf, TS_PERF_MMAP2, PERF_RECORD_MISC_USER, body->data, body->len, &at);
}

void
ts_test_perf_comm (TsTestPerf *perf, TsTestAt at, const char *name, gboolean is_exec)
{
  g_autoptr (GByteArray) body = g_byte_array_new ();

  PUT (body, guint32, pid_of (perf, at), at.tid);
  put_string (body, name);
  ts_test_perf_record (perf, TS_PERF_COMM, is_exec ? PERF_RECORD_MISC_COMM_EXEC : 0, body->data,
                       body->len, &at);
}

static void
put_task (TsTestPerf *perf, guint32 type, TsTestAt at, guint32 ppid, guint32 ptid)
{
  g_autoptr (GByteArray) body = g_byte_array_new ();

  PUT (body, guint32, pid_of (perf, at), ppid, at.tid, ptid);
  PUT (body, guint64, at.time);
  if (type == TS_PERF_FORK) /* it is the parent that runs */
    at = TS_AT (at.time, ptid, at.cpu, ppid, at.event);
  ts_test_perf_record (perf, type, 0, body->data, body->len, &at);
}

void
ts_test_perf_fork (TsTestPerf *perf, TsTestAt at, guint32 parent_pid, guint32 parent_tid)
{
  put_task (perf, TS_PERF_FORK, at, parent_pid, parent_tid);
}

void
ts_test_perf_exit (TsTestPerf *perf, TsTestAt at)
{
  put_task (perf, TS_PERF_EXIT, at, 1, 1);
}

void
ts_test_perf_switch_in (TsTestPerf *perf, TsTestAt at)
{
  ts_test_perf_record (perf, TS_PERF_SWITCH, 0, NULL, 0, &at);
}

void
ts_test_perf_switch_out (TsTestPerf *perf, TsTestAt at, gboolean is_preempted)
{
  ts_test_perf_record (perf, TS_PERF_SWITCH,
                       PERF_RECORD_MISC_SWITCH_OUT
                           | (is_preempted ? PERF_RECORD_MISC_SWITCH_OUT_PREEMPT : 0),
                       NULL, 0, &at);
}

void
ts_test_perf_lost (TsTestPerf *perf, TsTestAt at, guint64 count)
{
  guint64 body[] = { FIRST_ID + at.event, count };

  ts_test_perf_record (perf, TS_PERF_LOST, 0, body, sizeof body, &at);
}

void
ts_test_perf_throttle (TsTestPerf *perf, TsTestAt at, gboolean begins)
{
  guint64 body[] = { at.time, FIRST_ID + at.event, FIRST_ID + at.event };

  ts_test_perf_record (perf, begins ? TS_PERF_THROTTLE : TS_PERF_UNTHROTTLE, 0, body, sizeof body,
                       &at);
}

void
ts_test_perf_round (TsTestPerf *perf)
{
  ts_test_perf_record (perf, 68, 0, NULL, 0, NULL);
}

static void
put_attr (const TsTestPerf *perf, GByteArray *out, guint index)
{
  put_padded (out, &g_array_index (perf->attrs, struct perf_event_attr, index),
              sizeof (struct perf_event_attr));
}

static void
put_pipe_form (const TsTestPerf *perf, GByteArray *out)
{
  PUT (out, guint64, 16);
  for (guint i = 0; i < perf->attrs->len; i++)
    {
      put_header (out, 64, 0, sizeof (struct perf_event_attr) + 8);
      put_attr (perf, out, i);
      PUT (out, guint64, FIRST_ID + i);
    }
  for (guint i = 0; i < N_FEATURES; i++)
    if (perf->features[i] != NULL)
      {
        gsize size = perf->features[i]->len;

        /* Tracing data follows its record, and is no part of it. */
        put_header (out, i == 1 ? 66 : 80, 0, i == 1 ? 8 : 8 + size);
        if (i == 1)
          PUT (out, guint32, size, 0);
        else
          PUT (out, guint64, i);
        g_byte_array_append (out, perf->features[i]->data, size);
      }
  g_byte_array_append (out, perf->data->data, perf->data->len);
}

static void
put_file_form (const TsTestPerf *perf, GByteArray *out)
{
  guint64 n = perf->attrs->len;
  guint64 attr_size = sizeof (struct perf_event_attr) + 16;
  guint64 attrs = FILE_HEADER_SIZE + 8 * n;
  guint64 data = attrs + n * attr_size;
  guint64 offset = data + perf->data->len;
  guint64 features = 0;

  for (guint i = 0; i < N_FEATURES; i++)
    if (perf->features[i] != NULL)
      {
        features |= G_GUINT64_CONSTANT (1) << i;
        offset += 16;
      }
  PUT (out, guint64, FILE_HEADER_SIZE, attr_size, attrs, n * attr_size, data, perf->data->len, 0, 0,
       features, 0, 0, 0);
  for (guint i = 0; i < n; i++)
    PUT (out, guint64, FIRST_ID + i);
  for (guint i = 0; i < n; i++)
    {
      put_attr (perf, out, i);
      PUT (out, guint64, FILE_HEADER_SIZE + 8 * i, 8);
    }
  g_byte_array_append (out, perf->data->data, perf->data->len);
  for (guint i = 0; i < N_FEATURES; i++)
    if (perf->features[i] != NULL)
      {
        PUT (out, guint64, offset, perf->features[i]->len);
        offset += perf->features[i]->len;
      }
  for (guint i = 0; i < N_FEATURES; i++)
    if (perf->features[i] != NULL)
      g_byte_array_append (out, perf->features[i]->data, perf->features[i]->len);
}

GBytes *
ts_test_perf_bytes (const TsTestPerf *perf, gboolean as_pipe)
{
  GByteArray *out = g_byte_array_new ();

  PUT (out, guint64, G_GUINT64_CONSTANT (0x32454c4946524550));
  (as_pipe ? put_pipe_form : put_file_form) (perf, out);
  return g_byte_array_free_to_bytes (out);
}

char *
ts_test_perf_write (const TsTestPerf *perf, const char *name)
{
  g_autoptr (GBytes) bytes = ts_test_perf_bytes (perf, FALSE);

  return ts_test_write (name, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}
