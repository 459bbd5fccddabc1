#include "support/perf-text.h"

#include "support/files.h"

static void
describe_sample (const TsPerfRecord *r, GString *out)
{
  g_string_append_printf (out, "%lx*%lu", r->sample.ip, r->sample.period);
  for (guint i = 0; i < r->sample.chain_length; i++)
    if (ts_perf_is_marker (r->sample.chain[i]))
      g_string_append (out, ts_perf_marker_is_kernel (r->sample.chain[i]) ? " K" : " U");
    else
      g_string_append_printf (out, " %lx", r->sample.chain[i]);
  if (r->sample.raw_size > 0)
    g_string_append_printf (out, " %.*s", (int) r->sample.raw_size, r->sample.raw);
}

static void
describe (const TsPerfRecord *record, GString *out)
{
  g_autofree TsPerfRecord *r = ts_perf_record_copy (record);
  const char *name = ts_perf_type_name (r->type);

  g_string_append_printf (out, "%s %lu %d/%d@%d %s ", name != NULL ? name : "?", r->time,
                          (int) r->pid, (int) r->tid, (int) r->cpu, r->event->name);
  if (r->type == TS_PERF_SAMPLE)
    describe_sample (r, out);
  else if (r->type == TS_PERF_MMAP || r->type == TS_PERF_MMAP2)
    {
      g_string_append_printf (out, "%lx+%lx@%lx %s", r->mmap.start, r->mmap.length,
                              r->mmap.file_offset, r->mmap.path);
      if (r->mmap.build_id != NULL)
        g_string_append_printf (out, " id %zu %x", r->mmap.build_id_size, r->mmap.build_id[0]);
    }
  else if (r->type == TS_PERF_COMM)
    g_string_append_printf (out, "%s %d", r->comm.name, r->comm.is_exec);
  else if (r->type == TS_PERF_FORK || r->type == TS_PERF_EXIT)
    g_string_append_printf (out, "%u/%u %u/%u", r->task.pid, r->task.tid, r->task.ppid,
                            r->task.ptid);
  else if (r->type == TS_PERF_SWITCH || r->type == TS_PERF_SWITCH_CPU_WIDE)
    g_string_append_printf (out, "%d %d %d", r->context_switch.is_out,
                            r->context_switch.is_preempted, (int) r->context_switch.other_tid);
  else if (r->type == TS_PERF_LOST || r->type == TS_PERF_LOST_SAMPLES)
    g_string_append_printf (out, "%lu %lu", r->lost.id, r->lost.count);
  else if (r->type == TS_PERF_READ)
    g_string_append_printf (out, "%u %lu", r->read.tid, r->read.value);
  else
    g_string_append_printf (out, "%lu %lu", r->throttle.time, r->throttle.id);
  g_string_append_c (out, '\n');
}

TsPerfRead
ts_test_perf_drain (TsPerfReader *reader, GString *out)
{
  const TsPerfRecord *record;
  TsPerfRead outcome;

  while ((outcome = ts_perf_reader_next (reader, &record, NULL)) == TS_PERF_READ_RECORD)
    describe (record, out);
  return outcome;
}

char *
ts_test_perf_read_path (const char *path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (TsPerfReader) reader = ts_perf_reader_open (path, NULL, &error);
  const GPtrArray *warnings;
  GString *out;

  if (reader == NULL)
    return g_strconcat ("!", error->message, NULL);
  out = g_string_new (NULL);
  g_assert_cmpint (ts_test_perf_drain (reader, out), ==, TS_PERF_READ_END);
  warnings = ts_perf_reader_get_info (reader)->warnings;
  for (guint i = 0; i < warnings->len; i++)
    g_string_append_printf (out, "!%s\n", (const char *) warnings->pdata[i]);
  return g_string_free (out, FALSE);
}

char *
ts_test_perf_read_bytes (gconstpointer bytes, gsize size)
{
  g_autofree char *path = ts_test_scratch_path ("bytes");

  g_assert_true (
      g_file_set_contents_full (path, bytes, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return ts_test_perf_read_path (path);
}

char *
ts_test_perf_read_built (const TsTestPerf *perf)
{
  g_autofree char *path = ts_test_perf_write (perf, "built");

  return ts_test_perf_read_path (path);
}
